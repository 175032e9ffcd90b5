/* Reduces repeats and lists of shapes to the fewest nodes. It never looks more than two nodes
 * deep and copies no subtree, so time and memory follow the constructor's own arguments. */
#include "shapes/shape.h"

#include <stdlib.h>

enum {
    LONG_ROW = 8,        /* turns that are worth a kernel call of their own */
    WORTHWHILE_MERGE = 4 /* blocks to a run, on average, from which runs replace a list */
};

static struct node *node_new(struct builder *builder, size_t count, size_t entry_size)
{
    struct node *node = builder->error ? NULL : malloc(sizeof *node + count * entry_size);

    if (!node) {
        builder_fail(builder, MPJ_ENOMEM, "no memory for a datatype's list of %zu", count);
        return NULL;
    }
    node->next = builder->nodes;
    builder->nodes = node;
    return node;
}

void mpjb_nodes_free(struct node *nodes)
{
    while (nodes) {
        struct node *next = nodes->next;

        free(nodes);
        nodes = next;
    }
}

/* ---- Repeating ---- */

static bool continues(const struct node *loop, ptrdiff_t stride)
{
    ptrdiff_t next;

    return !__builtin_mul_overflow(loop->count, loop->stride, &next) && next == stride;
}

static void choose_kernels(struct node *loop)
{
    const struct node *inner = loop->body.node;
    struct copy_loop turns = {loop->count, loop->stride};

    if (!inner)
        loop->plane = (struct copy_plane){{loop->body.size, 0}, turns, {1, 0}};
    else if (inner->kind == NODE_LOOP && !inner->body.node)
        loop->plane = (struct copy_plane){inner->plane.block, inner->plane.inner, turns};
    else
        return;
    loop->kernel[COPY_GATHER] = mpjb_kernel_for_plane(&loop->plane, COPY_GATHER);
    loop->kernel[COPY_SCATTER] = mpjb_kernel_for_plane(&loop->plane, COPY_SCATTER);
}

void mpjb_shape_repeat_in(struct shape *shape, size_t count, ptrdiff_t stride, struct node *spare)
{
    struct shape body = {0, shape->size, shape->node};

    shape->size *= count;
    if (shape->size == 0)
        *shape = (struct shape){0};
    if (shape->size == 0 || count == 1 || (!body.node && stride == (ptrdiff_t)body.size))
        return;
    if (body.node && body.node->kind == NODE_LOOP && continues(body.node, stride)) {
        count *= body.node->count;
        stride = body.node->stride;
        body = body.node->body;
    }
    spare->kernel[COPY_GATHER] = spare->kernel[COPY_SCATTER] = NULL;
    spare->kind = NODE_LOOP;
    spare->count = count;
    spare->stride = stride;
    spare->body = body;
    spare->span = (body.node ? body.node->span : body.size) + (count - 1) * magnitude(stride);
    choose_kernels(spare);
    shape->node = spare;
}

/* Gives `shape` a lasting copy of `draft` as its node. */
static struct shape keep(struct shape shape, struct node draft, struct node *node)
{
    if (!node)
        return (struct shape){0};
    draft.next = node->next;
    *node = draft;
    shape.node = node;
    return shape;
}

struct shape mpjb_shape_repeat(struct builder *builder, struct shape shape, size_t count,
                               ptrdiff_t stride)
{
    struct node draft = {0};

    mpjb_shape_repeat_in(&shape, count, stride, &draft);
    return shape.node == &draft ? keep(shape, draft, node_new(builder, 0, 0)) : shape;
}

/* ---- Finding strides in a list ---- */

static bool are_alike(const struct shape *shapes, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (shapes[i].size != shapes[0].size || shapes[i].node != shapes[0].node)
            return false;
    return true;
}

static ptrdiff_t gap_before(const struct shape *shapes, size_t i, size_t step)
{
    return shapes[i * step].offset - shapes[(i - 1) * step].offset;
}

/* Taking `count` shapes `step` apart, two or more: the length of the evenly spaced rows that they
 * fall into, or 0 if they do not. */
static size_t row_length(const struct shape *shapes, size_t count, size_t step)
{
    ptrdiff_t stride = gap_before(shapes, 1, step);
    size_t length = 2;

    while (length < count && gap_before(shapes, length, step) == stride)
        length++;
    if (count % length)
        return 0;
    for (size_t i = length; i < count; i++)
        if (i % length && gap_before(shapes, i, step) != stride)
            return 0;
    return length;
}

static bool is_lattice(const struct shape *shapes, size_t count, size_t step)
{
    size_t length = count > 1 ? row_length(shapes, count, step) : 0;

    return length ? is_lattice(shapes, count / length, step * length) : count == 1;
}

static bool touch(struct shape first, struct shape second)
{
    return !first.node && !second.node && second.offset - first.offset == (ptrdiff_t)first.size;
}

/* Makes each row of alike shapes one shape, unless that leaves a list of short loops. */
static size_t fold_rows(struct builder *builder, struct shape *shapes, size_t count)
{
    size_t length = are_alike(shapes, count) ? row_length(shapes, count, 1) : 0;

    if (!length ||
        (length < LONG_ROW && !touch(shapes[0], shapes[1]) && !is_lattice(shapes, count, 1)))
        return count;

    struct shape row = mpjb_shape_repeat(builder, shapes[0], length, gap_before(shapes, 1, 1));
    for (size_t i = 0; i < count / length; i++)
        shapes[i] = (struct shape){shapes[i * length].offset, row.size, row.node};
    return count / length;
}

/* Joins runs that touch, unless a few of them would spoil a list of alike ones. */
static size_t merge_runs(struct shape *shapes, size_t count)
{
    size_t runs = 1;

    for (size_t i = 1; i < count; i++)
        runs += !touch(shapes[i - 1], shapes[i]);
    if (runs * WORTHWHILE_MERGE > count && count > LONG_ROW && are_alike(shapes, count))
        return count;
    runs = 1;
    for (size_t i = 1; i < count; i++)
        if (touch(shapes[runs - 1], shapes[i]))
            shapes[runs - 1].size += shapes[i].size;
        else
            shapes[runs++] = shapes[i];
    return runs;
}

/* ---- Lists that stay lists ---- */

/* Indexes count from the lowest shape: in whole blocks if they can, as list kernels need. */
static struct shape list_of(struct builder *builder, const struct shape *shapes, size_t count,
                            size_t span)
{
    struct shape first = shapes[0];
    ptrdiff_t lowest = first.offset;
    ptrdiff_t stride = (ptrdiff_t)first.size;

    for (size_t i = 1; i < count; i++) {
        lowest = shapes[i].offset < lowest ? shapes[i].offset : lowest;
        stride = gap_before(shapes, i, 1) % stride ? 1 : stride;
    }

    bool wide = span / (size_t)stride > INT32_MAX;
    struct node *node = node_new(builder, count, wide ? sizeof(uint64_t) : sizeof(uint32_t));
    void *indexes = node ? node + 1 : NULL;
    for (size_t i = 0; indexes && i < count; i++)
        if (wide)
            ((uint64_t *)indexes)[i] = (uint64_t)((shapes[i].offset - lowest) / stride);
        else
            ((uint32_t *)indexes)[i] = (uint32_t)((shapes[i].offset - lowest) / stride);
    return keep((struct shape){first.offset, first.size * count, NULL},
                (struct node){.kind = NODE_LIST,
                              .wide = wide,
                              .count = count,
                              .stride = stride,
                              .body = {lowest - first.offset, first.size, first.node},
                              .indexes = indexes,
                              .span = span},
                node);
}

static struct shape parts_of(struct builder *builder, const struct shape *shapes, size_t count,
                             size_t span)
{
    struct node *node = node_new(builder, count, sizeof(struct part));
    struct part *parts = node ? (struct part *)(node + 1) : NULL;
    struct shape whole = {shapes[0].offset, 0, NULL};

    for (size_t i = 0; parts && i < count; i++) {
        parts[i] = (struct part){shapes[i], whole.size};
        parts[i].shape.offset -= whole.offset;
        whole.size += shapes[i].size;
    }
    return keep(whole,
                (struct node){.kind = NODE_PARTS, .count = count, .parts = parts, .span = span},
                node);
}

struct shape mpjb_shape_join(struct builder *builder, struct shape *shapes, size_t count,
                             size_t span)
{
    while (count > 1 && !builder->error) {
        size_t fewer = fold_rows(builder, shapes, count);

        if (fewer == count)
            fewer = merge_runs(shapes, count);
        if (fewer == count)
            return (are_alike(shapes, count) ? list_of : parts_of)(builder, shapes, count, span);
        count = fewer;
    }
    return count == 1 ? shapes[0] : (struct shape){0};
}
