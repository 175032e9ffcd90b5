/* What a rank's finish means for the others. */
#include "traffic.h"

enum {
    UNSENT_TAG = TAG + 1,
    LAST_WORDS = 200
};

static void assert_has_gone(int source, const char *named)
{
    mpjdev_status_t status;

    ASSERT_FAILS(mpjdev_recv_array(WORLD, &(int){0}, 1, MPJBUF_INT32, source, UNSENT_TAG, &status),
                 MPJ_EPEER, named);
    ck_assert_int_eq(status.source, source);
    ck_assert_int_eq(status.error, MPJ_EPEER);
}

JOB_TEST(what_was_sent_just_before_finish_arrives, 2, .slow_paths = true)
{
    for (size_t i = 0; i < LAST_WORDS; i++) {
        if (rank == 0)
            send_payload(i * i * 5, i, 1, TAG);
        else
            receive_payload(i * i * 5, i, 0, TAG);
    }
}

JOB_TEST(what_a_rank_sent_can_be_received_after_it_has_gone, 2)
{
    if (rank == 1)
        assert_has_gone(0, "rank 0");
    for (int i = 0; i < LAST_WORDS; i++) {
        if (rank == 0)
            send_int(i, 1, TAG);
        else
            ASSERT_EQUAL(receive_int(0, TAG), i);
    }
}

JOB_TEST(finish_delivers_sends_that_nobody_waited_for, 2)
{
    const size_t sizes[] = {8, 8 * MIB, 100 * KIB, 8};

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        mpjdev_request_t request;

        if (rank == 0)
            ASSERT_OK(mpjdev_isend_array(WORLD, payload(sizes[i], i), sizes[i], MPJBUF_BYTE, 1, TAG,
                                         &request));
        else
            receive_payload(sizes[i], i, 0, TAG);
    }
}

JOB_TEST(receiving_from_a_finished_rank_names_it, 3)
{
    ASSERT_OK(mpjdev_barrier(WORLD));
    if (rank == 0) {
        assert_has_gone(2, "rank 2");
        send_int(42, 1, TAG);
    } else if (rank == 1) {
        ck_assert_int_eq(receive_int(0, TAG), 42);
    }
}

JOB_TEST(a_rank_that_finished_without_a_word_is_noticed, 2)
{
    if (rank == 0)
        assert_has_gone(1, "rank 1");
}

JOB_TEST(a_wildcard_receive_fails_once_every_other_rank_has_gone, 3)
{
    if (rank != 0) {
        send_int(rank, 0, TAG);
        return;
    }
    int first = receive_int(MPJDEV_ANY_SOURCE, TAG);
    int second = receive_int(MPJDEV_ANY_SOURCE, TAG);
    ck_assert_int_eq(first + second, 1 + 2);
    ck_assert_int_eq(
        mpjdev_recv_array(WORLD, &first, 1, MPJBUF_INT32, MPJDEV_ANY_SOURCE, TAG, NULL), MPJ_EPEER);
}

JOB_TEST(sending_to_a_finished_rank_names_it, 2)
{
    ASSERT_OK(mpjdev_barrier(WORLD));
    if (rank == 0) {
        assert_has_gone(1, "rank 1");
        ASSERT_FAILS(mpjdev_send_array(WORLD, &rank, 1, MPJBUF_INT32, 1, TAG), MPJ_EPEER, "rank 1");
    }
}

JOB_TEST(a_send_that_waits_on_a_finishing_rank_fails, 2, .settings = {"MPJ_UNEXPECTED_CAP=1M"})
{
    if (rank == 0) {
        struct parcel out = parcel_isend(IN_ARRAY, 16 * MIB, 0, 1, TAG);

        nudge(1);
        ASSERT_FAILS(mpjdev_wait(&out.request, NULL), MPJ_EPEER, "rank 1");
        parcel_free(&out);
    } else {
        await_nudge(0);
    }
}

JOB_TEST(ranks_finish_with_messages_unreceived_and_receives_posted, 2, .own_init = true)
{
    ASSERT_OK(mpjdev_init());
    struct parcel pending[] = {
        parcel_isend(IN_ARRAY, 8, 0, 1 - rank, TAG),
        parcel_isend(IN_ARRAY, 8 * MIB, 0, 1 - rank, TAG),
        parcel_isend(IN_SHARED_BUFFER, MIB, 0, 1 - rank, TAG),
        parcel_irecv(IN_PLAIN_BUFFER, 8, 1 - rank, UNSENT_TAG),
        parcel_irecv(IN_ARRAY, 8, MPJDEV_ANY_SOURCE, UNSENT_TAG),
    };
    ASSERT_OK(mpjdev_finish());

    for (size_t i = 0; i < COUNT_OF(pending); i++)
        parcel_free(&pending[i]);
}

JOB_TEST(a_barrier_that_a_rank_never_joins_fails, 2)
{
    if (rank == 0)
        ASSERT_FAILS(mpjdev_barrier(WORLD), MPJ_EPEER, "rank 1");
}
