#include "comm/group.h"

#include "coll/plan/team.h"
#include "comm/comm.h"

#include <stdlib.h>

int *group_members_new(size_t size)
{
    return calloc(size + 1, sizeof(int));
}

static int refuse_for_memory(int size)
{
    return mpj_fail(MPJ_ENOMEM, "no memory for a group of %d ranks", size);
}

int group_new_run(int first_member, int size, int own_world_rank, struct mpjdev_group **group)
{
    *group = malloc(sizeof **group);
    if (!*group)
        return refuse_for_memory(size);
    **group = (struct mpjdev_group){.references = 1, .size = size, .first_member = first_member};
    (*group)->rank = group_search(*group, own_world_rank);
    return MPJ_OK;
}

static bool is_run(const int *members, int size)
{
    for (int rank = 1; rank < size; rank++)
        if (members[rank] != members[0] + rank)
            return false;
    return true;
}

static int by_member(const void *a, const void *b, void *members)
{
    return ((int *)members)[*(const int *)a] - ((int *)members)[*(const int *)b];
}

static bool add_tables(struct mpjdev_group *group, int *members)
{
    group->members = members;
    group->by_world_rank = group_members_new((size_t)group->size);
    if (!group->by_world_rank)
        return false;
    for (int rank = 0; rank < group->size; rank++)
        group->by_world_rank[rank] = rank;
    qsort_r(group->by_world_rank, (size_t)group->size, sizeof(int), by_member, members);
    group->rank = group_search(group, comms.world.rank);
    return true;
}

int group_new(int *members, int size, struct mpjdev_group **group)
{
    *group = NULL;

    int result = members ? group_new_run(members[0], size, comms.world.rank, group)
                         : refuse_for_memory(size);
    if (result || is_run(members, size)) {
        free(members);
        return result;
    }
    if (add_tables(*group, members))
        return MPJ_OK;
    mpjdev_group_free(*group);
    *group = NULL;
    return refuse_for_memory(size);
}

struct mpjdev_group *group_retain(struct mpjdev_group *group)
{
    atomic_fetch_add_explicit(&group->references, 1, memory_order_relaxed);
    return group;
}

void mpjdev_group_free(mpjdev_group_t group)
{
    /* Acquire and release: pairs with itself, so every holder's reads come before the freeing. */
    if (!group || atomic_fetch_sub_explicit(&group->references, 1, memory_order_acq_rel) > 1)
        return;
    team_free(group->team);
    free(group->by_world_rank);
    free(group->members);
    free(group);
}

int group_search(const struct mpjdev_group *group, int world_rank)
{
    int low = 0, high = group->size;

    if (!group->members)
        return world_rank >= group->first_member && world_rank - group->first_member < high
                   ? world_rank - group->first_member
                   : MPJDEV_NO_RANK;
    while (low < high) {
        int middle = low + (high - low) / 2, rank = group->by_world_rank[middle];

        if (group->members[rank] == world_rank)
            return rank;
        if (group->members[rank] < world_rank)
            low = middle + 1;
        else
            high = middle;
    }
    return MPJDEV_NO_RANK;
}

mpjdev_likeness_t group_compare(const struct mpjdev_group *a, const struct mpjdev_group *b)
{
    mpjdev_likeness_t likeness = MPJDEV_IDENTICAL;

    if (a->size != b->size)
        return MPJDEV_UNEQUAL;
    for (int rank = 0; a != b && rank < a->size; rank++) {
        int rank_in_b = group_search(b, group_world_rank(a, rank));

        if (rank_in_b == MPJDEV_NO_RANK)
            return MPJDEV_UNEQUAL;
        if (rank_in_b != rank)
            likeness = MPJDEV_SIMILAR;
    }
    return likeness;
}
