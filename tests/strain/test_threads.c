/* Any thread may call at any time. */
#include "pacing.h"
#include "traffic.h"

#include <pthread.h>
#include <stdatomic.h>

enum {
    THREADS = 3,
    PER_THREAD = SANITIZED ? 100 : 300
};

static pthread_t start(void *(*run)(void *), intptr_t number)
{
    pthread_t thread;

    ASSERT_EQUAL(pthread_create(&thread, NULL, run, (void *)number), 0);
    return thread;
}

static void join(pthread_t thread)
{
    ASSERT_EQUAL(pthread_join(thread, NULL), 0);
}

/* ---- Threads that compete for messages. A tag gives the sending thread and the place. ---- */

static atomic_int times_received[2][THREADS * PER_THREAD];

static size_t size_of(int tag)
{
    uint64_t state = (uint64_t)tag, bound = 512 * KIB >> random_below(&state, 19);

    return random_below(&state, bound);
}

static void send_blocking(const struct parcel *out, bool synchronous, int dest, int tag)
{
    if (out->buf)
        ASSERT_OK((synchronous ? mpjdev_ssend : mpjdev_send)(WORLD, out->buf, dest, tag));
    else
        ASSERT_OK((synchronous ? mpjdev_ssend_array : mpjdev_send_array)(
            WORLD, out->memory, size_of(tag), MPJBUF_BYTE, dest, tag));
}

static void *send_to_both_ranks(void *number)
{
    int first = (int)(intptr_t)number * PER_THREAD;
    uint64_t state = (uint64_t)first;

    for (int tag = first; tag < first + PER_THREAD; tag++) {
        struct parcel out = parcel_filled((enum holder)random_below(&state, HOLDER_COUNT),
                                          size_of(tag), (size_t)tag);

        pause_at_random(&state);
        for (int dest = 0; dest < 2; dest++)
            send_blocking(&out, random_below(&state, 4) == 0, dest, tag);
        parcel_free(&out);
    }
    return NULL;
}

static void *receive_whatever_comes(void *number)
{
    uint64_t state = (uint64_t)(intptr_t)number;
    int next[2][THREADS] = {0};

    for (int i = 0; i < 2 * PER_THREAD; i++) {
        struct parcel in = parcel_empty(IN_PLAIN_BUFFER, 0);
        mpjdev_message_t message;
        mpjdev_status_t status;

        pause_at_random(&state);
        if (random_below(&state, 2)) {
            ASSERT_OK(mpjdev_recv(WORLD, in.buf, MPJDEV_ANY_SOURCE, MPJDEV_ANY_TAG, &status));
        } else {
            ASSERT_OK(mpjdev_mprobe(WORLD, MPJDEV_ANY_SOURCE, MPJDEV_ANY_TAG, &message, NULL));
            ASSERT_OK(mpjdev_mrecv(&message, in.buf, &status));
        }
        parcel_assert(&in, &status, size_of(status.tag), (size_t)status.tag);
        parcel_free(&in);
        ASSERT_EQUAL(times_received[status.source][status.tag]++, 0);
        ASSERT_EQUAL(status.tag >= next[status.source][status.tag / PER_THREAD], true);
        next[status.source][status.tag / PER_THREAD] = status.tag + 1;
    }
    return NULL;
}

JOB_TEST(threads_that_wait_while_others_send_get_each_message_once_and_in_order, 2,
         .slow_paths = true)
{
    pthread_t senders[THREADS], receivers[THREADS];

    payload(MIB, 0); /* made now, so that the threads only read it */
    for (int i = 0; i < THREADS; i++) {
        receivers[i] = start(receive_whatever_comes, i);
        senders[i] = start(send_to_both_ranks, i);
    }
    for (int i = 0; i < THREADS; i++) {
        join(senders[i]);
        join(receivers[i]);
    }
    /* A wildcard receive fails once the peer has gone, though a thread here has yet to send. */
    ASSERT_OK(mpjdev_barrier(WORLD));
}

/* ---- The lock favours the thread that called init, and others must take that favour away ---- */

static atomic_int visitors_left;

static void *call_now_and_then(void *number)
{
    int tag = TAG + 1 + (int)(intptr_t)number, peer = 1 - mpjdev_id(WORLD);
    uint64_t state = (uint64_t)tag;

    for (int i = 0; i < 60; i++) {
        dawdle(random_below(&state, 8000));
        send_int(i, peer, tag);
        ASSERT_EQUAL(receive_int(peer, tag), i);
    }
    visitors_left--;
    return NULL;
}

/* Returns whether either rank still has a visitor. */
static bool exchange_a_burst(int peer)
{
    int left = visitors_left;

    for (int i = 0; i < 100; i++)
        send_int(i, peer, TAG);
    send_int(left, peer, TAG);
    for (int i = 0; i < 100; i++)
        ASSERT_EQUAL(receive_int(peer, TAG), i);
    return receive_int(peer, TAG) + left > 0;
}

JOB_TEST(occasional_calls_mix_with_heavy_use_by_the_first_thread, 2, .slow_paths = true)
{
    visitors_left = 2;

    pthread_t visitors[] = {start(call_now_and_then, 0), start(call_now_and_then, 1)};
    while (exchange_a_burst(1 - rank))
        continue;
    join(visitors[0]);
    join(visitors[1]);
}
