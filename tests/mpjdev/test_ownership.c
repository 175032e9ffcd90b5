/* What either end may do with its memory once a call has returned. */
#include "traffic.h"

static const size_t sizes[] = {8, 3 * KIB, 64 * KIB, 3 * MIB, 100, 200 * KIB};
static const enum holder owners[] = {IN_PLAIN_BUFFER, IN_SHARED_BUFFER};

static void refill(mpjbuf_t *buf, size_t size, size_t seed)
{
    ASSERT_OK(mpjbuf_clear(buf));
    mpjbuf_write_section(buf, payload(size, seed), size);
    ASSERT_OK(mpjbuf_commit(buf));
}

/* Receives only once rank 0 has done all that it means to do to its buffers. */
static void receive_every_size_late(void)
{
    await_nudge(0);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        receive_payload(sizes[i], i, 0, TAG);
}

static void send_every_size_from_one_buffer(enum holder holder)
{
    struct parcel parcel = parcel_empty(holder, 0);
    mpjdev_request_t requests[COUNT_OF(sizes)];

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        refill(parcel.buf, sizes[i], i);
        ASSERT_OK(mpjdev_isend(WORLD, parcel.buf, 1, TAG, &requests[i]));
    }
    refill(parcel.buf, 3 * MIB, 999);
    nudge(1);
    ASSERT_OK(mpjdev_wait_all(requests, COUNT_OF(requests), NULL));
    parcel_free(&parcel);
}

static void send_every_size_from_freed_buffers(enum holder holder)
{
    mpjdev_request_t requests[COUNT_OF(sizes)];

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct parcel parcel = parcel_isend(holder, sizes[i], i, 1, TAG);

        requests[i] = parcel.request;
        parcel_free(&parcel);
    }
    nudge(1);
    ASSERT_OK(mpjdev_wait_all(requests, COUNT_OF(requests), NULL));
}

JOB_TEST(a_buffer_may_be_refilled_right_after_isend, 2, .slow_paths = true)
{
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        if (rank == 0)
            send_every_size_from_one_buffer(owners[i]);
        else
            receive_every_size_late();
    }
}

JOB_TEST(a_buffer_may_be_freed_right_after_isend, 2, .slow_paths = true)
{
    for (size_t i = 0; i < COUNT_OF(owners); i++) {
        if (rank == 0)
            send_every_size_from_freed_buffers(owners[i]);
        else
            receive_every_size_late();
    }
}

JOB_TEST(an_array_may_be_overwritten_once_its_send_has_ended, 2, .slow_paths = true)
{
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (rank == 0) {
            struct parcel out = parcel_isend(IN_ARRAY, sizes[i], i, 1, TAG);

            parcel_wait(&out);
            explicit_bzero(out.memory, sizes[i]);
            parcel_free(&out);
        } else {
            receive_payload(sizes[i], i, 0, TAG);
        }
    }
}

JOB_TEST(received_buffers_keep_their_contents_while_the_sender_reuses_its_own, 2)
{
    struct parcel held[100];
    mpjdev_status_t statuses[COUNT_OF(held)];

    if (rank == 0) {
        struct parcel out = parcel_empty(IN_SHARED_BUFFER, 0);

        for (size_t i = 0; i < COUNT_OF(held); i++) {
            refill(out.buf, 64 * KIB, i);
            ASSERT_OK(mpjdev_send(WORLD, out.buf, 1, TAG));
        }
        parcel_free(&out);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        held[i] = parcel_irecv(IN_PLAIN_BUFFER, 0, 0, TAG);
        statuses[i] = parcel_wait(&held[i]);
    }
    for (size_t i = 0; i < COUNT_OF(held); i++) {
        parcel_assert(&held[i], &statuses[i], 64 * KIB, i);
        parcel_free(&held[i]);
    }
}

JOB_TEST(one_buffer_goes_to_many_ranks_and_stays_readable, 4)
{
    if (rank != 0) {
        struct parcel in = parcel_irecv(IN_PLAIN_BUFFER, 0, 0, TAG);
        parcel_end_receive(&in, MIB, 0);
        return;
    }
    struct parcel out = parcel_filled(IN_SHARED_BUFFER, MIB, 0);
    for (int dest = 1; dest < size; dest++)
        ASSERT_OK(mpjdev_send(WORLD, out.buf, dest, TAG));
    parcel_assert(&out, &(mpjdev_status_t){.count = MIB, .bytes = SECTION_HEADER_SIZE + MIB}, MIB,
                  0);
    parcel_free(&out);
}

JOB_TEST(a_received_buffer_can_be_forwarded, 3)
{
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        struct parcel parcel = parcel_empty(IN_SHARED_BUFFER, 0);
        mpjdev_status_t status;

        if (rank == 0) {
            refill(parcel.buf, sizes[i], i);
            ASSERT_OK(mpjdev_send(WORLD, parcel.buf, 1, TAG));
        }
        ASSERT_OK(mpjdev_recv(WORLD, parcel.buf, (rank + size - 1) % size, TAG, &status));
        if (rank != 0)
            ASSERT_OK(mpjdev_send(WORLD, parcel.buf, (rank + 1) % size, TAG));
        parcel_assert(&parcel, &status, sizes[i], i);
        parcel_free(&parcel);
    }
}
