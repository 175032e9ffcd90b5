/* Calls between neighbours, and between the two groups of an intercommunicator. Their ranks talk
 * to each other directly, since they have no tree in common. */
#include "coll/plan/operand.h"

enum {
    LONGEST_SEGMENT = 256 * 1024,
    MOST_SCRATCH = 8 * 1024 * 1024, /* of a rank that folds a segment from every other */
};

/* ---- Moving ---- */

static struct target part_for(const struct side *side, int index)
{
    if (side->bufs || side->buf)
        return (struct target){.buf = side->bufs ? side->bufs[index] : side->buf};
    return side_part(side, side->part_count ? index : 0);
}

static void with_partners(struct plan *plan, void (*add)(struct plan *, int, struct target),
                          const struct side *side)
{
    const struct partners *partners = &side->partners;

    for (int i = 0; i < partners->count; i++) {
        int rank = partners->ranks ? partners->ranks[i] : partners->first + i;

        if (rank != MPJDEV_NO_RANK)
            add(plan, rank, part_for(side, i));
    }
}

void plan_exchange(struct plan *plan)
{
    with_partners(plan, plan_send, &plan->call->in);
    with_partners(plan, plan_receive, &plan->call->out);
}

/* ---- Reducing: one rank of each group folds the other's data, and hands the result out ---- */

static struct operand fold_block(struct plan *plan, struct block block, struct stretch segment)
{
    if (block.end - block.first == 1) {
        struct operand data = operand_scratch(plan, segment);

        plan_receive(plan, block.first, operand_run(&data, segment));
        plan_wait(plan);
        return data;
    }

    int middle = block_middle(block);
    struct operand lower = fold_block(plan, (struct block){block.first, middle}, segment);
    return operand_fold(plan, lower, fold_block(plan, (struct block){middle, block.end}, segment),
                        NULL, segment);
}

/* What `rank` gets of the result, given what the rank before it does. */
static struct stretch wanted_by(const struct call *call, int rank, struct stretch before)
{
    if (call->signature.kind == CALL_ALLREDUCE || rank == call->signature.root)
        return (struct stretch){0, call->in.count};
    if (call->signature.kind == CALL_REDUCE)
        return (struct stretch){0, 0};
    return part_after(call, rank - call->own_group.first, before);
}

static void reduce_across(struct plan *plan)
{
    const struct call *call = plan->call;
    int own = plan->team->rank, root = call->signature.root;
    int folder = root < 0 ? call->own_group.first : root;
    struct stretch wanted = {0, 0};
    struct stretch segment = operand_segment(
        plan, call->in.count, at_most(MOST_SCRATCH / (size_t)plan->team->size, LONGEST_SEGMENT));
    struct operand result = {0};

    if (own != root)
        plan_send(plan, block_leader(call->other_group, root),
                  operand_run(&(struct operand){call->in.items, 0, false}, segment));
    if (own == folder)
        result = fold_block(plan, call->other_group, segment);
    for (int rank = call->own_group.first; rank < call->own_group.end; rank++) {
        wanted = wanted_by(call, rank, wanted);

        struct stretch shared = stretch_overlap(wanted, segment);
        struct operand out = {call->out.items, wanted.first, false};
        if (shared.first >= shared.end)
            continue;
        if (own == folder && rank == own)
            plan_copy(plan, operand_run(&result, shared), operand_run(&out, shared));
        else if (own == folder)
            plan_send(plan, rank, operand_run(&result, shared));
        else if (rank == own)
            plan_receive(plan, folder, operand_run(&out, shared));
    }
}

void plan_across(struct plan *plan)
{
    (plan->call->fold.op ? reduce_across : plan_exchange)(plan);
}
