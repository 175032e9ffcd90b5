/* Random trees of datatypes against their models. The items' data touches a guard page at one end
 * or the other, so a copy that strays by a byte is killed. */
#include "model.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    SEEDS = 8,
    ROUNDS = 250,
    ROOM = 1 << 21,
    MOST_ITEMS = 300
};

/* Some items of an array, and where each of their packed bytes lies. */
struct trial {
    uint64_t seed;
    struct model *model;
    size_t length; /* of the array */
    size_t count;
    int64_t picks[MOST_ITEMS];

    unsigned char *room;
    unsigned char *data; /* the array's lowest byte */
    size_t span;
    void *array;
    size_t size;
    size_t places[ROOM]; /* in `data` */
    unsigned char packed[ROOM];
    unsigned char expected[ROOM];
};

static struct trial trial;

static size_t below(size_t bound)
{
    return random_below(&trial.seed, bound);
}

static void scramble(unsigned char *bytes, size_t size)
{
    for (size_t i = 0, noise = below(UINT32_MAX); i < size; i++)
        bytes[i] = (unsigned char)((noise = noise * 69069 + 1) >> 16);
}

static void for_random_types(int seed, void (*check)(void))
{
    unsigned char *pages = mmap(NULL, 3 * ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mpjbuf_type_t leaves[] = {NULL, NULL, MPJBUF_BYTE, MPJBUF_FLOAT, MPJBUF_FLOAT_COMPLEX};

    ck_assert(pages != MAP_FAILED && mprotect(pages + ROOM, ROOM, PROT_READ | PROT_WRITE) == 0);
    trial.room = pages + ROOM;
    trial.seed = (uint64_t)seed + 1;
    for (int i = 0; i < ROUNDS; i++) {
        trial.model = model_draw(&trial.seed, (int)below(5), leaves[below(COUNT_OF(leaves))]);
        trial.length = 1 + below(trial.model->size < 64 && below(4) == 0 ? MOST_ITEMS : 9);
        if (labs(trial.model->upper - trial.model->lower) > 1000)
            trial.length = 1 + trial.length % 9;
        trial.count = trial.length;
        for (size_t j = 0; j < trial.count; j++)
            trial.picks[j] = (int64_t)j;
        check();
        model_free(trial.model);
    }
}

/* With `swapped`, the bytes of each number are listed backwards. */
static void lay_out(bool swapped)
{
    const struct model *model = trial.model;
    ptrdiff_t extent = model->upper - model->lower;
    ptrdiff_t last = (ptrdiff_t)(trial.length - 1) * extent;
    ptrdiff_t lowest = model->true_lower + (last < 0 ? last : 0);

    trial.span = (size_t)(model->true_upper - model->true_lower + labs(last));
    trial.data = trial.room + (below(2) ? ROOM - trial.span : 0);
    trial.array = trial.data - lowest;
    trial.size = 0;
    scramble(trial.data, trial.span);
    for (size_t i = 0; i < trial.count * model->count; i++) {
        struct entry entry = model->entries[i % model->count];
        size_t at = (size_t)(trial.picks[i / model->count] * extent + entry.offset - lowest);

        for (size_t j = 0; j < mpjbuf_element_size(entry.element); j++)
            trial.places[trial.size++] = at + (swapped ? j ^ (width_of(entry.element) - 1) : j);
    }
}

static void assert_gathered(const unsigned char *packed)
{
    for (size_t i = 0; i < trial.size; i++)
        if (packed[i] != trial.data[trial.places[i]])
            ck_abort_msg("packed byte %zu of %zu is wrong", i, trial.size);
}

static void expect_scatter(const unsigned char *packed)
{
    memcpy(trial.expected, trial.data, trial.span);
    for (size_t i = 0; i < trial.size; i++)
        trial.expected[trial.places[i]] = packed[i];
}

static void check_bounds(void)
{
    const struct model *model = trial.model;
    mpjbuf_layout_t layout;
    ptrdiff_t lower, extent;
    size_t size;

    ASSERT_OK(mpjbuf_type_size(model->type, &size));
    ck_assert_uint_eq(size, model->size);
    ASSERT_OK(mpjbuf_type_true_bounds(model->type, &lower, &extent));
    ck_assert(lower == model->true_lower && lower + extent == model->true_upper);
    ASSERT_OK(mpjbuf_type_bounds(model->type, &lower, &extent));
    ck_assert(lower == model->lower && lower + extent == model->upper);
    ASSERT_OK(mpjbuf_type_layout(model->type, 1, &layout));
    ck_assert(layout.size == size && layout.extent == extent);

    bool contiguous = true, mixed = false;
    for (const struct entry *next = model->entries + 1; next < model->entries + model->count;
         next++) {
        contiguous &=
            next->offset - next[-1].offset == (ptrdiff_t)mpjbuf_element_size(next[-1].element);
        mixed |= next->element != next[-1].element;
    }
    ck_assert(layout.contiguous == contiguous);
    ck_assert(!size || !contiguous || layout.first_byte == model->entries[0].offset);
    ck_assert(!size || layout.element == (mixed ? MPJBUF_PACKED : model->entries[0].element));
}

LOOP_TEST(size_bounds_and_layout_are_those_of_the_type_map, SEEDS)
{
    for_random_types(_i, check_bounds);
}

static size_t draw_piece(size_t done)
{
    size_t left = trial.size - done;

    return below(4) ? 1 + below(below(2) || left < 20 ? left : 20) : left;
}

/* Each piece lies against the guard page too, when the array leaves that end free. */
static void check_pieces(void)
{
    lay_out(false);
    for (size_t done = 0, size; done < trial.size; done += size) {
        size = draw_piece(done);

        unsigned char *piece = trial.data == trial.room ? trial.room + ROOM - size : trial.room;
        mpjbuf_pack(trial.model->type, trial.array, done, piece, size);
        memcpy(trial.packed + done, piece, size);
    }
    assert_gathered(trial.packed);
    scramble(trial.packed, trial.size);
    expect_scatter(trial.packed);
    for (size_t done = 0, size; done < trial.size; done += size) {
        size = draw_piece(done);
        mpjbuf_unpack(trial.model->type, trial.array, done, trial.packed + done, size);
    }
    ck_assert(!memcmp(trial.data, trial.expected, trial.span));
}

LOOP_TEST(packing_cut_at_any_bytes_follows_the_type_map_and_spares_the_gaps, SEEDS)
{
    for_random_types(100 + _i, check_pieces);
}

enum way {
    BY_COUNT,
    BY_LIST,
    BY_REGION,
    WAYS
};

/* Rows of items, the last row first. */
static size_t draw_region(mpjbuf_dim_t dims[2])
{
    size_t width = 1 + below(trial.length), rows = trial.length / width, step = 1 + below(2);
    size_t columns = (width - 1) / step + 1;

    dims[0] = (mpjbuf_dim_t){rows, -(ptrdiff_t)width};
    dims[1] = (mpjbuf_dim_t){columns, (ptrdiff_t)step};
    trial.count = rows * columns;
    for (size_t i = 0; i < trial.count; i++)
        trial.picks[i] = (int64_t)((rows - 1 - i / columns) * width + i % columns * step);
    return (rows - 1) * width;
}

static int transfer(mpjbuf_t *buf, bool write, enum way way, size_t start, const mpjbuf_dim_t *dims)
{
    mpjbuf_type_t type = trial.model->type;
    void *array = trial.array;

    if (way == BY_LIST)
        return write ? mpjbuf_gather_as(buf, array, trial.length, trial.picks, trial.count,
                                        MPJBUF_INT64, type)
                     : mpjbuf_scatter_as(buf, array, trial.length, trial.picks, trial.count,
                                         MPJBUF_INT64, type);
    if (way == BY_REGION)
        return write ? mpjbuf_str_gather_as(buf, array, trial.length, start, dims, 2, type)
                     : mpjbuf_str_scatter_as(buf, array, trial.length, start, dims, 2, type);
    return write ? mpjbuf_write_as(buf, array, trial.count, type)
                 : mpjbuf_read_as(buf, array, trial.count, type);
}

static void check_buffer(void)
{
    mpjbuf_byte_order_t order = below(2) ? MPJBUF_BIG_ENDIAN : MPJBUF_LITTLE_ENDIAN;
    enum way way = (enum way)below(WAYS);
    mpjbuf_dim_t dims[2];
    size_t start = way == BY_REGION ? draw_region(dims) : 0, size;
    mpjbuf_layout_t layout;
    const void *bytes;
    mpjbuf_t *buf;

    for (size_t i = 0; way == BY_LIST && i < trial.count; i++)
        trial.picks[i] = (int64_t)below(trial.length);
    ASSERT_OK(mpjbuf_type_layout(trial.model->type, trial.length, &layout));
    lay_out(order != MPJBUF_HOST_ORDER && layout.element != MPJBUF_PACKED);
    ASSERT_OK(mpjbuf_new(0, &buf));
    ASSERT_OK(mpjbuf_set_byte_order(buf, order));
    ASSERT_OK(mpjbuf_put_section_header(buf, trial.model->type));
    ASSERT_OK(transfer(buf, true, way, start, dims));
    size = turn_to_reading(buf, trial.model->type) * mpjbuf_element_size(layout.element);
    ck_assert_uint_eq(size, trial.size);
    ASSERT_OK(mpjbuf_bytes(buf, &bytes, &size));
    assert_gathered((const unsigned char *)bytes + MPJBUF_HEADER_SIZE);

    scramble(trial.data, trial.span);
    expect_scatter((const unsigned char *)bytes + MPJBUF_HEADER_SIZE);
    ASSERT_OK(transfer(buf, false, way, start, dims));
    ck_assert(mpjbuf_at_end(buf) && !memcmp(trial.data, trial.expected, trial.span));
    mpjbuf_free(buf);
}

LOOP_TEST(buffers_take_items_by_count_list_and_region_in_either_byte_order, SEEDS)
{
    for_random_types(200 + _i, check_buffer);
}
