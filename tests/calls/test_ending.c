/* The waits and tests end what is done, and only that; a freed request runs on. */
#include "cases.h"

#include <math.h>

enum {
    SLOTS = 4
};

/* Slot 0 stays null, and each of the others awaits an int from rank 1 with its index as tag. */
static void post_receives(mpjdev_request_t requests[SLOTS], int values[SLOTS])
{
    requests[0] = MPJDEV_REQUEST_NULL;
    for (int i = 1; i < SLOTS; i++)
        ASSERT_OK(mpjdev_irecv_array(WORLD, &values[i], 1, MPJBUF_INT32, 1, i, &requests[i]));
}

JOB_TEST(null_requests_end_at_once, 1)
{
    mpjdev_request_t nulls[2] = {0};
    mpjdev_status_t status;
    size_t index, ended, indexes[2];
    bool done;

    ASSERT_EQUAL(has_ended(nulls), true);
    ASSERT_OK(mpjdev_wait_for(nulls, 0, &status));
    assert_no_message(&status);
    for (size_t count = 0; count <= 2; count++) {
        ASSERT_OK(mpjdev_test_all(nulls, count, &done, NULL));
        ASSERT_EQUAL(done, true);
        for (int blocks = 0; blocks < 2; blocks++) {
            index = ended = 1;
            ASSERT_OK((blocks ? mpjdev_wait_any : mpjdev_test_any)(nulls, count, &index, &status));
            ASSERT_EQUAL(index, MPJDEV_NO_INDEX);
            assert_no_message(&status);
            ASSERT_OK((blocks ? mpjdev_wait_some : mpjdev_test_some)(nulls, count, &ended, indexes,
                                                                     NULL));
            ASSERT_EQUAL(ended, 0);
        }
    }
}

JOB_TEST(only_what_is_done_is_ended, 2)
{
    mpjdev_request_t requests[SLOTS];
    mpjdev_status_t statuses[SLOTS];
    size_t index, ended, indexes[SLOTS];
    int values[SLOTS];
    bool done;

    for (int tag = SLOTS - 1; rank == 1 && tag > 0; tag--) {
        await_nudge(0);
        send_int(10 * tag, 0, tag);
        nudge(0);
    }
    if (rank == 1)
        return;
    post_receives(requests, values);
    ASSERT_OK(mpjdev_test_any(requests, SLOTS, &index, NULL));
    ASSERT_EQUAL(index, MPJDEV_NO_INDEX);
    ASSERT_OK(mpjdev_test_some(requests, SLOTS, &ended, indexes, NULL));
    ASSERT_EQUAL(ended, 0);

    nudge(1);
    await_nudge(1);
    ASSERT_OK(mpjdev_test_all(requests, SLOTS, &done, NULL));
    ASSERT_EQUAL(!done && requests[3], true);
    ASSERT_OK(mpjdev_test_any(requests, SLOTS, &index, statuses));
    ASSERT_EQUAL(index == 3 && statuses[0].tag == 3 && values[3] == 30 && !requests[3], true);

    nudge(1);
    ASSERT_OK(mpjdev_wait_some(requests, SLOTS, &ended, indexes, statuses));
    ASSERT_EQUAL(ended == 1 && indexes[0] == 2 && statuses[0].tag == 2 && values[2] == 20, true);

    await_nudge(1);
    nudge(1);
    ASSERT_OK(mpjdev_wait_any(requests, SLOTS, &index, NULL));
    ASSERT_EQUAL(index == 1 && values[1] == 10, true);
    await_nudge(1);
}

JOB_TEST(the_first_error_is_returned_and_each_is_in_its_status, 2)
{
    mpjdev_request_t requests[SLOTS];
    mpjdev_status_t statuses[SLOTS];
    size_t ended, indexes[SLOTS];
    int values[SLOTS];

    if (rank == 1) {
        send_int(10, 0, 1);
        send_payload(1, 0, 0, 2);
        return;
    }
    post_receives(requests, values);
    ASSERT_FAILS(mpjdev_probe(WORLD, 1, TAG, NULL), MPJ_EPEER, "rank 1");
    ASSERT_FAILS(mpjdev_wait_some(requests, SLOTS, &ended, indexes, statuses), MPJ_ETYPE, "byte");
    ASSERT_EQUAL(ended, 3);
    for (size_t i = 0; i < ended; i++) {
        ASSERT_EQUAL(indexes[i] == i + 1 && !requests[i + 1], true);
        ASSERT_EQUAL(statuses[i].error, ((int[]){MPJ_OK, MPJ_ETYPE, MPJ_EPEER})[i]);
    }
}

/* Returns how many of the two it ended. */
static size_t test_in_some_way(mpjdev_request_t pair[2], size_t way)
{
    size_t ended, indexes[2];
    bool done;

    if (way == 0) {
        ASSERT_OK(mpjdev_test_all(pair, 2, &done, NULL));
        return done ? 2 : 0;
    }
    if (way == 1) {
        ASSERT_OK(mpjdev_test_any(pair, 2, indexes, NULL));
        return indexes[0] != MPJDEV_NO_INDEX;
    }
    ASSERT_OK(mpjdev_test_some(pair, 2, &ended, indexes, NULL));
    return ended;
}

JOB_TEST(tests_alone_carry_an_exchange_through, 2, .slow_paths = true)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        struct parcel out = case_isend(i, 1 - rank, TAG);
        struct parcel in = parcel_irecv(IN_ARRAY, size_of(i), 1 - rank, TAG);
        mpjdev_request_t pair[] = {out.request, in.request};

        for (size_t ended = 0; ended < 2; dawdle(1))
            ended += test_in_some_way(pair, i % 3);
        assert_payload(in.memory, size_of(i), i);
        parcel_free(&out);
        parcel_free(&in);
    }
}

JOB_TEST(two_ranks_that_send_first_and_only_test_both_go_on, 2)
{
    struct parcel out = parcel_isend(IN_ARRAY, 8 * MIB, 0, 1 - rank, TAG);

    while (!has_ended(&out.request))
        continue;
    receive_payload(8 * MIB, 0, 1 - rank, TAG);
    parcel_free(&out);
}

JOB_TEST(a_wait_that_times_out_leaves_the_request_running, 2, .slow_paths = true)
{
    struct parcel in = parcel_irecv(IN_ARRAY, MIB, 1 - rank, TAG);
    double start = seconds(CLOCK_MONOTONIC);
    mpjdev_status_t status;

    ASSERT_FAILS(mpjdev_wait_for(&in.request, 0, NULL), MPJ_ETIMEOUT, "0 seconds");
    ASSERT_FAILS(mpjdev_wait_for(&in.request, 0.03, &status), MPJ_ETIMEOUT, "0.03 seconds");
    ck_assert_double_ge(seconds(CLOCK_MONOTONIC) - start, 0.03);
    ASSERT_EQUAL(status.error, MPJ_ETIMEOUT);
    ASSERT_OK(mpjdev_barrier(WORLD));
    send_payload(MIB, 0, 1 - rank, TAG);
    ASSERT_OK(mpjdev_wait_for(&in.request, INFINITY, &status));
    parcel_assert(&in, &status, MIB, 0);
    parcel_free(&in);
}

JOB_TEST(a_freed_send_is_delivered_though_its_rank_finishes, 2, .slow_paths = true)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        size_t count = size_of(i);
        mpjdev_request_t request;

        if (rank == 1) {
            case_receive(i, 0, TAG);
            continue;
        }
        ASSERT_OK((i % 2 ? mpjdev_isend_array : mpjdev_issend_array)(
            WORLD, payload(count, i), count, MPJBUF_BYTE, 1, TAG, &request));
        ASSERT_OK(mpjdev_request_free(&request));
        ASSERT_EQUAL(request == MPJDEV_REQUEST_NULL, true);
    }
}

JOB_TEST(a_freed_receive_still_takes_its_message, 2)
{
    struct parcel in = parcel_irecv(IN_ARRAY, 100, 1 - rank, TAG);

    ASSERT_OK(mpjdev_request_free(&in.request));
    send_payload(100, 0, 1 - rank, TAG);
    send_int(42, 1 - rank, TAG);
    ASSERT_EQUAL(receive_int(1 - rank, TAG), 42);
    assert_payload(in.memory, 100, 0);
    parcel_free(&in);
}
