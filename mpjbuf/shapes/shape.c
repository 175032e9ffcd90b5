/* Makes nodes, and reduces repeats of a shape to the fewest of them. It never looks more than two
 * nodes deep and copies no subtree, so a repeat takes constant time and memory. */
#include "shapes/shape.h"

#include "shapes/memory.h"

struct node *mpjb_node_new(struct builder *builder, enum node_kind kind, size_t list_size)
{
    struct node *node = builder->error ? NULL : memory_take(sizeof *node + list_size);

    if (!node) {
        builder_fail(builder, MPJ_ENOMEM, "no memory for a datatype's list of %zu bytes",
                     list_size);
        return NULL;
    }
    node->kernel[COPY_GATHER] = node->kernel[COPY_SCATTER] = NULL;
    node->kind = kind;
    node->allocated = sizeof *node + list_size;
    node->next = builder->nodes;
    builder->nodes = node;
    return node;
}

void mpjb_node_drop(struct builder *builder)
{
    struct node *newest = builder->nodes;

    builder->nodes = newest->next;
    memory_give_back(newest, newest->allocated);
}

void mpjb_nodes_free(struct node *nodes)
{
    while (nodes) {
        struct node *next = nodes->next;

        memory_give_back(nodes, nodes->allocated);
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

static bool needs_loop(const struct shape *shape, size_t count, ptrdiff_t stride)
{
    return shape->size && count > 1 && (shape->node || stride != (ptrdiff_t)shape->size);
}

void mpjb_shape_repeat_in(struct shape *shape, size_t count, ptrdiff_t stride, struct node *spare)
{
    struct shape body = {0, shape->size, shape->node};
    bool loops = needs_loop(shape, count, stride);

    shape->size *= count;
    if (shape->size == 0)
        *shape = (struct shape){0};
    if (!loops)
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

void mpjb_shape_repeat(struct builder *builder, struct shape *shape, size_t count, ptrdiff_t stride)
{
    if (!needs_loop(shape, count, stride)) {
        shape->size *= count;
        return;
    }

    struct node *loop = mpjb_node_new(builder, NODE_LOOP, 0);
    if (loop)
        mpjb_shape_repeat_in(shape, count, stride, loop);
}
