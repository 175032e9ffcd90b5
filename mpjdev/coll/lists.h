/* Gives a nonblocking call its own copy of the lists that it was given: counts, places, types and
 * ranks. It is planned a pass at a time, long after its caller has gone on. */
#ifndef MPJDEV_LISTS_H
#define MPJDEV_LISTS_H

#include "coll/plan/call.h"

/* Points the call into *room, which is from malloc or NULL, and stays the caller's.
 * Errors: MPJ_ENOMEM. */
int lists_copy(struct call *call, void **room);

#endif
