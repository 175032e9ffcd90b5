/* An ordered set of the job's ranks. It never changes, so it needs no lock, and is shared. */
#ifndef MPJDEV_GROUP_H
#define MPJDEV_GROUP_H

#include <mpjdev.h>
#include <stdatomic.h>

struct mpjdev_group {
    atomic_size_t references;
    int size;
    int rank; /* this process's, or MPJDEV_NO_RANK */
    /* World ranks. A run of consecutive ones has no tables, and starts at `first_member`. */
    int first_member;
    int *members;
    int *by_world_rank; /* its ranks, sorted by their world ranks */
    struct team *team;  /* made, with the lock, for its first collective */
};

/* Takes `members`, distinct world ranks from malloc; NULL there means that memory was short.
 * Errors: MPJ_ENOMEM. */
int group_new(int *members, int size, struct mpjdev_group **group);

/* The run of `size` world ranks from `first_member`. Errors: MPJ_ENOMEM. */
int group_new_run(int first_member, int size, int own_world_rank, struct mpjdev_group **group);

struct mpjdev_group *group_retain(struct mpjdev_group *group);

/* MPJDEV_NO_RANK if it is no member. */
int group_search(const struct mpjdev_group *group, int world_rank);

mpjdev_likeness_t group_compare(const struct mpjdev_group *a, const struct mpjdev_group *b);

/* Room for the argument of group_new. */
int *group_members_new(size_t size);

static inline int group_world_rank(const struct mpjdev_group *group, int rank)
{
    return group->members ? group->members[rank] : group->first_member + rank;
}

#endif
