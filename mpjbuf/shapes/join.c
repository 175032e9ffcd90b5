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

static struct shape parts_of(struct builder *builder, const struct shape *shapes, size_t count,
                             size_t span)
{
    struct node *node = mpjb_node_new(builder, NODE_PARTS, count * sizeof(struct part));
    struct shape whole = {shapes[0].offset, 0, node};

    if (!node)
        return (struct shape){0};

    struct part *parts = (struct part *)(node + 1);
    for (size_t i = 0; i < count; i++) {
        parts[i] = (struct part){{shapes[i].offset - whole.offset, shapes[i].size, shapes[i].node},
                                 whole.size};
        whole.size += shapes[i].size;
    }
    node->count = count;
    node->parts = parts;
    node->span = span;
    return whole;
}

static struct shape place_alike(struct builder *builder, const struct shape *shapes, size_t count,
                                size_t span)
{
    struct places places = {&shapes->offset, sizeof *shapes, count, 1, shapes->offset};
    for (size_t i = 1; i < count; i++)
        places.lowest = MIN(places.lowest, shapes[i].offset);
    return mpjb_shape_place(builder, (struct shape){0, shapes->size, shapes->node}, places, span);
}

static struct shape merge_and_join(struct builder *builder, struct shape *shapes, size_t count,
                                   size_t span)
{
    count = merge_runs(shapes, count);
    return (are_alike(shapes, count) ? place_alike : parts_of)(builder, shapes, count, span);
}

struct shape mpjb_shape_join(struct builder *builder, struct shape *shapes, size_t count,
                             size_t span)
{
    if (count == 0 || builder->error)
        return (struct shape){0};
    return are_alike(shapes, count) ? place_alike(builder, shapes, count, span)
                                    : merge_and_join(builder, shapes, count, span);
}

/* ---- One shape at many places ---- */

static ptrdiff_t gap_before(struct places places, size_t i)
{
    return places_at(places, i) - places_at(places, i - 1);
}

/* How many places, from `start` up to `end` at most, are each `stride` after the last. */
static size_t evenly_spaced(struct places places, size_t start, size_t end, ptrdiff_t stride)
{
    size_t i = start + 1;

    while (i < end && gap_before(places, i) == stride)
        i++;
    return i - start;
}

/* The length of the evenly spaced rows that two or more places fall into, or 0 if they do not. */
static size_t row_length(struct places places)
{
    ptrdiff_t stride = gap_before(places, 1);
    size_t length = evenly_spaced(places, 0, places.count, stride);

    if (places.count % length)
        return 0;
    for (size_t start = length; start < places.count; start += length)
        if (evenly_spaced(places, start, start + length, stride) < length)
            return 0;
    return length;
}

static struct places row_starts(struct places places, size_t length)
{
    places.lowest -= MIN(0, places_at(places, length - 1) - places_at(places, 0));
    places.step *= length;
    places.count /= length;
    return places;
}

static bool is_lattice(struct places places)
{
    size_t length = places.count > 1 ? row_length(places) : 0;

    return length ? is_lattice(row_starts(places, length)) : places.count == 1;
}

/* Makes each row one body, unless that leaves a list of short loops. */
static bool fold_rows(struct builder *builder, struct shape *body, struct places *places)
{
    size_t length = row_length(*places);
    ptrdiff_t stride = gap_before(*places, 1);
    bool is_run = !body->node && stride == (ptrdiff_t)body->size;

    if (!length || (length < LONG_ROW && !is_run && !is_lattice(row_starts(*places, length))))
        return false;
    mpjb_shape_repeat(builder, body, length, stride);
    *places = row_starts(*places, length);
    return true;
}

/* A few runs that touch must not spoil a long list of alike ones. */
static bool is_worth_merging(size_t touching, size_t count)
{
    return touching && (count <= LONG_ROW || (count - touching) * WORTHWHILE_MERGE <= count);
}

static struct shape merge_places(struct builder *builder, struct shape run, struct places places,
                                 size_t span)
{
    struct scratch scratch;
    struct shape whole = {0};

    if (mpjb_scratch_open(builder, &scratch, places.count)) {
        for (size_t i = 0; i < places.count; i++)
            scratch.shapes[i] = (struct shape){run.offset + places_at(places, i), run.size, NULL};
        whole = merge_and_join(builder, scratch.shapes, places.count, span);
    }
    mpjb_scratch_close(&scratch);
    return whole;
}

static struct shape place_irregularly(struct builder *builder, struct shape body,
                                      struct places places, size_t span)
{
    size_t touching = 0;
    struct shape list = mpjb_list_of_places(builder, body, places, span, &touching);

    if (!list.node || body.node || !is_worth_merging(touching, places.count))
        return list;
    mpjb_node_drop(builder);
    return merge_places(builder, body, places, span);
}

struct shape mpjb_shape_place(struct builder *builder, struct shape body, struct places places,
                              size_t span)
{
    while (places.count > 1 && !builder->error)
        if (!fold_rows(builder, &body, &places))
            return place_irregularly(builder, body, places, span);
    body.offset += places_at(places, 0);
    return body;
}

/* ---- Blocks of one item ---- */

static struct shape join_blocks(struct builder *builder, const struct items *items,
                                struct blocks blocks, struct shape *shapes, size_t span)
{
    struct shape item = items->shape, block = {0};
    bool is_dense = !item.node && items->extent == (ptrdiff_t)item.size;
    size_t count = 0;

    for (size_t i = 0; i < blocks.places.count; i++) {
        size_t size = blocks.lengths[i] * item.size;

        if (size == 0)
            continue;
        /* Equal blocks share one node, by which they are later known to be alike. */
        if (!is_dense && size != block.size) {
            block = item;
            mpjb_shape_repeat(builder, &block, blocks.lengths[i], items->extent);
        }
        shapes[count++] =
            (struct shape){item.offset + places_at(blocks.places, i), size, block.node};
    }
    return mpjb_shape_join(builder, shapes, count, span);
}

/* Short blocks that lie apart. A small record is better moved with others, a block at a time. */
static bool suits_list_of_items(const struct blocks *blocks, size_t item_size)
{
    return blocks->filled > LONG_ROW && blocks->items * item_size > LARGEST_RECORD &&
           blocks->items <= (blocks->filled - blocks->touching) * SHORT_BLOCK;
}

struct shape mpjb_shape_blocks(struct builder *builder, const struct items *items,
                               const struct blocks *blocks, size_t span)
{
    struct scratch scratch;
    struct shape whole = {0};

    if (suits_list_of_items(blocks, items->shape.size))
        whole = mpjb_list_of_items(builder, items, blocks, span);
    if (whole.size)
        return whole;
    if (mpjb_scratch_open(builder, &scratch, blocks->filled))
        whole = join_blocks(builder, items, *blocks, scratch.shapes, span);
    mpjb_scratch_close(&scratch);
    return whole;
}
