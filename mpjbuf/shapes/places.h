/* Makes shapes out of a constructor's lists, which are read where the caller has them. */
#ifndef MPJBUF_PLACES_H
#define MPJBUF_PLACES_H

#include "shapes/shape.h"

struct places {
    const ptrdiff_t *first;
    size_t step; /* from one to the next in the list, in bytes */
    size_t count;
    ptrdiff_t unit;   /* the bytes that each counts in */
    ptrdiff_t lowest; /* of them all, in bytes; forms work it out for shapes */
};

static inline ptrdiff_t places_number(const struct places *places, size_t i)
{
    return *(const ptrdiff_t *)((const char *)places->first + i * places->step);
}

/* In bytes. */
static inline ptrdiff_t places_at(const struct places *places, size_t i)
{
    return places_number(places, i) * places->unit;
}

/* Blocks of one kind of item, whose lengths differ. */
struct blocks {
    struct places *places; /* whose lowest is that of any item */
    const size_t *lengths;
    ptrdiff_t extent;

    /* What a first pass has found. Empty blocks have no part in it. */
    size_t filled;
    size_t items;
    size_t touching; /* blocks that go on from the one before */
};

/* Each of these sets *shape, which is of no use if the builder fails. The caller has checked that
 * it will keep a shape's invariants. It lies within `span` bytes, and nothing given is empty.
 * Structs go by address: a copy of one that was just written must wait for the stores. */

/* ---- join.c ---- */

/* One after another of `shapes`, which are used up. */
void mpjb_shape_join(struct builder *builder, struct shape *shape, struct shape *shapes,
                     size_t count, size_t span);
/* The shape itself at each of the places, which are used up. */
void mpjb_shape_place(struct builder *builder, struct shape *shape, struct places *places,
                      size_t span);
/* Blocks of the shape itself. */
void mpjb_shape_blocks(struct builder *builder, struct shape *shape, const struct blocks *blocks,
                       size_t span);

/* Room for shapes that are to be joined. It may point into itself. */
struct scratch {
    struct shape *shapes;
    size_t size;
    struct shape few[8];
};

/* False if the builder has failed. Either way it must be closed. */
bool mpjb_scratch_open(struct builder *builder, struct scratch *scratch, size_t count);
void mpjb_scratch_close(struct scratch *scratch);

/* ---- indexes.c ---- */

/* A list of the shape at each of two or more places. Its node is the builder's newest. Gives how
 * many places are the shape's size after the one before. */
size_t mpjb_list_of_places(struct builder *builder, struct shape *shape,
                           const struct places *places, size_t span);
/* A list with an index for every item. False, with no change, unless they are whole extents apart.
 */
bool mpjb_list_of_items(struct builder *builder, struct shape *shape, const struct blocks *blocks,
                        size_t span);

#endif
