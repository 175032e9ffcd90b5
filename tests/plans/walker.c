#include "walker.h"

#include <stdlib.h>
#include <sys/param.h>

struct rank {
    struct team team;
    struct plan plan;
    size_t next_step, pending;
    size_t
        *depths; /* by step: how long a chain ended there when it began; SIZE_MAX once it is over */
    size_t depth, depth_so_far, messages, bytes;
    bool is_done;
};

static struct rank *ranks;
static struct traffic *totals;
static bool moves;
static unsigned walks;
static const char *trouble;

static int host_of(int rank, void *context)
{
    const struct placement *placement = context;

    return placement->per_host > 0 ? rank / placement->per_host : rank % -placement->per_host;
}

static void copy(struct body from, size_t from_offset, struct body to, size_t to_offset,
                 size_t size)
{
    uint8_t *bytes = moves && size ? malloc(size) : NULL;

    if (!bytes)
        return;
    body_read(&from, from_offset, bytes, size);
    body_write(&to, to_offset, bytes, size);
    free(bytes);
}

static void deliver(struct rank *sender, size_t send, struct rank *receiver, size_t receive)
{
    struct target from = sender->plan.steps[send].data, to = receiver->plan.steps[receive].data;
    const int *hosts = sender->team.hosts.of;
    bool crosses = hosts[sender->team.rank] != hosts[receiver->team.rank];

    if (from.capacity != to.capacity)
        trouble = "a message does not fill its receive";
    else
        copy(from.body, 0, to.body, 0, to.capacity);
    if (receiver->depth_so_far <= sender->depths[send])
        receiver->depth_so_far = sender->depths[send] + 1;
    sender->depths[send] = receiver->depths[receive] = SIZE_MAX;
    sender->pending--;
    receiver->pending--;
    sender->messages++;
    sender->bytes += from.capacity;
    totals->crossing_messages += crosses;
    totals->crossing_bytes += crosses ? from.capacity : 0;
}

/* Pairs the step with the other rank's oldest that is waiting for it, if there is one. */
static void begin_message(struct rank *rank, size_t index)
{
    const struct step *step = &rank->plan.steps[index];
    struct rank *other = &ranks[step->rank];
    enum step_kind wanted = step->kind == STEP_SEND ? STEP_RECEIVE : STEP_SEND;

    rank->depths[index] = rank->depth;
    rank->pending++;
    for (size_t i = 0; other->pending && i < other->next_step; i++) {
        if (other->plan.steps[i].kind != wanted || other->plan.steps[i].rank != rank->team.rank ||
            other->depths[i] == SIZE_MAX)
            continue;
        if (wanted == STEP_RECEIVE)
            deliver(rank, index, other, i);
        else
            deliver(other, i, rank, index);
        return;
    }
}

static bool settle(struct rank *rank)
{
    if (!rank->pending)
        rank->depth = rank->depth_so_far;
    return !rank->pending;
}

static bool do_step(struct rank *rank)
{
    const struct step *step = &rank->plan.steps[rank->next_step];

    if (step->kind == STEP_WAIT && !settle(rank))
        return false;
    if (step->kind == STEP_SEND || step->kind == STEP_RECEIVE)
        begin_message(rank, rank->next_step);
    if (step->kind == STEP_COPY)
        copy(step->copy.from, step->copy.from_offset, step->copy.to, step->copy.to_offset,
             step->copy.size);
    if (step->kind == STEP_FOLD && moves)
        op_fold(&rank->plan.call->fold, step->fold.lower, step->fold.upper, step->fold.out,
                step->fold.count);
    rank->next_step++;
    return true;
}

static void begin_pass(struct rank *rank)
{
    if (plan_make(&rank->plan))
        abort();
    free(rank->depths);
    rank->depths = calloc(rank->plan.step_count + 1, sizeof *rank->depths);
    rank->next_step = 0;
}

static bool advance(struct rank *rank)
{
    bool moved = false;

    while (rank->next_step < rank->plan.step_count && do_step(rank))
        moved = true;
    if (rank->is_done || rank->next_step < rank->plan.step_count || !settle(rank))
        return moved;
    rank->is_done = !rank->plan.has_more;
    rank->plan.pass++;
    if (!rank->is_done)
        begin_pass(rank);
    return true;
}

static void count_and_free(struct rank *rank)
{
    if (!rank->is_done && !trouble)
        trouble = "the ranks are deadlocked";
    totals->messages += rank->messages;
    totals->bytes += rank->bytes;
    totals->most_messages = MAX(totals->most_messages, rank->messages);
    totals->most_bytes = MAX(totals->most_bytes, rank->bytes);
    totals->depth = MAX(totals->depth, rank->depth);
    plan_free(&rank->plan);
    free(rank->depths);
}

const char *walk(struct placement placement, const struct call *calls, bool moves_data,
                 struct traffic *traffic)
{
    struct team *team = team_new(0, placement.size, host_of, &placement);

    ranks = calloc((size_t)placement.size, sizeof *ranks);
    totals = memset(traffic, 0, sizeof *traffic);
    moves = moves_data;
    trouble = NULL;
    /* No result may depend on the tuning, so each gets its turn. */
    if (moves)
        team->tuning = tuning_for(walks & 1, walks & 2);
    walks++;
    for (int r = 0; r < placement.size; r++) {
        ranks[r].team = *team;
        team_set_rank(&ranks[r].team, r);
        ranks[r].plan = (struct plan){
            .team = &ranks[r].team, .call = &calls[r], .scratch_capacity = moves ? 0 : SIZE_MAX};
        begin_pass(&ranks[r]);
    }
    for (bool moved = true; moved;) {
        moved = false;
        for (int r = 0; r < placement.size; r++)
            moved |= advance(&ranks[r]);
    }
    for (int r = 0; r < placement.size; r++)
        count_and_free(&ranks[r]);
    free(ranks);
    team_free(team);
    return trouble;
}

struct call call_of(enum call_kind kind, int size, int root, void *in, void *out, size_t count,
                    mpjbuf_type_t type, mpjdev_op_t op)
{
    struct call call = {.signature = {.kind = kind, .root = root}, .in_place = in == out};
    mpjbuf_layout_t layout;

    if (mpjbuf_type_layout(type, count, &layout) || (op && op_fit(op, type, &layout, &call.fold)))
        abort();
    call.in = (struct side){.items = {in, type, layout},
                            .count = kind == CALL_REDUCE_SCATTER ? count * (size_t)size : count};
    call.out = (struct side){.items = {out, type, layout}, .count = count};
    call.signature.bytes = call.in.count * layout.size;
    return call;
}

const char *walk_dry(enum call_kind kind, struct placement placement, size_t count,
                     struct traffic *traffic)
{
    static double in, out;
    struct call *calls = calloc((size_t)placement.size, sizeof *calls);

    for (int rank = 0; rank < placement.size; rank++)
        calls[rank] = call_of(kind, placement.size, is_rooted(kind) ? 0 : -1, &in, &out, count,
                              MPJBUF_DOUBLE, kind >= CALL_REDUCE ? MPJDEV_SUM : NULL);

    const char *found = walk(placement, calls, false, traffic);
    free(calls);
    return found;
}
