/* Probes describe the next message, and matched probes set it aside. */
#include "cases.h"

static void send_every_case(int dest)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        struct parcel parcel = (i % 3 ? case_isend : case_issend)(i, dest, (int)i);

        parcel_end_send(&parcel);
    }
}

static void assert_describes(const mpjdev_status_t *status, int source, size_t number)
{
    ASSERT_EQUAL(status->source, source);
    ASSERT_EQUAL(status->tag, number);
    ASSERT_EQUAL(status->type == MPJBUF_BYTE, true);
    ASSERT_EQUAL(status->count, size_of(number));
    ASSERT_EQUAL(status->bytes, SECTION_HEADER_SIZE + size_of(number));
}

JOB_TEST(a_probe_describes_each_senders_next_message, 3, .slow_paths = true)
{
    size_t next[3] = {0};

    if (rank != 0) {
        send_every_case(0);
        return;
    }
    for (size_t i = 0; i < 2 * CASE_COUNT; i++) {
        mpjdev_status_t status;
        bool found = false;

        if (i % 2)
            ASSERT_OK(mpjdev_probe(WORLD, MPJDEV_ANY_SOURCE, MPJDEV_ANY_TAG, &status));
        while (i % 2 == 0 && !found)
            ASSERT_OK(mpjdev_iprobe(WORLD, MPJDEV_ANY_SOURCE, MPJDEV_ANY_TAG, &found, &status));

        int source = status.source;
        size_t number = next[source]++;
        assert_describes(&status, source, number);
        ASSERT_OK(mpjdev_probe(WORLD, source, (int)number, &status));
        assert_describes(&status, source, number);
        case_receive(number, source, (int)number);
    }
}

static void receive_reserved(mpjdev_message_t message, size_t number, enum holder holder,
                             bool blocks)
{
    size_t count = size_of(number);
    struct parcel in = parcel_empty(holder, count);
    mpjdev_request_t request;
    mpjdev_status_t status;

    if (blocks) {
        ASSERT_OK(in.buf ? mpjdev_mrecv(&message, in.buf, &status)
                         : mpjdev_mrecv_array(&message, in.memory, count, MPJBUF_BYTE, &status));
    } else {
        ASSERT_OK(in.buf ? mpjdev_imrecv(&message, in.buf, &request)
                         : mpjdev_imrecv_array(&message, in.memory, count, MPJBUF_BYTE, &request));
        ASSERT_OK(mpjdev_wait(&request, &status));
    }
    ASSERT_EQUAL(message == MPJDEV_MESSAGE_NULL, true);
    assert_describes(&status, 1, number);
    parcel_assert(&in, &status, count, number);
    parcel_free(&in);
}

JOB_TEST(a_reserved_message_meets_every_form_of_receive, 2, .slow_paths = true)
{
    for (int form = 0; form < 2 * HOLDER_COUNT; form++) {
        if (rank == 1)
            send_every_case(0);
        for (size_t i = 0; rank == 0 && i < CASE_COUNT; i++) {
            mpjdev_message_t message = MPJDEV_MESSAGE_NULL;
            mpjdev_status_t status;

            if (i % 2)
                ASSERT_OK(mpjdev_mprobe(WORLD, MPJDEV_ANY_SOURCE, (int)i, &message, &status));
            while (!message)
                ASSERT_OK(mpjdev_improbe(WORLD, 1, MPJDEV_ANY_TAG, &message, &status));
            assert_describes(&status, 1, i);
            receive_reserved(message, i, (enum holder)(form / 2), form % 2);
        }
    }
}

JOB_TEST(a_reserved_message_is_invisible_to_other_calls, 2, .slow_paths = true)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        mpjdev_message_t message;

        if (rank == 1) {
            struct parcel parcel = case_isend(i, 0, (int)i);

            await_nudge(0);
            send_int(42, 0, (int)i);
            parcel_end_send(&parcel);
        } else {
            ASSERT_OK(mpjdev_mprobe(WORLD, 1, (int)i, &message, NULL));
            ASSERT_EQUAL(is_waiting(MPJDEV_ANY_SOURCE, MPJDEV_ANY_TAG), false);
            nudge(1);
            ASSERT_EQUAL(receive_int(1, (int)i), 42);
            receive_reserved(message, i, IN_PLAIN_BUFFER, true);
        }
    }
}

JOB_TEST(messages_left_reserved_at_finish_hold_nobody_up, 2, .slow_paths = true)
{
    struct parcel parcels[CASE_COUNT];
    mpjdev_message_t message;

    for (size_t i = 0; i < CASE_COUNT; i++)
        if (rank == 0)
            ASSERT_OK(mpjdev_mprobe(WORLD, 1, TAG, &message, NULL));
        else
            parcels[i] = case_isend(i, 0, TAG);
    for (size_t i = 0; rank == 1 && i < CASE_COUNT; i++) {
        int result = mpjdev_wait(&parcels[i].request, NULL);

        ck_assert(result == MPJ_OK || result == MPJ_EPEER);
        parcel_free(&parcels[i]);
    }
}

JOB_TEST(a_finished_source_fails_only_probes_for_what_it_never_sent, 2)
{
    mpjdev_message_t message;
    mpjdev_status_t status;
    bool found;

    if (rank == 1) {
        send_int(42, 0, TAG);
        return;
    }
    ASSERT_FAILS(mpjdev_probe(WORLD, 1, TAG + 1, &status), MPJ_EPEER, "rank 1");
    ASSERT_EQUAL(status.source, 1);
    ASSERT_FAILS(mpjdev_iprobe(WORLD, 1, TAG + 1, &found, NULL), MPJ_EPEER, "rank 1");
    ASSERT_FAILS(mpjdev_mprobe(WORLD, 1, TAG + 1, &message, NULL), MPJ_EPEER, "rank 1");
    ASSERT_FAILS(mpjdev_improbe(WORLD, 1, TAG + 1, &message, NULL), MPJ_EPEER, "rank 1");
    ASSERT_EQUAL(found || message, false);
    ASSERT_EQUAL(is_waiting(1, TAG), true);
    ASSERT_EQUAL(receive_int(1, TAG), 42);
}

JOB_TEST(a_wildcard_probe_notices_that_strangers_have_finished, 3)
{
    if (rank == 0)
        ASSERT_FAILS(mpjdev_probe(WORLD, MPJDEV_ANY_SOURCE, TAG, NULL), MPJ_EPEER, "every other");
}

JOB_TEST(a_loop_of_wildcard_iprobes_notices_that_strangers_have_finished, 3)
{
    double give_up = seconds(CLOCK_MONOTONIC) + 8;
    int result = MPJ_OK;

    if (rank != 0)
        return;
    while (result == MPJ_OK && seconds(CLOCK_MONOTONIC) < give_up) {
        result = mpjdev_iprobe(WORLD, MPJDEV_ANY_SOURCE, TAG, &(bool){false}, NULL);
        dawdle(100);
    }
    ASSERT_EQUAL(result, MPJ_EPEER);
}
