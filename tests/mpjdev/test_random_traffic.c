/* Every rank sends seeded messages to every rank, and checks what it receives against the rule:
 * taken in the order of posting, each receive gets its sender's oldest message that fits it. */
#include "traffic.h"

enum {
    MAX_RANKS = 4,
    ROUNDS = 20,
    PER_PAIR = 12, /* messages in a round from one rank to another */
    TAGS = 3,
    MAX_BATCH = 8, /* receives posted together */
    MAX_SIZE = 1 << 18
};

struct message {
    int tag;
    size_t size, seed;
    enum holder holder;
    bool received;
};

struct inbox {
    struct message from[MAX_RANKS][PER_PAIR];
    int ranks, left;
};

struct batch {
    struct receive {
        int source, tag;
        struct parcel parcel;
    } receives[MAX_BATCH];
    int count;
};

/* Sender and receiver each work out the same message from its place. */
static struct message message_at(int round, int source, int dest, int index)
{
    size_t seed = (size_t)round * MAX_RANKS + (size_t)source;
    seed = (seed * MAX_RANKS + (size_t)dest) * PER_PAIR + (size_t)index;
    struct message message = {.seed = seed};
    uint64_t state = seed;

    message.tag = (int)random_below(&state, TAGS);
    message.holder = (enum holder)random_below(&state, HOLDER_COUNT);
    uint64_t bound = (uint64_t)MAX_SIZE >> random_below(&state, 18);
    message.size = random_below(&state, bound);
    return message;
}

static struct inbox inbox_of(int round, int rank, int ranks)
{
    struct inbox inbox = {.ranks = ranks, .left = ranks * PER_PAIR};

    for (int source = 0; source < ranks; source++)
        for (int i = 0; i < PER_PAIR; i++)
            inbox.from[source][i] = message_at(round, source, rank, i);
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

/* Posts only receives that are sure of a message, whatever the earlier ones take. */
static struct batch post_batch(const struct inbox *inbox, uint64_t *state)
{
    struct batch batch = {0};

    for (int attempt = 0; attempt < MAX_BATCH; attempt++) {
        int source = pick_or_wildcard(state, inbox->ranks, MPJDEV_ANY_SOURCE);
        int tag = pick_or_wildcard(state, TAGS, MPJDEV_ANY_TAG);
        enum holder holder = (enum holder)random_below(state, HOLDER_COUNT);

        if (count_fitting(inbox, source, tag) > batch.count)
            batch.receives[batch.count++] =
                (struct receive){source, tag, parcel_irecv(holder, MAX_SIZE, source, tag)};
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
    parcel_assert(&receive->parcel, &status, message->size, message->seed);
    parcel_free(&receive->parcel);
    message->received = true;
    inbox->left--;
}

static void play_round(int round, int rank, int ranks, uint64_t *state)
{
    struct parcel out[MAX_RANKS * PER_PAIR];
    struct inbox inbox = inbox_of(round, rank, ranks);
    struct batch batch = post_batch(&inbox, state);

    for (int i = 0; i < ranks * PER_PAIR; i++) {
        struct message message = message_at(round, rank, i % ranks, i / ranks);
        out[i] = parcel_isend(message.holder, message.size, message.seed, i % ranks, message.tag);
    }
    while (inbox.left) {
        for (int i = 0; i < batch.count; i++)
            check_receive(&inbox, &batch.receives[i]);
        batch = post_batch(&inbox, state);
    }
    for (int i = 0; i < ranks * PER_PAIR; i++)
        parcel_end_send(&out[i]);
}

JOB_TEST(random_traffic_obeys_the_ordering_rules, 2, .up_to_ranks = MAX_RANKS, .slow_paths = true)
{
    uint64_t state = (uint64_t)rank;

    for (int round = 0; round < ROUNDS; round++) {
        play_round(round, rank, size, &state);
        ASSERT_OK(mpjdev_barrier(WORLD)); /* so that no wildcard meets the next round */
    }
}
