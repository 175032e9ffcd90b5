/* Making, comparing and freeing communicators. */
#include "members.h"

#include <limits.h>

static const struct members four = {4, {0, 1, 2, 3}}, four_reversed = {4, {3, 2, 1, 0}};

JOB_TEST(a_dup_keeps_the_order_and_outlives_its_parent, 4)
{
    mpjdev_comm_t reversed = split_of(WORLD, 0, -rank), copy = dup_of(reversed);

    assert_comm(dup_of(WORLD), four);
    assert_comm(dup_of(MPJDEV_SELF), (struct members){1, {rank}});
    assert_comm(reversed, four_reversed);
    assert_comm(copy, four_reversed);
}

JOB_TEST(a_split_orders_each_color_by_key_and_then_as_its_parent, 7)
{
    static const int colors[] = {MPJDEV_NO_COLOR, 0, 5, INT_MAX}, keys[] = {INT_MIN, 0, INT_MAX};
    mpjdev_comm_t reversed = split_of(WORLD, 0, -rank);
    uint64_t state = 1;

    for (int round = 0; round < 100; round++) {
        int color[MOST_MEMBERS] = {0}, key[MOST_MEMBERS] = {0};
        struct members expected = {0};

        for (int i = 0; i < size; i++) {
            color[i] = colors[random_below(&state, COUNT_OF(colors))];
            key[i] = keys[random_below(&state, COUNT_OF(keys))];
        }
        for (size_t k = 0; k < COUNT_OF(keys); k++)
            for (int i = size; i-- > 0;)
                if (color[i] == color[rank] && key[i] == keys[k])
                    expected.ranks[expected.size++] = i;

        mpjdev_comm_t part = split_of(reversed, color[rank], key[rank]);
        if (color[rank] == MPJDEV_NO_COLOR)
            ck_assert_ptr_null(part);
        else
            assert_comm(part, expected);
    }
}

JOB_TEST(a_split_by_host_keeps_one_hosts_ranks_together, 4)
{
    mpjdev_comm_t part;

    ASSERT_OK(mpjdev_comm_split_by_host(WORLD, -rank, &part));
    assert_comm(part, four_reversed);
}

JOB_TEST(a_group_becomes_a_communicator_for_its_members_only, 6)
{
    uint64_t state = 1;

    for (int round = 0; round < 100; round++) {
        struct members members = members_at_random(&state, size);
        mpjdev_group_t group = group_of(members);
        mpjdev_comm_t made = WORLD;

        ASSERT_OK(mpjdev_comm_from_group(WORLD, group, &made));
        mpjdev_group_free(group);
        if (members_find(members, rank) == MPJDEV_NO_RANK)
            ck_assert_ptr_null(made);
        else
            assert_comm(made, members);
    }
}

JOB_TEST(groups_that_do_not_overlap_get_their_communicators_in_one_call, 4)
{
    struct members members = {2, {rank % 2 + 2, rank % 2}};
    mpjdev_group_t group = group_of(members);
    mpjdev_comm_t made;

    ASSERT_OK(mpjdev_comm_from_group(WORLD, group, &made));
    assert_comm(made, members);
    mpjdev_group_free(group);
}

JOB_TEST(a_group_that_reaches_outside_the_communicator_is_refused, 4)
{
    mpjdev_comm_t half = split_of(WORLD, rank % 2, 0), made = WORLD;
    mpjdev_group_t group = group_of(four);

    ASSERT_FAILS(mpjdev_comm_from_group(half, group, &made), MPJ_EINVAL, "4 ranks");
    ck_assert_ptr_null(made);
    ASSERT_EQUAL(sum_over(half, 1), 2);
    mpjdev_group_free(group);
}

JOB_TEST(comparing_tells_the_four_likenesses_apart, 4)
{
    mpjdev_comm_t copy = dup_of(WORLD), half = split_of(WORLD, rank % 2, 0);

    ASSERT_EQUAL(likeness_of(copy, copy), MPJDEV_IDENTICAL);
    ASSERT_EQUAL(likeness_of(WORLD, copy), MPJDEV_CONGRUENT);
    ASSERT_EQUAL(likeness_of(MPJDEV_SELF, split_of(WORLD, rank, 0)), MPJDEV_CONGRUENT);
    ASSERT_EQUAL(likeness_of(WORLD, split_of(WORLD, 0, -rank)), MPJDEV_SIMILAR);
    ASSERT_EQUAL(likeness_of(WORLD, half), MPJDEV_UNEQUAL);
    ASSERT_EQUAL(likeness_of(half, split_of(WORLD, rank / 2, 0)), MPJDEV_UNEQUAL);
}

JOB_TEST(bad_arguments_make_nothing_and_leave_the_parent_usable, 2)
{
    mpjdev_comm_t made = WORLD;

    ASSERT_FAILS(mpjdev_comm_split(WORLD, -2, 0, &made), MPJ_EINVAL, "-2");
    ck_assert_ptr_null(made);
    ASSERT_FAILS(mpjdev_comm_dup(WORLD, NULL), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_comm_dup(MPJDEV_COMM_NULL, &made), MPJ_EINVAL, "not a communicator");
    ASSERT_FAILS(mpjdev_comm_compare(WORLD, WORLD, NULL), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_comm_free(WORLD), MPJ_EINVAL, "cannot be freed");
    ASSERT_FAILS(mpjdev_comm_free(MPJDEV_SELF), MPJ_EINVAL, "cannot be freed");
    ASSERT_OK(mpjdev_comm_free(MPJDEV_COMM_NULL));
    ASSERT_EQUAL(sum_over(WORLD, 1), size);
}

JOB_TEST(a_null_group_makes_nothing, 1)
{
    mpjdev_comm_t made = WORLD;

    ASSERT_FAILS(mpjdev_comm_from_group(WORLD, NULL, &made), MPJ_EINVAL, "NULL");
    ck_assert_ptr_null(made);
}

JOB_TEST(a_freed_handle_is_refused, 2)
{
    mpjdev_comm_t stale = dup_of(WORLD), made;
    mpjdev_group_t group;

    ASSERT_OK(mpjdev_barrier(stale));
    ASSERT_OK(mpjdev_comm_free(stale));
    ck_assert_ptr_ne(dup_of(WORLD), stale);
    ASSERT_FAILS(mpjdev_size(stale), MPJ_EINVAL, "any more");
    ASSERT_FAILS(mpjdev_barrier(stale), MPJ_EINVAL, "any more");
    ASSERT_FAILS(mpjdev_send_array(stale, &rank, 1, MPJBUF_INT32, 0, TAG), MPJ_EINVAL, "any more");
    ASSERT_FAILS(mpjdev_probe(stale, 0, TAG, NULL), MPJ_EINVAL, "any more");
    ASSERT_FAILS(mpjdev_comm_dup(stale, &made), MPJ_EINVAL, "any more");
    ASSERT_FAILS(mpjdev_comm_group(stale, &group), MPJ_EINVAL, "any more");
    ASSERT_FAILS(mpjdev_comm_free(stale), MPJ_EINVAL, "any more");
}

JOB_TEST(finish_frees_what_is_left_but_groups_stay_the_callers, 2, .own_init = true,
         .under_valgrind = true)
{
    mpjdev_request_t request;
    mpjdev_group_t group;
    int value;

    ASSERT_OK(mpjdev_init());

    mpjdev_comm_t left = split_of(WORLD, 0, -rank), freed = dup_of(left);
    ASSERT_OK(mpjdev_comm_group(left, &group));
    ASSERT_OK(mpjdev_irecv_array(freed, &value, 1, MPJBUF_INT32, 0, TAG, &request));
    if (rank)
        ASSERT_OK(mpjdev_ibarrier(freed, &request));
    ASSERT_OK(mpjdev_comm_free(freed));
    ASSERT_OK(mpjdev_finish());
    ASSERT_FAILS(mpjdev_size(left), MPJ_ESTATE, "mpjdev_finish");
    mpjdev_group_free(group);
}
