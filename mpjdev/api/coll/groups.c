/* The public calls on groups. None communicates. */
#include "api/arguments.h"

#include <stdlib.h>

static int check_group(mpjdev_group_t group)
{
    return group ? MPJ_OK : mpj_fail(MPJ_EINVAL, "the group is NULL");
}

static int check_making(mpjdev_group_t a, mpjdev_group_t b, mpjdev_group_t *made)
{
    if (check_output(made, "group"))
        return MPJ_EINVAL;
    *made = NULL;
    return check_group(a) ? MPJ_EINVAL : check_group(b);
}

static int check_rank(mpjdev_group_t group, long rank)
{
    if (rank >= 0 && rank < group->size)
        return MPJ_OK;
    return mpj_fail(MPJ_EINVAL, "rank %ld is not one of the group's %d", rank, group->size);
}

int mpjdev_group_id(mpjdev_group_t group, int *rank)
{
    if (check_group(group) || check_output(rank, "rank"))
        return MPJ_EINVAL;
    *rank = group->rank;
    return MPJ_OK;
}

int mpjdev_group_size(mpjdev_group_t group)
{
    return check_group(group) ? MPJ_EINVAL : group->size;
}

int mpjdev_group_compare(mpjdev_group_t a, mpjdev_group_t b, mpjdev_likeness_t *likeness)
{
    if (check_group(a) || check_group(b) || check_output(likeness, "answer"))
        return MPJ_EINVAL;
    *likeness = group_compare(a, b);
    return MPJ_OK;
}

int mpjdev_group_translate(mpjdev_group_t from, const int *ranks, size_t count, mpjdev_group_t to,
                           int *translated)
{
    if (check_group(from) || check_group(to) ||
        (count && (check_output(ranks, "ranks") || check_output(translated, "translated ranks"))))
        return MPJ_EINVAL;
    for (size_t i = 0; i < count; i++)
        if (ranks[i] != MPJDEV_NO_RANK && check_rank(from, ranks[i]))
            return MPJ_EINVAL;
    for (size_t i = 0; i < count; i++)
        translated[i] = ranks[i] == MPJDEV_NO_RANK
                            ? MPJDEV_NO_RANK
                            : group_search(to, group_world_rank(from, ranks[i]));
    return MPJ_OK;
}

/* ---- Choosing from one group ---- */

struct choice {
    mpjdev_group_t from;
    bool *is_chosen; /* by rank */
    int *members, size;
};

static int choose(struct choice *choice, long rank)
{
    if (check_rank(choice->from, rank))
        return MPJ_EINVAL;
    if (choice->is_chosen[rank])
        return mpj_fail(MPJ_EINVAL, "rank %ld is named twice", rank);
    choice->is_chosen[rank] = true;
    choice->members[choice->size++] = group_world_rank(choice->from, (int)rank);
    return MPJ_OK;
}

static int choose_range(struct choice *choice, mpjdev_range_t range)
{
    int result = MPJ_OK;

    if (!range.stride || ((long)range.last - range.first) * range.stride < 0)
        return mpj_fail(MPJ_EINVAL, "a stride of %d does not lead from rank %d to rank %d",
                        range.stride, range.first, range.last);
    for (long i = 0; !result && i <= ((long)range.last - range.first) / range.stride; i++)
        result = choose(choice, range.first + i * range.stride);
    return result;
}

static void choose_the_others(struct choice *choice)
{
    choice->size = 0;
    for (int rank = 0; rank < choice->from->size; rank++)
        if (!choice->is_chosen[rank])
            choice->members[choice->size++] = group_world_rank(choice->from, rank);
}

/* By `ranks` or by `ranges`, whichever is not NULL. */
static int make_choice(mpjdev_group_t from, const int *ranks, const mpjdev_range_t *ranges,
                       size_t count, bool excludes, mpjdev_group_t *made)
{
    if (check_making(from, from, made))
        return MPJ_EINVAL;
    if (count && !ranks && !ranges)
        return mpj_fail(MPJ_EINVAL, "the list of %zu is NULL", count);

    size_t size = (size_t)from->size;
    struct choice choice = {from, calloc(size + 1, sizeof(bool)), group_members_new(size), 0};
    int result = choice.is_chosen && choice.members
                     ? MPJ_OK
                     : mpj_fail(MPJ_ENOMEM, "no memory to choose from %zu ranks", size);
    for (size_t i = 0; i < count && !result; i++)
        result = ranks ? choose(&choice, ranks[i]) : choose_range(&choice, ranges[i]);
    if (!result && excludes)
        choose_the_others(&choice);
    free(choice.is_chosen);
    if (!result)
        return group_new(choice.members, choice.size, made);
    free(choice.members);
    return result;
}

int mpjdev_group_include(mpjdev_group_t group, const int *ranks, size_t count, mpjdev_group_t *made)
{
    return make_choice(group, ranks, NULL, count, false, made);
}

int mpjdev_group_exclude(mpjdev_group_t group, const int *ranks, size_t count, mpjdev_group_t *made)
{
    return make_choice(group, ranks, NULL, count, true, made);
}

int mpjdev_group_include_ranges(mpjdev_group_t group, const mpjdev_range_t *ranges, size_t count,
                                mpjdev_group_t *made)
{
    return make_choice(group, NULL, ranges, count, false, made);
}

int mpjdev_group_exclude_ranges(mpjdev_group_t group, const mpjdev_range_t *ranges, size_t count,
                                mpjdev_group_t *made)
{
    return make_choice(group, NULL, ranges, count, true, made);
}

/* ---- Combining two ---- */

/* All of `start`, which may be NULL, then those of `from` that are, or are not, in `sieve`. */
static int combine(mpjdev_group_t start, mpjdev_group_t from, mpjdev_group_t sieve, bool in_sieve,
                   mpjdev_group_t *made)
{
    if (check_making(from, sieve, made))
        return MPJ_EINVAL;

    int size = start ? start->size : 0;
    int *members = group_members_new((size_t)size + (size_t)from->size);
    for (int rank = 0; members && rank < size; rank++)
        members[rank] = group_world_rank(start, rank);
    for (int rank = 0; members && rank < from->size; rank++)
        if ((group_search(sieve, group_world_rank(from, rank)) != MPJDEV_NO_RANK) == in_sieve)
            members[size++] = group_world_rank(from, rank);
    return group_new(members, size, made);
}

int mpjdev_group_union(mpjdev_group_t a, mpjdev_group_t b, mpjdev_group_t *made)
{
    return combine(a, b, a, false, made);
}

int mpjdev_group_intersection(mpjdev_group_t a, mpjdev_group_t b, mpjdev_group_t *made)
{
    return combine(NULL, a, b, true, made);
}

int mpjdev_group_difference(mpjdev_group_t a, mpjdev_group_t b, mpjdev_group_t *made)
{
    return combine(NULL, a, b, false, made);
}
