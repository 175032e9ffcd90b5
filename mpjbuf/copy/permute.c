/* Moves short blocks that lie close together with AVX-512: one permutation takes all those in a
 * window of 64 bytes to their packed places, or back.
 * Invariant: masks keep every load and store to the blocks and their packed bytes. */
#include "copy/kernels.h"
#include "copy/processor.h"

#ifdef __x86_64__
enum {
    WINDOW = sizeof(__m512i),
    /* In blocks. Fewer do not repay working out the pattern. */
    SHORTEST_ROW = 8,
    SMALLEST_PLANE = 64
};

/* Which bytes of a window, and of a vector of packed bytes, belong to its blocks. */
struct masks {
    uint64_t in_array, packed;
};

AVX512 SPECIALISED struct masks masks_for(size_t blocks, size_t size, size_t stride)
{
    uint64_t pattern = _bzhi_u64(UINT64_MAX, (unsigned)size);

    for (size_t period = stride; period < WINDOW; period *= 2)
        pattern |= pattern << period;
    return (struct masks){_bzhi_u64(pattern, (unsigned)(blocks * stride)),
                          _bzhi_u64(UINT64_MAX, (unsigned)(blocks * size))};
}

/* For each byte that is stored, its place among those that were loaded. */
AVX512 SPECIALISED __m512i picks_for(enum copy_direction direction, struct masks masks)
{
    const __m512i numbers = _mm512_set_epi64(
        0x3f3e3d3c3b3a3938, 0x3736353433323130, 0x2f2e2d2c2b2a2928, 0x2726252423222120,
        0x1f1e1d1c1b1a1918, 0x1716151413121110, 0x0f0e0d0c0b0a0908, 0x0706050403020100);

    return direction == COPY_GATHER ? _mm512_maskz_compress_epi8(masks.in_array, numbers)
                                    : _mm512_maskz_expand_epi8(masks.in_array, numbers);
}

AVX512 SPECIALISED void move_window(enum copy_direction direction, __m512i picks,
                                    struct masks masks, unsigned char *packed, unsigned char *place)
{
    if (direction == COPY_GATHER)
        _mm512_mask_storeu_epi8(
            packed, masks.packed,
            _mm512_permutexvar_epi8(picks, _mm512_maskz_loadu_epi8(masks.in_array, place)));
    else
        _mm512_mask_storeu_epi8(
            place, masks.in_array,
            _mm512_permutexvar_epi8(picks, _mm512_maskz_loadu_epi8(masks.packed, packed)));
}

AVX512 SPECIALISED void permute(enum copy_direction direction, const struct copy_plane *given,
                                unsigned char *packed, unsigned char *array)
{
    struct copy_plane plane = *given;

    if (plane.inner.count < SHORTEST_ROW ||
        plane.inner.count * plane.outer.count < SMALLEST_PLANE) {
        copy_block_by_block(given, direction, packed, array);
        return;
    }

    size_t size = plane.block.size, stride = (size_t)plane.inner.stride;
    size_t blocks = (WINDOW - size) / stride + 1;
    size_t windows = plane.inner.count / blocks, left_over = plane.inner.count % blocks;
    struct masks whole = masks_for(blocks, size, stride), last = masks_for(left_over, size, stride);
    __m512i picks = picks_for(direction, whole);

    for (size_t row = 0; row < plane.outer.count; row++) {
        uintptr_t place = (uintptr_t)array + row * (uintptr_t)plane.outer.stride;

        for (size_t i = 0; i < windows; i++, packed += blocks * size, place += blocks * stride)
            move_window(direction, picks, whole, packed, (unsigned char *)place);
        if (left_over)
            move_window(direction, picks, last, packed, (unsigned char *)place);
        packed += left_over * size;
    }
}

AVX512 static void gather(const struct copy_plane *plane, unsigned char *packed,
                          unsigned char *array)
{
    permute(COPY_GATHER, plane, packed, array);
}

AVX512 static void scatter(const struct copy_plane *plane, unsigned char *packed,
                           unsigned char *array)
{
    permute(COPY_SCATTER, plane, packed, array);
}
#endif

plane_kernel *mpjb_kernel_permuting(const struct copy_plane *plane, enum copy_direction direction)
{
#ifdef __x86_64__
    ptrdiff_t size = (ptrdiff_t)plane->block.size, stride = plane->inner.stride;
    /* A window pays when it holds three blocks, or two that would each take two moves. */
    ptrdiff_t gaps = size & (size - 1) ? 1 : 2;

    if (stride >= size && stride <= (WINDOW - size) / gaps && copy_has_avx512())
        return direction == COPY_GATHER ? gather : scatter;
#endif
    (void)plane;
    (void)direction;
    return NULL;
}
