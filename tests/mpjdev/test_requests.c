/* Ending requests: one or many, real or null, succeeded or failed. */
#include "traffic.h"

/* A status that the library has plainly not filled. */
static const mpjdev_status_t stale = {9, 9, 9, 9, MPJBUF_FLOAT, 9, {0}};

JOB_TEST(a_wait_leaves_a_null_request_which_can_be_waited_for, 2)
{
    struct parcel parcel =
        rank == 0 ? parcel_isend(IN_ARRAY, 8, 0, 1, TAG) : parcel_irecv(IN_ARRAY, 8, 0, TAG);
    mpjdev_status_t status = stale;

    ASSERT_OK(mpjdev_wait(&parcel.request, NULL));
    ck_assert_ptr_eq(parcel.request, MPJDEV_REQUEST_NULL);
    ASSERT_OK(mpjdev_wait(&parcel.request, &status));
    assert_no_message(&status);
    parcel_free(&parcel);
}

JOB_TEST(talking_to_no_rank_succeeds_and_moves_nothing, 1)
{
    mpjdev_status_t statuses[3] = {stale, stale, stale};
    mpjdev_request_t requests[2];
    int value = 5;

    send_int(1, MPJDEV_NO_RANK, TAG);
    ASSERT_OK(mpjdev_recv_array(WORLD, &value, 1, MPJBUF_INT32, MPJDEV_NO_RANK, TAG, &statuses[2]));
    ASSERT_OK(mpjdev_isend_array(WORLD, &rank, 1, MPJBUF_INT32, MPJDEV_NO_RANK, TAG, &requests[0]));
    ASSERT_OK(
        mpjdev_irecv_array(WORLD, &value, 1, MPJBUF_INT32, MPJDEV_NO_RANK, TAG, &requests[1]));
    ASSERT_OK(mpjdev_wait_all(requests, 2, statuses));
    ck_assert_int_eq(value, 5);
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        assert_no_message(&statuses[i]);
}

JOB_TEST(wait_all_of_nothing_succeeds, 1)
{
    ASSERT_OK(mpjdev_wait_all(NULL, 0, NULL));
}

JOB_TEST(wait_all_fills_a_status_for_sends_receives_and_nulls, 2)
{
    mpjdev_status_t statuses[3] = {stale, stale, stale};
    mpjdev_request_t requests[3] = {MPJDEV_REQUEST_NULL};
    int found = -1;

    ASSERT_OK(mpjdev_irecv_array(WORLD, &found, 1, MPJBUF_INT32, 1 - rank, TAG, &requests[1]));
    ASSERT_OK(mpjdev_isend_array(WORLD, &rank, 1, MPJBUF_INT32, 1 - rank, TAG, &requests[2]));
    ASSERT_OK(mpjdev_wait_all(requests, 3, statuses));

    ck_assert_int_eq(found, 1 - rank);
    assert_no_message(&statuses[0]);
    ck_assert_int_eq(statuses[1].source, 1 - rank);
    ck_assert_int_eq(statuses[1].tag, TAG);
    assert_no_message(&statuses[2]);
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        ck_assert_ptr_eq(requests[i], MPJDEV_REQUEST_NULL);
}

JOB_TEST(wait_all_ends_every_request_and_reports_the_first_that_failed, 2)
{
    const int results[] = {MPJ_OK, MPJ_ETRUNCATE, MPJ_ETYPE, MPJ_OK};
    mpjdev_request_t requests[COUNT_OF(results)];
    mpjdev_status_t statuses[COUNT_OF(results)];
    int values[COUNT_OF(results)] = {0};

    if (rank == 0) {
        /* In reverse, so that the first to fail is not the first in the array. */
        send_int(13, 1, 3);
        ASSERT_OK(mpjdev_send_array(WORLD, &(float){1}, 1, MPJBUF_FLOAT, 1, 2));
        ASSERT_OK(mpjdev_send_array(WORLD, (int[37]){0}, 37, MPJBUF_INT32, 1, 1));
        send_int(10, 1, 0);
        return;
    }
    for (int i = 0; i < (int)COUNT_OF(results); i++)
        ASSERT_OK(mpjdev_irecv_array(WORLD, &values[i], 1, MPJBUF_INT32, 0, i, &requests[i]));
    ASSERT_FAILS(mpjdev_wait_all(requests, COUNT_OF(requests), statuses), MPJ_ETRUNCATE, "37");

    ck_assert_mem_eq(values, ((int[]){10, 0, 0, 13}), sizeof values);
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        ck_assert_int_eq(statuses[i].error, results[i]);
        ck_assert_ptr_eq(requests[i], MPJDEV_REQUEST_NULL);
    }
}

JOB_TEST(requests_may_be_waited_for_in_any_order, 2, .slow_paths = true)
{
    struct parcel parcels[20];

    for (size_t i = 0; i < COUNT_OF(parcels); i++)
        parcels[i] = rank == 0 ? parcel_isend(i % HOLDER_COUNT, (size_t)1 << i, i, 1, TAG)
                               : parcel_irecv(IN_ARRAY, (size_t)1 << i, 0, TAG);
    for (size_t i = COUNT_OF(parcels); i-- > 0;) {
        if (rank == 0)
            parcel_end_send(&parcels[i]);
        else
            parcel_end_receive(&parcels[i], (size_t)1 << i, i);
    }
}
