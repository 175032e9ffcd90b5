/* The calls on groups. None communicates. */
#include "comm/groups.h"

#include <pthread.h>

static mpjdev_group_t empty;

static void make_empty(void)
{
    mpjdev_group_t self;

    if (mpjdev_comm_group(MPJDEV_SELF, &self) || mpjdev_group_include(self, NULL, 0, &empty))
        empty = NULL;
    mpjdev_group_free(self);
}

int group_find(MPI_Group handle, mpjdev_group_t *group)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    int result = check_running();

    *group = (mpjdev_group_t)handle;
    if (result || handle_is_address(handle))
        return result;
    if (handle == MPI_GROUP_NULL)
        return mpj_fail(MPI_ERR_GROUP, "the group is MPI_GROUP_NULL");
    if (handle != MPI_GROUP_EMPTY)
        return mpj_fail(MPI_ERR_GROUP, "the handle %p is no group", (void *)handle);
    pthread_once(&once, make_empty);
    *group = empty;
    return empty ? MPI_SUCCESS : fail_for_memory("a group");
}

int group_give(int result, const mpjdev_group_t *group, MPI_Group *handle)
{
    if (result)
        return result;
    result = ANSWER(handle, mpjdev_group_size(*group) ? (MPI_Group)*group : MPI_GROUP_EMPTY);
    if (result || *handle == MPI_GROUP_EMPTY)
        mpjdev_group_free(*group);
    return result;
}

CALL(MPI_Group_free, MPI_Group *handle)
{
    mpjdev_group_t group;
    int result;

    if ((result = check_pointer(handle, "group")) || (result = group_find(*handle, &group)))
        return PLAIN_OUTCOME(result);
    if (*handle != MPI_GROUP_EMPTY)
        mpjdev_group_free(group);
    *handle = MPI_GROUP_NULL;
    return MPI_SUCCESS;
}

/* ---- Asking ---- */

static int or_undefined(int rank)
{
    return rank == MPJDEV_NO_RANK ? MPI_UNDEFINED : rank;
}

int likeness_of(mpjdev_likeness_t likeness)
{
    static const int names[] = {[MPJDEV_IDENTICAL] = MPI_IDENT,
                                [MPJDEV_CONGRUENT] = MPI_CONGRUENT,
                                [MPJDEV_SIMILAR] = MPI_SIMILAR,
                                [MPJDEV_UNEQUAL] = MPI_UNEQUAL};

    return names[likeness];
}

CALL(MPI_Group_size, MPI_Group handle, int *size)
{
    mpjdev_group_t group;
    int result = group_find(handle, &group);

    return PLAIN_OUTCOME(result ? result : ANSWER(size, mpjdev_group_size(group)));
}

CALL(MPI_Group_rank, MPI_Group handle, int *rank)
{
    mpjdev_group_t group;
    int result, own;

    if (!(result = group_find(handle, &group)) && !(result = mpjdev_group_id(group, &own)))
        result = ANSWER(rank, or_undefined(own));
    return PLAIN_OUTCOME(result);
}

CALL(MPI_Group_compare, MPI_Group first, MPI_Group second, int *answer)
{
    mpjdev_likeness_t likeness;
    mpjdev_group_t a, b;
    int result;

    if (!(result = group_find(first, &a)) && !(result = group_find(second, &b)) &&
        !(result = mpjdev_group_compare(a, b, &likeness)))
        result = ANSWER(answer, likeness_of(likeness));
    return PLAIN_OUTCOME(result);
}

CALL(MPI_Group_translate_ranks, MPI_Group first, int count, const int ranks[], MPI_Group second,
     int translated[])
{
    mpjdev_group_t from, to;
    int result, found;

    if ((result = group_find(first, &from)) || (result = group_find(second, &to)) ||
        (result = check_list(count, ranks, "ranks")) ||
        (result = check_list(count, translated, "ranks")))
        return PLAIN_OUTCOME(result);
    for (int i = 0; i < count; i++) {
        if ((result = mpjdev_group_translate(from, &ranks[i], 1, to, &found)))
            return PLAIN_OUTCOME(blaming(MPI_ERR_RANK, result));
        translated[i] = ranks[i] == MPI_PROC_NULL ? MPI_PROC_NULL : or_undefined(found);
    }
    return MPI_SUCCESS;
}

/* ---- Making ---- */

static int by_ranks(__typeof__(mpjdev_group_include) *choose, MPI_Group handle, int count,
                    const int ranks[], MPI_Group *made)
{
    mpjdev_group_t group, chosen;
    int result;

    if ((result = group_find(handle, &group)) || (result = check_list(count, ranks, "ranks")))
        return result;
    return group_give(blaming(MPI_ERR_RANK, choose(group, ranks, (size_t)count, &chosen)), &chosen,
                      made);
}

CALL(MPI_Group_incl, MPI_Group handle, int count, const int ranks[], MPI_Group *made)
{
    return PLAIN_OUTCOME(by_ranks(mpjdev_group_include, handle, count, ranks, made));
}

CALL(MPI_Group_excl, MPI_Group handle, int count, const int ranks[], MPI_Group *made)
{
    return PLAIN_OUTCOME(by_ranks(mpjdev_group_exclude, handle, count, ranks, made));
}

_Static_assert(sizeof(mpjdev_range_t) == sizeof(int[3]), "a range is three ints, in MPI's order");

static int by_ranges(__typeof__(mpjdev_group_include_ranges) *choose, MPI_Group handle, int count,
                     int ranges[][3], MPI_Group *made)
{
    mpjdev_group_t group, chosen;
    int result, error_class = MPI_ERR_RANK;

    if ((result = group_find(handle, &group)) || (result = check_list(count, ranges, "ranks")))
        return result;
    for (int i = 0; i < count; i++)
        if (!ranges[i][2] || ((long)ranges[i][1] - ranges[i][0]) * ranges[i][2] < 0)
            error_class = MPI_ERR_ARG;
    result = choose(group, (const mpjdev_range_t *)ranges, (size_t)count, &chosen);
    return group_give(blaming(error_class, result), &chosen, made);
}

CALL(MPI_Group_range_incl, MPI_Group handle, int count, int ranges[][3], MPI_Group *made)
{
    return PLAIN_OUTCOME(by_ranges(mpjdev_group_include_ranges, handle, count, ranges, made));
}

CALL(MPI_Group_range_excl, MPI_Group handle, int count, int ranges[][3], MPI_Group *made)
{
    return PLAIN_OUTCOME(by_ranges(mpjdev_group_exclude_ranges, handle, count, ranges, made));
}

static int from_two(__typeof__(mpjdev_group_union) *combine, MPI_Group first, MPI_Group second,
                    MPI_Group *made)
{
    mpjdev_group_t a, b, combined;
    int result;

    if ((result = group_find(first, &a)) || (result = group_find(second, &b)))
        return result;
    return group_give(combine(a, b, &combined), &combined, made);
}

CALL(MPI_Group_union, MPI_Group first, MPI_Group second, MPI_Group *made)
{
    return PLAIN_OUTCOME(from_two(mpjdev_group_union, first, second, made));
}

CALL(MPI_Group_intersection, MPI_Group first, MPI_Group second, MPI_Group *made)
{
    return PLAIN_OUTCOME(from_two(mpjdev_group_intersection, first, second, made));
}

CALL(MPI_Group_difference, MPI_Group first, MPI_Group second, MPI_Group *made)
{
    return PLAIN_OUTCOME(from_two(mpjdev_group_difference, first, second, made));
}
