/* What a death means for the collectives of ranks that do not talk to the dead one. */
#include "loss.h"

enum {
    LAST = 4 /* the rank that dies */
};

static int sum(mpjdev_comm_t comm, int *value)
{
    return mpjdev_allreduce(comm, value, value, 1, MPJBUF_INT32, MPJDEV_SUM);
}

JOB_TEST(the_dead_rank_is_named_and_not_a_survivor_that_has_finished_since, LAST + 1, .cases = 8,
         .keep_going = true)
{
    if (job_case() % 2)
        ASSERT_OK(mpjdev_barrier(WORLD));
    if (rank == LAST)
        die(IS_KILLED);
    if (job_case() / 2 % LAST == (size_t)rank)
        dawdle(20000);
    assert_loss("the sum", sum(WORLD, &rank), LAST, 0);
}

/* All have met, and the others come only once rank 1 has given up. */
JOB_TEST(a_collective_fails_in_time_though_other_members_are_late, LAST + 1, .keep_going = true)
{
    mpjdev_request_t request;

    for (int other = 0; other < size; other++)
        nudge(other);
    for (int other = 0; other < size; other++)
        await_nudge(other);
    if (rank == LAST)
        die(IS_KILLED);
    if (rank != 1)
        await_nudge(1);
    await_departure();

    double since = seconds(CLOCK_MONOTONIC);
    ASSERT_OK(mpjdev_iallreduce(WORLD, &size, &(int){0}, 1, MPJBUF_INT32, MPJDEV_SUM, &request));
    assert_loss("the sum", mpjdev_wait_for(&request, 10, NULL), LAST, since);
    for (int other = 0; rank == 1 && other < LAST; other++)
        nudge(other);
}

JOB_TEST(a_communicator_without_the_dead_rank_is_unharmed, LAST + 1, .keep_going = true)
{
    mpjdev_comm_t others;

    ASSERT_OK(mpjdev_comm_split(WORLD, rank == LAST, 0, &others));
    if (rank == LAST)
        die(IS_KILLED);
    assert_loss("the barrier", mpjdev_barrier(WORLD), LAST, 0);
    ASSERT_OK(sum(others, &rank));
    ASSERT_EQUAL(rank, 0 + 1 + 2 + 3);
}

/* Halves join through an intercommunicator, which needs only messages between their leaders. */
JOB_TEST(survivors_can_build_a_communicator_of_their_own, LAST + 1, .keep_going = true)
{
    mpjdev_comm_t survivors = MPJDEV_SELF, halves;

    if (rank == LAST)
        die(IS_KILLED);
    assert_loss("the barrier", mpjdev_barrier(WORLD), LAST, 0);
    for (int half = 1; half < LAST; half *= 2) {
        ASSERT_OK(mpjdev_intercomm_new(survivors, 0, WORLD, (rank ^ half) & -half, TAG, &halves));
        ASSERT_OK(mpjdev_intercomm_merge(halves, rank & half, &survivors));
    }
    ASSERT_OK(sum(survivors, &rank));
    ASSERT_EQUAL(rank, 0 + 1 + 2 + 3);
}
