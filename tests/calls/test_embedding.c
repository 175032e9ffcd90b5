/* A program that sleeps in its own poll() misses nothing, and is not woken for nothing. */
#include "cases.h"

#include <poll.h>
#include <pthread.h>

enum {
    LOST_WAKE_UP_MS = 8000,
    QUIET_MS = 100,
    ROUNDS = 10 * CASE_COUNT
};

static bool becomes_readable(int milliseconds)
{
    struct pollfd watch = {.events = POLLIN};

    /* Asked for once, since any call of the library might hide a lost wake-up. */
    static int descriptor = -1;
    if (descriptor < 0)
        ASSERT_OK(mpjdev_descriptor(&descriptor));
    watch.fd = descriptor;
    return poll(&watch, 1, milliseconds) == 1;
}

static void turn_loop(void)
{
    ASSERT_EQUAL(becomes_readable(LOST_WAKE_UP_MS), true);
    ASSERT_OK(mpjdev_poll());
}

/* Rank 1's part: it answers each case with the same, after a pause of any length. */
static void echo(void)
{
    uint64_t seed = 1;

    for (size_t i = 0; i < ROUNDS; i++) {
        case_receive(i, 0, TAG);
        if (random_below(&seed, 2))
            dawdle(random_below(&seed, 2500));
        send_payload(size_of(i), i, 0, TAG);
    }
}

JOB_TEST(tests_and_probes_after_a_poll_miss_nothing, 2, .slow_paths = true)
{
    if (rank == 1)
        echo();
    for (size_t i = 0; rank == 0 && i < ROUNDS; i++) {
        struct parcel out = case_isend(i, 1, TAG);

        while (!has_ended(&out.request))
            turn_loop();
        while (i % 2 && !is_waiting(1, TAG))
            turn_loop();

        struct parcel in = parcel_irecv(IN_ARRAY, size_of(i), 1, TAG);
        while (!has_ended(&in.request))
            turn_loop();
        assert_payload(in.memory, size_of(i), i);
        parcel_free(&out);
        parcel_free(&in);
    }
}

struct rally {
    pthread_t thread;
    size_t round;
    struct parcel out, in;
    int pending;
};

static void serve(struct rally *rally);

static void on_half_done(const mpjdev_status_t *status, void *context)
{
    struct rally *rally = context;

    ASSERT_OK(status->error);
    ASSERT_EQUAL(pthread_equal(rally->thread, pthread_self()) != 0, true);
    if (status->source == 1)
        parcel_assert(&rally->in, status, size_of(rally->round), rally->round);
    if (--rally->pending)
        return;
    parcel_free(&rally->out);
    parcel_free(&rally->in);
    if (++rally->round < ROUNDS)
        serve(rally);
}

static void serve(struct rally *rally)
{
    rally->in = case_irecv(rally->round, 1, TAG);
    rally->out = case_isend(rally->round, 1, TAG);
    ASSERT_OK(mpjdev_on_done(&rally->in.request, on_half_done, rally));
    ASSERT_OK(mpjdev_on_done(&rally->out.request, on_half_done, rally));
    ASSERT_EQUAL(rally->in.request || rally->out.request, false);
    rally->pending = 2;
}

JOB_TEST(callbacks_run_on_the_polling_thread_and_may_start_more, 2, .slow_paths = true)
{
    struct rally rally = {.thread = pthread_self()};

    if (rank == 1) {
        echo();
        return;
    }
    serve(&rally);
    while (rally.round < ROUNDS)
        turn_loop();
}

JOB_TEST(the_descriptor_falls_quiet_while_nothing_happens, 2)
{
    struct parcel in = case_irecv(1, 1 - rank, TAG);

    ASSERT_OK(mpjdev_barrier(WORLD));
    for (double give_up = seconds(CLOCK_MONOTONIC) + 5; becomes_readable(QUIET_MS);) {
        ASSERT_EQUAL(seconds(CLOCK_MONOTONIC) < give_up, true);
        ASSERT_OK(mpjdev_poll());
    }
    ASSERT_OK(mpjdev_barrier(WORLD));
    send_payload(size_of(1), 1, 1 - rank, TAG);
    case_end_receive(&in, 1);
}

struct outcome {
    int calls, error, result_of_a_call;
    bool names_rank_1;
};

static void record(const mpjdev_status_t *status, void *context)
{
    struct outcome *outcome = context;

    outcome->calls++;
    outcome->error = status->error;
    outcome->names_rank_1 = strstr(mpj_last_error(), "rank 1");
    outcome->result_of_a_call = mpjdev_send_array(WORLD, NULL, 0, MPJBUF_BYTE, MPJDEV_NO_RANK, TAG);
}

static void receive_then_record(int source, int tag, struct outcome *outcome)
{
    static int value;
    mpjdev_request_t request;

    ASSERT_OK(mpjdev_irecv_array(WORLD, &value, 1, MPJBUF_INT32, source, tag, &request));
    ASSERT_OK(mpjdev_on_done(&request, record, outcome));
}

JOB_TEST(a_callback_hears_that_its_sources_have_finished, 2)
{
    struct outcome outcome = {0};

    if (rank == 1)
        return;
    receive_then_record(MPJDEV_ANY_SOURCE, TAG, &outcome);
    while (!outcome.calls)
        turn_loop();
    ASSERT_EQUAL(outcome.error, MPJ_EPEER);
    ASSERT_EQUAL(outcome.names_rank_1, true);
}

JOB_TEST(finish_runs_each_callback_that_is_left_once, 2, .own_init = true)
{
    struct outcome matched = {0}, unmatched = {0}, empty = {0};

    ASSERT_OK(mpjdev_init());
    receive_then_record(1 - rank, TAG, &matched);
    receive_then_record(rank, TAG, &unmatched);
    receive_then_record(MPJDEV_NO_RANK, TAG, &empty);
    send_int(42, 1 - rank, TAG);
    nudge(1 - rank);
    await_nudge(1 - rank);
    ASSERT_EQUAL(matched.calls + unmatched.calls + empty.calls, 0);
    ASSERT_OK(mpjdev_finish());
    ASSERT_EQUAL(matched.calls == 1 && unmatched.calls == 1 && empty.calls == 1, true);
    ASSERT_EQUAL(matched.error || empty.error, false);
    ASSERT_EQUAL(unmatched.error, MPJ_ECANCELED);
    ASSERT_EQUAL(matched.result_of_a_call, MPJ_ESTATE);
    ASSERT_EQUAL(mpjdev_poll(), MPJ_ESTATE);
}
