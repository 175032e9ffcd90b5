/* Sendrecv, messages to oneself or to no rank, and the arguments that the calls refuse. */
#include "cases.h"

#include <math.h>

#define NOBODY MPJDEV_NO_RANK
#define INT MPJBUF_INT32

/* The same buffer is on both sides, unless it is wrapped. */
static void shift(mpjdev_comm_t comm, size_t number)
{
    int rank = mpjdev_id(comm), size = mpjdev_size(comm);
    int right = (rank + 1) % size, left = (rank + size - 1) % size;
    size_t count = size_of(number);
    struct parcel out = parcel_filled(holder_of(number), count, (size_t)rank);
    struct parcel spare = parcel_empty(holder_of(number), count), *in = out.memory ? &spare : &out;
    mpjdev_status_t status;

    if (out.buf)
        ASSERT_OK(mpjdev_sendrecv(comm, out.buf, right, TAG, in->buf, left, TAG, &status));
    else
        ASSERT_OK(mpjdev_sendrecv_array(comm, out.memory, count, MPJBUF_BYTE, right, TAG,
                                        in->memory, count, MPJBUF_BYTE, left, TAG, &status));
    ASSERT_EQUAL(status.source, left);
    parcel_assert(in, &status, count, (size_t)left);
    parcel_free(&out);
    parcel_free(&spare);
}

JOB_TEST(sendrecv_shifts_round_a_ring, 1, .up_to_ranks = 3, .slow_paths = true)
{
    for (size_t i = 0; i < CASE_COUNT; i++)
        shift(WORLD, i);
}

static void talk_to_self(int rank)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        struct parcel parcel = case_isend(i, rank, TAG);

        parcel_end_send(&parcel);
        ASSERT_EQUAL(is_waiting(rank, TAG), true);
        shift(MPJDEV_SELF, i);
        case_receive(i, rank, TAG);

        parcel = case_irecv(i, rank, TAG);
        send_payload(size_of(i), i, rank, TAG);
        case_end_receive(&parcel, i);

        parcel = case_issend(i, rank, TAG);
        ASSERT_EQUAL(has_ended(&parcel.request), false);
        case_receive(i, MPJDEV_ANY_SOURCE, TAG);
        parcel_end_send(&parcel);

        parcel = case_issend(i, rank, TAG);
        ASSERT_OK(mpjdev_cancel(parcel.request));
        ASSERT_FAILS(mpjdev_wait(&parcel.request, NULL), MPJ_ECANCELED, "cancelled");
        parcel_free(&parcel);
    }
}

JOB_TEST(a_rank_talks_to_itself, 2, .slow_paths = true)
{
    talk_to_self(rank);
}

TEST(a_program_with_no_launcher_talks_to_itself)
{
    ASSERT_OK(mpjdev_init());
    talk_to_self(0);
    ASSERT_OK(mpjdev_finish());
}

JOB_TEST(talking_to_no_rank_succeeds_and_moves_nothing, 1)
{
    struct parcel out = parcel_filled(IN_PLAIN_BUFFER, 9, 0), in = parcel_empty(IN_PLAIN_BUFFER, 0);
    mpjdev_request_t requests[8];
    mpjdev_status_t status, statuses[8];
    mpjdev_message_t messages[4];
    int value = 42;
    bool done;

    ASSERT_OK(mpjdev_send(WORLD, out.buf, NOBODY, TAG));
    ASSERT_OK(mpjdev_ssend(WORLD, out.buf, NOBODY, TAG));
    ASSERT_OK(mpjdev_send_array(WORLD, &value, 1, INT, NOBODY, TAG));
    ASSERT_OK(mpjdev_ssend_array(WORLD, &value, 1, INT, NOBODY, TAG));
    ASSERT_OK(mpjdev_sendrecv(WORLD, out.buf, NOBODY, TAG, in.buf, NOBODY, TAG, &status));
    assert_no_message(&status);
    ASSERT_OK(mpjdev_sendrecv_array(WORLD, &rank, 1, INT, NOBODY, TAG, &value, 1, INT, NOBODY, TAG,
                                    &status));
    assert_no_message(&status);
    ASSERT_OK(mpjdev_probe(WORLD, NOBODY, TAG, &status));
    assert_no_message(&status);
    ASSERT_EQUAL(is_waiting(NOBODY, TAG), true);

    for (int i = 0; i < 4; i++)
        ASSERT_OK((i % 2 ? mpjdev_mprobe : mpjdev_improbe)(WORLD, NOBODY, TAG, &messages[i], NULL));
    ASSERT_OK(mpjdev_mrecv(&messages[0], in.buf, &status));
    assert_no_message(&status);
    ASSERT_OK(mpjdev_mrecv_array(&messages[1], &value, 1, INT, &status));
    assert_no_message(&status);
    ASSERT_OK(mpjdev_imrecv(&messages[2], in.buf, &requests[0]));
    ASSERT_OK(mpjdev_imrecv_array(&messages[3], &value, 1, INT, &requests[1]));
    ASSERT_EQUAL(messages[0] || messages[1] || messages[2] || messages[3], false);

    ASSERT_OK(mpjdev_irecv(WORLD, in.buf, NOBODY, TAG, &requests[2]));
    ASSERT_OK(mpjdev_irecv_array(WORLD, &value, 1, INT, NOBODY, TAG, &requests[3]));
    ASSERT_OK(mpjdev_isend(WORLD, out.buf, NOBODY, TAG, &requests[4]));
    ASSERT_OK(mpjdev_issend(WORLD, out.buf, NOBODY, TAG, &requests[5]));
    ASSERT_OK(mpjdev_isend_array(WORLD, &value, 1, INT, NOBODY, TAG, &requests[6]));
    ASSERT_OK(mpjdev_issend_array(WORLD, &value, 1, INT, NOBODY, TAG, &requests[7]));
    ASSERT_OK(mpjdev_cancel(requests[3]));
    ASSERT_OK(mpjdev_test_all(requests, 8, &done, statuses));
    ASSERT_EQUAL(done, true);
    for (int i = 0; i < 8; i++)
        assert_no_message(&statuses[i]);
    ASSERT_EQUAL(value, 42);
    parcel_free(&out);
    parcel_free(&in);
}

JOB_TEST(a_bad_argument_starts_neither_half_of_a_sendrecv, 1)
{
    struct parcel wrapped = parcel_filled(IN_WRAPPED_BUFFER, 9, 0);
    int in;

    ASSERT_FAILS(mpjdev_sendrecv(WORLD, wrapped.buf, 0, TAG, wrapped.buf, 0, TAG, NULL), MPJ_EINVAL,
                 "wrapped");
    ASSERT_FAILS(mpjdev_sendrecv(WORLD, wrapped.buf, 0, TAG, NULL, 0, TAG, NULL), MPJ_EINVAL, "");
    ASSERT_FAILS(mpjdev_sendrecv(WORLD, NULL, 0, TAG, NULL, 0, TAG, NULL), MPJ_EINVAL, "");
    ASSERT_FAILS(mpjdev_sendrecv_array(WORLD, &rank, 1, INT, 0, TAG, &in, 1, INT, 5, TAG, NULL),
                 MPJ_EINVAL, "5");
    ASSERT_FAILS(mpjdev_sendrecv_array(WORLD, &rank, 1, INT, 6, TAG, &in, 1, INT, 0, TAG, NULL),
                 MPJ_EINVAL, "6");
    send_int(42, 0, TAG);
    ASSERT_EQUAL(receive_int(0, TAG), 42);
    parcel_free(&wrapped);
}

JOB_TEST(bad_arguments_are_refused_and_lose_nothing, 1)
{
    mpjdev_request_t request = MPJDEV_REQUEST_NULL;
    mpjdev_message_t message = MPJDEV_MESSAGE_NULL;
    size_t ended;
    int value;

    ASSERT_FAILS(mpjdev_ssend_array(WORLD, &rank, 1, INT, 0, -9), MPJ_EINVAL, "-9");
    ASSERT_FAILS(mpjdev_probe(WORLD, 5, TAG, NULL), MPJ_EINVAL, "5");
    ASSERT_FAILS(mpjdev_probe(WORLD, 0, -9, NULL), MPJ_EINVAL, "-9");
    ASSERT_FAILS(mpjdev_probe(NULL, 0, TAG, NULL), MPJ_EINVAL, "communicator");
    ASSERT_FAILS(mpjdev_iprobe(WORLD, 0, TAG, NULL, NULL), MPJ_EINVAL, "answer");
    ASSERT_FAILS(mpjdev_mprobe(WORLD, 0, TAG, NULL, NULL), MPJ_EINVAL, "message");
    ASSERT_FAILS(mpjdev_mrecv_array(&message, &value, 1, INT, NULL), MPJ_EINVAL, "message");
    ASSERT_FAILS(mpjdev_test(&request, NULL, NULL), MPJ_EINVAL, "answer");
    ASSERT_FAILS(mpjdev_wait_any(&request, 1, NULL, NULL), MPJ_EINVAL, "index");
    ASSERT_FAILS(mpjdev_wait_some(&request, 1, &ended, NULL, NULL), MPJ_EINVAL, "indexes");
    ASSERT_FAILS(mpjdev_wait_for(&request, -1, NULL), MPJ_EINVAL, "-1");
    ASSERT_FAILS(mpjdev_wait_for(&request, NAN, NULL), MPJ_EINVAL, "nan");
    ASSERT_FAILS(mpjdev_request_free(NULL), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_descriptor(NULL), MPJ_EINVAL, "descriptor");
    ASSERT_FAILS(mpjdev_on_done(&request, NULL, NULL), MPJ_EINVAL, "callback");

    send_int(42, 0, TAG);
    ASSERT_OK(mpjdev_mprobe(WORLD, 0, TAG, &message, NULL));
    ASSERT_FAILS(mpjdev_mrecv(&message, NULL, NULL), MPJ_EINVAL, "buffer");
    ASSERT_FAILS(mpjdev_imrecv_array(&message, &value, 1, INT, NULL), MPJ_EINVAL, "request");
    ASSERT_OK(mpjdev_mrecv_array(&message, &value, 1, INT, NULL));
    ASSERT_EQUAL(value, 42);
}
