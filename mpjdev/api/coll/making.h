/* What every call that makes a communicator begins and ends with.
 * Invariant: no rank has a new communicator before every member has begun to make it. */
#ifndef MPJDEV_MAKING_H
#define MPJDEV_MAKING_H

#include "api/arguments.h"

/* Gives the parent, or NULL with *result set. With the parent, end_making is due. */
static inline struct mpjdev_comm *begin_making(mpjdev_comm_t handle, mpjdev_comm_t *made,
                                               int *result)
{
    struct mpjdev_comm *parent = comm_find(handle);

    *result = check_output(made, "communicator");
    if (*result)
        return NULL;
    *made = MPJDEV_COMM_NULL;
    if (parent)
        atomic_fetch_add(&comms.being_made, 1);
    else
        *result = comm_refuse(handle);
    return parent;
}

static inline int end_making(int result)
{
    atomic_fetch_sub(&comms.being_made, 1);
    return result;
}

#endif
