/* An operation is either cancelled or carried out: never both, and never neither. */
#include "cases.h"

#include <pthread.h>

enum {
    VERDICT_TAG = TAG + 1,
    RACES = 10 * CASE_COUNT
};

/* Cancels the send, ends it, and says whether that was in time. */
static bool withdraw(struct parcel *parcel)
{
    ASSERT_OK(mpjdev_cancel(parcel->request));

    int result = mpjdev_wait(&parcel->request, NULL);
    if (result != MPJ_ECANCELED)
        ASSERT_OK(result);
    parcel_free(parcel);
    return result == MPJ_ECANCELED;
}

JOB_TEST(a_cancelled_receive_leaves_the_message_for_the_next, 2)
{
    struct parcel in = parcel_irecv(IN_ARRAY, MIB, rank ? 0 : MPJDEV_ANY_SOURCE, TAG);

    ASSERT_OK(mpjdev_cancel(in.request));
    ASSERT_OK(mpjdev_cancel(in.request));
    ASSERT_OK(mpjdev_barrier(WORLD));
    send_int(42, 1 - rank, TAG);
    ASSERT_EQUAL(receive_int(1 - rank, TAG), 42);
    ASSERT_FAILS(mpjdev_wait(&in.request, NULL), MPJ_ECANCELED, "cancelled");
    assert_untouched(in.memory, MIB);
    parcel_free(&in);
}

/* The first is cancelled while it is queued for the connection, and the others on their way. */
JOB_TEST(an_unmatched_synchronous_send_is_always_withdrawn, 2, .slow_paths = true)
{
    if (rank == 1) {
        await_nudge(0);
        ASSERT_EQUAL(receive_int(0, TAG), 42);
        return;
    }
    for (size_t i = 0; i < CASE_COUNT; i++) {
        struct parcel out = case_issend(i, 1, TAG);

        if (!withdraw(&out))
            ck_abort_msg("case %zu was not cancelled", i);
    }
    nudge(1);
    send_int(42, 1, TAG);
}

JOB_TEST(a_send_that_the_receiver_has_seen_is_cancelled_or_delivered, 2, .slow_paths = true)
{
    for (size_t i = 0; i < 2 * CASE_COUNT; i++) {
        bool synchronous = i >= CASE_COUNT;

        if (rank == 0) {
            struct parcel out = (synchronous ? case_issend : case_isend)(i, 1, TAG);

            await_nudge(1);
            send_int(withdraw(&out), 1, VERDICT_TAG);
            await_nudge(1);
            continue;
        }
        ASSERT_OK(mpjdev_probe(WORLD, 0, TAG, NULL));
        nudge(0);

        bool cancelled = receive_int(0, VERDICT_TAG);
        ASSERT_EQUAL(is_waiting(0, TAG), !cancelled);
        if (!cancelled)
            case_receive(i, 0, TAG);
        if (synchronous && !cancelled)
            ck_abort_msg("case %zu ended with no receive", i);
        nudge(0);
    }
}

JOB_TEST(cancelling_after_the_match_changes_nothing, 2, .slow_paths = true)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        if (rank == 0) {
            struct parcel out = case_issend(i, 1, TAG);

            await_nudge(1);
            ASSERT_EQUAL(withdraw(&out), false);
        } else {
            ASSERT_OK(mpjdev_probe(WORLD, 0, TAG, NULL));

            struct parcel in = case_irecv(i, 0, TAG);
            nudge(0);
            ASSERT_OK(mpjdev_cancel(in.request));
            case_end_receive(&in, i);
        }
    }
}

JOB_TEST(a_cancel_that_races_the_match_has_one_outcome_at_both_ends, 2, .slow_paths = true)
{
    uint64_t seed = (uint64_t)rank;

    for (size_t i = 0; i < RACES; i++) {
        ASSERT_OK(mpjdev_barrier(WORLD));
        if (rank == 0) {
            struct parcel out = (i % 3 ? case_isend : case_issend)(i, 1, TAG);

            if (random_below(&seed, 2))
                dawdle(random_below(&seed, 100));
            send_int(withdraw(&out), 1, VERDICT_TAG);
            continue;
        }
        dawdle(random_below(&seed, 200));

        struct parcel in = case_irecv(i, 0, TAG);
        if (receive_int(0, VERDICT_TAG))
            ASSERT_EQUAL(withdraw(&in), true);
        else
            case_end_receive(&in, i);
    }
}

static void *cancel_later(void *request)
{
    dawdle(2000);
    ASSERT_OK(mpjdev_cancel(request));
    return NULL;
}

JOB_TEST(a_cancel_wakes_the_thread_that_waits, 2, .slow_paths = true)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        struct parcel parcel = (i % 2 ? case_issend : case_irecv)(i, 1 - rank, (int)i);
        pthread_t canceller;

        ASSERT_EQUAL(pthread_create(&canceller, NULL, cancel_later, parcel.request), 0);
        ASSERT_FAILS(mpjdev_wait(&parcel.request, NULL), MPJ_ECANCELED, "cancelled");
        pthread_join(canceller, NULL);
        parcel_free(&parcel);
    }
    ASSERT_OK(mpjdev_barrier(WORLD));
}

JOB_TEST(cancelling_part_of_a_backlog_leaves_the_rest_in_order, 2, .slow_paths = true)
{
    struct parcel parcels[4 * CASE_COUNT];
    bool cancelled[COUNT_OF(parcels)] = {0};

    ASSERT_OK(mpjdev_barrier(WORLD));
    for (size_t i = 0; rank == 0 && i < COUNT_OF(parcels); i++)
        parcels[i] = case_isend(i, 1, TAG);
    for (size_t i = 0; rank == 0 && i < COUNT_OF(parcels); i += 3)
        cancelled[i] = withdraw(&parcels[i]);
    ASSERT_OK(mpjdev_bcast_array(WORLD, cancelled, COUNT_OF(cancelled), MPJBUF_BOOL, 0));
    for (size_t i = 0; i < COUNT_OF(parcels); i++)
        if (rank == 1 && !cancelled[i])
            case_receive(i, 0, TAG);
        else if (rank == 0 && i % 3)
            parcel_end_send(&parcels[i]);
    if (rank == 1)
        ASSERT_FAILS(mpjdev_probe(WORLD, 0, TAG, NULL), MPJ_EPEER, "rank 0");
}
