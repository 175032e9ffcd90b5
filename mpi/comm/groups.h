/* A group's handle is mpjdev's own. Only one with no members has another, MPI_GROUP_EMPTY. */
#ifndef MPI_GROUPS_H
#define MPI_GROUPS_H

#include "core/call.h"

/* The group stays the handle's. Errors: MPI_ERR_GROUP, and MPI_ERR_OTHER outside the job. */
int group_find(MPI_Group handle, mpjdev_group_t *group);

/* Hands out what a call of mpjdev's made, if its result is good. */
int group_give(int result, const mpjdev_group_t *group, MPI_Group *handle);

int likeness_of(mpjdev_likeness_t likeness);

/* For a call of mpjdev's that has only one argument left to refuse: gives that one's class. */
static inline int blaming(int error_class, int result)
{
    return result == MPJ_EINVAL ? error_class : result;
}

#endif
