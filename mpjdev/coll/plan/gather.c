/* Gather, scatter and allgather. Few ranks, or long parts, talk to each other directly. Otherwise
 * the parts travel along the team's tree, where a block's parts are one run and so one message. */
#include "coll/plan/plan.h"

enum {
    LONGEST_SHORT_PART = 4096
};

/* The parts of the ranks from `first_rank` on, end to end. */
struct row {
    struct items items;
    const struct side *side; /* gives their sizes */
    int first_rank;
};

/* In the row's items, which are single elements where the counts differ by rank. */
static size_t length_of(const struct row *row, struct block block)
{
    size_t bytes = 0;

    if (!row->side->parts.counts)
        return (size_t)(block.end - block.first) * row->side->count;
    for (int rank = block.first; rank < block.end; rank++)
        bytes += side_part(row->side, rank).capacity;
    return bytes / row->items.layout.size;
}

static struct target run_of(const struct row *row, struct block block)
{
    size_t first = length_of(row, (struct block){row->first_rank, block.first});

    return items_run(&row->items, (ptrdiff_t)first, length_of(row, block));
}

static struct block only(int rank)
{
    return (struct block){rank, rank + 1};
}

static struct row scratch_row(struct plan *plan, const struct side *side, struct block block)
{
    struct row row = {side->items, side, block.first};

    if (side->parts.counts)
        row.items = plan_elements(side->parts.types ? MPJBUF_PACKED : side->items.layout.element);
    row.items = plan_packed_scratch(plan, &row.items, length_of(&row, block));
    return row;
}

/* How many levels' blocks this rank leads, up to `most`. */
static int levels_led(const struct team *team, int root, int most)
{
    int led = 0;

    while (led < most && block_leader(level_block(&team->levels[led]), root) == team->rank)
        led++;
    return led;
}

typedef void step_adder(struct plan *plan, int rank, struct target data);

/* Receives from or sends to the leader of each other part: its own run, or else `whole`. */
static void with_other_parts(struct plan *plan, const struct level *level, step_adder *add,
                             const struct row *row, const struct target *whole)
{
    for (int i = 1; i < level->count; i++) {
        struct block part = level_part(level, (level->own + i) % level->count);

        add(plan, block_leader(part, plan->call->signature.root),
            whole ? *whole : run_of(row, part));
    }
}

/* ---- Gather and scatter ---- */

static bool goes_by_tree(const struct plan *plan)
{
    const struct signature *signature = &plan->call->signature;

    return !team_is_flat(plan->team) && signature->bytes <= LONGEST_SHORT_PART &&
           (signature->kind == CALL_GATHER || signature->kind == CALL_SCATTER);
}

/* This rank's place in the tree towards the root. */
struct relay {
    int led;
    int parent; /* or -1 */
    struct block block;
    struct row row;
};

static struct relay relay_of(struct plan *plan, const struct side *all, const struct side *one)
{
    const struct team *team = plan->team;
    int root = plan->call->signature.root;
    struct relay relay = {
        levels_led(team, root, team->depth), -1, only(team->rank), {all->items, all, 0}};

    if (relay.led)
        relay.block = level_block(&team->levels[relay.led - 1]);
    if (team->rank == root)
        return relay;
    relay.parent = block_leader(level_block(&team->levels[relay.led]), root);
    relay.row =
        relay.led ? scratch_row(plan, one, relay.block) : (struct row){one->items, one, team->rank};
    return relay;
}

static void with_every_rank(struct plan *plan, step_adder *add, const struct side *side)
{
    const struct team *team = plan->team;

    for (int i = 1; i < team->size; i++) {
        int rank = (int)(((long)team->rank + i) % team->size);

        add(plan, rank, side_part(side, rank));
    }
}

void plan_gather(struct plan *plan)
{
    const struct call *call = plan->call;
    const struct team *team = plan->team;

    if (goes_by_tree(plan)) {
        struct relay relay = relay_of(plan, &call->out, &call->in);

        if (!call->in_place)
            plan_copy(plan, side_part(&call->in, 0), run_of(&relay.row, only(team->rank)));
        for (int level = 0; level < relay.led; level++)
            with_other_parts(plan, &team->levels[level], plan_receive, &relay.row, NULL);
        plan_wait(plan);
        if (relay.parent >= 0)
            plan_send(plan, relay.parent, run_of(&relay.row, relay.block));
    } else if (team->rank != call->signature.root) {
        plan_send(plan, call->signature.root, side_part(&call->in, 0));
    } else {
        with_every_rank(plan, plan_receive, &call->out);
        if (!call->in_place)
            plan_copy(plan, side_part(&call->in, 0), side_part(&call->out, team->rank));
    }
}

void plan_scatter(struct plan *plan)
{
    const struct call *call = plan->call;
    const struct team *team = plan->team;

    if (goes_by_tree(plan)) {
        struct relay relay = relay_of(plan, &call->in, &call->out);

        if (relay.parent >= 0)
            plan_receive(plan, relay.parent, run_of(&relay.row, relay.block));
        plan_wait(plan);
        for (int level = relay.led; level-- > 0;)
            with_other_parts(plan, &team->levels[level], plan_send, &relay.row, NULL);
        if (!call->in_place)
            plan_copy(plan, run_of(&relay.row, only(team->rank)), side_part(&call->out, 0));
    } else if (team->rank != call->signature.root) {
        plan_receive(plan, call->signature.root, side_part(&call->out, 0));
    } else {
        with_every_rank(plan, plan_send, &call->in);
        if (!call->in_place)
            plan_copy(plan, side_part(&call->in, team->rank), side_part(&call->out, 0));
    }
}

/* ---- Whole buffers ---- */

static void with_every_buffer(struct plan *plan, step_adder *add, mpjbuf_t *const *bufs)
{
    for (int rank = 0; rank < plan->team->size; rank++)
        if (rank != plan->team->rank)
            add(plan, rank, (struct target){.buf = bufs[rank]});
}

void plan_gather_buffers(struct plan *plan)
{
    const struct call *call = plan->call;
    int root = call->signature.root;

    if (plan->team->rank != root) {
        plan_send(plan, root, (struct target){.buf = call->in.buf});
        return;
    }
    plan_copy_buffer(plan, call->in.buf, call->out.bufs[root]);
    with_every_buffer(plan, plan_receive, call->out.bufs);
}

void plan_scatter_buffers(struct plan *plan)
{
    const struct call *call = plan->call;
    int root = call->signature.root;

    if (plan->team->rank != root) {
        plan_receive(plan, root, (struct target){.buf = call->out.buf});
        return;
    }
    with_every_buffer(plan, plan_send, call->in.bufs);
    plan_copy_buffer(plan, call->in.bufs[root], call->out.buf);
}

/* ---- Allgather ---- */

/* Up to the leaders of the parts of level `top`, between all of those, and down again. With `top`
 * above the tree, rank 0 is the only one. */
static void allgather_row(struct plan *plan, const struct row *row, int top)
{
    const struct team *team = plan->team;
    int led = levels_led(team, -1, top);
    const struct level *level = &team->levels[led];
    struct target whole = run_of(row, (struct block){0, team->size});

    for (int below = 0; below < led; below++)
        with_other_parts(plan, &team->levels[below], plan_receive, row, NULL);
    plan_wait(plan);
    if (led < team->depth) {
        struct target own = run_of(row, level_part(level, level->own));

        if (led == top) {
            with_other_parts(plan, level, plan_send, row, &own);
            with_other_parts(plan, level, plan_receive, row, NULL);
        } else {
            plan_send(plan, level->bounds[0], own);
            plan_wait(plan);
            plan_receive(plan, level->bounds[0], whole);
        }
        plan_wait(plan);
    }
    while (led-- > 0)
        with_other_parts(plan, &team->levels[led], plan_send, row, &whole);
}

static size_t longest_part(const struct plan *plan)
{
    size_t longest = plan->call->signature.bytes;

    for (int rank = 0; plan->call->out.parts.counts && rank < plan->team->size; rank++) {
        size_t bytes = side_part(&plan->call->out, rank).capacity;

        longest = bytes > longest ? bytes : longest;
    }
    return longest;
}

static void read_whole(struct plan *plan, int rank, struct target data)
{
    plan_read(plan, rank, 0, data);
}

void plan_allgather(struct plan *plan)
{
    const struct side *out = &plan->call->out;
    const struct team *team = plan->team;
    struct target own_place = side_part(out, team->rank);
    struct target own = plan->call->in_place ? own_place : side_part(&plan->call->in, 0);
    size_t longest = longest_part(plan);
    bool goes_by_one = team_is_flat(team) && team->size > team->tuning.most_to_meet &&
                       team_finds_short(team, longest * (size_t)team->size);

    if (plan->has_board && longest <= PLAN_BOARD_BYTES) {
        plan_post(plan, own);
        plan_copy(plan, own, own_place);
        with_every_rank(plan, read_whole, out);
        return;
    }
    if (team_is_flat(team) && !goes_by_one) {
        for (int i = 1; i < team->size; i++)
            plan_send(plan, (team->rank + i) % team->size, own);
        plan_copy(plan, own, own_place);
        with_every_rank(plan, plan_receive, out);
        return;
    }

    struct row row = out->parts.counts ? scratch_row(plan, out, (struct block){0, team->size})
                                       : (struct row){out->items, out, 0};
    plan_copy(plan, own, run_of(&row, only(team->rank)));
    allgather_row(plan, &row, team->depth - !goes_by_one);

    size_t offset = 0;
    for (int rank = 0; out->parts.counts && rank < team->size; rank++) {
        struct target part = side_part(out, rank);

        plan_copy_bytes(plan, (struct body){.bytes = row.items.base}, offset, part.body, 0,
                        part.capacity);
        offset += part.capacity;
    }
}
