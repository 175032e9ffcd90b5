/* Gives a call its own copy of the lists that it was given: counts, places, types, ranks and
 * buffers. It may be planned, or be compared with another call, long after its caller has gone on.
 */
#ifndef MPJDEV_LISTS_H
#define MPJDEV_LISTS_H

#include "coll/plan/call.h"

/* As a call is given them. Each may be anything on a rank that has no use for it. */
struct lists {
    const mpjdev_parts_t *in, *out;
    mpjbuf_t *const *bufs;
};

/* Points the call into *room, which is from malloc or NULL, and stays the caller's.
 * Errors: MPJ_ENOMEM. */
int lists_copy(struct call *call, void **room);

bool lists_match(const struct call *call, const struct lists *lists);

#endif
