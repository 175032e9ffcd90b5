/* Takes timed samples of a workload, and prints a line for each on rank 0. */
#ifndef BENCH_SAMPLER_H
#define BENCH_SAMPLER_H

#include "workload.h"

#include <string.h>

/* In microseconds. A sample is at least one run of the workload, and a case at least one sample. */
struct budget {
    double per_case, per_sample;
};

/* Every rank calls it; if there are two, after distance_open. `label` starts each line. */
void sample_case(const char *label, const struct workload *workload, size_t size,
                 struct budget budget);

/* The same, for a trial that the caller has made. */
void sample_trial(const char *label, workload_fn *run, enum workload_kind kind, struct trial *trial,
                  struct budget budget);

/* Whether `label` is NAME or NAME:SIZE. */
static inline bool label_names(const char *label, const char *name)
{
    size_t length = strcspn(label, ":");

    return strlen(name) == length && strncmp(label, name, length) == 0;
}

#endif
