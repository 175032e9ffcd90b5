/* The inside of a derived datatype.
 * Invariants: only its count of references ever changes. It holds one to each type that it was
 * made from, and so to every node that its shape shares with them. */
#ifndef MPJBUF_DATATYPE_H
#define MPJBUF_DATATYPE_H

#include "types/element.h"
#include "types/form.h"

#include <stdatomic.h>

struct mpjbuf_type {
    struct items items;
    size_t elements;   /* in one item */
    size_t values;     /* in one item, as mpjbuf_type_values counts them */
    size_t most_items; /* whose size and offsets fit a ptrdiff_t */
    struct form form;

    struct node *nodes;
    size_t nesting;
    mpjbuf_envelope_t envelope;
    size_t *numbers; /* these three lie behind the struct, in its allocation */
    ptrdiff_t *offsets;
    mpjbuf_type_t *types;
    atomic_size_t references;
};

enum {
    LOWEST_ADDRESS = 4096 /* handles below it are numbers */
};

static inline bool type_is_derived(mpjbuf_type_t type)
{
    return (uintptr_t)type >= LOWEST_ADDRESS;
}

/* What stands for `type` in a section header. */
static inline mpjbuf_type_t type_element(mpjbuf_type_t type)
{
    return type_is_derived(type) ? type->form.element : type;
}

/* MPJ_OK if `count` items of a derived datatype can exist, or else MPJ_EINVAL. */
static inline int type_check_count(mpjbuf_type_t type, size_t count)
{
    if (count <= type->most_items)
        return MPJ_OK;
    return mpj_fail(MPJ_EINVAL, "%zu items of size %zu and extent %td overflow", count,
                    type->items.shape.size, type->items.extent);
}

/* MPJ_OK if `type` is derived or has a fixed size, or else MPJ_EINVAL or MPJ_ETYPE. */
static inline int type_check(mpjbuf_type_t type)
{
    return type_is_derived(type) || mpjbuf_element_size(type) ? MPJ_OK
                                                              : mpjb_element_check_fixed(type);
}

static inline void type_retain(mpjbuf_type_t type)
{
    /* Relaxed: the caller's own reference keeps the type alive meanwhile. */
    if (type_is_derived(type))
        atomic_fetch_add_explicit(&type->references, 1, memory_order_relaxed);
}

/* `count` elements in a row, which must not overflow. Empty, if `element` has no fixed size. */
static inline struct form elements_form(mpjbuf_type_t element, size_t count)
{
    size_t size = count * mpjbuf_element_size(element);
    struct range range = {0, (ptrdiff_t)size};

    return (struct form){{0, size, NULL}, range, range, false, size ? element_width(element) : 1,
                         element};
}

/* An empty form, if `type` is no datatype. */
static inline struct form type_form(mpjbuf_type_t type)
{
    return type_is_derived(type) ? type->form : elements_form(type, 1);
}

/* The values in one item, from its recorded arguments (values.c). */
size_t mpjb_type_count_values(mpjbuf_type_t type);

/* ---- For buffers (select.c) ---- */

/* Some items of an array, as one shape. It points into itself, so it cannot be copied. */
struct selection {
    struct items items;
    size_t elements;
    struct node nodes[COPY_MAX_DEPTH + 1];
};

/* Each selects from `length` items of a derived datatype. `scattered_to` is NULL for a gather.
 * Errors: MPJ_EINVAL, MPJ_EBOUNDS. */
int mpjb_select_region(mpjbuf_type_t type, size_t length, size_t offset, const mpjbuf_dim_t *dims,
                       size_t ndims, struct selection *selection);
int mpjb_select_list(mpjbuf_type_t type, size_t length, const void *indexes, size_t count,
                     mpjbuf_type_t index_type, const void *scattered_to,
                     struct selection *selection);

#define mpjb_indexes_in_the_way(count) \
    mpj_fail(MPJ_EINVAL, "the %zu indexes lie inside the array that they scatter to", count)

/* MPJ_OK if `count` packed items at `address` can serve as an array of them.
 * Errors: MPJ_EINVAL; MPJ_ETYPE if they have gaps; MPJ_ESTATE if they are misaligned. */
int mpjb_type_check_in_place(mpjbuf_type_t type, size_t count, const void *address);

#endif
