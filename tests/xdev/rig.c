#include "rig.h"

#include "mailbox.h"

#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xdev_shm.h>
#include <xdev_tcp.h>

static const struct row {
    const struct xdev_transport *transport;
    enum trial hardest;
} table[] = {
    {&xdev_self, ONE_RANK},
    {&xdev_mailbox, OTHER_RANKS},
    {&xdev_shm, STRANGERS},
    {&xdev_tcp, STRANGERS},
};
static const struct row *const table_end = table + sizeof table / sizeof *table;

/* Check's own assertions write to a file even when they hold, which is too slow for each frame. */
#define REQUIRE(condition, ...)        \
    do {                               \
        if (!(condition))              \
            ck_abort_msg(__VA_ARGS__); \
    } while (0)

const struct xdev_transport *transport;
struct rank ranks[RANKS];

static struct rank *acting; /* whose `connect` or loop is running */
static size_t slots;

/* ---- The table ---- */

int rig_count(enum trial trial)
{
    int count = 0;

    for (const struct row *row = table; row < table_end; row++)
        count += row->hardest >= trial;
    return count;
}

/* Those that stand the most come first. */
static const struct xdev_transport *transport_at(int index)
{
    for (int trial = STRANGERS; trial >= ONE_RANK; trial--)
        for (const struct row *row = table; row < table_end; row++)
            if ((int)row->hardest == trial && index-- == 0)
                return row->transport;
    return NULL;
}

/* ---- Ranks ---- */

static void note_answer(int peer)
{
    REQUIRE(peer >= 0 && peer < RANKS, "%s named rank %d", transport->name, peer);
    REQUIRE(!acting->answered[peer], "%s told rank %d twice about rank %d", transport->name,
            acting->config.rank, peer);
    acting->answered[peer] = true;
}

static void on_opened(struct xdev_link *link)
{
    note_answer(link->rank);
    ck_assert_ptr_eq(link->dev, acting->dev);
    ck_assert_ptr_eq(link->transport, transport);
    acting->links[link->rank] = link;
}

static void on_unreachable(int peer, const char *reason)
{
    note_answer(peer);
    snprintf(acting->unreachable[peer], sizeof acting->unreachable[peer], "%s", reason);
}

void rank_open(int rank)
{
    struct rank *self = &ranks[rank];

    *self = (struct rank){.config = {.loop = &self->loop,
                                     .rank = rank,
                                     .size = RANKS,
                                     .connect_timeout_ms = 1000 * PATIENCE_SECONDS,
                                     .silence_seconds = PATIENCE_SECONDS,
                                     .ring_slots = slots,
                                     .space_bytes = SPACE_BYTES,
                                     .opened = on_opened,
                                     .unreachable = on_unreachable}};
    ck_assert_int_eq(uv_loop_init(&self->loop), 0);
    ASSERT_OK(transport->open(&self->config, &self->dev));
}

void rank_close_link(int rank, int peer)
{
    if (ranks[rank].links[peer])
        transport->close_link(ranks[rank].links[peer]);
    ranks[rank].links[peer] = NULL;
}

void rank_close(int rank)
{
    for (int peer = 0; peer < RANKS; peer++)
        rank_close_link(rank, peer);
    transport->close(ranks[rank].dev);
    ranks[rank].dev = NULL;
    rank_turn(rank);
    ck_assert_int_eq(uv_loop_close(&ranks[rank].loop), 0);
}

void rank_dial(int rank, int peer, const char *address)
{
    acting = &ranks[rank];
    transport->connect(acting->dev, peer, address);
}

void rank_turn(int rank)
{
    acting = &ranks[rank];
    uv_run(&acting->loop, UV_RUN_NOWAIT);
}

void rig_start(int index, int count, size_t ring_slots)
{
    transport = transport_at(index);
    slots = ring_slots;
    for (int rank = 0; rank < count; rank++)
        rank_open(rank);
}

void rig_stop(void)
{
    for (int rank = 0; rank < RANKS; rank++)
        if (ranks[rank].dev)
            rank_close(rank);
}

void rig_turn(time_t deadline, const char *awaited)
{
    REQUIRE(time(NULL) <= deadline, "%s never came to %s", transport->name, awaited);
    for (int rank = 0; rank < RANKS; rank++) {
        if (ranks[rank].dev) {
            transport->flush(ranks[rank].dev);
            rank_turn(rank);
        }
    }
}

static void live_as(int rank, void (*body)(struct xdev_link *link))
{
    const char *address = ranks[0].dev->address;

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    for (int other = 0; other < RANKS; other++)
        ranks[other].dev = NULL;
    rank_open(rank);
    rank_dial(rank, 0, address);
    AWAIT(ranks[rank].links[0]);
    body(ranks[rank].links[0]);
    transport->flush(ranks[rank].dev);
    for (;;)
        raise(SIGSTOP);
}

pid_t rank_fork(int rank, void (*body)(struct xdev_link *link))
{
    pid_t pid = fork();
    int status;

    if (pid == 0)
        live_as(rank, body);
    ck_assert_int_gt(pid, 0);
    AWAIT(ranks[0].links[rank]);
    ck_assert_int_eq(waitpid(pid, &status, WUNTRACED), pid);
    ck_assert(WIFSTOPPED(status));
    return pid;
}

void rank_kill(pid_t pid)
{
    ck_assert_int_eq(kill(pid, SIGKILL), 0);
    ck_assert_int_eq(waitpid(pid, NULL, 0), pid);
}

/* ---- Patterns: windows on one run of noise, at a place that follows from the number ---- */

enum {
    WINDOWS = 65521
};

static const uint8_t *window(uint64_t number)
{
    static uint8_t noise[WINDOWS + XDEV_MAX_FRAME];
    static uint64_t seed;

    if (!seed)
        for (size_t i = 0; i < sizeof noise; i++)
            noise[i] = (uint8_t)random_below(&seed, 256);
    return noise + number * 7919 % WINDOWS;
}

static size_t part_of(size_t size)
{
    return size < XDEV_MAX_FRAME ? size : XDEV_MAX_FRAME;
}

void pattern_write(uint8_t *bytes, size_t size, uint64_t number)
{
    for (size_t at = 0; at < size; at += XDEV_MAX_FRAME)
        memcpy(bytes + at, window(number++), part_of(size - at));
}

bool pattern_holds(const uint8_t *bytes, size_t size, uint64_t number)
{
    for (size_t at = 0; at < size; at += XDEV_MAX_FRAME)
        if (memcmp(bytes + at, window(number++), part_of(size - at)) != 0)
            return false;
    return true;
}

/* ---- Streams ---- */

struct stream stream_between(int from, int to)
{
    if (transport == &xdev_self)
        to = from;
    if (!ranks[from].links[to])
        rank_dial(from, to, ranks[to].dev->address);
    AWAIT(ranks[from].links[to] && ranks[to].links[from]);
    return (struct stream){.writer = ranks[from].links[to], .reader = ranks[to].links[from]};
}

bool stream_try_send(struct stream *stream, size_t size, bool more)
{
    uint8_t *room = transport->reserve(stream->writer, size);

    if (!room)
        return false;
    pattern_write(room, size, stream->sent++);
    transport->publish(stream->writer, size, more);
    return true;
}

void stream_send(struct stream *stream, size_t size)
{
    AWAIT(stream_try_send(stream, size, false));
}

void stream_fill(struct stream *stream, size_t size)
{
    const uint64_t too_much = stream->sent + ((uint64_t)256 << 20) / size;

    do {
        while (stream_try_send(stream, size, true))
            REQUIRE(stream->sent < too_much, "%s never refuses a frame", transport->name);
        transport->flush(stream->writer->dev);
    } while (stream_try_send(stream, size, true));
}

int stream_try_receive(struct stream *stream, size_t size, bool insist)
{
    struct xdev_frame frame;
    int result = transport->peek(stream->reader, &frame, insist);
    size_t number = stream->received;

    if (result != XDEV_FRAME)
        return result;
    REQUIRE(number < stream->sent, "%s showed a frame that was never sent", transport->name);
    REQUIRE(frame.size == size, "%s frame %zu has %zu bytes, not %zu", transport->name, number,
            frame.size, size);
    REQUIRE(pattern_holds(frame.bytes, size, number), "%s frame %zu, of %zu bytes, is damaged",
            transport->name, number, size);
    transport->consume(stream->reader);
    stream->received++;
    return result;
}

void stream_receive(struct stream *stream, size_t size)
{
    int result;

    AWAIT((result = stream_try_receive(stream, size, false)) != XDEV_NOTHING);
    REQUIRE(result == XDEV_FRAME, "%s ended after %zu frames of %zu", transport->name,
            (size_t)stream->received, (size_t)stream->sent);
}

void stream_drain(struct stream *stream, size_t size)
{
    while (stream->received < stream->sent)
        stream_receive(stream, size);
}

void await_end(struct xdev_link *link)
{
    struct xdev_frame frame;
    int result;

    AWAIT((result = transport->peek(link, &frame, XDEV_GLANCE)) != XDEV_NOTHING);
    ck_assert_int_eq(result, XDEV_ENDED);
    ck_assert_ptr_nonnull(link->end_reason);
    ck_assert_int_eq(transport->peek(link, &frame, XDEV_INSIST), XDEV_ENDED);
}

void assert_talks_both_ways(int a, int b)
{
    struct stream there = stream_between(a, b), back = stream_between(b, a);

    stream_send(&there, 100);
    stream_receive(&there, 100);
    stream_send(&back, 10);
    stream_receive(&back, 10);
}
