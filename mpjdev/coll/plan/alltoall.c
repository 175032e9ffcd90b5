/* All-to-all. Each rank sends to every other directly, unless there are many and the parts are
 * short: then Bruck's algorithm does it in log n messages, at the price of forwarding. */
#include "coll/plan/plan.h"

enum {
    LONGEST_FORWARDED = 256,
    WINDOW = 32, /* peers at a time, which bounds what arrives unasked */
};

static int ahead(const struct team *team, long distance)
{
    return (int)((team->rank + team->size + distance) % team->size);
}

/* In place, a part is set aside before what replaces it can arrive. */
static struct target outgoing_part(struct plan *plan, int rank)
{
    const struct call *call = plan->call;
    struct target part = side_part(call->in_place ? &call->out : &call->in, rank), copy = part;
    struct items bytes = plan_elements(MPJBUF_BYTE);

    if (!call->in_place)
        return part;
    copy.body = (struct body){.bytes = plan_packed_scratch(plan, &bytes, part.capacity).base};
    plan_copy(plan, part, copy);
    return copy;
}

/* Rank r meets rank (turn - r) mod n in each turn, so a pair sends and receives in the same one. */
static int partner(const struct team *team, long turn)
{
    return (int)((turn + team->size - team->rank) % team->size);
}

static void exchange_directly(struct plan *plan)
{
    const struct call *call = plan->call;
    const struct team *team = plan->team;
    long first = (long)plan->pass * WINDOW,
         end = first + WINDOW < team->size ? first + WINDOW : team->size;

    for (long turn = first; turn < end; turn++)
        if (partner(team, turn) != team->rank)
            plan_send(plan, partner(team, turn), outgoing_part(plan, partner(team, turn)));
    if (!first && !call->in_place)
        plan_copy(plan, side_part(&call->in, team->rank), side_part(&call->out, team->rank));
    for (long turn = first; turn < end; turn++)
        if (partner(team, turn) != team->rank)
            plan_receive(plan, partner(team, turn), side_part(&call->out, partner(team, turn)));
    plan->has_more = end < team->size;
}

static struct target parts_of(const struct plan *plan, const struct items *items, long first,
                              long count)
{
    size_t each = plan->call->out.count;

    return items_run(items, first * (ptrdiff_t)each, (size_t)count * each);
}

/* Copies the parts whose index has `bit` between `held` and `moving`, and gives their number. */
static long copy_parts_with(struct plan *plan, long bit, const struct items *held,
                            const struct items *moving, bool outwards)
{
    long size = plan->team->size, moved = 0;

    for (long first = bit; first < size; first += 2 * bit) {
        long count = size - first < bit ? size - first : bit;
        struct target here = parts_of(plan, held, first, count),
                      there = parts_of(plan, moving, moved, count);

        plan_copy(plan, outwards ? here : there, outwards ? there : here);
        moved += count;
    }
    return moved;
}

/* Part i has i ranks to travel, and covers one bit of that in each round. */
static void exchange_by_forwarding(struct plan *plan)
{
    const struct side *out = &plan->call->out, *in = plan->call->in_place ? out : &plan->call->in;
    const struct team *team = plan->team;
    size_t all = (size_t)team->size * out->count;
    struct items held = plan_packed_scratch(plan, &out->items, all);
    struct items leaving = plan_packed_scratch(plan, &out->items, all);
    struct items arriving = plan_packed_scratch(plan, &out->items, all);

    for (long i = 0; i < team->size; i++)
        plan_copy(plan, side_part(in, ahead(team, i)), parts_of(plan, &held, i, 1));
    for (long bit = 1; bit < team->size; bit *= 2) {
        long count = copy_parts_with(plan, bit, &held, &leaving, true);

        plan_send(plan, ahead(team, bit), parts_of(plan, &leaving, 0, count));
        plan_receive(plan, ahead(team, -bit), parts_of(plan, &arriving, 0, count));
        plan_wait(plan);
        copy_parts_with(plan, bit, &held, &arriving, false);
    }
    for (long i = 0; i < team->size; i++)
        plan_copy(plan, parts_of(plan, &held, i, 1), side_part(out, ahead(team, -i)));
}

static void exchange_by_board(struct plan *plan)
{
    const struct side *out = &plan->call->out, *in = plan->call->in_place ? out : &plan->call->in;
    const struct team *team = plan->team;

    plan_post(plan, items_run(&in->items, 0, (size_t)team->size * in->count));
    plan_copy(plan, side_part(in, team->rank), side_part(out, team->rank));
    for (int i = 1; i < team->size; i++)
        plan_read(plan, ahead(team, i), (size_t)team->rank * plan->call->signature.bytes,
                  side_part(out, ahead(team, i)));
}

void plan_alltoall(struct plan *plan)
{
    const struct signature *signature = &plan->call->signature;

    if (signature->kind == CALL_ALLTOALL && plan->has_board &&
        signature->bytes * (size_t)plan->team->size <= PLAN_BOARD_BYTES)
        exchange_by_board(plan);
    else if (signature->kind == CALL_ALLTOALL &&
             plan->team->size >= plan->team->tuning.fewest_to_forward &&
             signature->bytes <= LONGEST_FORWARDED)
        exchange_by_forwarding(plan);
    else
        exchange_directly(plan);
}
