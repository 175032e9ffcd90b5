/* Which receive gets which message. */
#include "traffic.h"

#include <limits.h>

JOB_TEST(a_receive_takes_only_its_own_tag, 2)
{
    const int tags[] = {0, 1, 255, 65536, INT_MAX - 1, INT_MAX};
    const int last = (int)COUNT_OF(tags) - 1;

    for (int i = 0; i <= last; i++) {
        if (rank == 0)
            send_int(i, 1, tags[i]);
        else
            ck_assert_int_eq(receive_int(0, tags[last - i]), last - i);
    }
}

JOB_TEST(a_receive_takes_only_its_own_source, 4)
{
    if (rank != 0) {
        send_int(rank, 0, TAG);
        nudge(0);
        return;
    }
    for (int source = 1; source < size; source++)
        await_nudge(source);
    for (int source = size - 1; source > 0; source--)
        ck_assert_int_eq(receive_int(source, TAG), source);
}

JOB_TEST(the_status_says_what_a_wildcard_met, 3)
{
    mpjdev_status_t status;
    float values[10] = {0};

    if (rank == 2)
        ASSERT_OK(mpjdev_send_array(WORLD, values, 3, MPJBUF_FLOAT, 1, INT_MAX));
    if (rank != 1)
        return;
    ASSERT_OK(mpjdev_recv_array(WORLD, values, 10, MPJBUF_FLOAT, MPJDEV_ANY_SOURCE, MPJDEV_ANY_TAG,
                                &status));
    ck_assert_uint_eq(sizeof status, 64);
    ck_assert_int_eq(status.source, 2);
    ck_assert_int_eq(status.tag, INT_MAX);
    ck_assert_int_eq(status.error, MPJ_OK);
    ck_assert_ptr_eq(status.type, MPJBUF_FLOAT);
    ck_assert_uint_eq(status.count, 3);
    ck_assert_uint_eq(status.bytes, SECTION_HEADER_SIZE + 3 * sizeof(float));
}

JOB_TEST(the_oldest_receive_that_fits_wins_whatever_its_wildcards, 2)
{
    const int sources[] = {0, MPJDEV_ANY_SOURCE}, tags[] = {TAG, MPJDEV_ANY_TAG};
    struct parcel in[16];

    if (rank == 0) {
        await_nudge(1);
        for (size_t i = 0; i < COUNT_OF(in); i++)
            send_payload(8, i, 1, TAG);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(in); i++) {
        size_t kind = (i + i / 4) % 4;
        in[i] = parcel_irecv(IN_ARRAY, 8, sources[kind % 2], tags[kind / 2]);
    }
    nudge(0);
    for (size_t i = 0; i < COUNT_OF(in); i++)
        parcel_end_receive(&in[i], 8, i);
}

static size_t mixed_size(size_t i)
{
    const size_t sizes[] = {MIB, 1, 70 * KIB, 0, 40, 5 * KIB, 300};

    return sizes[i % COUNT_OF(sizes)];
}

JOB_TEST(a_small_message_never_overtakes_a_large_one, 2, .slow_paths = true)
{
    struct parcel out[100];

    if (rank == 1) {
        for (size_t i = 0; i < COUNT_OF(out); i++)
            receive_payload(mixed_size(i), i, 0, MPJDEV_ANY_TAG);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(out); i++)
        out[i] = parcel_isend(i % HOLDER_COUNT, mixed_size(i), i, 1, (int)i % 3);
    for (size_t i = 0; i < COUNT_OF(out); i++)
        parcel_end_send(&out[i]);
}

JOB_TEST(many_senders_each_keep_their_order, 8, .slow_paths = true)
{
    enum {
        EACH = 500
    };
    int next[8] = {0};

    if (rank != 0) {
        for (int i = 0; i < EACH; i++)
            send_int(i, 0, rank);
        return;
    }
    for (int i = 0; i < EACH * (size - 1); i++) {
        mpjdev_status_t status;
        int value;

        ASSERT_OK(mpjdev_recv_array(WORLD, &value, 1, MPJBUF_INT32, MPJDEV_ANY_SOURCE,
                                    MPJDEV_ANY_TAG, &status));
        ASSERT_EQUAL(status.tag, status.source);
        ASSERT_EQUAL(value, next[status.source]++);
    }
}

JOB_TEST(a_deep_queue_of_receives_is_matched_in_reverse, 2)
{
    enum {
        DEPTH = 20000
    };
    static mpjdev_request_t requests[DEPTH];
    static int values[DEPTH];

    if (rank == 0) {
        await_nudge(1);
        for (int tag = DEPTH - 1; tag >= 0; tag--)
            send_int(-tag, 1, tag);
        return;
    }
    for (int tag = 0; tag < DEPTH; tag++)
        ASSERT_OK(mpjdev_irecv_array(WORLD, &values[tag], 1, MPJBUF_INT32, 0, tag, &requests[tag]));
    nudge(0);
    ASSERT_OK(mpjdev_wait_all(requests, DEPTH, NULL));
    for (int tag = 0; tag < DEPTH; tag++)
        ASSERT_EQUAL(values[tag], -tag);
}

JOB_TEST(an_awaited_message_passes_a_flood_of_unwanted_ones, 2,
         .settings = {"MPJ_UNEXPECTED_CAP=64K"})
{
    static struct parcel out[2000];

    if (rank == 1) {
        await_nudge(0);
        for (size_t i = 0; i < COUNT_OF(out); i++)
            receive_payload(KIB, i, 0, TAG);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(out); i++)
        out[i] = parcel_isend(IN_ARRAY, KIB, i, 1, TAG);
    nudge(1);
    for (size_t i = 0; i < COUNT_OF(out); i++)
        parcel_end_send(&out[i]);
}

JOB_TEST(communicators_keep_their_messages_apart, 2)
{
    mpjdev_request_t sends[2];
    mpjdev_status_t status;
    int on_world = 1, on_self = 2, found;

    ASSERT_OK(mpjdev_isend_array(WORLD, &on_world, 1, MPJBUF_INT32, rank, TAG, &sends[0]));
    ASSERT_OK(mpjdev_isend_array(MPJDEV_SELF, &on_self, 1, MPJBUF_INT32, 0, TAG, &sends[1]));
    ASSERT_OK(
        mpjdev_recv_array(MPJDEV_SELF, &found, 1, MPJBUF_INT32, MPJDEV_ANY_SOURCE, TAG, &status));
    ck_assert_int_eq(found, on_self);
    ck_assert_int_eq(status.source, 0);
    ck_assert_int_eq(receive_int(rank, TAG), on_world);
    ASSERT_OK(mpjdev_wait_all(sends, 2, NULL));
}
