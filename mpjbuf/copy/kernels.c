/* The portable kernels. Each loop is written once, and compiled for both directions and every
 * kind of block, so that a short block is one or two fixed-size moves. No move leaves its block. */
#include "copy/kernels.h"

#include <mpjbuf_ext.h>

#define SPECIALISED static inline __attribute__((always_inline))

enum move {
    MOVE_EXACT, /* one move of the width */
    MOVE_ENDS,  /* two that overlap */
    MOVE_MEMCPY,
    MOVE_SWAPPED
};

/* X(name, move, width) */
#define BLOCK_KINDS(X)          \
    X(of_1, MOVE_EXACT, 1)      \
    X(of_2, MOVE_EXACT, 2)      \
    X(of_4, MOVE_EXACT, 4)      \
    X(of_8, MOVE_EXACT, 8)      \
    X(of_16, MOVE_EXACT, 16)    \
    X(over_2, MOVE_ENDS, 2)     \
    X(over_4, MOVE_ENDS, 4)     \
    X(over_8, MOVE_ENDS, 8)     \
    X(over_16, MOVE_ENDS, 16)   \
    X(over_32, MOVE_ENDS, 32)   \
    X(over_64, MOVE_ENDS, 64)   \
    X(over_128, MOVE_MEMCPY, 0) \
    X(swapped, MOVE_SWAPPED, 0)

/* All constant in any one kernel. */
struct method {
    enum copy_direction direction;
    enum move move;
    size_t width;
};

SPECIALISED size_t size_of(struct method method, struct copy_block block)
{
    return method.move == MOVE_EXACT ? method.width : block.size;
}

SPECIALISED void move_block(struct method method, struct copy_block block, unsigned char *packed,
                            unsigned char *place)
{
    unsigned char *to = method.direction == COPY_GATHER ? packed : place;
    const unsigned char *from = method.direction == COPY_GATHER ? place : packed;

    switch (method.move) {
    case MOVE_EXACT:
    case MOVE_MEMCPY:
        memcpy(to, from, size_of(method, block));
        break;
    case MOVE_ENDS:
        mpjbuf_copy_ends(to, from, block.size, method.width);
        break;
    case MOVE_SWAPPED:
        mpjb_copy_swapped(to, from, block.size, block.swap);
        break;
    }
}

/* The plan comes by value, or every store of a byte would force it to be loaded again. */
SPECIALISED void move_plane(struct method method, struct copy_plane plane, unsigned char *packed,
                            unsigned char *array)
{
    for (size_t i = 0; i < plane.outer.count; i++) {
        unsigned char *row = array + (ptrdiff_t)i * plane.outer.stride;

#pragma GCC unroll 4
        for (size_t j = 0; j < plane.inner.count; j++) {
            move_block(method, plane.block, packed, row + (ptrdiff_t)j * plane.inner.stride);
            packed += size_of(method, plane.block);
        }
    }
}

SPECIALISED void move_list(struct method method, bool wide, struct copy_list list,
                           unsigned char *packed, unsigned char *array)
{
    size_t size = size_of(method, list.block);

#pragma GCC unroll 4
    for (size_t i = 0; i < list.count; i++)
        move_block(method, list.block, packed + i * size,
                   array + (size_t)copy_index_at(list.indexes, wide, i) * size);
}

struct kernels {
    plane_kernel *plane[2]; /* by direction */
    list_kernel *list[2];
};

#define DEFINE_DIRECTION(name, ...)                                                 \
    static void name##_plane(const struct copy_plane *plane, unsigned char *packed, \
                             unsigned char *array)                                  \
    {                                                                               \
        move_plane((struct method){__VA_ARGS__}, *plane, packed, array);            \
    }                                                                               \
    static void name##_list(const struct copy_list *list, unsigned char *packed,    \
                            unsigned char *array)                                   \
    {                                                                               \
        if (list->wide)                                                             \
            move_list((struct method){__VA_ARGS__}, true, *list, packed, array);    \
        else                                                                        \
            move_list((struct method){__VA_ARGS__}, false, *list, packed, array);   \
    }

#define DEFINE_KERNELS(name, move, width)                         \
    DEFINE_DIRECTION(gather_##name, COPY_GATHER, move, width)     \
    DEFINE_DIRECTION(scatter_##name, COPY_SCATTER, move, width)   \
    static const struct kernels name = {                          \
        .plane = {gather_##name##_plane, scatter_##name##_plane}, \
        .list = {gather_##name##_list, scatter_##name##_list},    \
    };

BLOCK_KINDS(DEFINE_KERNELS)

static const struct kernels *kernels_for(struct copy_block block)
{
    static const struct kernels *const up_to_16[] = {
        &of_1,   &of_2,   &over_2, &of_4,   &over_4, &over_4, &over_4, &of_8,
        &over_8, &over_8, &over_8, &over_8, &over_8, &over_8, &over_8, &of_16,
    };

    if (block.swap)
        return &swapped;
    if (block.size <= 16)
        return up_to_16[block.size - 1];
    if (block.size <= 64)
        return block.size <= 32 ? &over_16 : &over_32;
    return block.size <= 128 ? &over_64 : &over_128;
}

plane_kernel *mpjb_kernel_for_plane(const struct copy_plane *plane, enum copy_direction direction)
{
    return kernels_for(plane->block)->plane[direction];
}

list_kernel *mpjb_kernel_for_list(const struct copy_list *list, enum copy_direction direction)
{
    return kernels_for(list->block)->list[direction];
}
