/* The survey's operations, which main.c reaches by names of the form FAMILY/OPERATION. */
#ifndef BENCH_SURVEY_H
#define BENCH_SURVEY_H

#include "sampler.h"

/* Prints a line for each: its name, its largest size (0 if it takes none), and any of the words
 * "buffers", "threads", "local" and "per-rank". */
void survey_list(void);

/* Samples the operation that `label` starts with, or returns false if there is none. */
bool survey_case(const char *label, size_t size, bool in_buffers, struct budget budget);

#endif
