#include "comm.h"

enum {
    WORLD_CONTEXT = 0,
    SELF_CONTEXT = 2
};

struct comms comms;

void comms_start(int rank, int size)
{
    comms.world = (struct mpjdev_comm){.context = WORLD_CONTEXT, .rank = rank, .size = size};
    comms.self = (struct mpjdev_comm){.context = SELF_CONTEXT, .size = 1, .first_member = rank};
    /* Release: pairs with the acquire in comm_find. */
    atomic_store_explicit(&comms.running, true, memory_order_release);
}

void comms_stop(void)
{
    atomic_store(&comms.running, false);
}

int comm_refuse(mpjdev_comm_t handle)
{
    if (!atomic_load(&comms.running))
        return mpj_fail(MPJ_ESTATE, "this call must come between mpjdev_init and mpjdev_finish");
    return mpj_fail(MPJ_EINVAL, "%p is not a communicator", (void *)handle);
}

int mpjdev_id(mpjdev_comm_t handle)
{
    const struct mpjdev_comm *comm = comm_find(handle);

    return comm ? comm->rank : comm_refuse(handle);
}

int mpjdev_size(mpjdev_comm_t handle)
{
    const struct mpjdev_comm *comm = comm_find(handle);

    return comm ? comm->size : comm_refuse(handle);
}
