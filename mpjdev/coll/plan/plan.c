#include "coll/plan/plan.h"

#include <stdlib.h>

enum {
    SCRATCH_ALIGNMENT = 64
};

#define AS_ROW(kind, name, planner) [CALL_##kind] = {name, planner},
static const struct {
    const char *name;
    void (*planner)(struct plan *plan);
} collectives[CALL_KINDS] = {COLLECTIVES(AS_ROW)};

const char *call_name(uint32_t kind)
{
    /* Only mpjdev_comm_among sends messages beside a communicator's own with no kind. */
    if (kind == CALL_NONE)
        return "making of a communicator";
    return kind < CALL_KINDS ? collectives[kind].name : "an unknown collective";
}

struct target side_part(const struct side *side, int rank)
{
    const mpjdev_parts_t *parts = &side->parts;
    struct items items = side->items;

    if (!parts->counts)
        return items_run(&items, (ptrdiff_t)((size_t)rank * side->count), side->count);
    if (!parts->types)
        return items_run(&items, parts->places[rank], parts->counts[rank]);
    items.base = (uint8_t *)((uintptr_t)items.base + (uintptr_t)parts->places[rank]);
    items.type = parts->types[rank];
    /* It has been checked. */
    if (mpjbuf_type_layout(items.type, parts->counts[rank], &items.layout))
        items = plan_elements(MPJBUF_PACKED);
    return items_run(&items, 0, parts->counts[rank]);
}

/* ---- Making a plan ---- */

static bool make_room(struct plan *plan)
{
    if (plan->step_count > plan->step_capacity) {
        free(plan->steps);
        plan->steps = calloc(plan->step_count, sizeof *plan->steps);
        plan->step_capacity = plan->steps ? plan->step_count : 0;
    }
    if (plan->scratch_used > plan->scratch_capacity) {
        free(plan->scratch);
        plan->scratch = plan->scratch_used < PTRDIFF_MAX
                            ? aligned_alloc(SCRATCH_ALIGNMENT, plan->scratch_used)
                            : NULL;
        plan->scratch_capacity = plan->scratch ? plan->scratch_used : 0;
    }
    return plan->step_count <= plan->step_capacity && plan->scratch_used <= plan->scratch_capacity;
}

int plan_make(struct plan *plan)
{
    for (;;) {
        plan->step_count = plan->scratch_used = 0;
        plan->has_more = false;
        if (call_is_across(plan->call))
            plan_across(plan);
        else
            collectives[plan->call->signature.kind].planner(plan);
        if (plan->step_count <= plan->step_capacity && plan->scratch_used <= plan->scratch_capacity)
            return MPJ_OK;
        if (!make_room(plan)) {
            mpj_set_error("no memory for %zu steps and %zu bytes of scratch", plan->step_count,
                          plan->scratch_used);
            plan->step_count = 0;
            return MPJ_ENOMEM;
        }
    }
}

void plan_free(struct plan *plan)
{
    free(plan->steps);
    free(plan->scratch);
    *plan = (struct plan){0};
}

/* ---- Steps ---- */

static struct step *add_step(struct plan *plan, enum step_kind kind)
{
    struct step *step =
        plan->step_count < plan->step_capacity ? &plan->steps[plan->step_count] : &plan->overflow;

    plan->step_count++;
    step->kind = kind;
    return step;
}

static struct step *add_message(struct plan *plan, enum step_kind kind, int rank,
                                struct target data)
{
    struct step *step = add_step(plan, kind);

    step->rank = rank;
    step->same_as_before = step->same_as_next = false;
    step->data = data;
    step->request = NULL;
    return step;
}

static bool same_memory(struct body a, struct body b)
{
    return a.bytes == b.bytes && a.layout == b.layout;
}

void plan_send(struct plan *plan, int rank, struct target data)
{
    struct step *step = add_message(plan, STEP_SEND, rank, data);

    if (step != &plan->overflow && step != plan->steps && step[-1].kind == STEP_SEND && !data.buf &&
        same_memory(step[-1].data.body, data.body) && step[-1].data.capacity == data.capacity &&
        step[-1].data.type == data.type)
        step[-1].same_as_next = step->same_as_before = true;
}

void plan_receive(struct plan *plan, int rank, struct target data)
{
    add_message(plan, STEP_RECEIVE, rank, data)->takes_less =
        call_takes_less(plan->call, data.type);
}

void plan_post(struct plan *plan, struct target data)
{
    add_message(plan, STEP_POST, plan->team->rank, data);
}

void plan_read(struct plan *plan, int rank, size_t offset, struct target data)
{
    add_message(plan, STEP_READ, rank, data)->offset = offset;
}

void plan_wait(struct plan *plan)
{
    add_step(plan, STEP_WAIT);
}

void plan_copy_bytes(struct plan *plan, struct body from, size_t from_offset, struct body to,
                     size_t to_offset, size_t size)
{
    struct step *step = add_step(plan, STEP_COPY);

    step->copy.from = from;
    step->copy.to = to;
    step->copy.from_offset = from_offset;
    step->copy.to_offset = to_offset;
    step->copy.size = size;
}

void plan_copy(struct plan *plan, struct target from, struct target to)
{
    if (from.capacity && !same_memory(from.body, to.body))
        plan_copy_bytes(plan, from.body, 0, to.body, 0, from.capacity);
}

void plan_copy_buffer(struct plan *plan, mpjbuf_t *from, mpjbuf_t *to)
{
    if (from == to)
        return;

    struct step *step = add_step(plan, STEP_COPY_BUFFER);
    step->buffers.from = from;
    step->buffers.to = to;
}

void plan_fold(struct plan *plan, const void *lower, const void *upper, void *out, size_t count)
{
    if (!count)
        return;

    struct step *step = add_step(plan, STEP_FOLD);
    step->fold.lower = lower;
    step->fold.upper = upper;
    step->fold.out = out;
    step->fold.count = count;
}

/* ---- Scratch ---- */

static size_t aligned(size_t size)
{
    return (size + SCRATCH_ALIGNMENT - 1) / SCRATCH_ALIGNMENT * SCRATCH_ALIGNMENT;
}

static uint8_t *take_scratch(struct plan *plan, size_t size)
{
    size_t offset = plan->scratch_used;

    plan->scratch_used = at_most(offset + aligned(size), PTRDIFF_MAX);
    return (uint8_t *)((uintptr_t)plan->scratch + offset);
}

struct items plan_elements(mpjbuf_type_t element)
{
    size_t size = mpjbuf_element_size(element);

    return (struct items){.type = element, .layout = {element, size, (ptrdiff_t)size, 0, true}};
}

struct items plan_packed_scratch(struct plan *plan, const struct items *like, size_t count)
{
    size_t size = like->layout.size;

    return (struct items){take_scratch(plan, count * size),
                          like->type,
                          {like->layout.element, size, (ptrdiff_t)size, 0, true}};
}

/* A user's function may assign whole items, so the room covers their bounds as well as their data.
 */
struct items plan_shaped_scratch(struct plan *plan, const struct items *like, size_t count)
{
    ptrdiff_t low, extent, true_low, true_extent;
    struct items scratch = *like;

    mpjbuf_type_bounds(like->type, &low, &extent);
    mpjbuf_type_true_bounds(like->type, &true_low, &true_extent);

    ptrdiff_t last = count ? (ptrdiff_t)(count - 1) * extent : 0;
    ptrdiff_t first_byte = (low < true_low ? low : true_low) + (last < 0 ? last : 0);
    ptrdiff_t end =
        (low + extent > true_low + true_extent ? low + extent : true_low + true_extent) +
        (last > 0 ? last : 0);
    /* Only the span takes room, however far from the items' address it lies. */
    size_t lead = (size_t)first_byte % SCRATCH_ALIGNMENT;
    scratch.base = (uint8_t *)((uintptr_t)take_scratch(plan, lead + (size_t)(end - first_byte)) +
                               lead - (uintptr_t)first_byte);
    return scratch;
}
