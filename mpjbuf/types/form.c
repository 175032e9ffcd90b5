/* Applies MPI's rules for size and bounds, and refuses overflow before a shape is touched. */
#include "types/form.h"

#include <string.h>
#include <sys/param.h>

static inline ptrdiff_t sum(struct builder *builder, ptrdiff_t a, ptrdiff_t b)
{
    ptrdiff_t result;

    if (!__builtin_add_overflow(a, b, &result))
        return result;
    builder_fail(builder, MPJ_EINVAL, "the datatype overflows at %td + %td bytes", a, b);
    return 0;
}

static inline ptrdiff_t scaled(struct builder *builder, ptrdiff_t count, ptrdiff_t bytes)
{
    ptrdiff_t result;

    if (!__builtin_mul_overflow(count, bytes, &result))
        return result;
    builder_fail(builder, MPJ_EINVAL, "the datatype overflows at %td times %td bytes", count,
                 bytes);
    return 0;
}

static inline ptrdiff_t times(struct builder *builder, size_t count, ptrdiff_t bytes)
{
    if (count > PTRDIFF_MAX && bytes)
        builder_fail(builder, MPJ_EINVAL, "the datatype overflows at %zu times %td bytes", count,
                     bytes);
    return scaled(builder, (ptrdiff_t)count, bytes);
}

ptrdiff_t mpjb_form_scale(struct builder *builder, ptrdiff_t count, ptrdiff_t bytes)
{
    return scaled(builder, count, bytes);
}

ptrdiff_t mpjb_form_extents(struct builder *builder, const struct form *form, size_t count)
{
    return times(builder, count, range_length(form->bounds));
}

static inline struct range moved(struct builder *builder, struct range range, ptrdiff_t bytes)
{
    return (struct range){sum(builder, range.lower, bytes), sum(builder, range.upper, bytes)};
}

static inline struct range covering(struct builder *builder, struct range a, struct range b)
{
    struct range both = {a.lower < b.lower ? a.lower : b.lower,
                         a.upper > b.upper ? a.upper : b.upper};
    ptrdiff_t length;

    if (!__builtin_sub_overflow(both.upper, both.lower, &length))
        return both;
    builder_fail(builder, MPJ_EINVAL, "the datatype overflows in reaching from byte %td to %td",
                 both.lower, both.upper);
    return (struct range){0};
}

static bool has_bounds(const struct form *form)
{
    return form->shape.size || form->resized;
}

static void make_empty(struct form *form)
{
    *form = (struct form){.alignment = 1, .element = form->element};
}

static void empty_if_failed(const struct builder *builder, struct form *form)
{
    if (builder->error)
        make_empty(form);
}

/* Sets the bounds for `count` items, of which the outermost lie at `one` and `other`. Gives whether
 * they need a shape. */
static inline bool spread(struct builder *builder, struct form *form, size_t count, ptrdiff_t one,
                          ptrdiff_t other)
{
    form->bounds =
        covering(builder, moved(builder, form->bounds, one), moved(builder, form->bounds, other));
    if (times(builder, count, (ptrdiff_t)form->shape.size))
        form->data =
            covering(builder, moved(builder, form->data, one), moved(builder, form->data, other));
    return form->shape.size && !builder->error;
}

static size_t span_of(const struct form *form)
{
    return (size_t)range_length(form->data);
}

/* ---- Many of one form ---- */

void mpjb_form_repeat(struct builder *builder, struct form *form, size_t count, ptrdiff_t stride)
{
    if (count == 0 || !has_bounds(form))
        make_empty(form);
    else if (count > 1 && spread(builder, form, count, 0, times(builder, count - 1, stride)))
        mpjb_shape_repeat(builder, &form->shape, count, stride);
    empty_if_failed(builder, form);
}

/* spread(), for places from the least to the greatest of `reach`. It notes the lowest of them. */
static inline bool spread_over(struct builder *builder, struct form *form, size_t count,
                               struct range reach, struct places *places)
{
    ptrdiff_t one = scaled(builder, reach.lower, places->unit);
    ptrdiff_t other = scaled(builder, reach.upper, places->unit);

    places->lowest = MIN(one, other);
    return spread(builder, form, count, one, other);
}

void mpjb_form_place(struct builder *builder, struct form *form, struct places *places)
{
    struct range reach = {PTRDIFF_MAX, PTRDIFF_MIN};

#pragma GCC unroll 4
    for (size_t i = 0; i < places->count; i++) {
        reach.lower = MIN(reach.lower, places_number(places, i));
        reach.upper = MAX(reach.upper, places_number(places, i));
    }
    if (places->count == 0 || !has_bounds(form))
        make_empty(form);
    else if (spread_over(builder, form, places->count, reach, places))
        mpjb_shape_place(builder, &form->shape, places, span_of(form));
    empty_if_failed(builder, form);
}

/* Counts the blocks, and gives the least and greatest of their items' places. Those, and `pitch`
 * from one item to the next, are in the places' own unit. */
static inline struct range survey(struct builder *builder, struct blocks *blocks, ptrdiff_t pitch)
{
    struct range reach = {PTRDIFF_MAX, PTRDIFF_MIN};
    const struct places places = *blocks->places;
    size_t filled = 0, items = 0, touching = 0, next = (size_t)PTRDIFF_MIN;

    for (size_t i = 0; i < places.count; i++) {
        size_t length = blocks->lengths[i];

        if (length == 0)
            continue;

        ptrdiff_t first = places_number(&places, i);
        ptrdiff_t last = sum(builder, first, times(builder, length - 1, pitch));

        reach.lower = MIN(reach.lower, pitch < 0 ? last : first);
        reach.upper = MAX(reach.upper, pitch < 0 ? first : last);
        if (__builtin_add_overflow(items, length, &items))
            items = SIZE_MAX; /* refused later, unless the items are empty */
        filled++;
        touching += (size_t)first == next;
        next = (size_t)last + (size_t)pitch;
    }
    blocks->filled = filled;
    blocks->items = items;
    blocks->touching = touching;
    return reach;
}

static void place_uneven_blocks(struct builder *builder, struct form *form, struct places *places,
                                const size_t *lengths)
{
    struct blocks blocks = {
        .places = places, .lengths = lengths, .extent = range_length(form->bounds)};
    struct range reach = places->unit && places->unit == blocks.extent
                             ? survey(builder, &blocks, 1)
                             : survey(builder, &blocks, blocks.extent);

    if (spread_over(builder, form, blocks.items, reach, places))
        mpjb_shape_blocks(builder, &form->shape, &blocks, span_of(form));
    empty_if_failed(builder, form);
}

void mpjb_form_blocks(struct builder *builder, struct form *form, struct places *places,
                      const size_t *lengths)
{
    if (places->count == 0 || !has_bounds(form)) {
        make_empty(form);
    } else if (memcmp(lengths, lengths + 1, (places->count - 1) * sizeof *lengths) == 0) {
        form_block(builder, form, *lengths);
        mpjb_form_place(builder, form, places);
    } else {
        place_uneven_blocks(builder, form, places, lengths);
    }
}

/* ---- One form, changed ---- */

void mpjb_form_shift(struct builder *builder, struct form *form, ptrdiff_t bytes)
{
    if (has_bounds(form) && spread(builder, form, 1, bytes, bytes))
        form->shape.offset += bytes;
    empty_if_failed(builder, form);
}

void mpjb_form_resize(struct builder *builder, struct form *form, ptrdiff_t lower_bound,
                      ptrdiff_t extent)
{
    form->bounds = (struct range){lower_bound, sum(builder, lower_bound, extent)};
    form->resized = true;
    empty_if_failed(builder, form);
}

void mpjb_form_pad(struct builder *builder, struct form *form)
{
    ptrdiff_t alignment = (ptrdiff_t)form->alignment;
    ptrdiff_t excess = range_length(form->bounds) & (alignment - 1);

    if (!form->resized && excess)
        form->bounds =
            covering(builder, form->bounds, moved(builder, form->bounds, alignment - excess));
    empty_if_failed(builder, form);
}

/* ---- Different forms ---- */

void mpjb_joint_begin(struct joint *joint, struct builder *builder, struct form *whole, size_t most)
{
    joint->builder = builder;
    joint->whole = whole;
    joint->count = 0;
    make_empty(whole);
    mpjb_scratch_open(builder, &joint->scratch, most);
}

static inline void add_bounds(struct builder *builder, struct form *whole, const struct form *form,
                              ptrdiff_t bytes)
{
    struct range bounds = moved(builder, form->bounds, bytes);

    if (!has_bounds(whole) || (form->resized && !whole->resized))
        whole->bounds = bounds;
    else if (form->resized == whole->resized)
        whole->bounds = covering(builder, whole->bounds, bounds);
    whole->resized |= form->resized;
}

static inline void add_data(struct builder *builder, struct form *whole, const struct form *form,
                            ptrdiff_t bytes)
{
    struct range data = moved(builder, form->data, bytes);
    bool first = whole->shape.size == 0;

    whole->data = first ? data : covering(builder, whole->data, data);
    whole->element = first || whole->element == form->element ? form->element : MPJBUF_PACKED;
    whole->alignment = MAX(form->alignment, whole->alignment);
    whole->shape.size =
        (size_t)sum(builder, (ptrdiff_t)whole->shape.size, (ptrdiff_t)form->shape.size);
}

void mpjb_joint_add(struct joint *joint, const struct form *form, ptrdiff_t bytes)
{
    if (joint->builder->error || !has_bounds(form))
        return;
    add_bounds(joint->builder, joint->whole, form, bytes);
    if (form->shape.size) {
        add_data(joint->builder, joint->whole, form, bytes);
        joint->scratch.shapes[joint->count++] = (struct shape){
            sum(joint->builder, form->shape.offset, bytes), form->shape.size, form->shape.node};
    }
}

void mpjb_joint_end(struct joint *joint)
{
    struct form *whole = joint->whole;

    mpjb_shape_join(joint->builder, &whole->shape, joint->scratch.shapes, joint->count,
                    span_of(whole));
    mpjb_scratch_close(&joint->scratch);
    empty_if_failed(joint->builder, whole);
}
