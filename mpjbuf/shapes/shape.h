/* Shapes: where the bytes of a packed run lie in memory, as a few loops and lists around runs.
 * Invariants: a shape never changes, so any number may share a node; no node is empty or has only
 * one turn; and every size, and every distance between two bytes, fits a ptrdiff_t. */
#ifndef MPJBUF_SHAPE_H
#define MPJBUF_SHAPE_H

#include "copy/kernels.h"

struct shape {
    ptrdiff_t offset; /* of the byte that is packed first; a node's places count from there */
    size_t size;
    const struct node *node; /* NULL for one run of bytes */
};

struct part {
    struct shape shape;
    size_t start; /* in the packed bytes */
};

enum node_kind {
    NODE_LOOP, /* turn i is the body, at i * stride */
    NODE_LIST, /* turn i is the body, at indexes[i] * stride */
    NODE_PARTS /* turn i is parts[i] */
};

struct node {
    plane_kernel *kernel[2]; /* by direction, if `plane` is the whole node; otherwise NULL */
    struct copy_plane plane;
    enum node_kind kind;
    bool wide; /* the indexes have 64 bits each, not 32 */
    size_t count;
    ptrdiff_t stride;
    struct shape body;
    const void *indexes;
    const struct part *parts;
    size_t span; /* no less than from its lowest byte to past its highest */
    size_t allocated;
    struct node *next; /* of those that one datatype owns */
};

/* A shape over and over, each an extent after the last. */
struct items {
    struct shape shape;
    ptrdiff_t extent;
};

enum {
    LARGEST_RECORD = 512 /* packed bytes of an item that is moved in batches, a field at a time */
};

static inline size_t magnitude(ptrdiff_t distance)
{
    return distance < 0 ? -(size_t)distance : (size_t)distance;
}

/* ---- Making (shape.c). The caller has checked that the result keeps the invariants. ---- */

/* Owns the nodes of a datatype under construction. After a failure, which is kept here with its
 * sentence set, steps do nothing, so that a constructor needs one check at its end. */
struct builder {
    struct node *nodes;
    int error;
};

#define builder_fail(builder, code, ...) \
    ((void)((builder)->error || ((builder)->error = mpj_fail(code, __VA_ARGS__))))

/* Makes `shape` into `count` of it, a stride apart. If that takes a node, it is `spare`. */
void mpjb_shape_repeat_in(struct shape *shape, size_t count, ptrdiff_t stride, struct node *spare);
/* The same for a count of 1 or more, with a node of the builder's. */
void mpjb_shape_repeat(struct builder *builder, struct shape *shape, size_t count,
                       ptrdiff_t stride);

/* With room behind it for its list. The caller sets the fields of its kind. NULL after a failure.
 */
struct node *mpjb_node_new(struct builder *builder, enum node_kind kind, size_t list_size);
/* Frees the newest. */
void mpjb_node_drop(struct builder *builder);
void mpjb_nodes_free(struct node *nodes);

/* ---- Moving (move.c) ---- */

/* In integers, since the array is NULL where offsets are addresses. */
static inline unsigned char *shape_start(const struct shape *shape, const void *array)
{
    return (unsigned char *)((uintptr_t)array + (uintptr_t)shape->offset);
}

void mpjb_items_move(const struct items *items, enum copy_direction direction, const void *array,
                     size_t offset, const void *packed, size_t size);

/* Moves `size` packed bytes, from `offset` on. One item that is a plane goes straight there. */
static inline __attribute__((always_inline)) void items_move(const struct items *items,
                                                             enum copy_direction direction,
                                                             const void *array, size_t offset,
                                                             const void *packed, size_t size)
{
    const struct node *node = items->shape.node;

    if (offset == 0 && size == items->shape.size && node && node->kernel[direction])
        node->kernel[direction](&node->plane, (unsigned char *)packed,
                                shape_start(&items->shape, array));
    else
        mpjb_items_move(items, direction, array, offset, packed, size);
}

/* Scatters `size` bytes from the start, reversing each `width` of them on the way. */
void mpjb_items_scatter_swapped(const struct items *items, void *array, const void *packed,
                                size_t size, size_t width);

#endif
