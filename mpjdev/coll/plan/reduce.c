/* Reduce, allreduce and reduce-scatter: one algorithm, up the team's tree. A barrier is an
 * allreduce of nothing.
 *
 * A block's partial result is spread in slices over some of its ranks: one for short data, and up
 * to all for long. At each level every owner of a slice gets that slice of each part's result, and
 * folds them in the fixed bracketing. So the length decides who folds an item, but never how. */
#include "coll/plan/operand.h"

enum {
    MOST_FOR_THE_BOARD = 1024, /* where every rank folds everything */
    /* Beyond it, handing half the result to the root costs a pair more than half the folding saves.
     */
    MOST_SLICED_BY_A_PAIR = 128 * 1024,
    LONGEST_SEGMENT = 4 * 1024 * 1024,
};

struct reduction {
    struct plan *plan;
    struct stretch segment;
    size_t most_owners;
};

/* Who owns which slice of the segment. */
struct spread {
    struct block block;
    size_t owners, leader_offset;
    struct stretch segment;
};

static struct reduction reduction_of(struct plan *plan, size_t count)
{
    const struct team *team = plan->team;
    struct stretch segment = operand_segment(
        plan, count, at_most((size_t)team->size * team->tuning.thickest_slice, LONGEST_SEGMENT));
    size_t items = segment.end - segment.first, bytes = items * plan->call->in.items.layout.size;
    size_t owners = at_most(items, 1 + bytes / team->tuning.thinnest_slice);
    bool is_pair_with_root = team->size == 2 && plan->call->signature.root >= 0;

    if (team_finds_short(team, bytes) || (is_pair_with_root && bytes > MOST_SLICED_BY_A_PAIR))
        owners = 1;
    return (struct reduction){plan, segment, owners};
}

/* ---- Slices ---- */

static size_t size_of(struct block block)
{
    return (size_t)(block.end - block.first);
}

static struct spread spread_over(const struct reduction *reduction, struct block block)
{
    int leader = block_leader(block, reduction->plan->call->signature.root);

    return (struct spread){block, at_most(size_of(block), reduction->most_owners),
                           (size_t)(leader - block.first), reduction->segment};
}

static int owner_of(const struct spread *spread, size_t slice)
{
    size_t size = size_of(spread->block), offset = spread->leader_offset;

    if (slice)
        offset = (offset + slice * size / spread->owners) % size;
    return spread->block.first + (int)offset;
}

static struct stretch slice_of(const struct spread *spread, size_t slice)
{
    struct stretch segment = spread->segment;
    size_t length = segment.end - segment.first;

    if (spread->owners == 1)
        return segment;
    return (struct stretch){segment.first + length * slice / spread->owners,
                            segment.first + length * (slice + 1) / spread->owners};
}

/* False if the rank owns none. */
static bool slice_owned(const struct spread *spread, int rank, struct stretch *stretch)
{
    size_t size = size_of(spread->block), slice = 0;

    if (!block_has(spread->block, rank))
        return false;
    if (spread->owners > 1)
        slice = (((size_t)(rank - spread->block.first) + size - spread->leader_offset) % size *
                     spread->owners +
                 size - 1) /
                size;
    if (slice == spread->owners || owner_of(spread, slice) != rank)
        return false;
    *stretch = slice_of(spread, slice);
    return true;
}

/* Sends to or receives from each other owner in `spread` what its slice shares with `own`. Data
 * with no items is still one message, so that ranks which disagree about that find out. */
static void with_owners(struct plan *plan, void (*add)(struct plan *, int, struct target),
                        const struct spread *spread, const struct operand *data, struct stretch own)
{
    size_t length = spread->segment.end - spread->segment.first;
    size_t slice = spread->owners == 1 || !length
                       ? 0
                       : (own.first - spread->segment.first) * spread->owners / length;

    for (; slice < spread->owners; slice++) {
        struct stretch theirs = slice_of(spread, slice), shared = stretch_overlap(own, theirs);

        if (owner_of(spread, slice) != plan->team->rank && (shared.first < shared.end || !length))
            add(plan, owner_of(spread, slice), operand_run(data, shared));
        if (theirs.end >= own.end)
            break;
    }
}

/* ---- Up ---- */

/* What this rank has of a block's result. */
struct share {
    bool exists;
    struct stretch stretch;
    struct operand data;
};

/* Folds the level's parts from `first` up to `end`. */
static struct operand fold_parts(struct plan *plan, const struct level *level,
                                 const struct operand *parts, int first, int end,
                                 const struct operand *out, struct stretch stretch)
{
    if (end - first == 1)
        return parts[first];

    int middle_rank = block_middle((struct block){level->bounds[first], level->bounds[end]}),
        middle = first;
    while (level->bounds[middle] < middle_rank)
        middle++;

    struct operand lower = fold_parts(plan, level, parts, first, middle, NULL, stretch);
    return operand_fold(plan, lower, fold_parts(plan, level, parts, middle, end, NULL, stretch),
                        out, stretch);
}

/* Where `stretch` of one part's result will be, once the receives are over. */
static struct operand collect(const struct reduction *reduction, struct block part,
                              const struct share *held, struct stretch stretch)
{
    struct plan *plan = reduction->plan;
    struct spread spread = spread_over(reduction, part);
    bool holds = held->exists && block_has(part, plan->team->rank);

    if (holds && held->stretch.first <= stretch.first && stretch.end <= held->stretch.end)
        return held->data;

    struct operand data = operand_scratch(plan, stretch);
    struct stretch shared = stretch_overlap(held->stretch, stretch);
    if (holds && shared.first < shared.end)
        plan_copy(plan, operand_run(&held->data, shared), operand_run(&data, shared));
    with_owners(plan, plan_receive, &spread, &data, stretch);
    return data;
}

static struct share fold_level(const struct reduction *reduction, const struct level *level,
                               const struct share *held, struct stretch stretch,
                               const struct operand *out)
{
    struct operand parts[TEAM_RADIX] = {0};

    for (int part = 0; part < level->count; part++)
        parts[part] = collect(reduction, level_part(level, part), held, stretch);
    plan_wait(reduction->plan);
    return (struct share){true, stretch,
                          fold_parts(reduction->plan, level, parts, 0, level->count, out, stretch)};
}

/* Climbs `levels` levels. A result at the top of the tree goes to `out`, unless that is NULL. */
static struct share climb(const struct reduction *reduction, int levels, const struct operand *out)
{
    struct plan *plan = reduction->plan;
    const struct team *team = plan->team;
    struct share held = {true, reduction->segment,
                         operand_from(plan, &plan->call->in.items, reduction->segment)};

    if (!team->depth && out)
        plan_copy(plan, operand_run(&held.data, held.stretch), operand_run(out, held.stretch));
    for (const struct level *level = team->levels; level < team->levels + levels; level++) {
        struct spread spread = spread_over(reduction, level_block(level));
        struct stretch stretch;

        if (held.exists)
            with_owners(plan, plan_send, &spread, &held.data, held.stretch);
        if (slice_owned(&spread, team->rank, &stretch))
            held = fold_level(reduction, level, &held, stretch,
                              size_of(spread.block) == (size_t)team->size ? out : NULL);
        else
            held.exists = false;
    }
    /* In place, the data that was sent is about to be overwritten. */
    plan_wait(plan);
    return held;
}

static struct spread spread_over_all(const struct reduction *reduction)
{
    return spread_over(reduction, (struct block){0, reduction->plan->team->size});
}

/* ---- Reduce ---- */

void plan_reduce(struct plan *plan)
{
    const struct call *call = plan->call;
    struct reduction reduction = reduction_of(plan, call->in.count);
    struct operand out = {call->out.items, 0, false};
    bool is_root = plan->team->rank == call->signature.root;
    struct share held = climb(&reduction, plan->team->depth, is_root ? &out : NULL);
    struct spread spread = spread_over_all(&reduction);

    if (is_root)
        with_owners(plan, plan_receive, &spread, &out, reduction.segment);
    else if (held.exists)
        plan_send(plan, call->signature.root, operand_run(&held.data, held.stretch));
}

/* ---- Allreduce ---- */

/* Short data saves a step at the top: every part's leader hears from all the others, and folds. */
static void meet_at_top(const struct reduction *reduction, const struct operand *out)
{
    struct plan *plan = reduction->plan;
    const struct level *top = &plan->team->levels[plan->team->depth - 1];
    struct share held = climb(reduction, plan->team->depth - 1, NULL);

    if (!held.exists)
        return;
    for (int i = 1; i < top->count; i++)
        plan_send(plan, top->bounds[(top->own + i) % top->count],
                  operand_run(&held.data, held.stretch));
    fold_level(reduction, top, &held, held.stretch, out);
}

/* Every rank posts all its data, and folds the stretch that it wants. */
static struct operand meet_at_board(struct plan *plan, struct stretch wanted,
                                    const struct operand *out)
{
    const struct side *in = &plan->call->in;
    struct operand parts[TEAM_RADIX] = {0};

    plan_post(plan, items_run(&in->items, 0, in->count));
    for (int rank = 0; rank < plan->team->size; rank++) {
        if (rank == plan->team->rank) {
            parts[rank] = operand_from(plan, &in->items, wanted);
            continue;
        }
        parts[rank] = operand_scratch(plan, wanted);
        plan_read(plan, rank, wanted.first * in->items.layout.size,
                  operand_run(&parts[rank], wanted));
    }
    return fold_parts(plan, plan->team->levels, parts, 0, plan->team->size, out, wanted);
}

static void descend(const struct reduction *reduction, const struct level *level,
                    const struct operand *out)
{
    struct plan *plan = reduction->plan;
    struct spread above = spread_over(reduction, level_block(level)), below;
    struct stretch stretch;

    if (slice_owned(&above, plan->team->rank, &stretch)) {
        for (int i = 1; i <= level->count; i++) {
            below = spread_over(reduction, level_part(level, (level->own + i) % level->count));
            with_owners(plan, plan_send, &below, out, stretch);
        }
    }
    below = spread_over(reduction, level_part(level, level->own));
    if (slice_owned(&below, plan->team->rank, &stretch))
        with_owners(plan, plan_receive, &above, out, stretch);
    plan_wait(plan);
}

void plan_allreduce(struct plan *plan)
{
    struct reduction reduction = reduction_of(plan, plan->call->in.count);
    struct operand out = {plan->call->out.items, 0, false};
    int levels = plan->team->depth;

    if (plan->has_board && plan->call->signature.bytes <= MOST_FOR_THE_BOARD && !plan->has_more &&
        !plan->pass) {
        meet_at_board(plan, reduction.segment, &out);
        return;
    }
    if (levels && reduction.most_owners == 1 &&
        plan->team->levels[levels - 1].count <= plan->team->tuning.most_to_meet) {
        meet_at_top(&reduction, &out);
        levels--;
    } else {
        climb(&reduction, levels, &out);
    }
    while (levels-- > 0)
        descend(&reduction, &plan->team->levels[levels], &out);
}

/* ---- Reduce-scatter ---- */

static void reduce_then_scatter(const struct reduction *reduction, struct stretch own,
                                const struct operand *out)
{
    struct plan *plan = reduction->plan;
    struct share held = climb(reduction, plan->team->depth, NULL);
    struct spread spread = spread_over_all(reduction);
    struct stretch part = {0, 0};

    for (int rank = 0; held.exists && rank < plan->team->size; rank++) {
        part = part_after(plan->call, rank, part);

        struct stretch shared = stretch_overlap(held.stretch, part);
        if (shared.first < shared.end && rank != plan->team->rank)
            plan_send(plan, rank, operand_run(&held.data, shared));
        else if (shared.first < shared.end)
            plan_copy(plan, operand_run(&held.data, shared), operand_run(out, shared));
    }
    own = stretch_overlap(own, reduction->segment);
    if (own.first < own.end)
        with_owners(plan, plan_receive, &spread, out, own);
}

/* The `segment` of a part, which may be too short to have one. */
static struct stretch piece_of(struct stretch part, struct stretch segment)
{
    return (struct stretch){at_most(part.first + segment.first, part.end),
                            at_most(part.first + segment.end, part.end)};
}

/* In a team of one level, each rank folds its own part. A pass takes a piece of every part, so in
 * place a result only ever overwrites what has been sent. */
static struct share scatter_then_reduce(struct plan *plan, struct stretch own, size_t longest,
                                        const struct operand *out)
{
    const struct items *in = &plan->call->in.items;
    struct stretch segment = operand_segment(plan, longest, plan->team->tuning.thickest_slice);
    struct stretch part = {0, 0}, piece = piece_of(own, segment);

    for (int rank = 0; rank < plan->team->size; rank++) {
        part = part_after(plan->call, rank, part);
        if (rank != plan->team->rank)
            plan_send(plan, rank,
                      operand_run(&(struct operand){*in, 0, false}, piece_of(part, segment)));
    }
    return fold_level(&(struct reduction){plan, piece, 1}, plan->team->levels,
                      &(struct share){true, piece, operand_from(plan, in, piece)}, piece, out);
}

void plan_reduce_scatter(struct plan *plan)
{
    const struct call *call = plan->call;
    const struct team *team = plan->team;
    struct stretch part = {0, 0}, own = part;
    size_t longest = 0;

    for (int rank = 0; rank < team->size; rank++) {
        part = part_after(call, rank, part);
        own = rank == team->rank ? part : own;
        longest = part.end - part.first > longest ? part.end - part.first : longest;
    }

    struct operand out = {call->out.items, own.first, false};
    /* In place, the result may overlap the rank's own data at an offset. */
    const struct operand *direct = call->in.items.base == call->out.items.base ? NULL : &out;
    struct share result;
    if (plan->has_board && call->signature.bytes <= PLAN_BOARD_BYTES &&
        longest * operand_item_bytes(plan) <= PLAN_BOARD_BYTES) {
        result = (struct share){true, own, meet_at_board(plan, own, direct)};
    } else if (team->depth && team_is_flat(team) &&
               (team->size <= team->tuning.most_to_meet ||
                !team_finds_short(team, call->signature.bytes))) {
        result = scatter_then_reduce(plan, own, longest, direct);
    } else {
        struct reduction reduction = reduction_of(plan, call->in.count);

        reduce_then_scatter(&reduction, own, &out);
        return;
    }
    plan_copy(plan, operand_run(&result.data, result.stretch), operand_run(&out, result.stretch));
}
