/* A random rank ends at a random moment of mixed traffic. The others play every round regardless:
 * what succeeds must be right, and only what depends on that rank may fail.
 * All ranks draw the same numbers from one seed, so each knows what the others send. */
#include "loss.h"

#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    ROUNDS = 40, /* a round's messages have its number as their tag */
    LATEST_FATAL_ROUND = 30,
    UNSENT_TAG = ROUNDS,
    MOST_RANKS = 5
};

static int me, ranks, victim, fatal_round;
static enum fate fate;
static uint64_t dice, fuse_microseconds;
static double slowest_notice;

static size_t roll(size_t bound)
{
    return random_below(&dice, bound);
}

static size_t roll_size(void)
{
    static const size_t bounds[] = {32, 32, 16 * KIB, 16 * KIB, 256 * KIB, 256 * KIB, MIB, 6 * MIB};

    return (1 + roll(bounds[roll(COUNT_OF(bounds))] / BLOCK)) * BLOCK;
}

/* Whether the call succeeded. A rank that finishes has done its part of all earlier rounds. */
static bool judge(const char *call, int result, int round, int peer, double since)
{
    if (result == MPJ_OK)
        return true;
    if (me == victim || peer != victim || (fate == FINISHES && round < fatal_round))
        ck_abort_msg("round %d: %s of rank %d failed: %s", round, call, me, mpj_last_error());

    double delay = assert_loss(call, result, victim, since);
    slowest_notice = delay > slowest_notice ? delay : slowest_notice;
    return false;
}

/* ---- Messages ---- */

enum manner {
    BLOCKING,
    POLLING,
    PROBING,
    MATCHING,
    FROM_ANYONE,
    MANNER_COUNT
};

struct delivery {
    int from, to, round;
    size_t size, seed;
    enum holder sent_from, received_into;
    enum manner manner;
    bool synchronous, sender_waits;
};

static struct delivery roll_delivery(int from, int to, int round)
{
    struct delivery it = {.from = from, .to = to, .round = round};

    it.size = roll_size();
    it.seed = roll(SIZE_MAX);
    it.sent_from = (enum holder)roll(HOLDER_COUNT + 1);
    it.received_into = (enum holder)roll(HOLDER_COUNT + 1);
    it.manner = (enum manner)roll(MANNER_COUNT);
    it.synchronous = roll(4) == 0;
    /* Every ring has a step downwards, so not all of its ranks wait before they receive. */
    it.sender_waits = roll(2) && from < to;
    return it;
}

static int send_and_wait(struct letter *out, const struct delivery *it)
{
    if (out->parcel.buf)
        return (it->synchronous ? mpjdev_ssend : mpjdev_send)(WORLD, out->parcel.buf, it->to,
                                                              it->round);
    return (it->synchronous ? mpjdev_ssend_array : mpjdev_send_array)(
        WORLD, out->parcel.memory, out->count, out->type, it->to, it->round);
}

static int receive_blocking(struct letter *in, int from, int tag, mpjdev_status_t *status)
{
    return in->parcel.buf ? mpjdev_recv(WORLD, in->parcel.buf, from, tag, status)
                          : mpjdev_recv_array(WORLD, in->parcel.memory, in->count, in->type, from,
                                              tag, status);
}

static int receive_polling(struct letter *in, int from, int tag, mpjdev_status_t *status)
{
    bool done;
    int result;

    letter_irecv(in, from, tag);
    while (!(result = mpjdev_test(&in->parcel.request, &done, status)) && !done)
        sched_yield();
    return result;
}

static int receive_probing(struct letter *in, int from, int tag, mpjdev_status_t *status)
{
    int result = mpjdev_probe(WORLD, from, tag, status);

    return result ? result : receive_blocking(in, from, tag, status);
}

static int receive_matching(struct letter *in, int from, int tag, mpjdev_status_t *status)
{
    mpjdev_message_t message;
    int result = mpjdev_mprobe(WORLD, from, tag, &message, status);

    if (result)
        return result;
    return in->parcel.buf
               ? mpjdev_mrecv(&message, in->parcel.buf, status)
               : mpjdev_mrecv_array(&message, in->parcel.memory, in->count, in->type, status);
}

/* A wildcard waits as long as any rank is left, so a second receive watches the real sender. */
static int receive_from_anyone(struct letter *in, int from, int tag, mpjdev_status_t *status)
{
    size_t first;

    letter_irecv(in, MPJDEV_ANY_SOURCE, tag);

    mpjdev_request_t both[2] = {in->parcel.request};
    ASSERT_OK(mpjdev_irecv_array(WORLD, NULL, 0, MPJBUF_BYTE, from, UNSENT_TAG, &both[1]));

    int result = mpjdev_wait_any(both, 2, &first, status);
    mpjdev_cancel(both[!first]);
    if (first == 0) {
        mpjdev_request_free(&both[1]);
        return result;
    }
    result = mpjdev_wait(&both[0], status);
    return result == MPJ_ECANCELED ? receive_blocking(in, from, tag, status) : result;
}

static void receive(const struct delivery *it)
{
    static int (*const ways[MANNER_COUNT])(struct letter *, int, int, mpjdev_status_t *) = {
        receive_blocking, receive_polling, receive_probing, receive_matching, receive_from_anyone};
    struct letter in = letter_empty(it->received_into, it->size);
    double since = seconds(CLOCK_MONOTONIC);
    mpjdev_status_t status;

    if (judge("a receive", ways[it->manner](&in, it->from, it->round, &status), it->round, it->from,
              since))
        letter_assert(&in, &status, it->size, it->seed);
    ASSERT_EQUAL(status.source, it->from);
    letter_free(&in);
}

/* Every rank sends to the one that is a random distance ahead. */
static void roll_ring(int round, struct delivery *outward, struct delivery *inward)
{
    int distance = 1 + (int)roll((size_t)ranks - 1);
    struct delivery all[MOST_RANKS];

    for (int from = 0; from < MOST_RANKS; from++)
        all[from] = roll_delivery(from, (from + distance) % ranks, round);
    *outward = all[me];
    *inward = all[(me + ranks - distance) % ranks];
}

static void pass_messages(int round)
{
    struct delivery outward, inward;

    roll_ring(round, &outward, &inward);

    struct letter out = letter_filled(outward.sent_from, outward.size, outward.seed);
    double since = seconds(CLOCK_MONOTONIC);
    if (outward.sender_waits)
        judge("a send", send_and_wait(&out, &outward), round, outward.to, since);
    else
        letter_isend(&out, outward.to, round, outward.synchronous);
    receive(&inward);
    since = seconds(CLOCK_MONOTONIC);
    judge("a send's wait", mpjdev_wait(&out.parcel.request, NULL), round, outward.to, since);
    letter_free(&out);
}

/* ---- Collectives ---- */

enum collective {
    BARRIER,
    BCAST,
    ALLGATHER,
    ALLTOALL,
    ALLREDUCE,
    COLLECTIVE_COUNT
};

/* Rank r gives payload `seed` + r, and the parts of an all-to-all are slices of that. */
struct gathering {
    enum collective kind;
    size_t size, seed;
    int root;
    uint8_t *out;
};

static int start_collective(const struct gathering *it, mpjdev_request_t *request)
{
    const uint8_t *in = payload(it->size * (size_t)ranks, it->seed + (size_t)me);

    if (it->kind == BCAST && me == it->root)
        memcpy(it->out, in, it->size);
    switch (it->kind) {
    case BCAST:
        return mpjdev_ibcast_array(WORLD, it->out, it->size, MPJBUF_BYTE, it->root, request);
    case ALLGATHER:
        return mpjdev_iallgather(WORLD, in, it->out, it->size, MPJBUF_BYTE, request);
    case ALLTOALL:
        return mpjdev_ialltoall(WORLD, in, it->out, it->size, MPJBUF_BYTE, request);
    case ALLREDUCE:
        return mpjdev_iallreduce(WORLD, in, it->out, it->size, MPJBUF_UINT8, MPJDEV_BXOR, request);
    default:
        return mpjdev_ibarrier(WORLD, request);
    }
}

static void assert_outcome(const struct gathering *it)
{
    if (it->kind == BCAST)
        assert_payload(it->out, it->size, it->seed + (size_t)it->root);
    for (size_t r = 0; r < (size_t)ranks; r++) {
        const uint8_t *given = payload(it->size * (size_t)ranks, it->seed + r);
        size_t slice = it->kind == ALLTOALL ? (size_t)me * it->size : 0;

        if (it->kind == ALLGATHER || it->kind == ALLTOALL)
            ASSERT_EQUAL(memcmp(it->out + r * it->size, given + slice, it->size), 0);
        for (size_t i = 0; it->kind == ALLREDUCE && i < it->size; i++)
            it->out[i] ^= given[i];
    }
    for (size_t i = 0; it->kind == ALLREDUCE && i < it->size; i++)
        ASSERT_EQUAL(it->out[i], 0);
}

/* Half of them run while messages pass. */
static void hold_collective(int round)
{
    static bool one_has_failed;
    struct gathering it = {.kind = (enum collective)roll(COLLECTIVE_COUNT)};
    mpjdev_request_t request;

    it.size = roll_size() / 4;
    it.seed = roll(1000);
    it.root = (int)roll((size_t)ranks);
    it.out = untouched_new(it.size * (size_t)ranks);
    ASSERT_OK(start_collective(&it, &request));
    if (roll(2))
        pass_messages(round);

    double since = seconds(CLOCK_MONOTONIC);
    if (judge("a collective", mpjdev_wait(&request, NULL), round, victim, since)) {
        ASSERT_EQUAL(one_has_failed, false);
        assert_outcome(&it);
    } else {
        one_has_failed = true;
    }
    free(it.out);
}

/* ---- The end ---- */

static void *burn_fuse(void *unused)
{
    dawdle(fuse_microseconds);
    die(fate);
    return unused;
}

static void light_fuse(void)
{
    pthread_t thread;

    ASSERT_EQUAL(pthread_create(&thread, NULL, burn_fuse, NULL), 0);
}

static void finish_in_mid_round(int round)
{
    struct delivery outward, inward;

    roll_ring(round, &outward, &inward);

    struct letter out = letter_filled(outward.sent_from, outward.size, outward.seed);
    struct letter in = letter_empty(inward.received_into, inward.size);
    letter_isend(&out, outward.to, round, outward.synchronous);
    letter_irecv(&in, inward.from, round);
    dawdle(fuse_microseconds);
    die(FINISHES);
    ASSERT_OK(mpjdev_finish());
    letter_free(&out);
    letter_free(&in);
}

/* No survivor finishes before it has heard that all the others have asked who is gone. */
static void take_stock(void)
{
    double since = seconds(CLOCK_MONOTONIC);

    ASSERT_EQUAL(
        judge("a probe", mpjdev_probe(WORLD, victim, UNSENT_TAG, NULL), ROUNDS, victim, since),
        false);
    since = seconds(CLOCK_MONOTONIC);
    ASSERT_EQUAL(judge("a barrier", mpjdev_barrier(WORLD), ROUNDS, victim, since), false);
    assert_only_one_is_gone(victim);
    for (int other = 0; other < ranks; other++)
        if (other != victim)
            nudge(other);
    for (int other = 0; other < ranks; other++)
        if (other != victim)
            await_nudge(other);
    printf("seed %d: rank %d of %d noticed within %.6f s\n", (int)job_seed(), me, ranks,
           slowest_notice);
}

static void roll_fate(void)
{
    dice = job_seed();
    victim = (int)roll((size_t)ranks);
    fate = (enum fate)roll(FATE_COUNT);
    fatal_round = roll(8) ? (int)roll(LATEST_FATAL_ROUND) : 0;
    fuse_microseconds = roll((size_t)1 << roll(14));
}

JOB_TEST(survivors_carry_on_whenever_and_however_a_rank_ends, 2, .up_to_ranks = MOST_RANKS,
         .slow_paths = true, .cases = 1, .keep_going = true, .own_init = true, .shows_output = true)
{
    me = rank;
    ranks = size;
    roll_fate();
    ASSERT_OK(mpjdev_init());
    for (int round = 0; round < ROUNDS; round++) {
        bool is_collective = roll(3) == 0 && !(fate == FINISHES && round == fatal_round);

        if (me == victim && round == fatal_round && fate == FINISHES) {
            finish_in_mid_round(round);
            return;
        }
        if (me == victim && round == fatal_round)
            light_fuse();
        (is_collective ? hold_collective : pass_messages)(round);
    }
    while (me == victim)
        pause();
    take_stock();
    ASSERT_OK(mpjdev_finish());
}
