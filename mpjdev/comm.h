/* Communicators: who is in each, and the context that keeps its messages apart from others'. */
#ifndef MPJDEV_COMM_H
#define MPJDEV_COMM_H

#include "hints.h"

#include <mpjdev.h>
#include <stdatomic.h>

struct mpjdev_comm {
    uint64_t context; /* of its point-to-point messages; its collectives have the next */
    int rank, size;
    int first_member; /* the world rank of its rank 0; the rest follow */
    bool in_collective;
};

struct comms {
    atomic_bool running;
    struct mpjdev_comm world, self;
};

extern struct comms comms;

void comms_start(int rank, int size);
void comms_stop(void);

/* Says why comm_find gave NULL, and gives the code. */
int comm_refuse(mpjdev_comm_t handle) __attribute__((cold));

/* NULL for a bad handle, or outside the job. Needs no lock. */
static inline struct mpjdev_comm *comm_find(mpjdev_comm_t handle)
{
    /* Acquire: pairs with the release in comms_start, and so sees all that init set up. */
    if (!atomic_load_explicit(&comms.running, memory_order_acquire))
        return NULL;
    return LIKELY(handle == MPJDEV_WORLD) ? &comms.world
           : handle == MPJDEV_SELF        ? &comms.self
                                          : NULL;
}

static inline bool comm_has_rank(const struct mpjdev_comm *comm, int rank)
{
    return (unsigned)rank < (unsigned)comm->size;
}

/* `role` names the argument in the error. */
static inline int comm_check_rank(const struct mpjdev_comm *comm, int rank, const char *role)
{
    if (comm_has_rank(comm, rank))
        return MPJ_OK;
    return mpj_fail(MPJ_EINVAL, "the %s is rank %d, but the communicator has ranks 0 to %d", role,
                    rank, comm->size - 1);
}

static inline int comm_to_world(const struct mpjdev_comm *comm, int rank)
{
    return comm->first_member + rank;
}

static inline int comm_from_world(const struct mpjdev_comm *comm, int world_rank)
{
    return world_rank - comm->first_member;
}

#endif
