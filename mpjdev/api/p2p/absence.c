/* The public call that asks which ranks have gone. Only a connection can tell. */
#include "api/arguments.h"
#include "p2p/matching/sources.h"
#include "progress/wait.h"

enum {
    PATIENCE_NS = 1000000000
};

struct wait_on_members {
    struct wait wait;
    const struct mpjdev_comm *comm;
    int next;
};

static const struct peer *member(const struct mpjdev_comm *comm, int rank)
{
    return &peers.all[comm_to_world(comm, rank)];
}

static bool all_have_answered(struct wait *wait)
{
    struct wait_on_members *members = (struct wait_on_members *)wait;

    while (members->next < members->comm->size &&
           member(members->comm, members->next)->state != PEER_CONNECTING)
        members->next++;
    return members->next == members->comm->size;
}

static void catch_up_with(struct mpjdev_comm *comm)
{
    struct wait_on_members members = {
        {.is_over = all_have_answered, .call = "gone", .deadline_ns = uv_hrtime() + PATIENCE_NS},
        comm,
        0};

    if (!comm->has_met_everyone) {
        sources_meet_everyone(comm);
        wait_until_over(&members.wait);
    }
    progress_turn();
    progress_visit();
}

int mpjdev_gone(mpjdev_comm_t handle, int *ranks, size_t capacity, size_t *count)
{
    struct mpjdev_comm *comm = comm_find(handle);

    if (!comm)
        return comm_refuse(handle);
    if (check_output(count, "count") || (capacity && check_output(ranks, "ranks")))
        return MPJ_EINVAL;

    progress_enter();
    catch_up_with(comm);
    *count = 0;
    for (int rank = 0; rank < comm->size; rank++)
        if (peer_has_left(member(comm, rank)) && (*count)++ < capacity)
            ranks[*count - 1] = rank;
    progress_leave();
    return MPJ_OK;
}
