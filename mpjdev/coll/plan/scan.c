/* Scan and exclusive scan. Each bit that is set in a rank stands for an aligned block of ranks
 * below it, and putting their totals in front, from the smallest to the largest, is just the fixed
 * bracketing. The last rank of a block has its total on the way, and hands it to the block above.
 * Invariant: data only flows upwards, so no rank waits for a higher one, and calls overlap. */
#include "coll/plan/operand.h"

enum {
    SEGMENT =
        128 * 1024 /* over a network too, since a rank folds one while the next is on its way */
};

static struct operand read_only(struct operand operand)
{
    operand.is_scratch = false;
    return operand;
}

/* A total spreads through the `width` ranks above its `maker` as through a heap. The last of them
 * gets it at first hand, since a larger total waits for it. */
static int source_of(long rank, long maker, long width)
{
    return (int)(rank == maker + width ? maker : maker + (rank - maker - 1) / TEAM_RADIX);
}

static void hand_up(struct plan *plan, long maker, long width, struct target total)
{
    long rank = plan->team->rank, size = plan->team->size, last = maker + width;
    long first = maker + (rank - maker) * TEAM_RADIX + 1;

    if (rank == maker && last < size)
        plan_send(plan, (int)last, total);
    for (long child = first; child < first + TEAM_RADIX && child < last && child < size; child++)
        plan_send(plan, (int)child, total);
}

void plan_scan(struct plan *plan)
{
    const struct call *call = plan->call;
    long rank = plan->team->rank, size = plan->team->size;
    struct stretch segment = operand_segment(plan, call->in.count, SEGMENT);
    struct operand total = read_only(operand_from(plan, &call->in.items, segment)), prefix = total;
    struct operand out = {call->out.items, 0, false};
    bool is_inclusive = call->signature.kind == CALL_SCAN, has_prefix = is_inclusive;

    for (long width = 1; width < size; width *= 2) {
        long maker = (rank & -width) - 1;
        bool has_total = rank == maker + width;

        if (!(rank & width)) {
            if (has_total)
                hand_up(plan, rank, width, operand_run(&total, segment));
            continue;
        }

        bool is_result =
            !is_inclusive && rank == width && !call->in_place && operand_suits(plan, &out.items);
        struct operand below = is_result ? out : read_only(operand_scratch(plan, segment));
        plan_receive(plan, source_of(rank, maker, width), operand_run(&below, segment));
        plan_wait(plan);
        hand_up(plan, maker, width, operand_run(&below, segment));
        if (!is_inclusive && has_total && rank + 1 < size)
            total = operand_fold(plan, below, total, NULL, segment);
        prefix = has_prefix
                     ? operand_fold(plan, below, prefix, maker < width ? &out : NULL, segment)
                     : below;
        has_prefix = true;
        if (is_inclusive)
            total = prefix;
    }
    if (has_prefix)
        plan_copy(plan, operand_run(&prefix, segment), operand_run(&out, segment));
}
