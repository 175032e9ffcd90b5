/* Gathers short blocks that lie close together: loads windows of 16 bytes, gaps and all, and
 * shuffles the blocks in them into one store.
 * Invariant: a window lies between its row's first byte and last, and a store inside the row's
 * packed bytes. Gaps are far shorter than a page, so none can be unmapped. */
#include "copy/kernels.h"
#include "copy/processor.h"

#include <sys/param.h>

#ifdef __x86_64__
enum {
    WINDOW = sizeof(__m128i),
    MOST_WINDOWS = 4,
    LONGEST_STRIDE = 128,
    /* In blocks. On Zen 3, fewer repay neither a row's ragged end nor working out the pattern. */
    SHORTEST_ROW = 64,
    SMALLEST_PLANE = 256
};

/* One step of a row, which makes one store. */
struct pattern {
    size_t blocks;
    size_t windows;
    size_t window_stride;
    __m128i picks[MOST_WINDOWS]; /* for each byte of the store, its place in the window */
};

AVX2 static struct pattern pattern_for(size_t size, size_t stride)
{
    size_t per_window = (WINDOW - size) / stride + 1;
    struct pattern pattern = {.blocks = MIN(WINDOW / size, MOST_WINDOWS * per_window),
                              .window_stride = per_window * stride};
    unsigned char places[2 * WINDOW] = {0};

    pattern.windows = (pattern.blocks + per_window - 1) / per_window;
    for (size_t i = 0; i < pattern.blocks; i++)
        _mm_storeu_si128((void *)(places + i * size),
                         _mm_add_epi8(copy_byte_numbers(), _mm_set1_epi8((char)(i * stride))));
    for (size_t i = 0; i < pattern.windows; i++) {
        __m128i place = _mm_sub_epi8(_mm_loadu_si128((const void *)places),
                                     _mm_set1_epi8((char)(i * pattern.window_stride)));

        /* A place outside the window gets its top bit set, and so picks a zero. */
        pattern.picks[i] = _mm_adds_epu8(place, _mm_set1_epi8(0x80 - WINDOW));
    }
    return pattern;
}

AVX2 SPECIALISED void run_steps(size_t windows, struct pattern pattern, size_t steps,
                                size_t to_step, size_t from_step, unsigned char *to,
                                const unsigned char *from)
{
#pragma GCC unroll 4
    for (; steps > 0; steps--, to += to_step, from += from_step) {
        __m128i picked = _mm_setzero_si128();

#pragma GCC unroll 4
        for (size_t i = 0; i < windows; i++) {
            __m128i window = _mm_loadu_si128((const void *)(from + i * pattern.window_stride));

            picked = _mm_or_si128(picked, _mm_shuffle_epi8(window, pattern.picks[i]));
        }
        _mm_storeu_si128((void *)to, picked);
    }
}

AVX2 static void gather_row(const struct pattern *pattern, size_t steps, size_t size, size_t stride,
                            unsigned char *to, const unsigned char *from)
{
    size_t to_step = pattern->blocks * size;
    size_t from_step = pattern->blocks * stride;

    if (pattern->windows == 1)
        run_steps(1, *pattern, steps, to_step, from_step, to, from);
    else if (pattern->windows == 2)
        run_steps(2, *pattern, steps, to_step, from_step, to, from);
    else if (pattern->windows == 3)
        run_steps(3, *pattern, steps, to_step, from_step, to, from);
    else
        run_steps(4, *pattern, steps, to_step, from_step, to, from);
}

AVX2 static void gather_by_shuffles(const struct copy_plane *plane, unsigned char *packed,
                                    unsigned char *array)
{
    if (plane->inner.count < SHORTEST_ROW ||
        plane->inner.count * plane->outer.count < SMALLEST_PLANE) {
        copy_block_by_block(plane, COPY_GATHER, packed, array);
        return;
    }

    size_t size = plane->block.size;
    size_t stride = (size_t)plane->inner.stride;
    struct pattern pattern = pattern_for(size, stride);
    /* The blocks left for last reach at least a window past the final step, on both sides. */
    size_t steps = (plane->inner.count - WINDOW / size - 1) / pattern.blocks;
    size_t done = steps * pattern.blocks;
    struct copy_plane rest = {
        plane->block, {plane->inner.count - done, plane->inner.stride}, {1, 0}};

    for (size_t i = 0; i < plane->outer.count; i++) {
        unsigned char *row = array + (ptrdiff_t)i * plane->outer.stride;

        gather_row(&pattern, steps, size, stride, packed, row);
        copy_block_by_block(&rest, COPY_GATHER, packed + done * size, row + done * stride);
        packed += plane->inner.count * size;
    }
}

/* A window pays when it holds two blocks, or one that would otherwise take two moves. */
static bool is_worth_windows(size_t size, size_t stride)
{
    if (size >= 8)
        return size > 8 && size < WINDOW && stride <= LONGEST_STRIDE;
    return stride + size <= WINDOW;
}
#endif

plane_kernel *mpjb_kernel_shuffling(const struct copy_plane *plane)
{
#ifdef __x86_64__
    if (MAY_READ_GAPS && plane->inner.stride >= (ptrdiff_t)plane->block.size &&
        is_worth_windows(plane->block.size, (size_t)plane->inner.stride) && copy_has_avx2())
        return gather_by_shuffles;
#endif
    (void)plane;
    return NULL;
}
