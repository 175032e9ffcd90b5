/* Plays a peer that says anything over TCP, to a rank with sends and receives under way. The rank
 * writes only where it may, says only whole frames, and ends every request once the peer has gone.
 */
#include "fuzz.h"
#include "lone_rank.h"
#include "operations.h"

#include <comm/comm.h>
#include <mpjdev.h>
#include <p2p/frames.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <xdev.h>

enum {
    MOST_STEPS = 64,
    FILLER_UNIT = 100,
    POLLS_TO_END = 1000,
    FIRST_ID = 1 /* of a request */
};

enum step {
    STEP_BYTES,  /* length, bytes */
    STEP_FRAME,  /* the same, sent after their length */
    STEP_PADDED, /* units of filler, and then the same */
    STEP_FILLER, /* units of it */
    STEP_START,  /* action, memory and length, tag */
    STEP_CANCEL, /* which */
    STEP_POLL,
    STEP_LISTEN,
    STEP_FINISH, /* with requests under way */
    STEPS
};

static int peer;
static bool is_jammed; /* a write was cut short, so no more are made */
static struct {
    uint8_t bytes[1 << 20];
    size_t size;
} heard;

/* A peer can claim any size, and the rank must get over being refused that much. */
const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "allocator_may_return_null=1:max_allocation_size_mb=32";
}

static void say(const void *bytes, size_t size)
{
    is_jammed = is_jammed || send(peer, bytes, size, MSG_NOSIGNAL) != (ssize_t)size;
}

static void say_filler(size_t size)
{
    static const uint8_t filler[UINT8_MAX * FILLER_UNIT];

    say(filler, size);
}

static void say_frame(struct input *input, size_t padding)
{
    struct input frame = take_bytes(input, take_byte(input));

    say(&(uint32_t){(uint32_t)(frame.size + padding)}, sizeof(uint32_t));
    say(frame.bytes, frame.size);
    say_filler(padding);
}

static void listen_to_rank(void)
{
    ssize_t got = recv(peer, heard.bytes + heard.size, sizeof heard.bytes - heard.size, 0);

    heard.size += got > 0 ? (size_t)got : 0;
}

/* The last frame may be cut short. */
static void check_heard(void)
{
    struct frame_control frame;
    uint32_t size;

    for (size_t at = 0; at + sizeof size + sizeof frame <= heard.size; at += sizeof size + size) {
        memcpy(&size, heard.bytes + at, sizeof size);
        memcpy(&frame, heard.bytes + at + sizeof size, sizeof frame);
        REQUIRE(size >= sizeof(struct frame_envelope) && size <= XDEV_MAX_FRAME);
        REQUIRE(frame.kind >= FRAME_SHORT && frame.kind <= FRAME_FINISHING);
        REQUIRE(frame.kind != FRAME_LOAN && frame.kind != FRAME_WROTE);
        REQUIRE(frame.kind != FRAME_ASK || !frame.place); /* no address leaves the host */
        at += frame.kind == FRAME_BULK ? frame.amount : 0;
    }
}

static void start_operation(struct input *input)
{
    enum action action = (enum action)(take_byte(input) % ACTIONS);
    uint8_t shape = take_byte(input);

    operation_start(action, (enum memory)(shape % MEMORIES),
                    (enum length)(shape / MEMORIES % LENGTHS), take_byte(input) % 4);
}

static int poll_rank(void)
{
    REQUIRE(mpjdev_poll() == MPJ_OK);
    return operations_test();
}

static void take_step(enum step step, struct input *input)
{
    if (step == STEP_BYTES) {
        struct input said = take_bytes(input, take_byte(input));

        say(said.bytes, said.size);
    } else if (step == STEP_FRAME || step == STEP_PADDED) {
        say_frame(input, step == STEP_PADDED ? take_byte(input) * FILLER_UNIT : 0);
    } else if (step == STEP_FILLER) {
        say_filler(take_byte(input) * FILLER_UNIT);
    } else if (step == STEP_START) {
        start_operation(input);
    } else if (step == STEP_CANCEL) {
        operation_cancel(take_byte(input));
    } else if (step == STEP_POLL) {
        poll_rank();
    } else {
        listen_to_rank();
    }
}

void try_input(const uint8_t *bytes, size_t size)
{
    struct input input = {bytes, size};
    enum step step = STEP_POLL;

    peer = lone_rank_init();
    is_jammed = false;
    heard.size = 0;
    for (int i = 0; i < MOST_STEPS && input.size && step != STEP_FINISH; i++)
        take_step(step = (enum step)(take_byte(&input) % STEPS), &input);
    listen_to_rank();
    check_heard();
    shutdown(peer, SHUT_RDWR);
    for (int polls = 0; step != STEP_FINISH && poll_rank(); polls++)
        REQUIRE(polls < POLLS_TO_END);
    REQUIRE(mpjdev_finish() == MPJ_OK);
    operations_free();
    close(peer);
}

/* ---- Seeds: each exchange that frames.h lists, into and out of each kind of memory ---- */

static struct {
    uint8_t bytes[1024];
    size_t size;
} seed;

#define ADD(...) add((uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))
#define ADD_FRAME(type, ...) add_frame(&(struct type){__VA_ARGS__}, sizeof(struct type), 0)

static void add(const void *bytes, size_t size)
{
    memcpy(seed.bytes + seed.size, bytes, size);
    seed.size += size;
}

static void add_frame(const void *frame, size_t size, uint8_t filler)
{
    ADD(STEP_PADDED, filler, (uint8_t)size);
    add(frame, size);
    ADD(STEP_POLL);
}

static void end_seed(void)
{
    ADD(STEP_LISTEN, STEP_POLL);
    write_seed(seed.bytes, seed.size);
    seed.size = 0;
}

static uint64_t head_of(size_t count, mpjbuf_type_t type, mpjbuf_byte_order_t order)
{
    static const int numbers[100];
    mpjbuf_t *buf;
    const void *bytes;
    size_t size;
    uint64_t head;

    REQUIRE(mpjbuf_new(0, &buf) == MPJ_OK);
    mpjbuf_set_byte_order(buf, order);
    mpjbuf_write_section_as(buf, numbers, count, type);
    REQUIRE(mpjbuf_commit(buf) == MPJ_OK && mpjbuf_bytes(buf, &bytes, &size) == MPJ_OK);
    memcpy(&head, bytes, sizeof head);
    mpjbuf_free(buf);
    return head;
}

/* A message of 100 elements. */
static void add_message(enum frame_kind kind, mpjbuf_byte_order_t order)
{
    struct frame_opening opening = {
        {kind, 0, 0}, head_of(100, MPJBUF_INT32, order), 408, .send = 9};
    uint32_t receive = kind == FRAME_EAGER ? 0 : FIRST_ID;

    if (kind == FRAME_SHORT) {
        add_frame(&opening, sizeof opening.envelope + sizeof opening.head, 4);
        return;
    }
    add_frame(&opening, sizeof opening, 0);
    add_frame(&(struct frame_data){FRAME_DATA, receive, 0}, sizeof(struct frame_data), 1);
    ADD_FRAME(frame_control, FRAME_BULK, receive, 300, 100, 0);
    ADD(STEP_FILLER, 3, STEP_POLL);
}

static void write_receiving_seeds(uint8_t memory, enum frame_kind kind)
{
    uint8_t shape = memory + MEMORIES * (memory == MEMORY_FIXED_BUFFER ? LENGTH_6000 : LENGTH_100);

    ADD(STEP_START, ACTION_RECEIVE, shape, 0);
    add_message(kind, MPJBUF_BIG_ENDIAN);
    end_seed();
    ADD(STEP_START, ACTION_RECEIVE_ANY, shape, 0);
    add_message(kind, MPJBUF_LITTLE_ENDIAN);
    add_message(kind, MPJBUF_LITTLE_ENDIAN);
    ADD(STEP_START, ACTION_RECEIVE_PROBED, shape, 0);
    end_seed();
}

static void write_sending_seeds(uint8_t memory)
{
    ADD(STEP_START, ACTION_SEND, memory + MEMORIES * LENGTH_6000, 1, STEP_POLL);
    ADD_FRAME(frame_control, FRAME_ASK, FIRST_ID, 400, 0, 7);
    ADD_FRAME(frame_control, FRAME_ASK_REST, FIRST_ID, 0, 0, 0);
    ADD(STEP_LISTEN, STEP_POLL, STEP_LISTEN, STEP_POLL);
    end_seed();
    ADD(STEP_START, ACTION_SEND_SYNCHRONOUSLY, memory + MEMORIES * LENGTH_4, 1, STEP_CANCEL, 0);
    ADD_FRAME(frame_control, memory % 2 ? FRAME_TAKEN : FRAME_CANCELLED, FIRST_ID, 0, 0, 0);
    end_seed();
}

/* A notice about a collective of the world's, of that kind (see dispute.c). */
static void write_notice_seed(uint32_t kind)
{
    struct {
        struct frame_envelope envelope;
        uint64_t head;
        int32_t fields[19];
    } __attribute__((packed))
    frame = {{FRAME_SHORT, 0, (uint64_t)NOTICE_ID << CONTEXT_CALL_BITS},
             head_of(sizeof frame.fields + 3 * FILLER_UNIT, MPJBUF_BYTE, MPJBUF_LITTLE_ENDIAN),
             {(int32_t)kind, MPJ_EMISMATCH}};

    ADD(STEP_START, ACTION_REDUCE, MEMORIES * LENGTH_4, 0);
    add_frame(&frame, sizeof frame, 3);
    end_seed();
}

void write_seeds(void)
{
    for (uint8_t memory = 0; memory < (uint8_t)MEMORIES; memory++) {
        for (enum frame_kind kind = FRAME_SHORT; kind <= FRAME_ANNOUNCE; kind++)
            write_receiving_seeds(memory, kind);
        write_sending_seeds(memory);
    }
    for (uint32_t kind = 0; kind < 3; kind++)
        write_notice_seed(kind);
    ADD_FRAME(frame_opening, {FRAME_ANNOUNCE, 2, 0}, 0, 5 << 20, .send = 9);
    ADD_FRAME(frame_control, FRAME_CANCEL, 9, 2, 0, 0);
    ADD_FRAME(frame_control, FRAME_CREDIT, 0, 1000, 0, 0);
    ADD_FRAME(frame_control, FRAME_FINISHING, 0, 0, 0, 0);
    end_seed();
}
