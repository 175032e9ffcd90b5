/* What the launcher and its agent on another host say to each other. No I/O.
 *
 * Each side sends the greeting, then frames: four big-endian 32-bit words (kind, rank, value,
 * length) and `length` bytes. Whatever precedes the greeting is a login script's, and is skipped.
 * Both sides always read. Input, output and traces are sent only within a window that the receiver
 * reopens, so a slow consumer fills no memory and never holds up the other frames. The window for
 * traces starts closed, until the clocks have been compared. */
#ifndef MPJEXEC_FRAME_H
#define MPJEXEC_FRAME_H

#include "common.h"

#include <stdbool.h>
#include <stdint.h>

/* Its first byte stands in it only once, and its last is the protocol's version. */
#define FRAME_GREETING "\177mpjexec-agent 2"

enum {
    FRAME_MAX_BYTES = 8 << 20, /* above the 6 MiB that Linux allows a command line */
    FRAME_MAX_PREAMBLE = 1 << 20,
    FRAME_NUMBER_BITS = 31,
    FRAME_WINDOW_BYTES = 256 << 10,
};

enum frame_kind {
    /* To the agent, before anything else. */
    FRAME_DIRECTORY, /* data: the working directory, NUL-ended */
    FRAME_VARIABLE,  /* data: NAME=VALUE, NUL-ended */
    FRAME_PROGRAM,   /* rank: its first; value: its ranks; data: its words, each NUL-ended */
    FRAME_SHARE,     /* rank: the host's first; value: the host's ranks */
    FRAME_START,     /* rank: the job's size; value: whether to bind to cores, and to trace */
    /* To the agent. */
    FRAME_PMI_REPLY,    /* rank, data */
    FRAME_INPUT,        /* data: for rank 0; none at its end */
    FRAME_OUTPUT_TAKEN, /* rank: the channel; value: bytes */
    FRAME_CLOSE_OUTPUT, /* rank: the channel */
    FRAME_STOP,         /* value: the signal */
    FRAME_ASK_CLOCK,
    /* To the launcher. */
    FRAME_DATA,        /* rank; value: the channel; data: none at its end */
    FRAME_INPUT_TAKEN, /* value: bytes */
    FRAME_HUNG_UP,     /* rank */
    FRAME_EXITED,      /* rank; value: the wait status */
    FRAME_EMPTIED,     /* the launcher answers by closing the connection */
    FRAME_TIME,        /* rank, value: the high and low bits of the next frame's news_time */
    FRAME_CLOCK,       /* rank, value: likewise, of the monotonic clock in nanoseconds */
    FRAME_KINDS,
};

struct frame {
    enum frame_kind kind;
    int rank, value; /* never negative */
    const char *data;
    size_t length;
};

/* For a frame whose rank and value are the two halves of one number. */
static inline struct frame frame_of_number(enum frame_kind kind, uint64_t number)
{
    return (struct frame){.kind = kind,
                          .rank = (int)(number >> FRAME_NUMBER_BITS & INT32_MAX),
                          .value = (int)(number & INT32_MAX)};
}

static inline int64_t frame_number(const struct frame *frame)
{
    return (int64_t)frame->rank << FRAME_NUMBER_BITS | frame->value;
}

void frame_encode(const struct frame *frame, struct bytes *bytes);

struct frame_reader {
    /* False if the frame makes no sense. Its data lasts only for the call. */
    bool (*take)(void *context, const struct frame *frame);
    void *context;
    /* The caller fills in the above and zeroes the rest, and frees `partial` at the end. */
    const char *fault; /* completes "the other side ..."; once set, nothing more is read */
    size_t skipped, matched;
    struct bytes partial;
};

/* Takes bytes cut anywhere. */
void frame_reader_consume(struct frame_reader *reader, const char *data, size_t length);

bool frame_reader_is_greeted(const struct frame_reader *reader);

#endif
