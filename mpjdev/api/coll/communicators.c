/* The public calls that ask about a communicator, or free it. */
#include "api/arguments.h"
#include "p2p/matching/receive.h"
#include "progress/progress.h"

int mpjdev_id(mpjdev_comm_t handle)
{
    const struct mpjdev_comm *comm = comm_find(handle);

    return comm ? comm->rank : comm_refuse(handle);
}

int mpjdev_size(mpjdev_comm_t handle)
{
    const struct mpjdev_comm *comm = comm_find(handle);

    return comm ? comm->group->size : comm_refuse(handle);
}

int mpjdev_remote_size(mpjdev_comm_t handle)
{
    const struct mpjdev_comm *comm = comm_find(handle);

    if (!comm)
        return comm_refuse(handle);
    return comm->both ? comm->size : 0;
}

static int give_group(mpjdev_comm_t handle, bool remote, mpjdev_group_t *group)
{
    const struct mpjdev_comm *comm = comm_find(handle);

    if (check_output(group, "group"))
        return MPJ_EINVAL;
    *group = NULL;
    if (!comm)
        return comm_refuse(handle);
    if (remote && !comm->both)
        return mpj_fail(MPJ_EINVAL, "only an intercommunicator has a remote group");
    *group = group_retain(remote ? comm->others : comm->group);
    return MPJ_OK;
}

int mpjdev_comm_group(mpjdev_comm_t comm, mpjdev_group_t *group)
{
    return give_group(comm, false, group);
}

int mpjdev_comm_remote_group(mpjdev_comm_t comm, mpjdev_group_t *group)
{
    return give_group(comm, true, group);
}

int mpjdev_comm_compare(mpjdev_comm_t a, mpjdev_comm_t b, mpjdev_likeness_t *likeness)
{
    const struct mpjdev_comm *first = comm_find(a), *second = comm_find(b);

    if (!first || !second)
        return comm_refuse(first ? b : a);
    if (check_output(likeness, "answer"))
        return MPJ_EINVAL;

    mpjdev_likeness_t local = group_compare(first->group, second->group);
    mpjdev_likeness_t remote = group_compare(first->others, second->others);
    *likeness = local > remote ? local : remote;
    if (*likeness == MPJDEV_IDENTICAL && first != second)
        *likeness = MPJDEV_CONGRUENT;
    return MPJ_OK;
}

int mpjdev_comm_free(mpjdev_comm_t handle)
{
    struct mpjdev_comm *comm = comm_find(handle);

    if (handle == MPJDEV_COMM_NULL)
        return MPJ_OK;
    if (!comm)
        return comm_refuse(handle);
    if (!comm_is_derived(handle))
        return mpj_fail(MPJ_EINVAL, "MPJDEV_WORLD and MPJDEV_SELF cannot be freed");
    progress_enter();
    comm->is_open = false;
    receive_discard(comm->context);
    comm_release(comm);
    progress_leave();
    return MPJ_OK;
}
