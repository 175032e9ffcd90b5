/* Communicators that are made without every rank waiting: by members alone, or without blocking. */
#include "members.h"

static int make_among(struct members members, mpjdev_comm_t *made)
{
    mpjdev_group_t group = group_of(members);
    int result = mpjdev_comm_among(WORLD, group, TAG, made);

    mpjdev_group_free(group);
    return result;
}

JOB_TEST(members_alone_make_their_communicator_and_no_receive_sees_that, 5)
{
    uint64_t state = 5;
    mpjdev_request_t wildcard;
    int value;

    ASSERT_OK(mpjdev_irecv_array(WORLD, &value, 1, MPJBUF_INT32, MPJDEV_ANY_SOURCE, MPJDEV_ANY_TAG,
                                 &wildcard));
    for (int round = 0; round < 60; round++) {
        struct members members = members_at_random(&state, size);
        bool is_member = members_find(members, rank) != MPJDEV_NO_RANK;
        mpjdev_comm_t made = MPJDEV_COMM_NULL;

        if (is_member || round % 2)
            ASSERT_OK(make_among(members, &made));
        if (is_member)
            assert_comm(made, members);
        else
            ck_assert_ptr_null(made);
    }
    ASSERT_OK(mpjdev_cancel(wildcard));
    ASSERT_EQUAL(mpjdev_wait(&wildcard, NULL), MPJ_ECANCELED);
    ASSERT_OK(mpjdev_barrier(WORLD));
}

JOB_TEST(survivors_go_on_together_after_the_collectives_have_failed, 4)
{
    static const struct members survivors = {3, {3, 0, 1}};
    mpjdev_comm_t made = WORLD;

    if (rank == 2)
        return;
    ASSERT_EQUAL(mpjdev_barrier(WORLD), MPJ_EPEER);
    ASSERT_FAILS(make_among((struct members){4, {0, 1, 2, 3}}, &made), MPJ_EPEER,
                 "rank 2 of the group");
    ck_assert_ptr_null(made);
    ASSERT_OK(make_among(survivors, &made));
    assert_comm(made, survivors);
}

JOB_TEST(groups_that_differ_or_reach_outside_are_refused, 3)
{
    mpjdev_group_t all = group_of((struct members){3, {0, 1, 2}});
    mpjdev_comm_t made;

    ASSERT_FAILS(mpjdev_comm_among(MPJDEV_SELF, all, TAG, &made), MPJ_EINVAL,
                 "not in the communicator");
    ASSERT_FAILS(mpjdev_comm_among(WORLD, all, -1, &made), MPJ_EINVAL, "tag");
    ASSERT_FAILS(make_among((struct members){3, {0, 1 + rank % 2, 2 - rank % 2}}, &made),
                 MPJ_EMISMATCH, "another group");
    mpjdev_group_free(all);
}

JOB_TEST(a_nonblocking_dup_returns_before_the_others_have_begun, 3)
{
    mpjdev_comm_t copies[3];
    mpjdev_request_t requests[3];

    if (rank)
        await_nudge(rank - 1);
    for (int i = 0; i < 3; i++)
        ASSERT_OK(mpjdev_comm_idup(WORLD, &copies[i], &requests[i]));
    ASSERT_OK(mpjdev_comm_free(copies[2]));
    if (rank + 1 < size)
        nudge(rank + 1);
    ASSERT_OK(mpjdev_wait_all(requests, 3, NULL));
    for (int i = 0; i < 2; i++)
        send_on(copies[i], i, (rank + 1) % size);
    for (int i = 1; i >= 0; i--) {
        ASSERT_EQUAL(receive_on(copies[i], (rank + size - 1) % size), i);
        assert_comm(copies[i], (struct members){3, {0, 1, 2}});
    }
}

JOB_TEST(a_nonblocking_dup_that_fails_leaves_a_communicator_to_free, 2)
{
    mpjdev_comm_t made = WORLD;
    mpjdev_request_t request;

    ASSERT_FAILS(mpjdev_comm_idup(WORLD, &made, NULL), MPJ_EINVAL, "request");
    ck_assert_ptr_null(made);
    if (rank)
        return;
    ASSERT_OK(mpjdev_comm_idup(WORLD, &made, &request));
    ASSERT_EQUAL(mpjdev_wait(&request, NULL), MPJ_EPEER);
    ASSERT_EQUAL(mpjdev_barrier(made), MPJ_EPEER);
    ASSERT_OK(mpjdev_comm_free(made));
}
