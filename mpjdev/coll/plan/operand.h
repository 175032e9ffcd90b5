/* The arrays that a reduction folds: one segment of its data at a time, in the form that its
 * operation works on. Indexes count items from the start of the whole data. */
#ifndef MPJDEV_OPERAND_H
#define MPJDEV_OPERAND_H

#include "coll/plan/plan.h"

/* The items from `first` up to, but not including, `end`. */
struct stretch {
    size_t first, end;
};

struct operand {
    struct items items;
    size_t origin;   /* the index of the item at its base */
    bool is_scratch; /* and so may be overwritten */
};

/* The room that an item takes in scratch. */
size_t operand_item_bytes(const struct plan *plan);

/* This pass's share of `count` items, in segments of about `bytes`. Sets `has_more`. */
struct stretch operand_segment(struct plan *plan, size_t count, size_t bytes);

struct operand operand_scratch(struct plan *plan, struct stretch stretch);

/* Whether the operation can read and write the caller's arrays as they are. */
bool operand_suits(const struct plan *plan, const struct items *items);

/* A caller's array, for folding: itself if it suits, and otherwise a copy. */
struct operand operand_from(struct plan *plan, const struct items *items, struct stretch stretch);

/* lower op upper. It goes to `out` unless that is NULL, and otherwise to one of the two that is
 * scratch, or to new scratch. Only an `upper` that is scratch may be overwritten besides.
 * `out` may be `upper`, or be `lower` if `upper` is scratch. */
struct operand operand_fold(struct plan *plan, struct operand lower, struct operand upper,
                            const struct operand *out, struct stretch stretch);

static inline struct stretch stretch_overlap(struct stretch a, struct stretch b)
{
    return (struct stretch){a.first > b.first ? a.first : b.first, a.end < b.end ? a.end : b.end};
}

/* What `rank` gets of a reduce-scatter, given what the rank before it does. */
static inline struct stretch part_after(const struct call *call, int rank, struct stretch before)
{
    const size_t *counts = call->out.parts.counts;

    return (struct stretch){before.end, before.end + (counts ? counts[rank] : call->out.count)};
}

static inline struct target operand_run(const struct operand *operand, struct stretch stretch)
{
    return items_run(&operand->items, (ptrdiff_t)(stretch.first - operand->origin),
                     stretch.end - stretch.first);
}

#endif
