/* Takes timed samples of a workload, and prints a line for each on rank 0. */
#ifndef BENCH_SAMPLER_H
#define BENCH_SAMPLER_H

#include "workload.h"

/* In microseconds. A sample is at least one run of the workload, and a case at least one sample. */
struct budget {
    double per_case, per_sample;
};

/* Every rank calls it; if there are two, after distance_open. `label` starts each line. */
void sample_case(const char *label, const struct workload *workload, size_t size,
                 struct budget budget);

#endif
