/* A freed communicator's memory is kept, and used again only much later, so that a stale handle is
 * refused and does not crash. */
#include "comm/comm.h"

#include "progress/progress.h"

#include <stdlib.h>

enum {
    SPARES_AT_REST = 64
};

static size_t spare_count;

struct comms comms = {.in_use = LIST_INIT(comms.in_use), .spare = LIST_INIT(comms.spare)};

static struct mpjdev_comm *comm_at(struct list *node)
{
    return CONTAINER_OF(node, struct mpjdev_comm, node);
}

static void set_up(struct mpjdev_comm *comm, uint64_t id, struct mpjdev_group *group,
                   struct mpjdev_group *others)
{
    *comm = (struct mpjdev_comm){
        .context = id << CONTEXT_CALL_BITS,
        .rank = group->rank,
        .size = others->size,
        .others = group_retain(others),
        .group = group_retain(group),
        .is_open = true,
    };
    list_append(&comms.in_use, &comm->node);
}

static void take_down(struct mpjdev_comm *comm)
{
    mpjdev_group_free(comm->group);
    mpjdev_group_free(comm->others);
    free(comm->failure.sentence);
    list_remove(&comm->node);
    if (comm != &comms.world && comm != &comms.self) {
        comm->is_open = false;
        list_append(&comms.spare, &comm->node);
        spare_count++;
    }
}

int comms_start(int rank, int size)
{
    struct mpjdev_group *world = NULL, *self = NULL;
    int result = group_new_run(0, size, rank, &world);

    if (!result && !(result = group_new_run(rank, 1, rank, &self))) {
        set_up(&comms.world, WORLD_ID, world, world);
        set_up(&comms.self, SELF_ID, self, self);
    }
    mpjdev_group_free(world);
    mpjdev_group_free(self);
    return result;
}

void comms_open(void)
{
    /* Release: pairs with the acquire in comm_find. */
    atomic_store_explicit(&comms.running, true, memory_order_release);
}

void comms_close(void)
{
    atomic_store(&comms.running, false);
}

void comms_stop(void)
{
    LIST_EACH (node, &comms.in_use)
        take_down(comm_at(node));
    LIST_EACH (node, &comms.spare)
        free(comm_at(node));
    list_init(&comms.spare);
}

int comm_refuse(mpjdev_comm_t handle)
{
    if (!atomic_load(&comms.running))
        return mpj_fail(MPJ_ESTATE, "this call must come between mpjdev_init and mpjdev_finish");
    return mpj_fail(MPJ_EINVAL, "%p is not a communicator%s", (void *)handle,
                    comm_is_derived(handle) ? " any more" : "");
}

int comm_draw_id(uint64_t *id)
{
    uint64_t drawn = atomic_fetch_add(&comms.ids_drawn, 1);

    *id = FIRST_DRAWN_ID + drawn * (uint64_t)comms.world.size + (uint64_t)comms.world.rank;
    if (*id >> (64 - CONTEXT_CALL_BITS))
        return mpj_fail(MPJ_ENOMEM,
                        "this rank has made %zu communicators, and has no id for another",
                        (size_t)drawn);
    return MPJ_OK;
}

static struct mpjdev_comm *take_memory(void)
{
    struct list *spare = comms.spare.next;

    if (spare_count <= SPARES_AT_REST)
        return malloc(sizeof(struct mpjdev_comm));
    spare_count--;
    list_remove(spare);
    return comm_at(spare);
}

int comm_new(uint64_t id, struct mpjdev_group *group, struct mpjdev_group *others,
             struct mpjdev_comm *both, struct mpjdev_comm **comm)
{
    progress_enter();
    *comm = take_memory();
    if (*comm) {
        set_up(*comm, id, group, others);
        (*comm)->both = both;
        (*comm)->references = 1;
        if (both)
            both->inter = *comm;
    } else if (both) {
        comm_release(both);
    }
    progress_leave();
    return *comm ? MPJ_OK : mpj_fail(MPJ_ENOMEM, "no memory for a communicator");
}

struct mpjdev_comm *comm_by_id(uint64_t id)
{
    LIST_EACH (node, &comms.in_use)
        if (comm_id(comm_at(node)) == id)
            return comm_at(node);
    return NULL;
}

void comm_release(struct mpjdev_comm *comm)
{
    if (!comm->references || --comm->references)
        return;
    if (comm->both) {
        comm->both->inter = NULL;
        comm_release(comm->both);
    }
    take_down(comm);
}
