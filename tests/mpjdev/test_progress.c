/* Messages keep moving whoever is asleep, busy or new to whom, and waiting costs no CPU. */
#include "pacing.h"
#include "traffic.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

/* Sends to every rank before it receives from any, so that connections cross. */
static void exchange_with_everyone(int rank, int size, size_t bytes)
{
    struct parcel out[32];

    ck_assert_int_le(size, (int)COUNT_OF(out));
    for (int peer = 0; peer < size; peer++)
        out[peer] = parcel_isend(IN_ARRAY, bytes, (size_t)rank, peer, TAG);
    for (int peer = 0; peer < size; peer++)
        receive_payload(bytes, (size_t)peer, peer, TAG);
    for (int peer = 0; peer < size; peer++)
        parcel_end_send(&out[peer]);
}

JOB_TEST(ranks_may_make_first_contact_at_once, 2, .up_to_ranks = 8)
{
    exchange_with_everyone(rank, size, 8);
    exchange_with_everyone(rank, size, 9);
}

JOB_TEST(crossing_first_messages_may_be_large, 2, .up_to_ranks = 4)
{
    exchange_with_everyone(rank, size, MIB);
}

static void keep_to_one_core(void)
{
    cpu_set_t cores;
    size_t first = 0;

    ck_assert_int_eq(sched_getaffinity(0, sizeof cores, &cores), 0);
    while (!CPU_ISSET(first, &cores))
        first++;
    CPU_ZERO(&cores);
    CPU_SET(first, &cores);
    ck_assert_int_eq(sched_setaffinity(0, sizeof cores, &cores), 0);
}

/* All start on one core, which is not the home of some. */
JOB_TEST(ranks_that_go_home_keep_their_affinity, 6)
{
    cpu_set_t before, after;

    ck_assert_int_eq(sched_getaffinity(0, sizeof before, &before), 0);
    keep_to_one_core();
    ASSERT_OK(mpjdev_barrier(WORLD));
    ck_assert_int_eq(sched_setaffinity(0, sizeof before, &before), 0);
    for (int round = 0; round < 200; round++)
        ASSERT_OK(mpjdev_barrier(WORLD));
    ck_assert_int_eq(sched_getaffinity(0, sizeof after, &after), 0);
    ck_assert(CPU_EQUAL(&before, &after));
}

/* The pauses are long enough for the others to go from taking turns to driving and following. */
static void *pass_numbers_round(void *tag_of_thread)
{
    int tag = *(int *)tag_of_thread, rank = mpjdev_id(WORLD), size = mpjdev_size(WORLD);

    for (int round = 0; round < 300; round++) {
        if (round % 37 == rank * 4 + tag)
            usleep(2000);
        send_int(round, (rank + 1) % size, tag);
        ASSERT_EQUAL(receive_int((rank + size - 1) % size, tag), round);
    }
    return NULL;
}

JOB_TEST(threads_of_several_ranks_get_on_with_one_core, 3, .own_init = true)
{
    int tags[] = {0, 1, 2, 3};
    pthread_t threads[4];

    keep_to_one_core();
    ASSERT_OK(mpjdev_init());
    for (int i = 0; i < 4; i++)
        ASSERT_EQUAL(pthread_create(&threads[i], NULL, pass_numbers_round, &tags[i]), 0);
    for (int i = 0; i < 4; i++)
        ASSERT_EQUAL(pthread_join(threads[i], NULL), 0);
    ASSERT_OK(mpjdev_finish());
}

JOB_TEST(many_ranks_get_on_with_one_core, 24, .own_init = true)
{
    keep_to_one_core();
    ASSERT_OK(mpjdev_init());
    exchange_with_everyone(rank, size, 10 * KIB);
    for (int lap = 0; lap < 20; lap++) {
        send_int(lap, (rank + 1) % size, TAG);
        ASSERT_EQUAL(receive_int((rank + size - 1) % size, TAG), lap);
        ASSERT_OK(mpjdev_barrier(WORLD));
    }
    ASSERT_OK(mpjdev_finish());
}

/* ---- A rank that makes no call ----
 * It waits for a signal from its peer, so only the library's own thread can move its messages. */

JOB_TEST(a_burst_followed_by_silence_arrives, 2, .slow_paths = true)
{
    sigset_t wake = block_wake_signal();
    mpjdev_request_t requests[1000];
    int pid = getpid();

    for (size_t burst = 1; burst <= COUNT_OF(requests); burst *= 10) {
        if (rank == 0) {
            for (size_t i = 0; i < burst; i++)
                ASSERT_OK(mpjdev_isend_array(WORLD, &pid, 1, MPJBUF_INT32, 1, TAG, &requests[i]));
            stay_silent_until(wake);
            ASSERT_OK(mpjdev_wait_all(requests, burst, NULL));
        } else {
            for (size_t i = 0; i < burst; i++)
                pid = receive_int(0, TAG);
            wake_process(pid);
        }
    }
}

JOB_TEST(blocking_sends_followed_by_silence_arrive, 2)
{
    sigset_t wake = block_wake_signal();
    int pid = getpid();

    for (int i = 0; i < 100; i++) {
        if (rank == 0)
            send_int(pid, 1, TAG);
        else
            pid = receive_int(0, TAG);
    }
    if (rank == 0)
        stay_silent_until(wake);
    else
        wake_process(pid);
}

JOB_TEST(a_large_first_message_arrives_while_its_sender_is_silent, 2)
{
    sigset_t wake = block_wake_signal();

    if (rank == 0) {
        struct parcel out = parcel_isend(IN_ARRAY, 16 * MIB, 0, 1, getpid());

        stay_silent_until(wake);
        parcel_end_send(&out);
    } else {
        struct parcel in = parcel_irecv(IN_ARRAY, 16 * MIB, 0, MPJDEV_ANY_TAG);
        mpjdev_status_t status = parcel_wait(&in);

        parcel_assert(&in, &status, 16 * MIB, 0);
        wake_process(status.tag);
        parcel_free(&in);
    }
}

JOB_TEST(a_large_send_ends_while_its_receiver_is_silent, 2)
{
    sigset_t wake = block_wake_signal();

    if (rank == 0) {
        int pid = receive_int(1, TAG);

        send_payload(16 * MIB, 0, 1, TAG);
        wake_process(pid);
    } else {
        struct parcel in = parcel_irecv(IN_ARRAY, 16 * MIB, 0, TAG);

        send_int(getpid(), 0, TAG);
        stay_silent_until(wake);
        parcel_end_receive(&in, 16 * MIB, 0);
    }
}

/* ---- Sleeping and waking ---- */

static void ping_pong(int rank, int tag, int trips)
{
    uint64_t state = (uint64_t)tag * 2 + (uint64_t)rank;

    for (int i = 0; i < 2 * trips; i++) {
        pause_at_random(&state);
        if (i % 2 == rank)
            send_int(i, 1 - rank, tag);
        else
            ASSERT_EQUAL(receive_int(1 - rank, tag), i);
    }
}

JOB_TEST(no_wake_up_is_lost_when_ranks_sleep_at_once, 2, .settings = {"MPJ_SPIN_US=0"})
{
    ping_pong(rank, TAG, 4000);
}

JOB_TEST(no_wake_up_is_lost_as_the_spinning_ends, 2, .settings = {"MPJ_SPIN_US=15"})
{
    ping_pong(rank, TAG, 4000);
}

JOB_TEST(a_sender_asleep_on_a_full_ring_is_woken, 2,
         .settings = {"MPJ_SPIN_US=0", "MPJ_RING_SLOTS=4"})
{
    uint64_t state = 1;

    for (size_t i = 0; i < 5000; i++) {
        if (rank == 0) {
            send_payload(i % 3 * 700, i, 1, TAG);
        } else {
            pause_at_random(&state);
            receive_payload(i % 3 * 700, i, 0, TAG);
        }
    }
}

static void *ping_pong_on_tag(void *tag)
{
    ping_pong(mpjdev_id(WORLD), *(int *)tag, 400);
    return NULL;
}

JOB_TEST(threads_that_wait_together_are_each_woken, 2, .slow_paths = true)
{
    int tags[] = {1, 2, 3, 4};
    pthread_t threads[COUNT_OF(tags)];

    for (size_t i = 0; i < COUNT_OF(tags); i++)
        ASSERT_EQUAL(pthread_create(&threads[i], NULL, ping_pong_on_tag, &tags[i]), 0);
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        ASSERT_EQUAL(pthread_join(threads[i], NULL), 0);
}

JOB_TEST(ranks_that_wait_or_idle_use_little_cpu, 3)
{
    const uint64_t wait_microseconds = 500000;

    exchange_with_everyone(rank, size, 8);
    double start = seconds(CLOCK_PROCESS_CPUTIME_ID);
    if (rank == 0) {
        dawdle(wait_microseconds);
        nudge(1);
    } else if (rank == 1) {
        await_nudge(0);
    }
    ASSERT_OK(mpjdev_barrier(WORLD));
    ck_assert_double_lt(seconds(CLOCK_PROCESS_CPUTIME_ID) - start,
                        (double)wait_microseconds / 1e6 / 5);
}

JOB_TEST(a_medium_send_in_a_crowd_ends_while_its_receiver_waits_or_polls_for_a_later_one, 3,
         .own_init = true)
{
    cpu_set_t core;
    uint64_t announced;

    keep_to_one_core();
    ck_assert(!sched_getaffinity(0, sizeof core, &core));
    ck_assert(!sched_setaffinity(getppid(), sizeof core, &core));
    ASSERT_OK(mpjdev_init());
    for (int dest = 1; rank == 0 && dest < size; dest++) {
        send_payload(200 * KIB, 1, dest, TAG);
        send_int(5, dest, TAG + 1);
    }
    for (bool found = rank != 2; !found;)
        ASSERT_OK(mpjdev_iprobe(WORLD, 0, TAG + 1, &found, NULL));
    if (rank) {
        ASSERT_EQUAL(receive_int(0, TAG + 1), 5);
        receive_payload(200 * KIB, 1, 0, TAG);
        ASSERT_OK(mpjdev_variable_get("received_announced_messages", &announced));
        ASSERT_EQUAL(announced, 0);
    }
    ASSERT_OK(mpjdev_finish());
}
