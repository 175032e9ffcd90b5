/* Stands in for libc's allocator and mmap in the whole program, to count blocks and refuse some. */
#ifndef TESTS_ALLOCATOR_H
#define TESTS_ALLOCATOR_H

#include <stdbool.h>

enum shortage {
    ONLY_THE_NTH,
    FROM_THE_NTH_ON,
    SHORTAGES
};

/* Why this build cannot refuse allocations; or NULL. */
const char *allocator_obstacle(bool starts_threads);

/* Counts requests from 1, in all threads. An `nth` of 0 refuses none. */
void allocator_refuse(enum shortage shortage, long nth);

/* Since the last allocator_refuse. */
bool allocator_has_refused(void);

long allocator_live_blocks(void);

#endif
