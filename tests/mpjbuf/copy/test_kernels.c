/* Every kernel, at every instruction level of this machine, against a model that copies one byte
 * at a time. Arrays and packed bytes touch guard pages, so a kernel that strays is killed. */
#include "../buffers.h"
#include "copy/kernels.h"
#include "copy/processor.h"

#include <pthread.h>

enum {
    ROOM = 1 << 20, /* a multiple of any page size */
    MARGIN = 64,    /* checked on the side that has no guard page */
    GAPS = 256,
    GAP_ROUNDS = 5000
};

static unsigned char noise[2 * ROOM];
static unsigned char *array_room;
static unsigned char *packed_room;
static uint64_t seed;

static size_t between(size_t least, size_t most)
{
    return least + (size_t)random_below(&seed, most - least + 1);
}

static ptrdiff_t either_sign(size_t size)
{
    return between(0, 3) ? (ptrdiff_t)size : -(ptrdiff_t)size;
}

static void start(int level)
{
    mpjb_copy_highest_level = (enum copy_level)level;
    seed = (uint64_t)level;
    array_room = guarded_room(ROOM);
    packed_room = guarded_room(ROOM);
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (unsigned char)between(0, 255);
}

/* Some random bytes in a room, and what they and their margins should become. */
struct area {
    unsigned char *bytes;
    unsigned char *model;
    size_t before;
    size_t checked;
};

static struct area place(unsigned char *room, unsigned char *model, size_t size)
{
    size_t befores[] = {0, MARGIN, between(0, MARGIN)};
    size_t side = between(0, 2);
    size_t checked = size + MARGIN;
    unsigned char *first = side == 1 ? room + ROOM - checked : room;

    ck_assert_uint_le(checked, ROOM);
    memcpy(model, noise + between(0, ROOM), checked);
    memcpy(first, model, checked);
    return (struct area){first + befores[side], model + befores[side], befores[side], checked};
}

static bool is_as_modelled(struct area area)
{
    return !memcmp(area.bytes - area.before, area.model - area.before, area.checked);
}

struct sides {
    struct area packed;
    struct area array;
};

static struct sides place_sides(size_t packed_size, size_t array_size)
{
    static unsigned char models[2][ROOM];
    struct area packed = place(packed_room, models[0], packed_size);

    return (struct sides){packed, place(array_room, models[1], array_size)};
}

static void model_block(struct copy_block block, enum copy_direction direction,
                        unsigned char *packed, unsigned char *in_array)
{
    for (size_t i = 0; i < block.size; i++) {
        size_t other = block.swap ? i - i % block.swap + (block.swap - 1 - i % block.swap) : i;

        if (direction == COPY_GATHER)
            packed[i] = in_array[other];
        else
            in_array[other] = packed[i];
    }
}

/* Widens an array for a loop, and moves its first block up for a negative stride. */
static void cover(struct copy_loop loop, size_t *size, size_t *first)
{
    size_t span = (loop.count - 1) * (size_t)(loop.stride < 0 ? -loop.stride : loop.stride);

    *size += span;
    *first += loop.stride < 0 ? span : 0;
}

static void check_plane_in(struct copy_plane plane, enum copy_direction direction)
{
    struct copy_plane chosen_for = plane;
    size_t blocks = plane.inner.count * plane.outer.count;
    size_t size = plane.block.size;
    size_t first = 0;

    cover(plane.inner, &size, &first);
    cover(plane.outer, &size, &first);

    struct sides sides = place_sides(blocks * plane.block.size, size);
    for (size_t i = 0; i < blocks; i++)
        model_block(plane.block, direction, sides.packed.model + i * plane.block.size,
                    sides.array.model + first +
                        (ptrdiff_t)(i / plane.inner.count) * plane.outer.stride +
                        (ptrdiff_t)(i % plane.inner.count) * plane.inner.stride);
    chosen_for.inner.count = between(1, 200);
    chosen_for.outer.count = between(1, 200);
    mpjb_kernel_for_plane(&chosen_for, direction)(&plane, sides.packed.bytes,
                                                  sides.array.bytes + first);
    ck_assert_msg(is_as_modelled(sides.packed) && is_as_modelled(sides.array),
                  "direction %d, block %zu, swap %zu, outer (%zu, %td), inner (%zu, %td)",
                  direction, plane.block.size, plane.block.swap, plane.outer.count,
                  plane.outer.stride, plane.inner.count, plane.inner.stride);
}

static void check_plane(struct copy_block block, struct copy_loop inner, struct copy_loop outer)
{
    check_plane_in((struct copy_plane){block, inner, outer}, COPY_GATHER);
    check_plane_in((struct copy_plane){block, inner, outer}, COPY_SCATTER);
}

static struct copy_loop any_loop(size_t most_count, size_t most_stride)
{
    size_t count = between(1, most_count);

    return (struct copy_loop){count, either_sign(between(0, most_stride))};
}

static struct copy_block any_block(void)
{
    size_t width = (size_t)1 << between(0, 3);

    if (between(0, 1))
        return (struct copy_block){between(1, between(0, 1) ? 16 : 200), 0};
    return (struct copy_block){width * (between(0, 1) ? 1 : between(1, 20)), width};
}

LOOP_TEST(blocks_of_every_size_move_and_leave_the_gaps_alone, COPY_LEVELS)
{
    start(_i);
    for (size_t size = 1; size <= 600; size++)
        for (int round = 0; round < 4; round++) {
            struct copy_loop inner = any_loop(10, 3 * size);

            check_plane((struct copy_block){size, 0}, inner, any_loop(3, 30 * size));
        }
    for (size_t size = 4099; size < ROOM / 2; size *= 3)
        check_plane((struct copy_block){size, 0}, (struct copy_loop){2, (ptrdiff_t)size + 5},
                    (struct copy_loop){1, 0});
}

LOOP_TEST(short_blocks_move_at_every_small_stride, COPY_LEVELS)
{
    start(_i);
    for (size_t size = 1; size <= 17; size++)
        for (ptrdiff_t stride = -2; stride <= 34; stride++)
            for (int round = 0; round < 8; round++) {
                struct copy_loop inner = {between(round ? 64 : 1, 400), stride};

                check_plane((struct copy_block){size, 0}, inner, any_loop(5, 5000));
            }
}

LOOP_TEST(transposes_move_whole_and_the_last_of_overlapping_blocks_wins, COPY_LEVELS)
{
    start(_i);
    for (int round = 0; round < 500; round++) {
        size_t size = round % 10 ? (size_t)1 << between(0, 4) : between(1, 16);
        struct copy_loop outer = {between(1, 90), (ptrdiff_t)size};
        size_t row = outer.count * size;
        size_t pitches[] = {row, row - 1, row + between(1, 70), between(0, row), 2048};
        struct copy_loop inner = {round % 25 ? between(1, 90) : 500,
                                  either_sign(pitches[between(0, 4)])};

        check_plane((struct copy_block){size, 0}, inner, outer);
    }
}

LOOP_TEST(any_plane_moves_in_either_byte_order, COPY_LEVELS)
{
    start(_i);
    for (int round = 0; round < 1500; round++) {
        struct copy_block block = any_block();
        struct copy_loop inner = any_loop(90, 300);

        check_plane(block, inner, any_loop(3, 3000));
    }
}

/* Counts in every other byte, where a gap written back would lose a count. */
static void *count_in_the_gaps(void *array)
{
    volatile unsigned char *bytes = array;

    for (size_t i = 0; i < GAP_ROUNDS * GAPS; i++)
        bytes[i % GAPS * 2 + 1]++;
    return NULL;
}

LOOP_TEST(another_thread_may_own_the_gaps, COPY_LEVELS)
{
    struct copy_plane plane = {{1, 0}, {GAPS, 2}, {1, 0}};
    pthread_t owner;

    start(_i);
    ck_assert_int_eq(pthread_create(&owner, NULL, count_in_the_gaps, array_room), 0);
    for (size_t i = 0; i < 2 * GAP_ROUNDS; i++)
        mpjb_kernel_for_plane(&plane, i % 2 ? COPY_SCATTER : COPY_GATHER)(&plane, packed_room,
                                                                          array_room);
    ck_assert_int_eq(pthread_join(owner, NULL), 0);
    for (size_t i = 0; i < GAPS; i++)
        ck_assert_uint_eq(array_room[2 * i + 1], GAP_ROUNDS % 256);
}

LOOP_TEST(lists_move_in_order_with_indexes_of_either_width, COPY_LEVELS)
{
    uint32_t narrow[40];
    uint64_t wide[40];

    start(_i);
    for (int round = 0; round < 3000; round++) {
        enum copy_direction direction = round % 2 ? COPY_GATHER : COPY_SCATTER;
        struct copy_list list = {.block = any_block(), .wide = round % 4 < 2};
        size_t length = between(1, 30);
        size_t size = list.block.size;

        list.count = between(0, 40);
        list.indexes = list.wide ? (void *)wide : narrow;

        struct sides sides = place_sides(list.count * size, length * size);
        for (size_t i = 0; i < list.count; i++) {
            wide[i] = narrow[i] = (uint32_t)between(0, length - 1);
            model_block(list.block, direction, sides.packed.model + i * size,
                        sides.array.model + narrow[i] * size);
        }
        mpjb_copy_run_list(&list, direction, sides.packed.bytes, sides.array.bytes);
        ck_assert(is_as_modelled(sides.packed) && is_as_modelled(sides.array));
    }
}

LOOP_TEST(one_bad_index_is_found_wherever_it_stands, COPY_LEVELS)
{
    struct copy_block element = {4, 0};
    struct copy_list list;
    int32_t narrow[150] = {0};
    int64_t wide[150] = {0};

    start(_i);
    for (size_t i = 0; i < 150; i++) {
        size_t count = between(i + 1, 150);

        wide[i] = narrow[i] = i % 2 ? 10 : -1;
        ASSERT_FAILS(mpjb_copy_plan_list(element, 10, narrow, count, MPJBUF_INT32, &list),
                     MPJ_EBOUNDS, "array of 10");
        ASSERT_FAILS(mpjb_copy_plan_list(element, 10, wide, count, MPJBUF_INT64, &list),
                     MPJ_EBOUNDS, "array of 10");
        wide[i] = narrow[i] = 9;
        ASSERT_OK(mpjb_copy_plan_list(element, 10, narrow, count, MPJBUF_INT32, &list));
        ASSERT_OK(mpjb_copy_plan_list(element, 10, wide, count, MPJBUF_INT64, &list));
    }
}

LOOP_TEST(swapping_twice_restores_the_bytes_even_in_place, COPY_LEVELS)
{
    start(_i);
    for (size_t width = 1; width <= 8; width *= 2)
        for (size_t size = 0; size <= 400; size += width) {
            struct sides sides = place_sides(size, size);

            model_block((struct copy_block){size, width}, COPY_GATHER, sides.packed.model,
                        sides.array.model);
            mpjb_copy_swapped(sides.packed.bytes, sides.array.bytes, size, width);
            ck_assert(is_as_modelled(sides.packed));
            memcpy(sides.packed.model, sides.array.model, size);
            mpjb_copy_swapped(sides.packed.bytes, sides.packed.bytes, size, width);
            ck_assert(is_as_modelled(sides.packed));
        }
}
