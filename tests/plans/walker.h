/* Walks the plans of all ranks of a collective in one process. A send ends only when its receive
 * has begun, so a plan that passes here needs no buffering to avoid deadlock. */
#ifndef TESTS_WALKER_H
#define TESTS_WALKER_H

#include "coll/plan/plan.h"

struct placement {
    int size;
    int per_host; /* ranks in a row on each host; or if negative, that many hosts dealt round */
};

struct traffic {
    size_t most_messages, most_bytes; /* that one rank sends */
    size_t messages, bytes;
    size_t crossing_messages, crossing_bytes; /* between hosts */
    size_t depth;                             /* the longest chain of messages */
};

/* calls[r] is rank r's. With `moves_data` false, their arrays are never touched. Gives NULL, or
 * what went wrong. */
const char *walk(struct placement placement, const struct call *calls, bool moves_data,
                 struct traffic *traffic);

static inline bool is_rooted(enum call_kind kind)
{
    return kind == CALL_BCAST || kind == CALL_GATHER || kind == CALL_SCATTER || kind == CALL_REDUCE;
}

/* Walks a collective of `count` doubles from rank 0, without its data. */
const char *walk_dry(enum call_kind kind, struct placement placement, size_t count,
                     struct traffic *traffic);

/* A call with `count` items for each part, as the public calls would make it. */
struct call call_of(enum call_kind kind, int size, int root, void *in, void *out, size_t count,
                    mpjbuf_type_t type, mpjdev_op_t op);

#endif
