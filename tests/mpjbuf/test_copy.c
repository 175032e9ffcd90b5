/* Regions and index lists against a model that copies one element at a time. Arrays touch a
 * guard page, so a kernel that strays by a byte is killed. */
#include "buffers.h"

enum {
    ROOM = 1 << 16, /* a multiple of any page size */
    MOST = 4096
};

/* Some elements of an array, named by a region or, if `index_type` is set, by a list. */
struct layout {
    mpjbuf_type_t type;
    size_t length;
    size_t offset;
    mpjbuf_dim_t dims[4];
    size_t ndims;
    mpjbuf_type_t index_type;
    size_t count;
    uint64_t places[MOST];
    uint32_t narrow[MOST];
};

/* Where the region's nth element lies. */
static uint64_t place_of(const struct layout *layout, size_t n)
{
    ptrdiff_t place = (ptrdiff_t)layout->offset;

    for (size_t i = layout->ndims; i-- > 0; n /= layout->dims[i].extent)
        place += (ptrdiff_t)(n % layout->dims[i].extent) * layout->dims[i].stride;
    return (uint64_t)place;
}

/* The region reaches both ends of its array, and often has dimensions that merge. */
static void draw_region(struct layout *layout, uint64_t *seed)
{
    ptrdiff_t merging = 1;

    layout->ndims = random_below(seed, 5);
    layout->offset = 0;
    layout->length = layout->count = 1;
    for (size_t i = layout->ndims; i-- > 0;) {
        size_t extent = 1 + random_below(seed, i + 1 == layout->ndims ? 20 : 3);
        ptrdiff_t stride = random_below(seed, 2) ? merging : (ptrdiff_t)random_below(seed, 13) - 6;
        size_t span = (extent - 1) * (size_t)(stride < 0 ? -stride : stride);

        layout->dims[i] = (mpjbuf_dim_t){extent, stride};
        layout->offset += stride < 0 ? span : 0;
        layout->length += span;
        layout->count *= extent;
        merging = stride * (ptrdiff_t)extent;
    }
    for (size_t n = 0; n < layout->count; n++)
        layout->places[n] = place_of(layout, n);
}

static void draw_list(struct layout *layout, uint64_t *seed)
{
    const mpjbuf_type_t types[] = {MPJBUF_INT32, MPJBUF_UINT32, MPJBUF_INT64, MPJBUF_UINT64};

    layout->index_type = types[random_below(seed, COUNT_OF(types))];
    layout->length = 1 + random_below(seed, 40);
    layout->count = random_below(seed, 70);
    for (size_t i = 0; i < layout->count; i++)
        layout->places[i] = layout->narrow[i] = (uint32_t)random_below(seed, layout->length);
}

static int move(mpjbuf_t *buf, bool scatter, void *array, const struct layout *at)
{
    const void *indexes =
        mpjbuf_element_size(at->index_type) == 4 ? (const void *)at->narrow : at->places;

    if (at->index_type && scatter)
        return mpjbuf_scatter_as(buf, array, at->length, indexes, at->count, at->index_type,
                                 at->type);
    if (at->index_type)
        return mpjbuf_gather_as(buf, array, at->length, indexes, at->count, at->index_type,
                                at->type);
    if (scatter)
        return mpjbuf_str_scatter_as(buf, array, at->length, at->offset, at->dims, at->ndims,
                                     at->type);
    return mpjbuf_str_gather_as(buf, array, at->length, at->offset, at->dims, at->ndims, at->type);
}

static void scramble(unsigned char *bytes, size_t size, uint64_t *seed)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = (unsigned char)random_below(seed, 256);
}

static void compare_with_model(mpjbuf_t *buf, unsigned char *array, const struct layout *layout,
                               uint64_t *seed)
{
    static unsigned char packed[ROOM];
    static unsigned char model[ROOM];
    size_t size = mpjbuf_element_size(layout->type);

    scramble(array, layout->length * size, seed);
    mpjbuf_clear(buf);
    mpjbuf_put_section_header(buf, layout->type);
    ASSERT_OK(move(buf, false, array, layout));
    ck_assert_uint_eq(turn_to_reading(buf, layout->type), layout->count);
    ASSERT_OK(mpjbuf_read_as(buf, packed, layout->count, layout->type));
    for (size_t i = 0; i < layout->count; i++)
        memcpy(model + i * size, array + layout->places[i] * size, size);
    ck_assert_mem_eq(packed, model, layout->count * size);

    scramble(packed, layout->count * size, seed);
    memcpy(model, array, layout->length * size);
    for (size_t i = 0; i < layout->count; i++)
        memcpy(model + layout->places[i] * size, packed + i * size, size);
    mpjbuf_clear(buf);
    mpjbuf_write_section_as(buf, packed, layout->count, layout->type);
    turn_to_reading(buf, layout->type);
    ASSERT_OK(move(buf, true, array, layout));
    ck_assert_mem_eq(array, model, layout->length * size);
}

LOOP_TEST(regions_and_lists_match_the_model_in_either_order, 4)
{
    const mpjbuf_type_t types[] = {MPJBUF_BYTE, MPJBUF_INT16, MPJBUF_FLOAT, MPJBUF_DOUBLE,
                                   MPJBUF_DOUBLE_COMPLEX};
    static struct layout layout;
    unsigned char *room = guarded_room(ROOM);
    mpjbuf_t *buf = writing(MPJBUF_BYTE);
    uint64_t seed = (uint64_t)_i;

    mpjbuf_set_byte_order(buf, (mpjbuf_byte_order_t)(_i % 2));
    for (int round = 0; round < 3000; round++) {
        layout.type = types[random_below(&seed, COUNT_OF(types))];
        (_i < 2 ? draw_region : draw_list)(&layout, &seed);
        size_t slack = ROOM - layout.length * mpjbuf_element_size(layout.type);
        compare_with_model(buf, room + (round % 2 ? slack : 0), &layout, &seed);
    }
    mpjbuf_free(buf);
}

TEST(places_outside_the_array_are_refused_even_when_arithmetic_overflows)
{
    static const struct {
        size_t offset;
        mpjbuf_dim_t dims[2];
        const char *words;
    } cases[] = {
        {10, {{1, 1}, {1, 1}}, "starts at element 10"},
        {1, {{2, 5}, {5, 1}}, "reaches element 10"},
        {1, {{3, -1}, {1, 1}}, "reaches element -1"},
        {0, {{3, PTRDIFF_MIN}, {1, 1}}, "overflows at dimension 0"},
        {0, {{2, PTRDIFF_MAX}, {2, 2}}, "overflows at dimension 1"},
        {0, {{SIZE_MAX, 0}, {2, 0}}, "overflows at dimension 1"},
    };
    mpjbuf_t *buf = writing(MPJBUF_FLOAT);
    float array[10] = {0};

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_FAILS(mpjbuf_str_gather(buf, array, 10, cases[i].offset, cases[i].dims, 2),
                     MPJ_EBOUNDS, cases[i].words);
    ASSERT_FAILS(mpjbuf_gather(buf, array, 10, (int[]){0, -1}, 2), MPJ_EBOUNDS, "[1] is -1,");
    ASSERT_FAILS(mpjbuf_gather(buf, array, 10, (int64_t[]){1LL << 32}, 1), MPJ_EBOUNDS,
                 "4294967296");
    ASSERT_FAILS(mpjbuf_gather(buf, array, 0, (unsigned[]){0}, 1), MPJ_EBOUNDS, "array of 0");
    ASSERT_FAILS(mpjbuf_gather(buf, array, 10, (short[]){0}, 1), MPJ_EINVAL, "not int16");
    ASSERT_OK(mpjbuf_str_gather(buf, array, 10, 99, (mpjbuf_dim_t[]){{SIZE_MAX, 9}, {0, 1}}, 2));
    mpjbuf_free(buf);
}

TEST(copy_bytes_moves_exactly_the_size)
{
    unsigned char *end = guarded_room(ROOM) + ROOM;
    uint64_t seed = 1;

    scramble(end - 200, 200, &seed);
    for (size_t size = 0; size < 200; size++) {
        unsigned char to[202] = {0};

        mpjbuf_copy_bytes(to + 1, end - size, size);
        ck_assert(!to[0] && !to[size + 1] && !memcmp(to + 1, end - size, size));
    }
}

TEST(a_copy_past_the_cache_moves_just_its_bytes_at_every_alignment)
{
    _Alignas(64) uint8_t from[512], to[512], expected[512];

    for (size_t i = 0; i < sizeof from; i++)
        from[i] = (uint8_t)(i % 251 + 1);
    for (size_t start = 0; start <= 64; start++) {
        for (size_t size = 0; size < 300; size++) {
            memset(to, 0, sizeof to);
            memset(expected, 0, sizeof expected);
            memcpy(expected + start, from + 3, size);
            mpjbuf_copy_past_cache(to + start, from + 3, size);
            if (memcmp(to, expected, sizeof to) != 0)
                ck_abort_msg("%zu bytes to offset %zu", size, start);
        }
    }
}
