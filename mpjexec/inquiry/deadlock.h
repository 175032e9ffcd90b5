/* Finds the ranks that can never move again, and a cycle among them. No I/O.
 *
 * A request can end if any of its ranks can move. A wait can end if as many of its requests can as
 * it needs, or if it has none. A rank can move if any of its waits can end. */
#ifndef MPJEXEC_DEADLOCK_H
#define MPJEXEC_DEADLOCK_H

#include "answer.h"

#include <stdbool.h>

struct deadlock {
    bool *stuck; /* for each rank */
    int stuck_count;
    int *cycle;       /* each waits for the next, and the last for the first, which is the lowest */
    int cycle_length; /* 0 only if no rank is stuck */
};

/* `still` has the answer of each rank that stands still, and NULL for any other, which counts as
 * able to move. The time is in proportion to the answers' size, times the logarithm of `size`. */
struct deadlock deadlock_find(const struct answer *const *still, int size);

void deadlock_free(struct deadlock *deadlock);

#endif
