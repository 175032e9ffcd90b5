#include "coll/plan/operand.h"

size_t operand_item_bytes(const struct plan *plan)
{
    const mpjbuf_layout_t *layout = &plan->call->in.items.layout;
    size_t extent = (size_t)(layout->extent < 0 ? -layout->extent : layout->extent);

    return plan->call->fold.works_on_items && extent > layout->size ? extent : layout->size;
}

struct stretch operand_segment(struct plan *plan, size_t count, size_t bytes)
{
    size_t item_bytes = operand_item_bytes(plan);

    if (count * item_bytes <= bytes)
        return (struct stretch){0, count};

    size_t length = item_bytes < bytes ? bytes / item_bytes : 1, first = plan->pass * length;
    plan->has_more = count - first > length;
    return (struct stretch){first, first + at_most(count - first, length)};
}

struct operand operand_scratch(struct plan *plan, struct stretch stretch)
{
    const struct items *like = &plan->call->in.items;
    size_t count = stretch.end - stretch.first;

    return (struct operand){plan->call->fold.works_on_items
                                ? plan_shaped_scratch(plan, like, count)
                                : plan_packed_scratch(plan, like, count),
                            stretch.first, true};
}

bool operand_suits(const struct plan *plan, const struct items *items)
{
    return plan->call->fold.works_on_items || items_are_dense(items);
}

struct operand operand_from(struct plan *plan, const struct items *items, struct stretch stretch)
{
    struct operand operand = {*items, 0, false};

    if (operand_suits(plan, items))
        return operand;

    struct operand copy = operand_scratch(plan, stretch);
    plan_copy(plan, operand_run(&operand, stretch), operand_run(&copy, stretch));
    return copy;
}

static void *address_in(const struct plan *plan, const struct operand *operand,
                        struct stretch stretch)
{
    if (plan->call->fold.works_on_items)
        return items_address(&operand->items, (ptrdiff_t)(stretch.first - operand->origin));
    return operand_run(operand, stretch).body.bytes;
}

struct operand operand_fold(struct plan *plan, struct operand lower, struct operand upper,
                            const struct operand *out, struct stretch stretch)
{
    bool is_users = !plan->call->fold.kernel;
    struct operand result = upper;

    if (is_users && !upper.is_scratch) {
        result = out ? *out : operand_scratch(plan, stretch);
        plan_copy(plan, operand_run(&upper, stretch), operand_run(&result, stretch));
        upper = result;
    } else if (!is_users && out && operand_suits(plan, &out->items)) {
        result = *out;
    } else if (!upper.is_scratch) {
        result = lower.is_scratch ? lower : operand_scratch(plan, stretch);
    }
    plan_fold(plan, address_in(plan, &lower, stretch), address_in(plan, &upper, stretch),
              address_in(plan, &result, stretch), stretch.end - stretch.first);
    if (!out)
        return result;
    plan_copy(plan, operand_run(&result, stretch), operand_run(out, stretch));
    return *out;
}
