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

/* The `width` ranks above a total's `maker`. A few get it from the maker, but only one in each run
 * on another host does, and passes it on. Through more it spreads as through a heap, where the last
 * gets it at first hand, since a larger total waits for it. */
struct takers {
    const struct hosts *hosts;
    long maker, width;
};

static int source_of(struct takers takers, long rank)
{
    const int *host = takers.hosts->of;
    long maker = takers.maker, first = rank;

    if (takers.width > TEAM_RADIX)
        return (int)(rank == maker + takers.width ? maker
                                                  : maker + (rank - maker - 1) / TEAM_RADIX);
    while (first > maker && host[first - 1] == host[rank])
        first--;
    return (int)(first == rank ? maker : first);
}

static void hand_up(struct plan *plan, struct takers takers, struct target total)
{
    long rank = plan->team->rank, size = plan->team->size, last = takers.maker + takers.width;
    long first = takers.width > TEAM_RADIX ? takers.maker + (rank - takers.maker) * TEAM_RADIX + 1
                                           : rank + 1;

    if (last > rank && last < size && source_of(takers, last) == rank)
        plan_send(plan, (int)last, total);
    for (long child = first; child < first + TEAM_RADIX && child < last && child < size; child++)
        if (source_of(takers, child) == rank)
            plan_send(plan, (int)child, total);
}

void plan_scan(struct plan *plan)
{
    const struct call *call = plan->call;
    const struct hosts *hosts = &plan->team->hosts;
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
                hand_up(plan, (struct takers){hosts, rank, width}, operand_run(&total, segment));
            continue;
        }

        struct takers takers = {hosts, maker, width};
        bool is_result =
            !is_inclusive && rank == width && !call->in_place && operand_suits(plan, &out.items);
        struct operand below = is_result ? out : read_only(operand_scratch(plan, segment));
        plan_receive(plan, source_of(takers, rank), operand_run(&below, segment));
        plan_wait(plan);
        hand_up(plan, takers, operand_run(&below, segment));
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
