/* Scatters numbers shorter than a word. Gaps may not be written, so each number takes a store of
 * its own; loading a whole word of them at once leaves the memory ports to those stores. */
#include "copy/moves.h"

enum {
    WORD = sizeof(uint64_t),
    TURN = 2 * BATCH
};

/* Stores the number that came first in memory, and drops it from the word. */
SPECIALISED void store_first(unsigned char *to, uint64_t *word, size_t size)
{
    memcpy(to, word, size);
    *word = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? *word << 8 * size : *word >> 8 * size;
}

/* Two batches, which make whole words for numbers of any size. */
SPECIALISED unsigned char *spread_turn(size_t size, const unsigned char *packed,
                                       unsigned char *place, ptrdiff_t stride)
{
    uint64_t word = 0;

#pragma GCC unroll 8
    for (size_t i = 0; i < TURN; i++) {
        if (i * size % WORD == 0)
            memcpy(&word, packed + i * size, WORD);
        store_first(place + (ptrdiff_t)(i % BATCH) * stride, &word, size);
        /* Or the compiler would shift a fresh copy of the word for each number. */
        if (i % 2)
            __asm__("" : "+r"(word));
        if (i % BATCH == BATCH - 1)
            place = advance(place, BATCH, stride);
    }
    return place;
}

SPECIALISED void spread_plane(size_t size, struct copy_plane plane, unsigned char *packed,
                              unsigned char *array)
{
    struct method singly = {.direction = COPY_SCATTER, .move = MOVE_EXACT, .head = size};
    struct copy_loop rest = {plane.inner.count % TURN, plane.inner.stride};

    for (size_t i = 0; i < plane.outer.count; i++) {
        unsigned char *place = array + (ptrdiff_t)i * plane.outer.stride;

        for (size_t turns = plane.inner.count / TURN; turns > 0; turns--, packed += TURN * size)
            place = spread_turn(size, packed, place, plane.inner.stride);
        packed = move_row(singly, plane.block, rest, packed, place);
    }
}

#define DEFINE_SPREAD(size)                                                          \
    static void spread_##size(const struct copy_plane *plane, unsigned char *packed, \
                              unsigned char *array)                                  \
    {                                                                                \
        spread_plane(size, *plane, packed, array);                                   \
    }

DEFINE_SPREAD(1)
DEFINE_SPREAD(2)
DEFINE_SPREAD(4)

plane_kernel *mpjb_kernel_spreading(const struct copy_plane *plane)
{
    static plane_kernel *const by_size[WORD] = {[1] = spread_1, [2] = spread_2, [4] = spread_4};

    return plane->block.size < WORD ? by_size[plane->block.size] : NULL;
}
