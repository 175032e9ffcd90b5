/* Reduces lists of shapes to the fewest nodes: finds the strides in them, and merges runs that
 * touch. A search for a pattern stops at the first misfit, so an irregular list pays for none. */
#include "shapes/memory.h"
#include "shapes/places.h"

#include <sys/param.h>

enum {
    LONG_ROW = 8,         /* turns that are worth a kernel call of their own */
    WORTHWHILE_MERGE = 4, /* blocks to a run, on average, from which runs replace a list */
    /* Items to a block, on average. On Zen 3, a move for each of so many takes as long as the
     * branches that one move of any length needs. */
    SHORT_BLOCK = 6
};

bool mpjb_scratch_open(struct builder *builder, struct scratch *scratch, size_t count)
{
    scratch->size = builder->error ? 0 : count * sizeof *scratch->shapes;
    scratch->shapes =
        scratch->size <= sizeof scratch->few ? scratch->few : memory_take(scratch->size);
    if (!scratch->shapes)
        builder_fail(builder, MPJ_ENOMEM, "no memory for a datatype of %zu blocks", count);
    return scratch->shapes && !builder->error;
}

void mpjb_scratch_close(struct scratch *scratch)
{
    if (scratch->shapes != scratch->few)
        memory_give_back(scratch->shapes, scratch->size);
}

/* ---- Shapes that differ ---- */

static bool are_alike(const struct shape *shapes, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (shapes[i].size != shapes[0].size || shapes[i].node != shapes[0].node)
            return false;
    return true;
}

static bool touch(const struct shape *first, const struct shape *second)
{
    return !first->node && !second->node &&
           second->offset - first->offset == (ptrdiff_t)first->size;
}

static size_t merge_runs(struct shape *shapes, size_t count)
{
    size_t runs = 1;

    for (size_t i = 1; i < count; i++)
        if (touch(&shapes[runs - 1], &shapes[i]))
            shapes[runs - 1].size += shapes[i].size;
        else if (runs++ != i)
            shapes[runs - 1] = shapes[i];
    return runs;
}

static void make_parts(struct builder *builder, struct shape *shape, const struct shape *shapes,
                       size_t count, size_t span)
{
    struct node *node = mpjb_node_new(builder, NODE_PARTS, count * sizeof(struct part));
    ptrdiff_t first = shapes[0].offset;
    size_t size = 0;

    if (!node)
        return;

    struct part *parts = (struct part *)(node + 1);
    for (size_t i = 0; i < count; i++) {
        parts[i] = (struct part){{shapes[i].offset - first, shapes[i].size, shapes[i].node}, size};
        size += shapes[i].size;
    }
    node->count = count;
    node->parts = parts;
    node->span = span;
    *shape = (struct shape){first, size, node};
}

static void place_alike(struct builder *builder, struct shape *shape, const struct shape *shapes,
                        size_t count, size_t span)
{
    struct places places = {&shapes->offset, sizeof *shapes, count, 1, shapes->offset};

    for (size_t i = 1; i < count; i++)
        places.lowest = MIN(places.lowest, shapes[i].offset);
    *shape = (struct shape){0, shapes->size, shapes->node};
    mpjb_shape_place(builder, shape, &places, span);
}

static void merge_and_join(struct builder *builder, struct shape *shape, struct shape *shapes,
                           size_t count, size_t span)
{
    count = merge_runs(shapes, count);
    (are_alike(shapes, count) ? place_alike : make_parts)(builder, shape, shapes, count, span);
}

void mpjb_shape_join(struct builder *builder, struct shape *shape, struct shape *shapes,
                     size_t count, size_t span)
{
    if (count == 0 || builder->error)
        return;
    if (are_alike(shapes, count))
        place_alike(builder, shape, shapes, count, span);
    else
        merge_and_join(builder, shape, shapes, count, span);
}

/* ---- One shape at many places ---- */

static ptrdiff_t gap_before(const struct places *places, size_t i)
{
    return places_at(places, i) - places_at(places, i - 1);
}

/* How many places, from `start` up to `end` at most, are each `stride` after the last. */
static size_t evenly_spaced(const struct places *places, size_t start, size_t end, ptrdiff_t stride)
{
    size_t i = start + 1;

    while (i < end && gap_before(places, i) == stride)
        i++;
    return i - start;
}

/* The length of the evenly spaced rows that two or more places fall into, or 0 if they do not. */
static size_t row_length(const struct places *places)
{
    ptrdiff_t stride = gap_before(places, 1);
    size_t length = evenly_spaced(places, 0, places->count, stride);

    if (places->count % length)
        return 0;
    for (size_t start = length; start < places->count; start += length)
        if (evenly_spaced(places, start, start + length, stride) < length)
            return 0;
    return length;
}

static void keep_row_starts(struct places *places, size_t length)
{
    places->lowest -= MIN(0, places_at(places, length - 1) - places_at(places, 0));
    places->step *= length;
    places->count /= length;
}

/* Whether rows of `length` fall into rows in their turn, and so on until one is left. */
static bool is_lattice(struct places places, size_t length)
{
    for (; length && length < places.count; length = row_length(&places))
        keep_row_starts(&places, length);
    return length != 0;
}

/* Makes each row one body, unless that leaves a list of short loops. */
static bool fold_rows(struct builder *builder, struct shape *body, struct places *places)
{
    size_t length = row_length(places);
    ptrdiff_t stride = gap_before(places, 1);
    bool is_run = !body->node && stride == (ptrdiff_t)body->size;

    if (!length || (length < LONG_ROW && !is_run && !is_lattice(*places, length)))
        return false;
    mpjb_shape_repeat(builder, body, length, stride);
    keep_row_starts(places, length);
    return true;
}

/* A few runs that touch must not spoil a long list of alike ones. */
static bool is_worth_merging(size_t touching, size_t count)
{
    return touching && (count <= LONG_ROW || (count - touching) * WORTHWHILE_MERGE <= count);
}

static void merge_places(struct builder *builder, struct shape *shape, struct shape run,
                         const struct places *places, size_t span)
{
    struct scratch scratch;

    if (mpjb_scratch_open(builder, &scratch, places->count)) {
        for (size_t i = 0; i < places->count; i++)
            scratch.shapes[i] = (struct shape){run.offset + places_at(places, i), run.size, NULL};
        merge_and_join(builder, shape, scratch.shapes, places->count, span);
    }
    mpjb_scratch_close(&scratch);
}

static void place_irregularly(struct builder *builder, struct shape *shape,
                              const struct places *places, size_t span)
{
    struct shape body = *shape;
    size_t touching = mpjb_list_of_places(builder, shape, places, span);

    if (!builder->error && !body.node && is_worth_merging(touching, places->count)) {
        mpjb_node_drop(builder);
        merge_places(builder, shape, body, places, span);
    }
}

void mpjb_shape_place(struct builder *builder, struct shape *shape, struct places *places,
                      size_t span)
{
    while (places->count > 1 && fold_rows(builder, shape, places))
        continue;
    if (places->count > 1)
        place_irregularly(builder, shape, places, span);
    else
        shape->offset += places_at(places, 0);
}

/* ---- Blocks of one item ---- */

/* Makes a shape of each block that is not empty, and gives their number. */
static size_t shape_each(struct builder *builder, const struct shape *item,
                         const struct blocks *blocks, struct shape *shapes)
{
    bool is_dense = !item->node && blocks->extent == (ptrdiff_t)item->size;
    struct shape block = {0};
    size_t count = 0;

    for (size_t i = 0; i < blocks->places->count; i++) {
        size_t size = blocks->lengths[i] * item->size;

        if (size == 0)
            continue;
        /* Equal blocks share one node, by which they are later known to be alike. */
        if (!is_dense && size != block.size) {
            block = *item;
            mpjb_shape_repeat(builder, &block, blocks->lengths[i], blocks->extent);
        }
        shapes[count++] =
            (struct shape){item->offset + places_at(blocks->places, i), size, block.node};
    }
    return count;
}

/* Short blocks that lie apart. A small record is better moved with others, a block at a time. */
static bool suits_list_of_items(const struct blocks *blocks, size_t item_size)
{
    return blocks->filled > LONG_ROW && blocks->items * item_size > LARGEST_RECORD &&
           blocks->items <= (blocks->filled - blocks->touching) * SHORT_BLOCK;
}

void mpjb_shape_blocks(struct builder *builder, struct shape *shape, const struct blocks *blocks,
                       size_t span)
{
    struct scratch scratch;

    if (suits_list_of_items(blocks, shape->size) &&
        mpjb_list_of_items(builder, shape, blocks, span))
        return;
    if (mpjb_scratch_open(builder, &scratch, blocks->filled)) {
        size_t count = shape_each(builder, shape, blocks, scratch.shapes);

        mpjb_shape_join(builder, shape, scratch.shapes, count, span);
    }
    mpjb_scratch_close(&scratch);
}
