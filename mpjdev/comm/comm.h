/* Communicators: who is in each, and the id that keeps its messages apart from all others'.
 *
 * No id is ever used twice, so ranks need not agree on which are free: each rank draws from a
 * series of its own, and a new communicator takes one that a member drew for it. */
#ifndef MPJDEV_COMM_H
#define MPJDEV_COMM_H

#include "comm/group.h"
#include "hints.h"

#include <list.h>

/* A message's context is its communicator's id, above bits that are 0 except in collectives. */
enum {
    CONTEXT_CALL_BITS = 24
};
enum {
    WORLD_ID,
    SELF_ID,
    NOTICE_ID,
    FIRST_DRAWN_ID
};

struct mpjdev_comm {
    uint64_t context; /* of its point-to-point messages */
    int rank;
    int size;                    /* of `others` */
    struct mpjdev_group *others; /* whose ranks a send names: `group`, unless there are two */
    struct mpjdev_group *group;
    struct mpjdev_comm *both; /* an intercommunicator's two groups as one, for its own upkeep */
    uint64_t agreed_ids[2];   /* where mpjdev_comm_idup's ranks find its id, and that of `both` */
    bool is_open;             /* the user holds its handle */

    /* With the lock. */
    size_t references; /* the user's and its requests'; not counted for the predefined two */
    struct list node;
    struct mpjdev_comm *inter; /* whose `both` it is, while that lasts; or NULL */
    bool has_met_everyone;
    bool in_collective;
    uint64_t collectives; /* how many have begun here */
    struct {
        int code; /* MPJ_OK while no collective has failed */
        uint64_t from;
        char *sentence;
    } failure;
};

struct comms {
    atomic_bool running;
    struct mpjdev_comm world, self;
    struct list in_use, spare;
    atomic_uint_least64_t ids_drawn;
    atomic_int being_made;
};

extern HIDDEN struct comms comms;

int comms_start(int rank, int size);
/* Makes comm_find give them, and stop giving them. */
void comms_open(void);
void comms_close(void);
void comms_stop(void);

/* Says why comm_find gave NULL, and gives the code. */
int comm_refuse(mpjdev_comm_t handle) __attribute__((cold));

/* These need no lock. Errors: MPJ_ENOMEM. A new communicator retains its groups, and takes `both`
 * even if it fails. */
int comm_draw_id(uint64_t *id);
int comm_new(uint64_t id, struct mpjdev_group *group, struct mpjdev_group *others,
             struct mpjdev_comm *both, struct mpjdev_comm **comm);

/* These need the lock. */
struct mpjdev_comm *comm_by_id(uint64_t id);
void comm_release(struct mpjdev_comm *comm);

static inline bool comm_is_derived(mpjdev_comm_t handle)
{
    return (uintptr_t)handle >= 4096;
}

/* NULL for a bad handle, or outside the job. Needs no lock. */
static inline struct mpjdev_comm *comm_find(mpjdev_comm_t handle)
{
    /* Acquire: pairs with the release in comms_open, and so sees all that init set up. */
    if (!atomic_load_explicit(&comms.running, memory_order_acquire))
        return NULL;
    if (LIKELY(handle == MPJDEV_WORLD))
        return &comms.world;
    if (comm_is_derived(handle))
        return handle->is_open ? handle : NULL;
    return handle == MPJDEV_SELF ? &comms.self : NULL;
}

static inline uint64_t context_id(uint64_t context)
{
    return context >> CONTEXT_CALL_BITS;
}

static inline bool context_is_collective(uint64_t context)
{
    return context != context_id(context) << CONTEXT_CALL_BITS;
}

static inline uint64_t comm_id(const struct mpjdev_comm *comm)
{
    return context_id(comm->context);
}

/* `role` names the argument in the error. */
static inline int comm_check_rank(const struct mpjdev_comm *comm, int rank, const char *role)
{
    if (LIKELY((unsigned)rank < (unsigned)comm->size))
        return MPJ_OK;
    return mpj_fail(MPJ_EINVAL, "the %s is rank %d, but the communicator has ranks 0 to %d", role,
                    rank, comm->size - 1);
}

static inline int comm_check_one_group(const struct mpjdev_comm *comm, const char *what)
{
    if (!comm->both)
        return MPJ_OK;
    return mpj_fail(MPJ_EINVAL, "%s needs one group; merge the intercommunicator first", what);
}

static inline int comm_to_world(const struct mpjdev_comm *comm, int rank)
{
    return LIKELY(comm == &comms.world) ? rank : group_world_rank(comm->others, rank);
}

static inline int comm_from_world(const struct mpjdev_comm *comm, int world_rank)
{
    return comm == &comms.world ? world_rank : group_search(comm->others, world_rank);
}

#endif
