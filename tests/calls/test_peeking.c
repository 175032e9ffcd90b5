/* What a library on top of mpjdev needs: looking at requests without ending them, the communicator
 * of a failure, and arrays that are given by their datatype alone. */
#include "cases.h"

static mpjdev_request_t post(mpjdev_comm_t comm, int *value, int source, int tag)
{
    mpjdev_request_t request;

    ASSERT_OK(mpjdev_irecv_array(comm, value, 1, MPJBUF_INT32, source, tag, &request));
    return request;
}

JOB_TEST(a_request_that_is_found_done_can_still_be_ended, 2)
{
    int values[3] = {0};
    mpjdev_request_t requests[] = {post(WORLD, &values[0], 1 - rank, TAG + 1), MPJDEV_REQUEST_NULL,
                                   post(WORLD, &values[2], 1 - rank, TAG)};
    size_t found, indexes[3];
    mpjdev_status_t status;
    bool done;

    ASSERT_OK(mpjdev_find_done(requests, 3, false, 3, &found, indexes));
    ASSERT_EQUAL(found, 0);
    ASSERT_OK(mpjdev_barrier(WORLD));
    send_int(7, 1 - rank, TAG);
    ASSERT_OK(mpjdev_find_done(requests, 3, true, 3, &found, indexes));
    ASSERT_EQUAL(found, 1);
    ASSERT_EQUAL(indexes[0], 2);
    ASSERT_OK(mpjdev_peek(requests[2], &done, &status));
    ck_assert(done && status.tag == TAG && values[2] == 7);
    ASSERT_OK(mpjdev_peek(requests[0], &done, NULL));
    ck_assert(!done);

    /* Looks alone make progress, though one request is done already. */
    ASSERT_OK(mpjdev_barrier(WORLD));
    send_int(8, 1 - rank, TAG + 1);
    while (found < 2)
        ASSERT_OK(mpjdev_find_done(requests, 3, false, 3, &found, indexes));
    ASSERT_OK(mpjdev_find_done(requests, 3, false, 1, &found, indexes));
    ck_assert(found == 1 && indexes[0] == 0);
    ASSERT_OK(mpjdev_wait_all(requests, 3, NULL));
    ASSERT_EQUAL(values[0], 8);
}

JOB_TEST(a_failure_names_its_communicator, 1)
{
    mpjdev_comm_t comms[] = {WORLD, MPJDEV_SELF, NULL};

    ASSERT_OK(mpjdev_comm_dup(WORLD, &comms[2]));
    ck_assert_ptr_null(mpjdev_last_error_comm());
    for (size_t i = 0; i < COUNT_OF(comms); i++) {
        int value;
        mpjdev_request_t request = post(comms[i], &value, 0, TAG);

        ASSERT_OK(mpjdev_send_array(comms[i], (int[]){1, 2}, 2, MPJBUF_INT32, 0, TAG));
        ASSERT_FAILS(mpjdev_wait(&request, NULL), MPJ_ETRUNCATE, "room for 1");
        ck_assert_ptr_eq(mpjdev_last_error_comm(), comms[i]);
    }
}

JOB_TEST(an_array_may_be_null_only_if_its_datatype_holds_addresses, 2)
{
    int values[3] = {rank, 5, 2 * rank};
    mpjbuf_type_t absolute, relative;

    ASSERT_OK(mpjbuf_type_hindexed_block(
        2, 1, (ptrdiff_t[]){(ptrdiff_t)&values[2], (ptrdiff_t)values}, MPJBUF_INT32, &absolute));
    ASSERT_OK(mpjbuf_type_vector(2, 1, 2, MPJBUF_INT32, &relative));
    ASSERT_FAILS(mpjdev_send_array(WORLD, NULL, 1, relative, 0, TAG), MPJ_EINVAL, "NULL");
    if (rank == 1)
        ASSERT_OK(mpjdev_send_array(WORLD, NULL, 1, absolute, 0, TAG));
    else
        ASSERT_OK(mpjdev_recv_array(WORLD, NULL, 1, absolute, 1, TAG, NULL));
    ck_assert(values[0] == 1 && values[1] == 5 && values[2] == 2);
    mpjbuf_type_free(absolute);
    mpjbuf_type_free(relative);
}
