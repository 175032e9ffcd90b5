/* Every call on groups, against plain lists of ranks. */
#include "members.h"

#include <limits.h>

enum {
    RANKS = 7,
    ROUNDS = 2000
};

static struct members at_places(struct members from, struct members places)
{
    for (int i = 0; i < places.size; i++)
        places.ranks[i] = from.ranks[places.ranks[i]];
    return places;
}

/* `start`, then those of `from` that are, or are not, in `sieve`. */
static struct members sifted(struct members start, struct members from, struct members sieve,
                             bool in_sieve)
{
    for (int i = 0; i < from.size; i++)
        if ((members_find(sieve, from.ranks[i]) != MPJDEV_NO_RANK) == in_sieve)
            start.ranks[start.size++] = from.ranks[i];
    return start;
}

static const struct members nobody;

JOB_TEST(including_and_excluding_pick_the_ranks_named, RANKS)
{
    uint64_t state = (uint64_t)rank + 1;

    for (int round = 0; round < ROUNDS; round++) {
        struct members from = members_at_random(&state, size);
        struct members places = from.size ? members_at_random(&state, from.size) : nobody;
        mpjdev_group_t group = group_of(from), made;

        ASSERT_OK(mpjdev_group_include(group, places.ranks, (size_t)places.size, &made));
        assert_group(made, at_places(from, places));
        ASSERT_OK(mpjdev_group_exclude(group, places.ranks, (size_t)places.size, &made));
        assert_group(made, sifted(nobody, from, at_places(from, places), false));
        assert_group(group, from);
    }
}

static mpjdev_range_t range_at_random(uint64_t *state, int bound)
{
    int first = (int)random_below(state, (uint64_t)bound);
    int last = (int)random_below(state, (uint64_t)bound);
    int stride = 1 + (int)random_below(state, 4);

    return (mpjdev_range_t){first, last, last < first ? -stride : stride};
}

/* False if it names a place again. */
static bool add_range(struct members *places, mpjdev_range_t range)
{
    for (int at = range.first; range.stride > 0 ? at <= range.last : at >= range.last;
         at += range.stride) {
        if (members_find(*places, at) != MPJDEV_NO_RANK)
            return false;
        places->ranks[places->size++] = at;
    }
    return true;
}

static void check_ranges(struct members from, const mpjdev_range_t ranges[2])
{
    mpjdev_group_t group = group_of(from), made;
    struct members places = nobody;

    if (add_range(&places, ranges[0]) && add_range(&places, ranges[1])) {
        ASSERT_OK(mpjdev_group_include_ranges(group, ranges, 2, &made));
        assert_group(made, at_places(from, places));
        ASSERT_OK(mpjdev_group_exclude_ranges(group, ranges, 2, &made));
        assert_group(made, sifted(nobody, from, at_places(from, places), false));
    } else {
        ASSERT_FAILS(mpjdev_group_include_ranges(group, ranges, 2, &made), MPJ_EINVAL, "twice");
        ASSERT_FAILS(mpjdev_group_exclude_ranges(group, ranges, 2, &made), MPJ_EINVAL, "twice");
    }
    mpjdev_group_free(group);
}

JOB_TEST(ranges_pick_what_a_loop_would, RANKS)
{
    uint64_t state = (uint64_t)rank + 1;

    for (int round = 0; round < ROUNDS; round++) {
        struct members from = members_at_random(&state, size);
        mpjdev_range_t ranges[2];

        if (!from.size)
            continue;
        ranges[0] = range_at_random(&state, from.size);
        ranges[1] = range_at_random(&state, from.size);
        check_ranges(from, ranges);
    }
}

static mpjdev_likeness_t likeness_of_lists(struct members a, struct members b)
{
    if (a.size != b.size || sifted(nobody, a, b, false).size)
        return MPJDEV_UNEQUAL;
    return memcmp(a.ranks, b.ranks, sizeof a.ranks) != 0 ? MPJDEV_SIMILAR : MPJDEV_IDENTICAL;
}

JOB_TEST(two_groups_combine_compare_and_translate_as_lists_do, RANKS)
{
    uint64_t state = (uint64_t)rank + 1;

    for (int round = 0; round < ROUNDS; round++) {
        struct members a = members_at_random(&state, 1 + round % size);
        struct members b = members_at_random(&state, 1 + round % size);
        mpjdev_group_t first = group_of(a), second = group_of(b), made;
        mpjdev_likeness_t likeness;
        int ranks[MOST_MEMBERS] = {MPJDEV_NO_RANK, 0, 1, 2, 3, 4, 5, 6};

        ASSERT_OK(mpjdev_group_union(first, second, &made));
        assert_group(made, sifted(a, b, a, false));
        ASSERT_OK(mpjdev_group_intersection(first, second, &made));
        assert_group(made, sifted(nobody, a, b, true));
        ASSERT_OK(mpjdev_group_difference(first, second, &made));
        assert_group(made, sifted(nobody, a, b, false));
        ASSERT_OK(mpjdev_group_compare(first, second, &likeness));
        ASSERT_EQUAL(likeness, likeness_of_lists(a, b));
        ASSERT_OK(mpjdev_group_translate(first, ranks, (size_t)a.size + 1, second, ranks));
        ASSERT_EQUAL(ranks[0], MPJDEV_NO_RANK);
        for (int i = 0; i < a.size; i++)
            ASSERT_EQUAL(ranks[i + 1], members_find(b, a.ranks[i]));
        mpjdev_group_free(first);
        mpjdev_group_free(second);
    }
}

JOB_TEST(bad_ranks_and_ranges_are_refused_and_make_nothing, 3)
{
    mpjdev_group_t group = group_of((struct members){3, {2, 0, 1}}), made = group;
    static const mpjdev_range_t bad[] = {{0, 2, 0},
                                         {0, 2, -1},
                                         {2, 0, 1},
                                         {0, 3, 1},
                                         {0, INT_MAX, 1},
                                         {INT_MIN, INT_MAX, INT_MAX},
                                         {0, INT_MIN, INT_MIN}};
    int translated[2] = {9, 9};

    ASSERT_FAILS(mpjdev_group_include(group, (int[]){3}, 1, &made), MPJ_EINVAL, "rank 3");
    ck_assert_ptr_null(made);
    ASSERT_FAILS(mpjdev_group_exclude(group, (int[]){-1}, 1, &made), MPJ_EINVAL, "rank -1");
    ASSERT_FAILS(mpjdev_group_include(group, (int[]){0, 1, 2, 1}, 4, &made), MPJ_EINVAL, "twice");
    ASSERT_FAILS(mpjdev_group_exclude(group, (int[]){1, 1}, 2, &made), MPJ_EINVAL, "twice");
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ASSERT_FAILS(mpjdev_group_include_ranges(group, &bad[i], 1, &made), MPJ_EINVAL, "rank");
        ASSERT_FAILS(mpjdev_group_exclude_ranges(group, &bad[i], 1, &made), MPJ_EINVAL, "rank");
    }
    ASSERT_FAILS(mpjdev_group_translate(group, (int[]){0, 3}, 2, group, translated), MPJ_EINVAL,
                 "rank 3");
    ASSERT_EQUAL(translated[0], 9);
    mpjdev_group_free(group);
}

JOB_TEST(null_arguments_of_group_calls_are_refused, 1)
{
    mpjdev_group_t group = group_of((struct members){1, {0}}), made;
    mpjdev_likeness_t likeness;

    ASSERT_FAILS(mpjdev_group_size(NULL), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_group_id(NULL, &rank), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_group_id(group, NULL), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_group_include(NULL, &rank, 1, &made), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_group_include(group, &rank, 1, NULL), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_group_exclude(group, NULL, 1, &made), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_group_include_ranges(group, NULL, 1, &made), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_group_union(NULL, group, &made), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_group_intersection(group, NULL, &made), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_group_difference(group, group, NULL), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_group_compare(group, NULL, &likeness), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_group_translate(group, NULL, 1, group, &rank), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_comm_remote_group(WORLD, &made), MPJ_EINVAL, "intercommunicator");
    mpjdev_group_free(NULL);
    mpjdev_group_free(group);
}
