/* Scan and exclusive scan, by recursive doubling. In round k a rank trades the total of its block
 * of 2^k ranks with the neighbouring block, and puts that in front of its prefix if it lies below.
 * Prefixing blocks from the smallest to the largest is just the fixed bracketing. */
#include "coll/plan/operand.h"

enum {
    SEGMENT = 128 * 1024
};

static struct operand read_only(struct operand operand)
{
    operand.is_scratch = false;
    return operand;
}

void plan_scan(struct plan *plan)
{
    const struct call *call = plan->call;
    long rank = plan->team->rank, size = plan->team->size;
    struct stretch segment = operand_segment(plan, call->in.count, SEGMENT);
    struct operand total = read_only(operand_from(plan, &call->in.items, segment)), prefix = total;
    bool has_prefix = call->signature.kind == CALL_SCAN;

    for (long bit = 1; bit < size; bit *= 2) {
        bool is_upper = rank & bit, total_is_needed = (rank | (2 * bit - 1)) + 1 < size;
        int partner = (int)(rank ^ bit);

        if (partner < size && (!is_upper || total_is_needed))
            plan_send(plan, partner, operand_run(&total, segment));
        if (!is_upper && !total_is_needed)
            continue;

        struct operand other = operand_scratch(plan, segment);
        plan_receive(plan, partner, operand_run(&other, segment));
        plan_wait(plan);
        if (is_upper) {
            other = read_only(other);
            prefix = has_prefix ? operand_fold(plan, other, prefix, NULL, segment) : other;
            has_prefix = true;
        }
        if (total_is_needed)
            total = is_upper ? operand_fold(plan, other, total, NULL, segment)
                             : operand_fold(plan, total, other, NULL, segment);
    }
    plan_wait(plan);
    if (has_prefix)
        plan_copy(
            plan, operand_run(&prefix, segment),
            items_run(&call->out.items, (ptrdiff_t)segment.first, segment.end - segment.first));
}
