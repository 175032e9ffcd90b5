/* Messages and collectives on communicators other than the world. */
#include "members.h"

#include <stdlib.h>

JOB_TEST(statuses_name_ranks_of_the_communicator, 4)
{
    mpjdev_comm_t turned = split_of(WORLD, 0, (rank + 1) % size);
    int own = mpjdev_id(turned), before = (own + size - 1) % size, value;
    mpjdev_status_t statuses[4];
    mpjdev_message_t message;
    mpjdev_request_t request;

    ASSERT_OK(
        mpjdev_irecv_array(turned, &value, 1, MPJBUF_INT32, MPJDEV_ANY_SOURCE, TAG, &request));
    for (int i = 0; i < 3; i++)
        send_on(turned, rank, (own + 1) % size);
    ASSERT_OK(mpjdev_wait(&request, &statuses[0]));
    ASSERT_EQUAL(value, (rank + size - 1) % size);
    ASSERT_OK(mpjdev_probe(turned, MPJDEV_ANY_SOURCE, MPJDEV_ANY_TAG, &statuses[1]));
    ASSERT_OK(mpjdev_mprobe(turned, before, TAG, &message, &statuses[2]));
    ASSERT_OK(mpjdev_mrecv_array(&message, &value, 1, MPJBUF_INT32, &statuses[3]));
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        ASSERT_EQUAL(statuses[i].source, before);
    ASSERT_EQUAL(receive_on(turned, before), (rank + size - 1) % size);
}

JOB_TEST(a_rank_outside_a_small_communicator_is_refused, 4)
{
    mpjdev_comm_t half = split_of(WORLD, rank % 2, 0);

    ASSERT_FAILS(mpjdev_send_array(half, &rank, 1, MPJBUF_INT32, 2, TAG), MPJ_EINVAL, "0 to 1");
    ASSERT_FAILS(mpjdev_bcast_array(half, &rank, 1, MPJBUF_INT32, 2), MPJ_EINVAL, "0 to 1");
}

JOB_TEST(messages_never_cross_between_communicators, 2)
{
    mpjdev_comm_t comms[] = {WORLD, dup_of(WORLD), dup_of(WORLD), split_of(WORLD, 0, 0)};

    for (int i = 0; i < 4; i++)
        send_on(comms[i], i, 1 - rank);
    for (int i = 4; i-- > 0;) {
        ASSERT_EQUAL(sum_over(comms[i], 100), 200);
        ASSERT_EQUAL(receive_on(comms[i], 1 - rank), i);
    }
}

JOB_TEST(a_new_communicator_gets_nothing_that_was_sent_on_a_freed_one, 2)
{
    for (int round = 0; round < 200; round++) {
        mpjdev_comm_t comm = dup_of(WORLD);

        send_on(comm, round, 1 - rank);
        send_on(comm, -1, 1 - rank);
        ASSERT_EQUAL(receive_on(comm, 1 - rank), round);
        ASSERT_OK(mpjdev_comm_free(comm));
    }
    ASSERT_OK(mpjdev_barrier(WORLD));
}

JOB_TEST(collectives_begun_in_different_orders_never_cross, 3)
{
    mpjdev_comm_t comms[] = {dup_of(WORLD), dup_of(WORLD), split_of(WORLD, 0, -rank)};
    mpjdev_request_t requests[3];
    int sums[] = {1, 10, 100};

    for (int turn = 0; turn < 3; turn++) {
        int i = (rank + turn) % 3;

        ASSERT_OK(mpjdev_iallreduce(comms[i], &sums[i], &sums[i], 1, MPJBUF_INT32, MPJDEV_SUM,
                                    &requests[i]));
    }
    ASSERT_OK(mpjdev_wait_all(requests, 3, NULL));
    ASSERT_EQUAL(sums[0], 3);
    ASSERT_EQUAL(sums[1], 30);
    ASSERT_EQUAL(sums[2], 300);
}

JOB_TEST(a_failed_collective_spoils_only_its_own_communicators_collectives, 3)
{
    mpjdev_comm_t spoiled = dup_of(WORLD), sound = dup_of(WORLD);
    int values[2] = {0};

    ASSERT_FAILS(mpjdev_allreduce(spoiled, values, values, rank ? 1 : 2, MPJBUF_INT32, MPJDEV_SUM),
                 MPJ_EMISMATCH, "disagree");
    ASSERT_FAILS(mpjdev_barrier(spoiled), MPJ_EMISMATCH, "earlier");
    send_on(spoiled, rank, (rank + 1) % size);
    ASSERT_EQUAL(receive_on(spoiled, (rank + 2) % size), (rank + 2) % size);
    ASSERT_OK(mpjdev_comm_free(spoiled));
    ASSERT_EQUAL(sum_over(sound, 1), size);
    ASSERT_EQUAL(sum_over(dup_of(WORLD), 1), size);
}

JOB_TEST(requests_outlive_their_freed_communicator, 2, .slow_paths = true)
{
    mpjdev_comm_t reversed = split_of(WORLD, 0, -rank);
    uint8_t *in = untouched_new(MIB);
    mpjdev_request_t requests[3];
    mpjdev_status_t statuses[3];
    int sum = rank + 1;

    ASSERT_OK(
        mpjdev_irecv_array(reversed, in, MIB, MPJBUF_BYTE, MPJDEV_ANY_SOURCE, TAG, &requests[0]));
    if (rank)
        await_nudge(0);
    ASSERT_OK(mpjdev_isend_array(reversed, payload(MIB, (size_t)rank), MIB, MPJBUF_BYTE, rank, TAG,
                                 &requests[1]));
    ASSERT_OK(mpjdev_iallreduce(reversed, &sum, &sum, 1, MPJBUF_INT32, MPJDEV_SUM, &requests[2]));
    ASSERT_OK(mpjdev_comm_free(reversed));
    ASSERT_FAILS(mpjdev_size(reversed), MPJ_EINVAL, "any more");
    ASSERT_EQUAL(mpjdev_size(dup_of(MPJDEV_SELF)), 1);
    if (!rank)
        nudge(1);
    ASSERT_OK(mpjdev_wait_all(requests, 3, statuses));
    ASSERT_EQUAL(statuses[0].source, rank);
    assert_payload(in, MIB, (size_t)(1 - rank));
    ASSERT_EQUAL(sum, 3);
    free(in);
}

JOB_TEST(a_probed_message_outlives_its_freed_communicator, 2)
{
    mpjdev_comm_t reversed = split_of(WORLD, 0, -rank);
    mpjdev_message_t message;
    mpjdev_status_t status;
    int value;

    send_on(reversed, rank, rank);
    ASSERT_OK(mpjdev_mprobe(reversed, MPJDEV_ANY_SOURCE, TAG, &message, NULL));
    ASSERT_OK(mpjdev_comm_free(reversed));
    ASSERT_EQUAL(mpjdev_size(dup_of(MPJDEV_SELF)), 1);
    ASSERT_OK(mpjdev_mrecv_array(&message, &value, 1, MPJBUF_INT32, &status));
    ASSERT_EQUAL(status.source, rank);
    ASSERT_EQUAL(value, 1 - rank);
}

JOB_TEST(a_wildcard_fails_once_the_other_members_have_gone_though_the_job_goes_on, 4)
{
    mpjdev_comm_t three = split_of(WORLD, rank == 1 ? MPJDEV_NO_COLOR : 0, -rank);
    mpjdev_status_t status;
    int value;

    if (rank == 1)
        await_nudge(0);
    if (rank == 3)
        send_on(three, 42, 2);
    if (rank)
        return;
    ASSERT_EQUAL(receive_on(three, 0), 42);
    ASSERT_FAILS(mpjdev_recv_array(three, &value, 1, MPJBUF_INT32, MPJDEV_ANY_SOURCE, TAG, NULL),
                 MPJ_EPEER, "every other rank");
    ASSERT_FAILS(mpjdev_probe(three, MPJDEV_ANY_SOURCE, TAG, NULL), MPJ_EPEER, "every other rank");
    ASSERT_FAILS(mpjdev_recv_array(three, &value, 1, MPJBUF_INT32, 0, TAG, &status), MPJ_EPEER,
                 "rank");
    ASSERT_EQUAL(status.source, 0);
    nudge(1);
}

JOB_TEST(empty_parts_need_not_agree_on_their_type, 2)
{
    mpjdev_parts_t ints = {(size_t[]){0, 0}, (ptrdiff_t[]){0, 0}, MPJBUF_INT32, NULL}, reals = ints;
    double out;

    reals.type = MPJBUF_DOUBLE;
    ASSERT_OK(mpjdev_alltoallv(dup_of(WORLD), &rank, &ints, &out, &reals));
}

JOB_TEST(a_disagreement_that_made_nobody_wait_fails_a_later_collective, 2)
{
    mpjdev_comm_t comm = dup_of(WORLD);
    int value = rank, result = mpjdev_bcast_array(comm, &value, 1, MPJBUF_INT32, rank);

    for (int later = 0; later < 2 && !result; later++)
        result = mpjdev_barrier(comm);
    ASSERT_EQUAL(result, MPJ_EMISMATCH);
    ASSERT_OK(mpjdev_barrier(WORLD));
}
