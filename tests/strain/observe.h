/* What the kernel says about this process, and traffic that takes every path. */
#ifndef TESTS_OBSERVE_H
#define TESTS_OBSERVE_H

#include "traffic.h"

/* The most memory that this process has had resident, shared pages included. */
size_t peak_memory(void);
size_t available_memory(void);

/* Holds trivially under a sanitizer, whose own memory would be counted. */
void assert_peak_memory_below(size_t bound);

/* Bit n is set if descriptor n is open. */
struct descriptors {
    uint64_t bits[64];
};
struct descriptors open_descriptors(void);

/* Two ranks exchange messages of a size for each path, from every holder. */
void exchange_on_every_path(int rank);

#endif
