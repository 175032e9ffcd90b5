/* Floods, deep queues and long waits cost bounded memory and CPU, and lose nothing. */
#include "observe.h"

#include <malloc.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    FLOOD = SANITIZED ? 10000 : 800000, /* messages of 1 KiB */
    REPORT_EVERY = 1000,
    DEPTH = SANITIZED ? 30000 : 1000000
};

/* The default cap, unless the flood is too small to reach it. */
#define FLOOD_SETTING (SANITIZED ? "MPJ_UNEXPECTED_CAP=2M" : NULL)

static void receive_the_flood_after_rank_2(void)
{
    await_nudge(2);
    for (size_t i = 0; i < FLOOD; i++)
        receive_payload(KIB, i, 0, TAG);
    assert_peak_memory_below(256 * MIB + 64 * MIB);
}

/* Rank 0's reports cease once it is held up, and only then is rank 1 let go. */
static void nudge_once_the_flood_stalls(void)
{
    bool has_stalled = false;

    for (int i = 0, report; i < FLOOD / REPORT_EVERY; i++) {
        mpjdev_request_t request;

        ASSERT_OK(mpjdev_irecv_array(WORLD, &report, 1, MPJBUF_INT32, 0, TAG, &request));
        if (i > 0 && !has_stalled && mpjdev_wait_for(&request, 0.5, NULL) == MPJ_ETIMEOUT) {
            has_stalled = true;
            nudge(1);
        }
        ASSERT_OK(mpjdev_wait(&request, NULL));
    }
    ck_assert_msg(has_stalled, "the whole flood was taken in");
}

JOB_TEST(a_flood_of_blocking_sends_stays_under_the_cap, 3, .settings = {FLOOD_SETTING})
{
    if (rank == 1)
        receive_the_flood_after_rank_2();
    if (rank == 2)
        nudge_once_the_flood_stalls();
    for (size_t i = 0; rank == 0 && i < FLOOD; i++) {
        if (i % REPORT_EVERY == 0)
            send_int(0, 2, TAG);
        send_payload(KIB, i, 1, TAG);
    }
}

JOB_TEST(a_flood_of_nonblocking_sends_stays_under_the_cap, 3, .settings = {FLOOD_SETTING})
{
    static mpjdev_request_t requests[FLOOD];

    if (rank == 0) {
        for (size_t i = 0; i < FLOOD; i++)
            ASSERT_OK(
                mpjdev_isend_array(WORLD, payload(KIB, i), KIB, MPJBUF_BYTE, 1, TAG, &requests[i]));
        nudge(1);
        ASSERT_OK(mpjdev_wait_all(requests, FLOOD, NULL));
    } else if (rank == 1) {
        await_nudge(0);
        nudge(2);
        receive_the_flood_after_rank_2();
    } else {
        await_nudge(1);
        nudge(1);
    }
}

static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();

    return heap.uordblks + heap.hblkhd;
}

JOB_TEST(the_memory_of_a_burst_serves_the_next_and_is_then_given_back, 2)
{
    const size_t count = 40, bytes = 200 * KIB;
    const void *data = payload(bytes, 1);
    size_t before = heap_in_use();

    for (int burst = 0; burst < 3; burst++) {
        for (size_t i = 0; rank == 0 && i < count; i++)
            ASSERT_OK(mpjdev_send_array(WORLD, data, bytes, MPJBUF_BYTE, 1, TAG));
        ASSERT_OK(mpjdev_barrier(WORLD));
        /* A sanitizer has a heap of its own. */
        ck_assert(rank == 0 || SANITIZED || heap_in_use() >= before + count * bytes);
        ck_assert_uint_lt(heap_in_use(), before + count * bytes * 5 / 4);
        for (size_t i = 0; rank == 1 && i < count; i++)
            receive_payload(bytes, 1, 0, TAG);
        ASSERT_OK(mpjdev_barrier(WORLD));
    }
    while (heap_in_use() > before + MIB)
        usleep(10000);
}

static void send_on_and_then_receive(int rank, int size, size_t bytes)
{
    int before = (rank + size - 1) % size;

    send_payload(bytes, (size_t)rank, (rank + 1) % size, TAG);
    receive_payload(bytes, (size_t)before, before, TAG);
}

JOB_TEST(two_ranks_may_both_send_48_mib_first, 2)
{
    send_on_and_then_receive(rank, size, 48 * MIB);
}

JOB_TEST(ranks_in_a_ring_may_all_send_first, 4)
{
    for (size_t bytes = 1; bytes <= (SANITIZED ? 16 : 64) * MIB; bytes *= 4)
        send_on_and_then_receive(rank, size, bytes);
}

/* Were a match to walk the queue, this would take hours. */
JOB_TEST(a_million_receives_are_matched_in_reverse, 2)
{
    static mpjdev_request_t requests[DEPTH];
    static int values[DEPTH];

    if (rank == 0) {
        await_nudge(1);
        for (int tag = DEPTH; tag-- > 0;)
            send_int(tag + 1, 1, tag);
        return;
    }
    for (int tag = 0; tag < DEPTH; tag++)
        ASSERT_OK(mpjdev_irecv_array(WORLD, &values[tag], 1, MPJBUF_INT32,
                                     tag % 2 ? 0 : MPJDEV_ANY_SOURCE, tag, &requests[tag]));
    nudge(0);
    ASSERT_OK(mpjdev_wait_all(requests, DEPTH, NULL));
    for (int tag = 0; tag < DEPTH; tag++)
        ASSERT_EQUAL(values[tag], tag + 1);
}

JOB_TEST(a_datatype_with_gaps_needs_no_copy_of_the_whole_message, 2)
{
    const size_t count = (SANITIZED ? 4 : 96) * MIB / sizeof(uint64_t);
    uint64_t *pairs = untouched_new(2 * count * sizeof *pairs);
    size_t before = peak_memory();
    mpjbuf_type_t every_other;

    ASSERT_OK(mpjbuf_type_vector(count, 1, 2, MPJBUF_UINT64, &every_other));
    if (rank == 0) {
        for (size_t i = 0; i < 2 * count; i++)
            pairs[i] = i;
        ASSERT_OK(mpjdev_send_array(WORLD, pairs, 1, every_other, 1, TAG));
    } else {
        ASSERT_OK(mpjdev_probe(WORLD, 0, TAG, NULL));
        ASSERT_OK(mpjdev_recv_array(WORLD, pairs, 1, every_other, 0, TAG, NULL));
        for (size_t i = 0; i < 2 * count; i += 2) {
            ASSERT_EQUAL(pairs[i], i);
            assert_untouched(&pairs[i + 1], sizeof *pairs);
        }
    }
    assert_peak_memory_below(before + 16 * MIB);
    mpjbuf_type_free(every_other);
    free(pairs);
}

static long times_asleep(void)
{
    struct rusage usage;

    ck_assert_int_eq(getrusage(RUSAGE_SELF, &usage), 0);
    return usage.ru_nvcsw;
}

/* A rank that sleeps so seldom is not polling, so it is the message that wakes it. */
JOB_TEST(five_seconds_in_a_receive_a_probe_or_a_barrier_cost_almost_nothing, 4)
{
    ASSERT_OK(mpjdev_barrier(WORLD));

    double start = seconds(CLOCK_PROCESS_CPUTIME_ID);
    long sleeps = times_asleep();
    if (rank == 0) {
        dawdle(SANITIZED ? 1500000 : 5000000);
        nudge(1);
        nudge(2);
    }
    if (rank == 2)
        ASSERT_OK(mpjdev_probe(WORLD, 0, MPJDEV_ANY_TAG, NULL));
    if (rank == 1 || rank == 2)
        await_nudge(0);
    ASSERT_OK(mpjdev_barrier(WORLD));
    ck_assert_double_lt(seconds(CLOCK_PROCESS_CPUTIME_ID) - start, 0.1);
    ck_assert_int_lt(times_asleep() - sleeps, 200);
}
