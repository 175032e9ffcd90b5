/* Copies a plane whose outer loop is the contiguous one, in square tiles, so that a cache line is
 * used whole while it is at hand. Tiles overlap at the edges, and never leave the plane.
 * This changes the order of the moves, so a scatter whose blocks overlap goes block by block. */
#include "copy/kernels.h"
#include "copy/processor.h"

#include <string.h>

enum {
    CROWDING_PITCH = 1024,
    LONGEST_DIAGONAL = 32 /* tiles */
};

/* Row r, column c of `from` goes to row c, column r of `to`. Pitches are in bytes. */
struct matrices {
    unsigned char *to;
    ptrdiff_t to_pitch;
    const unsigned char *from;
    ptrdiff_t from_pitch;
    size_t rows;
    size_t columns;
};

typedef void tile_mover(unsigned char *to, ptrdiff_t to_pitch, const unsigned char *from,
                        ptrdiff_t from_pitch);

/* A line's worth of elements, but not so many lines that they evict each other. */
SPECIALISED size_t side_of(size_t size)
{
    return size < 4 ? 16 : CACHE_LINE / size;
}

#define DEFINE_TILE(size)                                                                         \
    static void tile_##size(unsigned char *to, ptrdiff_t to_pitch, const unsigned char *from,     \
                            ptrdiff_t from_pitch)                                                 \
    {                                                                                             \
        for (ptrdiff_t c = 0; c < (ptrdiff_t)side_of(size); c++)                                  \
            for (ptrdiff_t r = 0; r < (ptrdiff_t)side_of(size); r++)                              \
                memcpy(to + c * to_pitch + r * (size), from + r * from_pitch + c * (size), size); \
    }

DEFINE_TILE(1)
DEFINE_TILE(2)
DEFINE_TILE(4)
DEFINE_TILE(8)
DEFINE_TILE(16)

#ifdef __x86_64__
AVX2 SPECIALISED __m256i load_halves(const unsigned char *low, ptrdiff_t distance)
{
    return _mm256_loadu2_m128i((const void *)(low + distance), (const void *)low);
}

AVX2 static inline void avx2_tile_8(unsigned char *to, ptrdiff_t to_pitch,
                                    const unsigned char *from, ptrdiff_t from_pitch)
{
    for (ptrdiff_t c = 0; c < 8; c += 2) {
        __m256i rows[4];

        for (ptrdiff_t i = 0; i < 4; i++)
            rows[i] = load_halves(from + (i / 2 * 4 + i % 2) * from_pitch + c * 8, 2 * from_pitch);
        __m256i_u *even = (void *)(to + c * to_pitch);
        __m256i_u *odd = (void *)(to + (c + 1) * to_pitch);

        even[0] = _mm256_unpacklo_epi64(rows[0], rows[1]);
        even[1] = _mm256_unpacklo_epi64(rows[2], rows[3]);
        odd[0] = _mm256_unpackhi_epi64(rows[0], rows[1]);
        odd[1] = _mm256_unpackhi_epi64(rows[2], rows[3]);
    }
}

/* Eight rows of four. */
AVX2 SPECIALISED void avx2_strip_4(unsigned char *to, ptrdiff_t to_pitch, const unsigned char *from,
                                   ptrdiff_t from_pitch)
{
    __m256i rows[4];

    for (ptrdiff_t r = 0; r < 4; r++)
        rows[r] = load_halves(from + r * from_pitch, 4 * from_pitch);

    __m256i upper[] = {_mm256_unpacklo_epi32(rows[0], rows[1]),
                       _mm256_unpackhi_epi32(rows[0], rows[1])};
    __m256i lower[] = {_mm256_unpacklo_epi32(rows[2], rows[3]),
                       _mm256_unpackhi_epi32(rows[2], rows[3])};
    for (ptrdiff_t i = 0; i < 2; i++) {
        _mm256_storeu_si256((void *)(to + 2 * i * to_pitch),
                            _mm256_unpacklo_epi64(upper[i], lower[i]));
        _mm256_storeu_si256((void *)(to + (2 * i + 1) * to_pitch),
                            _mm256_unpackhi_epi64(upper[i], lower[i]));
    }
}

AVX2 static inline void avx2_tile_4(unsigned char *to, ptrdiff_t to_pitch,
                                    const unsigned char *from, ptrdiff_t from_pitch)
{
    for (ptrdiff_t c = 0; c < 16; c += 4)
        for (ptrdiff_t r = 0; r < 16; r += 8)
            avx2_strip_4(to + c * to_pitch + r * 4, to_pitch, from + r * from_pitch + c * 4,
                         from_pitch);
}
#endif

/* How one side of a matrix is cut: at aligned addresses, with the end tiles moved inside. */
struct tiling {
    size_t tiles;
    size_t skew; /* how far before the matrix an aligned first tile would start */
    size_t last; /* where the last tile starts */
};

SPECIALISED struct tiling tiling_of(size_t count, const void *first, size_t size)
{
    size_t side = side_of(size);
    size_t skew = count > 4 * side ? (uintptr_t)first / size % side : 0;

    return (struct tiling){(skew + count + side - 1) / side, skew, count - side};
}

SPECIALISED ptrdiff_t tile_start(struct tiling tiling, size_t tile, size_t size)
{
    size_t start = tile ? tile * side_of(size) - tiling.skew : 0;

    return (ptrdiff_t)(start < tiling.last ? start : tiling.last);
}

/* With a pitch that is a multiple of a large power of two, a whole column of tiles competes for a
 * few cache sets. A diagonal uses them all: 80 us against 127 for 512 by 512 doubles on Zen 3. */
static size_t diagonal_length(const struct matrices *m)
{
    return m->to_pitch % CROWDING_PITCH && m->from_pitch % CROWDING_PITCH ? 1 : LONGEST_DIAGONAL;
}

/* Sweeps a diagonal, which wraps around, across each band of rows. */
SPECIALISED void move_tiles(size_t size, tile_mover *move_tile, struct matrices m)
{
    struct tiling down = tiling_of(m.rows, m.to, size);
    struct tiling across = tiling_of(m.columns, m.from, size);
    size_t band = diagonal_length(&m);

    for (size_t top = 0; top < down.tiles; top += band) {
        size_t bottom = top + band < down.tiles ? top + band : down.tiles;

        for (size_t start = 0; start < across.tiles; start++)
            for (size_t i = top, j = start; i < bottom; i++, j = j + 1 < across.tiles ? j + 1 : 0) {
                ptrdiff_t row = tile_start(down, i, size);
                ptrdiff_t column = tile_start(across, j, size);

                move_tile(m.to + column * m.to_pitch + row * (ptrdiff_t)size, m.to_pitch,
                          m.from + row * m.from_pitch + column * (ptrdiff_t)size, m.from_pitch);
            }
    }
}

static bool rows_overlap(const struct copy_plane *plane)
{
    ptrdiff_t length = (ptrdiff_t)(plane->outer.count * plane->block.size);

    return plane->inner.stride < length && plane->inner.stride > -length;
}

SPECIALISED void transpose(size_t size, tile_mover *move_tile, enum copy_direction direction,
                           const struct copy_plane *plane, unsigned char *packed,
                           unsigned char *array)
{
    struct copy_loop inner = plane->inner;
    size_t outer_count = plane->outer.count;
    ptrdiff_t packed_pitch = (ptrdiff_t)(inner.count * size);

    if (inner.count < side_of(size) || outer_count < side_of(size) ||
        (direction == COPY_SCATTER && rows_overlap(plane)))
        copy_block_by_block(plane, direction, packed, array);
    else
        move_tiles(size, move_tile,
                   direction == COPY_GATHER
                       ? (struct matrices){packed, packed_pitch, array, inner.stride, inner.count,
                                           outer_count}
                       : (struct matrices){array, inner.stride, packed, packed_pitch, outer_count,
                                           inner.count});
}

#define DEFINE_DIRECTION(target, name, size, tile, direction)                      \
    target static void name(const struct copy_plane *plane, unsigned char *packed, \
                            unsigned char *array)                                  \
    {                                                                              \
        transpose(size, tile, direction, plane, packed, array);                    \
    }

#define DEFINE_KERNELS(target, size, tile)                                \
    DEFINE_DIRECTION(target, gather_by_##tile, size, tile, COPY_GATHER)   \
    DEFINE_DIRECTION(target, scatter_by_##tile, size, tile, COPY_SCATTER) \
    static plane_kernel *const by_##tile[] = {gather_by_##tile, scatter_by_##tile};

DEFINE_KERNELS(, 1, tile_1)
DEFINE_KERNELS(, 2, tile_2)
DEFINE_KERNELS(, 4, tile_4)
DEFINE_KERNELS(, 8, tile_8)
DEFINE_KERNELS(, 16, tile_16)
#ifdef __x86_64__
DEFINE_KERNELS(AVX2, 4, avx2_tile_4)
DEFINE_KERNELS(AVX2, 8, avx2_tile_8)
#endif

plane_kernel *mpjb_kernel_transposing(const struct copy_plane *plane, enum copy_direction direction)
{
    static plane_kernel *const *const by_size[] = {
        [1] = by_tile_1, [2] = by_tile_2, [4] = by_tile_4, [8] = by_tile_8, [16] = by_tile_16};
    size_t size = plane->block.size;

    if (plane->outer.stride != (ptrdiff_t)size || !by_size[size])
        return NULL;
#ifdef __x86_64__
    if ((size == 4 || size == 8) && copy_has_avx2())
        return (size == 4 ? by_avx2_tile_4 : by_avx2_tile_8)[direction];
#endif
    return by_size[size][direction];
}
