/* The counters' values. Totals are added to where things happen; levels are measured only when one
 * is read. Callers hold the lock. */
#ifndef MPJDEV_COUNTERS_H
#define MPJDEV_COUNTERS_H

#include "hints.h"
#include "settings/list.h"

#define AS_FIELD(name, ...) uint64_t name;
struct counters {
    COUNTERS(AS_FIELD)
};
#undef AS_FIELD

extern HIDDEN struct counters counters;

/* `path` is one such as sent_short. */
#define COUNT_MESSAGE(path, size) (counters.path##_messages++, counters.path##_bytes += (size))

/* By index among the counters. Outside the job, levels are 0. */
uint64_t counters_read(size_t index);

#endif
