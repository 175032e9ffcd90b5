/* The kernels that take one block at a time, which suit any strides: one set for each size. */
#include "copy/moves.h"

/* X(name, move, head, tail) */
#define PORTABLE_KINDS(X)           \
    X(of_1, MOVE_EXACT, 1, 0)       \
    X(of_2, MOVE_EXACT, 2, 0)       \
    X(of_3, MOVE_ENDS, 2, 1)        \
    X(of_4, MOVE_EXACT, 4, 0)       \
    X(up_to_7, MOVE_ENDS, 4, 4)     \
    X(of_8, MOVE_EXACT, 8, 0)       \
    X(up_to_12, MOVE_ENDS, 8, 4)    \
    X(up_to_15, MOVE_ENDS, 8, 8)    \
    X(of_16, MOVE_EXACT, 16, 0)     \
    X(up_to_24, MOVE_ENDS, 16, 8)   \
    X(up_to_32, MOVE_ENDS, 16, 16)  \
    X(up_to_64, MOVE_ENDS, 32, 32)  \
    X(up_to_128, MOVE_ENDS, 64, 64) \
    X(any_size, MOVE_MEMCPY, 0, 0)  \
    X(swapped_2, MOVE_NUMBER, 2, 0) \
    X(swapped_4, MOVE_NUMBER, 4, 0) \
    X(swapped_8, MOVE_NUMBER, 8, 0) \
    X(swapped, MOVE_SWAPPED, 0, 0)

#define AVX2_KINDS(X)                    \
    X(avx2_up_to_40, MOVE_ENDS, 32, 8)   \
    X(avx2_up_to_48, MOVE_ENDS, 32, 16)  \
    X(avx2_up_to_64, MOVE_ENDS, 32, 32)  \
    X(avx2_up_to_96, MOVE_ENDS, 64, 32)  \
    X(avx2_up_to_128, MOVE_ENDS, 96, 32) \
    X(avx2_long, MOVE_VECTORS, 0, 0)

#define DEFINE_DIRECTION(target, name, ...)                                                \
    target static void name##_plane(const struct copy_plane *plane, unsigned char *packed, \
                                    unsigned char *array)                                  \
    {                                                                                      \
        move_plane((struct method){__VA_ARGS__}, *plane, packed, array);                   \
    }                                                                                      \
    target static void name##_list(const struct copy_list *list, unsigned char *packed,    \
                                   unsigned char *array)                                   \
    {                                                                                      \
        if (list->wide)                                                                    \
            move_list((struct method){__VA_ARGS__}, true, *list, packed, array);           \
        else                                                                               \
            move_list((struct method){__VA_ARGS__}, false, *list, packed, array);          \
    }

/* Defines `name`, from a function attribute and the fields of a method after its direction. */
#define DEFINE_KERNELS(target, name, ...)                               \
    DEFINE_DIRECTION(target, gather_##name, COPY_GATHER, __VA_ARGS__)   \
    DEFINE_DIRECTION(target, scatter_##name, COPY_SCATTER, __VA_ARGS__) \
    static const struct block_kernels name = {                          \
        .plane = {gather_##name##_plane, scatter_##name##_plane},       \
        .list = {gather_##name##_list, scatter_##name##_list},          \
    };

#define AS_PORTABLE(name, ...) DEFINE_KERNELS(, name, __VA_ARGS__, 0)
PORTABLE_KINDS(AS_PORTABLE)

#ifdef __x86_64__
#define AS_AVX2(name, ...) DEFINE_KERNELS(AVX2, name, __VA_ARGS__, sizeof(vector))
AVX2_KINDS(AS_AVX2)
DEFINE_KERNELS(AVX512, avx512_long, MOVE_VECTORS, 0, 0, sizeof(wide_vector))

static const struct block_kernels *vector_kernels_for(size_t size)
{
    if (size <= 48)
        return size <= 40 ? &avx2_up_to_40 : &avx2_up_to_48;
    if (size <= 96)
        return size <= 64 ? &avx2_up_to_64 : &avx2_up_to_96;
    if (size <= 128)
        return &avx2_up_to_128;
    if (size > LONGEST_BY_VECTORS)
        return &any_size;
    return copy_has_avx512() ? &avx512_long : &avx2_long;
}
#endif

static const struct block_kernels *swapping_kernels_for(struct copy_block block)
{
    if (block.size != block.swap)
        return &swapped;
    if (block.size == 8)
        return &swapped_8;
    if (block.size == 4)
        return &swapped_4;
    return block.size == 2 ? &swapped_2 : &swapped;
}

const struct block_kernels *mpjb_kernels_for_block(struct copy_block block)
{
    static const struct block_kernels *const up_to_16[] = {
        &of_1,     &of_2,     &of_3,     &of_4,     &up_to_7,  &up_to_7,  &up_to_7,  &of_8,
        &up_to_12, &up_to_12, &up_to_12, &up_to_12, &up_to_15, &up_to_15, &up_to_15, &of_16,
    };

    if (block.swap > 1)
        return swapping_kernels_for(block);
    if (block.size <= 16)
        return up_to_16[block.size - 1];
    if (block.size <= 32)
        return block.size <= 24 ? &up_to_24 : &up_to_32;
#ifdef __x86_64__
    if (copy_has_avx2())
        return vector_kernels_for(block.size);
#endif
    if (block.size <= 128)
        return block.size <= 64 ? &up_to_64 : &up_to_128;
    return &any_size;
}
