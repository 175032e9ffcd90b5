/* Forms: shapes with MPI's bounds, and the steps that constructors make them by.
 * Invariant: a form's size, offsets and extents fit a ptrdiff_t. A step that would break that
 * fails its builder, and leaves a form that is sound but of no use. */
#ifndef MPJBUF_FORM_H
#define MPJBUF_FORM_H

#include "shapes/places.h"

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

/* ---- Steps, which change the form that they are given ---- */

void mpjb_form_repeat(struct builder *builder, struct form *form, size_t count, ptrdiff_t stride);

/* `count` items in a row. */
static inline void form_block(struct builder *builder, struct form *form, size_t count)
{
    if (count != 1)
        mpjb_form_repeat(builder, form, count, range_length(form->bounds));
}

/* One item at each of the places, which are used up. */
void mpjb_form_place(struct builder *builder, struct form *form, struct places *places);
/* A block at each. The places count in bytes or in the form's extents. */
void mpjb_form_blocks(struct builder *builder, struct form *form, struct places *places,
                      const size_t *lengths);
void mpjb_form_shift(struct builder *builder, struct form *form, ptrdiff_t bytes);
void mpjb_form_resize(struct builder *builder, struct form *form, ptrdiff_t lower_bound,
                      ptrdiff_t extent);
/* Rounds the extent up to the alignment, unless it was set. */
void mpjb_form_pad(struct builder *builder, struct form *form);

/* Puts forms one after another. */
struct joint {
    struct builder *builder;
    struct form *whole;
    size_t count;
    struct scratch scratch;
};

/* Empties `whole`, for up to `most` forms. It keeps its element if they are all empty. The joint
 * must be ended. */
void mpjb_joint_begin(struct joint *joint, struct builder *builder, struct form *whole,
                      size_t most);
/* Adds `form`, `bytes` further on. */
void mpjb_joint_add(struct joint *joint, const struct form *form, ptrdiff_t bytes);
void mpjb_joint_end(struct joint *joint);

#endif
