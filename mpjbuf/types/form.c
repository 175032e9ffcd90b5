/* Applies MPI's rules for size and bounds, and refuses overflow before a shape is touched. */
#include "types/form.h"

#include <stdlib.h>

static ptrdiff_t sum(struct builder *builder, ptrdiff_t a, ptrdiff_t b)
{
    ptrdiff_t result;

    if (!__builtin_add_overflow(a, b, &result))
        return result;
    builder_fail(builder, MPJ_EINVAL, "the datatype overflows at %td + %td bytes", a, b);
    return 0;
}

ptrdiff_t mpjb_form_scale(struct builder *builder, ptrdiff_t count, ptrdiff_t bytes)
{
    ptrdiff_t result;

    if (!__builtin_mul_overflow(count, bytes, &result))
        return result;
    builder_fail(builder, MPJ_EINVAL, "the datatype overflows at %td times %td bytes", count,
                 bytes);
    return 0;
}

static ptrdiff_t times(struct builder *builder, size_t count, ptrdiff_t bytes)
{
    if (count > PTRDIFF_MAX && bytes)
        builder_fail(builder, MPJ_EINVAL, "the datatype overflows at %zu times %td bytes", count,
                     bytes);
    return mpjb_form_scale(builder, (ptrdiff_t)count, bytes);
}

ptrdiff_t mpjb_form_extents(struct builder *builder, const struct form *form, size_t count)
{
    return times(builder, count, range_length(form->bounds));
}

static struct range moved(struct builder *builder, struct range range, ptrdiff_t bytes)
{
    return (struct range){sum(builder, range.lower, bytes), sum(builder, range.upper, bytes)};
}

static struct range covering(struct builder *builder, struct range a, struct range b)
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

static struct form empty_form(mpjbuf_type_t element)
{
    return (struct form){.alignment = 1, .element = element};
}

static struct form unless_failed(const struct builder *builder, struct form form)
{
    return builder->error ? empty_form(form.element) : form;
}

struct form mpjb_form_repeat(struct builder *builder, struct form form, size_t count,
                             ptrdiff_t stride)
{
    if (count == 0 || !has_bounds(&form))
        return empty_form(form.element);

    ptrdiff_t last = times(builder, count - 1, stride);
    form.bounds = covering(builder, form.bounds, moved(builder, form.bounds, last));
    if (times(builder, count, (ptrdiff_t)form.shape.size))
        form.data = covering(builder, form.data, moved(builder, form.data, last));
    if (!builder->error)
        form.shape = mpjb_shape_repeat(builder, form.shape, count, stride);
    return unless_failed(builder, form);
}

struct form mpjb_form_block(struct builder *builder, struct form form, size_t count)
{
    return mpjb_form_repeat(builder, form, count, range_length(form.bounds));
}

struct form mpjb_form_shift(struct builder *builder, struct form form, ptrdiff_t bytes)
{
    if (has_bounds(&form))
        form.bounds = moved(builder, form.bounds, bytes);
    if (form.shape.size) {
        form.data = moved(builder, form.data, bytes);
        form.shape.offset = sum(builder, form.shape.offset, bytes);
    }
    return unless_failed(builder, form);
}

struct form mpjb_form_resize(struct builder *builder, struct form form, ptrdiff_t lower_bound,
                             ptrdiff_t extent)
{
    form.bounds = (struct range){lower_bound, sum(builder, lower_bound, extent)};
    form.resized = true;
    return unless_failed(builder, form);
}

struct form mpjb_form_pad(struct builder *builder, struct form form)
{
    ptrdiff_t alignment = (ptrdiff_t)form.alignment;
    ptrdiff_t excess = range_length(form.bounds) % alignment;

    if (!form.resized && excess)
        form.bounds =
            covering(builder, form.bounds, moved(builder, form.bounds, alignment - excess));
    return unless_failed(builder, form);
}

struct joint mpjb_joint_begin(struct builder *builder, size_t most, mpjbuf_type_t element)
{
    struct joint joint = {builder, empty_form(element), NULL, 0};

    if (most && !builder->error) {
        joint.shapes = reallocarray(NULL, most, sizeof *joint.shapes);
        if (!joint.shapes)
            builder_fail(builder, MPJ_ENOMEM, "no memory for a datatype of %zu blocks", most);
    }
    return joint;
}

static void add_bounds(struct builder *builder, struct form *whole, const struct form *form)
{
    if (!has_bounds(whole) || (form->resized && !whole->resized))
        whole->bounds = form->bounds;
    else if (form->resized == whole->resized)
        whole->bounds = covering(builder, whole->bounds, form->bounds);
    whole->resized |= form->resized;
}

static void add_data(struct builder *builder, struct form *whole, const struct form *form)
{
    bool first = whole->shape.size == 0;

    whole->data = first ? form->data : covering(builder, whole->data, form->data);
    whole->element = first || whole->element == form->element ? form->element : MPJBUF_PACKED;
    whole->alignment = form->alignment > whole->alignment ? form->alignment : whole->alignment;
    whole->shape.size =
        (size_t)sum(builder, (ptrdiff_t)whole->shape.size, (ptrdiff_t)form->shape.size);
}

void mpjb_joint_add(struct joint *joint, struct form form)
{
    if (joint->builder->error || !has_bounds(&form))
        return;
    add_bounds(joint->builder, &joint->whole, &form);
    if (form.shape.size) {
        add_data(joint->builder, &joint->whole, &form);
        joint->shapes[joint->count++] = form.shape;
    }
}

struct form mpjb_joint_end(struct joint *joint)
{
    joint->whole.shape = mpjb_shape_join(joint->builder, joint->shapes, joint->count,
                                         (size_t)range_length(joint->whole.data));
    free(joint->shapes);
    return unless_failed(joint->builder, joint->whole);
}
