/* A collective call, with its arguments checked. */
#ifndef MPJDEV_CALL_H
#define MPJDEV_CALL_H

#include "coll/plan/team.h"
#include "op/op.h"
#include "p2p/body.h"

/* X(KIND, name in errors, planner) */
#define COLLECTIVES(X)                                             \
    X(BARRIER, "barrier", plan_allreduce)                          \
    X(BCAST_BUFFER, "broadcast of a buffer", plan_bcast_buffer)    \
    X(BCAST, "broadcast", plan_bcast)                              \
    X(GATHER_BUFFERS, "gather of buffers", plan_gather_buffers)    \
    X(GATHER, "gather", plan_gather)                               \
    X(GATHERV, "gatherv", plan_gather)                             \
    X(SCATTER_BUFFERS, "scatter of buffers", plan_scatter_buffers) \
    X(SCATTER, "scatter", plan_scatter)                            \
    X(SCATTERV, "scatterv", plan_scatter)                          \
    X(ALLGATHER, "allgather", plan_allgather)                      \
    X(ALLGATHERV, "allgatherv", plan_allgather)                    \
    X(ALLTOALL, "alltoall", plan_alltoall)                         \
    X(ALLTOALLV, "alltoallv", plan_alltoall)                       \
    X(NEIGHBORS, "exchange with neighbours", plan_exchange)        \
    X(REDUCE, "reduce", plan_reduce)                               \
    X(ALLREDUCE, "allreduce", plan_allreduce)                      \
    X(REDUCE_SCATTER, "reduce-scatter", plan_reduce_scatter)       \
    X(REDUCE_SCATTERV, "reduce-scatterv", plan_reduce_scatter)     \
    X(SCAN, "scan", plan_scan)                                     \
    X(EXSCAN, "exclusive scan", plan_scan)

#define AS_KIND(kind, name, planner) CALL_##kind,
enum call_kind {
    CALL_NONE,
    COLLECTIVES(AS_KIND) CALL_KINDS
};
#undef AS_KIND

/* An array of items, of no set length. */
struct items {
    uint8_t *base;
    mpjbuf_type_t type;
    mpjbuf_layout_t layout;
};

/* Whom a side's parts go to or come from: `ranks`, or without those the run from `first`. */
struct partners {
    const int *ranks;
    int first, count;
};

/* What a rank gives or gets: `count` items for each rank in turn, or else as `parts` says. A side
 * with one part, or one that this rank does not have, leaves the rest zero. */
struct side {
    struct items items;
    size_t count;
    int part_count; /* 0 if it has only one */
    mpjdev_parts_t parts;
    struct partners partners; /* only between neighbours, or two groups */
    mpjbuf_t *const *bufs;
    mpjbuf_t *buf;
};

/* What the ranks must agree on. */
struct signature {
    uint32_t kind;  /* an enum call_kind */
    int32_t root;   /* or -1 */
    uint64_t bytes; /* 0 where the counts differ by rank */
    uint32_t op;    /* its number, in a reduction */
    uint32_t item_bytes;
    uint64_t shape; /* a hash of whatever else the plan depends on */
};

/* All that a call is given, besides any lists. */
struct arguments {
    enum call_kind kind;
    int root; /* or -1 */
    const void *in;
    void *out;
    size_t count;
    mpjbuf_type_t type;
    mpjdev_op_t op;
};

struct call {
    struct arguments arguments; /* of kind CALL_NONE, unless they and its lists decide the plan */
    struct signature signature;
    struct side in, out;
    bool in_place;
    struct fold fold;
    struct block own_group, other_group; /* between two groups: their ranks among both */
    /* If set, is called with the lock as a nonblocking call ends. */
    void (*on_end)(void *context, int result);
    void *context;
};

static inline bool call_is_across(const struct call *call)
{
    return call->other_group.end;
}

/* Whether a part of this element type may be shorter than its room. These calls never forward. */
static inline bool call_takes_less(const struct call *call, mpjbuf_type_t element)
{
    uint32_t kind = call->signature.kind;

    return element == MPJBUF_PACKED && (kind == CALL_GATHERV || kind == CALL_SCATTERV ||
                                        kind == CALL_ALLTOALLV || kind == CALL_NEIGHBORS);
}

static inline bool items_are_dense(const struct items *items)
{
    return items->layout.contiguous && items->layout.extent == (ptrdiff_t)items->layout.size;
}

/* By integers, since the base of an array with no items may be NULL. */
static inline uint8_t *items_address(const struct items *items, ptrdiff_t index)
{
    return (uint8_t *)((uintptr_t)items->base + (uintptr_t)index * (uintptr_t)items->layout.extent);
}

static inline struct target items_run(const struct items *items, ptrdiff_t first, size_t count)
{
    return target_of_items(items_address(items, first), count, items->type, &items->layout);
}

/* The part that goes to, or comes from, `rank`. */
struct target side_part(const struct side *side, int rank);

#endif
