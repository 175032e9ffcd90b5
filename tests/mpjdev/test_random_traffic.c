/* Every rank sends seeded messages to every rank, and checks what it receives against the rule:
 * taken in the order of posting, each receive gets its sender's oldest message that fits it.
 * Threads do so side by side, each in a lane of tags of its own. */
#include "pacing.h"
#include "traffic.h"

#include <pthread.h>

enum {
    MAX_RANKS = 4,
    MAX_LANES = 3,
    ROUNDS = SANITIZED ? 4 : 20,
    PER_PAIR = 12, /* messages in a round from one rank to another */
    TAGS = 3,
    MAX_BATCH = 8, /* receives posted together */
    MAX_SIZE = 1 << 19,
    GAP = 3
};

/* One thread, in one round. */
struct player {
    int round, lane;
    bool is_alone; /* so it may receive any tag */
    uint64_t state;
};

struct message {
    int tag;
    size_t size, seed;
    enum holder holder;
    size_t block; /* 0 unless it is sent from an array with gaps */
    bool synchronous, received;
};

struct inbox {
    struct message from[MAX_RANKS][PER_PAIR];
    int ranks, left;
};

struct batch {
    struct receive {
        int source, tag;
        struct parcel parcel;
        size_t block;
        bool was_probed;
        mpjdev_status_t probed;
    } receives[MAX_BATCH];
    int count;
};

static size_t pick_block(uint64_t *state, enum holder holder)
{
    static const size_t blocks[] = {0, 0, 1, 8, 24, 1000};

    return holder == IN_ARRAY ? blocks[random_below(state, COUNT_OF(blocks))] : 0;
}

/* Sender and receiver each work out the same message from its place. */
static struct message message_at(const struct player *player, int source, int dest, int index)
{
    size_t seed = (size_t)player->round * MAX_LANES + (size_t)player->lane;
    seed = seed * MAX_RANKS + (size_t)source;
    seed = (seed * MAX_RANKS + (size_t)dest) * PER_PAIR + (size_t)index;
    struct message message = {.seed = seed};
    uint64_t state = seed;

    message.tag = player->lane * TAGS + (int)random_below(&state, TAGS);
    message.holder = (enum holder)random_below(&state, HOLDER_COUNT);
    uint64_t bound = (uint64_t)MAX_SIZE >> random_below(&state, 19);
    message.size = random_below(&state, bound);
    message.synchronous = random_below(&state, 4) == 0;
    message.block = pick_block(&state, message.holder);
    if (message.block)
        message.size -= message.size % message.block;
    return message;
}

static struct inbox inbox_of(const struct player *player, int rank, int ranks)
{
    struct inbox inbox = {.ranks = ranks, .left = ranks * PER_PAIR};

    for (int source = 0; source < ranks; source++)
        for (int i = 0; i < PER_PAIR; i++)
            inbox.from[source][i] = message_at(player, source, rank, i);
    return inbox;
}

static bool fits(const struct message *message, int tag)
{
    return !message->received && (tag == MPJDEV_ANY_TAG || tag == message->tag);
}

static int count_fitting(const struct inbox *inbox, int source, int tag)
{
    int count = 0;

    for (int from = 0; from < inbox->ranks; from++)
        for (int i = 0; i < PER_PAIR; i++)
            count +=
                (source == MPJDEV_ANY_SOURCE || source == from) && fits(&inbox->from[from][i], tag);
    return count;
}

static struct message *oldest_fitting(struct inbox *inbox, int source, int tag)
{
    for (int i = 0; i < PER_PAIR; i++)
        if (fits(&inbox->from[source][i], tag))
            return &inbox->from[source][i];
    ck_abort_msg("a receive for tag %d met a message that rank %d did not send", tag, source);
    return NULL;
}

static int pick_or_wildcard(uint64_t *state, int bound, int wildcard)
{
    return random_below(state, 3) ? (int)random_below(state, (uint64_t)bound) : wildcard;
}

/* ---- Arrays with gaps: `block` bytes of the message, then GAP bytes that are no part of it ----
 */

static mpjbuf_type_t gapped_type(size_t block)
{
    mpjbuf_type_t run, type;

    ASSERT_OK(mpjbuf_type_contiguous(block, MPJBUF_BYTE, &run));
    ASSERT_OK(mpjbuf_type_resized(run, 0, (ptrdiff_t)(block + GAP), &type));
    mpjbuf_type_free(run);
    return type;
}

static struct parcel gapped_parcel(const struct message *message)
{
    size_t block = message->block, items = message->size / block;
    struct parcel parcel = parcel_empty(IN_ARRAY, items * (block + GAP));
    const uint8_t *bytes = payload(message->size, message->seed);

    for (size_t i = 0; i < items; i++)
        memcpy(parcel.memory + i * (block + GAP), bytes + i * block, block);
    return parcel;
}

static void assert_gapped(const uint8_t *found, size_t block, const struct message *message)
{
    for (size_t done = 0; done < message->size; done += block, found += block + GAP) {
        size_t run = message->size - done < block ? message->size - done : block;

        ASSERT_EQUAL(memcmp(found, payload(message->size, message->seed) + done, run), 0);
        assert_untouched(found + run, block + GAP - run);
    }
}

/* ---- Sending ---- */

static struct parcel start_send(const struct message *message, int dest)
{
    size_t block = message->block;
    struct parcel parcel = block ? gapped_parcel(message)
                                 : parcel_filled(message->holder, message->size, message->seed);
    mpjbuf_type_t type = block ? gapped_type(block) : MPJBUF_BYTE;
    size_t items = block ? message->size / block : message->size;
    mpjdev_request_t request;

    if (parcel.buf)
        ASSERT_OK((message->synchronous ? mpjdev_issend : mpjdev_isend)(WORLD, parcel.buf, dest,
                                                                        message->tag, &request));
    else
        ASSERT_OK((message->synchronous ? mpjdev_issend_array : mpjdev_isend_array)(
            WORLD, parcel.memory, items, type, dest, message->tag, &request));
    if (block)
        mpjbuf_type_free(type);
    parcel.request = request;
    return parcel;
}

/* ---- Receiving ---- */

/* Returns the message if the probe set it aside. Otherwise the receive is narrowed to its source.
 */
static mpjdev_message_t probe_first(struct receive *receive, uint64_t *state)
{
    mpjdev_message_t message = MPJDEV_MESSAGE_NULL;
    int source = receive->source, tag = receive->tag;
    bool found = false;

    switch (random_below(state, 4)) {
    case 0:
        ASSERT_OK(mpjdev_probe(WORLD, source, tag, &receive->probed));
        found = true;
        break;
    case 1:
        ASSERT_OK(mpjdev_iprobe(WORLD, source, tag, &found, &receive->probed));
        break;
    case 2:
        ASSERT_OK(mpjdev_mprobe(WORLD, source, tag, &message, &receive->probed));
        break;
    default:
        ASSERT_OK(mpjdev_improbe(WORLD, source, tag, &message, &receive->probed));
    }
    receive->was_probed = found || message;
    if (receive->was_probed && source == MPJDEV_ANY_SOURCE)
        receive->source = receive->probed.source;
    return message;
}

static void post(struct receive *receive, mpjdev_message_t message, uint64_t *state)
{
    enum holder holder = (enum holder)random_below(state, HOLDER_COUNT);
    size_t block = pick_block(state, holder), items = block ? MAX_SIZE / block + 1 : MAX_SIZE;
    struct parcel parcel = parcel_empty(holder, block ? items * (block + GAP) : items);
    mpjbuf_type_t type = block ? gapped_type(block) : MPJBUF_BYTE;
    mpjdev_request_t request;

    if (message && parcel.buf)
        ASSERT_OK(mpjdev_imrecv(&message, parcel.buf, &request));
    else if (message)
        ASSERT_OK(mpjdev_imrecv_array(&message, parcel.memory, items, type, &request));
    else if (parcel.buf)
        ASSERT_OK(mpjdev_irecv(WORLD, parcel.buf, receive->source, receive->tag, &request));
    else
        ASSERT_OK(mpjdev_irecv_array(WORLD, parcel.memory, items, type, receive->source,
                                     receive->tag, &request));
    if (block)
        mpjbuf_type_free(type);
    parcel.request = request;
    receive->parcel = parcel;
    receive->block = block;
}

/* Posts only receives that are sure of a message, whatever the earlier ones take. */
static struct batch post_batch(struct player *player, const struct inbox *inbox, bool may_block)
{
    uint64_t *state = &player->state;
    struct batch batch = {0};

    for (int attempt = 0; attempt < MAX_BATCH; attempt++) {
        int source = pick_or_wildcard(state, inbox->ranks, MPJDEV_ANY_SOURCE);
        int tag = player->lane * TAGS + (int)random_below(state, TAGS);

        if (player->is_alone && random_below(state, 3) == 0)
            tag = MPJDEV_ANY_TAG;
        if (count_fitting(inbox, source, tag) <= batch.count)
            continue;

        struct receive *receive = &batch.receives[batch.count++];
        bool probes = may_block && random_below(state, 3) == 0;

        *receive = (struct receive){.source = source, .tag = tag};
        pause_at_random(state);
        post(receive, probes ? probe_first(receive, state) : MPJDEV_MESSAGE_NULL, state);
    }
    return batch;
}

static void check_receive(struct inbox *inbox, struct receive *receive)
{
    mpjdev_status_t status = parcel_wait(&receive->parcel);

    if (receive->source != MPJDEV_ANY_SOURCE)
        ASSERT_EQUAL(status.source, receive->source);
    struct message *message = oldest_fitting(inbox, status.source, receive->tag);
    ASSERT_EQUAL(status.tag, message->tag);
    ASSERT_EQUAL(status.count, message->size);
    if (receive->was_probed) {
        ASSERT_EQUAL(receive->probed.tag, message->tag);
        ASSERT_EQUAL(receive->probed.count, message->size);
    }
    if (receive->block)
        assert_gapped(receive->parcel.memory, receive->block, message);
    else
        parcel_assert(&receive->parcel, &status, message->size, message->seed);
    parcel_free(&receive->parcel);
    message->received = true;
    inbox->left--;
}

/* ---- The game ---- */

static void *play_round(void *context)
{
    struct player *player = context;
    int rank = mpjdev_id(WORLD), ranks = mpjdev_size(WORLD);
    struct parcel out[MAX_RANKS * PER_PAIR];
    struct inbox inbox = inbox_of(player, rank, ranks);
    struct batch batch = post_batch(player, &inbox, false);

    for (int i = 0; i < ranks * PER_PAIR; i++) {
        struct message message = message_at(player, rank, i % ranks, i / ranks);

        pause_at_random(&player->state);
        out[i] = start_send(&message, i % ranks);
    }
    while (inbox.left) {
        for (int i = 0; i < batch.count; i++)
            check_receive(&inbox, &batch.receives[i]);
        batch = post_batch(player, &inbox, true);
    }
    for (int i = 0; i < ranks * PER_PAIR; i++)
        parcel_end_send(&out[i]);
    return NULL;
}

/* The first lane is played by the thread that called init. */
static void play(int rank, int lanes, int rounds)
{
    struct player players[MAX_LANES];
    pthread_t threads[MAX_LANES];

    payload(MIB, 0); /* made now, so that the threads only read it */
    for (int round = 0; round < rounds; round++) {
        for (int lane = 0; lane < lanes; lane++)
            players[lane] = (struct player){round, lane, lanes == 1,
                                            (uint64_t)((round * MAX_LANES + lane) * MAX_RANKS) +
                                                (uint64_t)rank};
        for (int lane = 1; lane < lanes; lane++)
            ASSERT_EQUAL(pthread_create(&threads[lane], NULL, play_round, &players[lane]), 0);
        play_round(&players[0]);
        for (int lane = 1; lane < lanes; lane++)
            ASSERT_EQUAL(pthread_join(threads[lane], NULL), 0);
        ASSERT_OK(mpjdev_barrier(WORLD)); /* so that no wildcard meets the next round */
    }
}

JOB_TEST(random_traffic_obeys_the_ordering_rules, 2, .up_to_ranks = MAX_RANKS, .slow_paths = true)
{
    play(rank, 1, ROUNDS);
}

JOB_TEST(random_traffic_of_several_threads_obeys_them, 3, .slow_paths = true)
{
    play(rank, MAX_LANES, ROUNDS / 2);
}

JOB_TEST(random_traffic_obeys_them_when_everything_is_scarce, 2, .up_to_ranks = MAX_RANKS,
         .settings = {"MPJ_RING_SLOTS=4", "MPJ_UNEXPECTED_CAP=16K", "MPJ_LOAN_POOL=256K",
                      "MPJ_SPIN_US=0"})
{
    play(rank, 1, ROUNDS);
    play(rank, MAX_LANES, ROUNDS / 2);
}
