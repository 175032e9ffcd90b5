/* Forms: shapes with MPI's bounds, and the steps that constructors make them by.
 * Invariant: a form's size, offsets and extents fit a ptrdiff_t. A step that would break that
 * fails its builder, and gives a form that is sound but of no use. */
#ifndef MPJBUF_FORM_H
#define MPJBUF_FORM_H

#include "shapes/shape.h"

struct range {
    ptrdiff_t lower;
    ptrdiff_t upper;
};

struct form {
    struct shape shape;
    struct range data;   /* the true bounds; zeros if there is no data */
    struct range bounds; /* zeros if there is no data, unless resized */
    bool resized;        /* the bounds were set, and override those that only come from data */
    size_t alignment;    /* of its most demanding element */
    mpjbuf_type_t element;
};

static inline ptrdiff_t range_length(struct range range)
{
    return range.upper - range.lower;
}

/* `count` times `bytes`. */
ptrdiff_t mpjb_form_scale(struct builder *builder, ptrdiff_t count, ptrdiff_t bytes);
ptrdiff_t mpjb_form_extents(struct builder *builder, const struct form *form, size_t count);

struct form mpjb_form_repeat(struct builder *builder, struct form form, size_t count,
                             ptrdiff_t stride);
/* `count` items in a row. */
struct form mpjb_form_block(struct builder *builder, struct form form, size_t count);
struct form mpjb_form_shift(struct builder *builder, struct form form, ptrdiff_t bytes);
struct form mpjb_form_resize(struct builder *builder, struct form form, ptrdiff_t lower_bound,
                             ptrdiff_t extent);
/* Rounds the extent up to the alignment, unless it was set. */
struct form mpjb_form_pad(struct builder *builder, struct form form);

/* Puts forms one after another. */
struct joint {
    struct builder *builder;
    struct form whole;
    struct shape *shapes;
    size_t count;
};

/* For up to `most` forms. `element` is the result's if they are all empty. It must be ended. */
struct joint mpjb_joint_begin(struct builder *builder, size_t most, mpjbuf_type_t element);
void mpjb_joint_add(struct joint *joint, struct form form);
struct form mpjb_joint_end(struct joint *joint);

#endif
