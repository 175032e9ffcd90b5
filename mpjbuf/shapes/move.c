/* Moves any range of a shape's packed bytes. A range is a broken turn, whole turns and another
 * broken turn, so only its two ends descend the tree and all between goes to kernels in bulk.
 * Invariant: of two bytes that are scattered to one place, the later in packed order stays.
 * A `place` is where a shape's first packed byte lies: its offset has been added already. */
#include "copy/processor.h"
#include "shapes/column.h"
#include "shapes/shape.h"

#include <mpjbuf_ext.h>

#include <sys/param.h>

enum {
    BATCH_BYTES = 4096, /* stays in the first cache while each field has its pass */
    LEAST_BATCH = 4
};

static void move_node(const struct node *node, enum copy_direction direction, unsigned char *packed,
                      unsigned char *place);

SPECIALISED void move_run(enum copy_direction direction, unsigned char *packed,
                          unsigned char *place, size_t size)
{
    if (direction == COPY_GATHER)
        mpjbuf_copy_bytes(packed, place, size);
    else
        mpjbuf_copy_bytes(place, packed, size);
}

SPECIALISED void move_shape(struct shape shape, enum copy_direction direction,
                            unsigned char *packed, unsigned char *place)
{
    if (shape.node)
        move_node(shape.node, direction, packed, place);
    else
        move_run(direction, packed, place, shape.size);
}

SPECIALISED struct part turn_of(const struct node *node, size_t turn)
{
    if (node->kind == NODE_PARTS)
        return node->parts[turn];

    struct part part = {node->body, turn * node->body.size};
    uint64_t index =
        node->kind == NODE_LIST ? copy_index_at(node->indexes, node->wide, turn) : turn;
    part.shape.offset += (ptrdiff_t)index * node->stride;
    return part;
}

/* ---- Many small records, a field at a time ---- */

static void move_fields(const struct node *record, const struct column *batch,
                        unsigned char *packed, unsigned char *place)
{
    for (size_t i = 0; i < record->count; i++) {
        struct part field = turn_of(record, i);

        if (field.shape.node)
            move_fields(field.shape.node, batch, packed + field.start, place + field.shape.offset);
        else
            mpjb_column_move(batch, field.shape.size, packed + field.start,
                             place + field.shape.offset);
    }
}

/* Records that may overlap must be scattered one after another. */
static bool suits_batches(const struct node *loop, enum copy_direction direction, size_t count)
{
    return count >= LEAST_BATCH && loop->body.size <= LARGEST_RECORD &&
           (direction == COPY_GATHER || loop->body.node->span <= magnitude(loop->stride));
}

static void move_batches(const struct node *loop, enum copy_direction direction, size_t count,
                         unsigned char *packed, unsigned char *place)
{
    size_t size = loop->body.size;
    size_t most = LEAST_BATCH + BATCH_BYTES / (size + MIN(magnitude(loop->stride), 2 * size));
    struct column batch = {direction, 0, size, loop->stride, NULL};

    for (size_t done = 0; done < count; done += batch.count) {
        batch.count = MIN(most, count - done);
        move_fields(loop->body.node, &batch, packed + done * size,
                    place + (ptrdiff_t)done * loop->stride);
    }
}

/* ---- Whole turns. Each takes turns `first` to `first + count - 1`, which are not none, with
 * `packed` at the first of them and `place` at the node. ---- */

SPECIALISED void move_each_turn(struct node node, enum node_kind kind,
                                enum copy_direction direction, size_t first, size_t count,
                                unsigned char *packed, unsigned char *place)
{
    node.kind = kind; /* a constant, so that the loop does not ask */
    for (size_t i = first; i < first + count; i++) {
        struct shape shape = turn_of(&node, i).shape;

        move_shape(shape, direction, packed, place + shape.offset);
        packed += shape.size;
    }
}

static void move_loop(const struct node *loop, enum copy_direction direction, size_t first,
                      size_t count, unsigned char *packed, unsigned char *place)
{
    place += (ptrdiff_t)first * loop->stride;
    if (count == 1) {
        move_shape(loop->body, direction, packed, place);
    } else if (loop->kernel[direction]) {
        struct copy_plane plane = loop->plane;

        (loop->body.node ? &plane.outer : &plane.inner)->count = count;
        loop->kernel[direction](&plane, packed, place);
    } else if (suits_batches(loop, direction, count)) {
        move_batches(loop, direction, count, packed, place);
    } else {
        move_each_turn(*loop, NODE_LOOP, direction, 0, count, packed, place);
    }
}

static void move_list(const struct node *node, enum copy_direction direction, size_t first,
                      size_t count, unsigned char *packed, unsigned char *place)
{
    size_t skipped = first * (node->wide ? sizeof(uint64_t) : sizeof(uint32_t));
    struct copy_list list = {.block = {node->body.size, 0},
                             .count = count,
                             .indexes = (const unsigned char *)node->indexes + skipped,
                             .wide = node->wide};

    if (!node->body.node && node->stride == (ptrdiff_t)node->body.size)
        mpjb_copy_run_list(&list, direction, packed, place + node->body.offset);
    else if (!node->body.node && !node->wide)
        mpjb_column_move(
            &(struct column){direction, count, node->body.size, node->stride, list.indexes},
            node->body.size, packed, place + node->body.offset);
    else
        move_each_turn(*node, NODE_LIST, direction, first, count, packed, place);
}

SPECIALISED void move_parts(const struct part *parts, size_t count, enum copy_direction direction,
                            unsigned char *packed, unsigned char *place)
{
    move_each_turn((struct node){.parts = parts}, NODE_PARTS, direction, 0, count, packed, place);
}

static void move_turns(const struct node *node, enum copy_direction direction, size_t first,
                       size_t count, unsigned char *packed, unsigned char *place)
{
    switch (node->kind) {
    case NODE_LOOP:
        move_loop(node, direction, first, count, packed, place);
        break;
    case NODE_LIST:
        move_list(node, direction, first, count, packed, place);
        break;
    case NODE_PARTS:
        if (direction == COPY_GATHER)
            move_parts(node->parts + first, count, COPY_GATHER, packed, place);
        else
            move_parts(node->parts + first, count, COPY_SCATTER, packed, place);
        break;
    }
}

static void move_node(const struct node *node, enum copy_direction direction, unsigned char *packed,
                      unsigned char *place)
{
    if (node->kernel[direction])
        node->kernel[direction](&node->plane, packed, place);
    else
        move_turns(node, direction, 0, node->count, packed, place);
}

/* ---- Ranges ---- */

static size_t turn_holding(const struct node *node, size_t byte)
{
    size_t turn = 0;

    if (node->kind != NODE_PARTS)
        return byte / node->body.size;
    for (size_t left = node->count; left > 1; left -= left / 2)
        if (node->parts[turn + left / 2].start <= byte)
            turn += left / 2;
    return turn;
}

/* Moves the shape's packed bytes from `begin` up to `end`, which is greater. */
static void move_range(struct shape shape, enum copy_direction direction, size_t begin, size_t end,
                       unsigned char *packed, unsigned char *place)
{
    if (!shape.node || end - begin == shape.size) {
        shape.size = end - begin;
        move_shape(shape, direction, packed, place + begin);
        return;
    }

    size_t first = turn_holding(shape.node, begin);
    size_t last = turn_holding(shape.node, end - 1);
    struct part head = turn_of(shape.node, first);
    struct part tail = turn_of(shape.node, last);
    bool tail_is_whole = end - tail.start == tail.shape.size;
    size_t done = 0;

    if (begin > head.start || first == last) {
        done = MIN(end, head.start + head.shape.size) - begin;
        move_range(head.shape, direction, begin - head.start, begin - head.start + done, packed,
                   place + head.shape.offset);
        if (first++ == last)
            return;
    }
    if (last + tail_is_whole > first)
        move_turns(shape.node, direction, first, last + tail_is_whole - first, packed + done,
                   place);
    if (!tail_is_whole)
        move_range(tail.shape, direction, 0, end - tail.start, packed + (tail.start - begin),
                   place + tail.shape.offset);
}

void mpjb_items_move(const struct items *items, enum copy_direction direction, const void *array,
                     size_t offset, const void *packed, size_t size)
{
    struct shape shape = items->shape;
    size_t end = offset + size;
    struct node loop;

    if (size == 0)
        return;
    if (end > shape.size)
        mpjb_shape_repeat_in(&shape, (end - 1) / shape.size + 1, items->extent, &loop);
    move_range(shape, direction, offset, end, (unsigned char *)packed, shape_start(&shape, array));
}

void mpjb_items_scatter_swapped(const struct items *items, void *array, const void *packed,
                                size_t size, size_t width)
{
    unsigned char swapped[BATCH_BYTES];

    for (size_t done = 0; done < size; done += sizeof swapped) {
        size_t step = MIN(sizeof swapped, size - done);

        mpjb_copy_swapped(swapped, (const unsigned char *)packed + done, step, width);
        mpjb_items_move(items, COPY_SCATTER, array, done, swapped, step);
    }
}
