/* A rank's trace, as it lies in memory: a header, and then a ring of the latest records.
 *
 * Whoever starts the rank makes an empty memfd that allows seals, and gives its descriptor in
 * TRACE_FD_VARIABLE. The rank sizes and fills it, and its starter reads it once the rank has ended.
 * So the trace outlives any death, and nothing is sent while the job runs. A rank that never called
 * init leaves the file empty. Numbers are in the host's byte order. */
#ifndef TRACE_FORMAT_H
#define TRACE_FORMAT_H

#include <stdint.h>

#define TRACE_FD_VARIABLE "MPJEXEC_TRACE_FD"

enum {
    TRACE_NAMES = 64,
    TRACE_NAME_SIZE = 32,
    TRACE_ANY = -1,  /* a peer or a tag that is a wildcard */
    TRACE_NONE = -2, /* one that the call does not have */
    TRACE_WORLD = 0, /* the ids of the predefined communicators */
    TRACE_SELF = 1,
};

#define TRACE_NO_COMMUNICATOR UINT32_MAX

enum trace_kind {
    TRACE_BEGIN = 1, /* a call; those of one thread nest */
    TRACE_END,       /* has only a time and a thread */
    TRACE_SENT,      /* a message has begun to leave */
    TRACE_RECEIVED,  /* a receive has ended with one */
};

struct trace_record {
    /* Of CLOCK_MONOTONIC. A message within a call has 0: it counts as sent when the thread's
     * innermost call began, and as received when that ended. */
    uint64_t time_ns;
    uint8_t kind;    /* an enum trace_kind */
    uint8_t name;    /* a call's, in the header */
    uint16_t thread; /* 0 for the one that called init */
    int32_t peer; /* a world rank: a message's other end, or a call's source, destination or root */
    int32_t tag;
    /* A call's communicator. Or a message's number among all from its sender to its receiver, which
     * is the same at both ends. */
    uint32_t number;
    uint64_t bytes; /* of elements: a message's, or those that a call sends or has room for */
};

struct trace_header {
    uint64_t capacity; /* in records */
    /* How many there have been. Record i lies at index i % capacity. The one numbered `count` may
     * be half written, so the last capacity - 1 are whole. */
    uint64_t count;
    uint64_t helper_thread; /* the number of the library's own thread */
    uint64_t unused[5];
    char names[TRACE_NAMES][TRACE_NAME_SIZE];
    struct trace_record records[];
};

#endif
