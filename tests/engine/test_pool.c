/* The loan pool against a map of its smallest blocks, over a device that only has space. */
#include "boot/devices.h"
#include "lend/pool.h"

#include <suite.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    UNIT = 2 * LARGEST_COPIED,
    UNITS = 256,
    POOL_BYTES = UNITS * UNIT,
    HELD = 64
};

struct block {
    uint8_t *bytes;
    size_t capacity;
};

struct devices devices;
static struct xdev_space space;
static bool taken[UNITS];

static struct xdev_space give_space(struct xdev *dev, struct xdev_link *link)
{
    (void)dev, (void)link;
    return space;
}

static void start(size_t size)
{
    static const struct xdev_transport transport = {.space = give_space};
    static struct xdev dev = {.transport = &transport};
    int fd = memfd_create("space", MFD_CLOEXEC);

    ck_assert_int_eq(ftruncate(fd, (off_t)size), 0);
    space.mapping = xdev_mapping_new(fd, size, PROT_READ | PROT_WRITE);
    space.fd = fd;
    space.bytes = space.mapping->bytes;
    space.size = size;
    devices = (struct devices){.count = 1, .open = {&dev}};
    ASSERT_OK(pool_start());
}

static bool is_pooled(struct block block)
{
    return (uintptr_t)block.bytes - (uintptr_t)space.bytes < space.size;
}

static void mark(struct block block, bool value)
{
    size_t first = ((uintptr_t)block.bytes - (uintptr_t)space.bytes) / UNIT;

    for (size_t unit = first; is_pooled(block) && unit < first + block.capacity / UNIT; unit++) {
        if (unit >= UNITS || taken[unit] == value)
            ck_abort_msg("unit %zu is not free to give", unit);
        taken[unit] = value;
    }
}

static struct block take(size_t size)
{
    struct block block = {.capacity = size};

    block.bytes = pool_allocator.allocate(pool_allocator.context, &block.capacity);
    ck_assert(block.bytes && block.capacity >= size);
    block.bytes[0] = block.bytes[block.capacity - 1] = 1;
    mark(block, true);
    return block;
}

static void give_back(struct block block)
{
    mark(block, false);
    pool_allocator.release(pool_allocator.context, block.bytes, block.capacity);
}

/* The lowest free run of units that holds `size` and is aligned to its length, or NULL. */
static uint8_t *naive_place_for(size_t size)
{
    size_t units = 1;

    while (units * UNIT < size)
        units *= 2;
    for (size_t first = 0; size > LARGEST_COPIED && first + units <= UNITS; first += units)
        if (!memchr(&taken[first], true, units))
            return space.bytes + first * UNIT;
    return NULL;
}

LOOP_TEST(each_block_is_the_lowest_that_fits_and_all_merge_again, 3)
{
    struct block held[HELD] = {0};
    uint64_t seed = (uint64_t)_i;

    start(POOL_BYTES + (size_t)_i * 5 * UNIT);
    for (int step = 0; step < 10000; step++) {
        struct block *block = &held[random_below(&seed, HELD)];
        size_t size = 1 + random_below(&seed, (size_t)2 * POOL_BYTES >> random_below(&seed, 11));

        if (block->bytes)
            give_back(*block);

        uint8_t *expected = naive_place_for(size);
        *block = take(size);
        ck_assert(expected ? block->bytes == expected : !is_pooled(*block));
        ck_assert(pool_can_lend(block->bytes, size) == (expected != NULL));
    }
    for (int i = 0; i < HELD; i++)
        give_back(held[i]);
    ck_assert_ptr_eq(take(POOL_BYTES).bytes, space.bytes);
}

TEST(a_pool_that_is_used_up_gives_ordinary_memory)
{
    start(POOL_BYTES);
    struct block all = take(POOL_BYTES), more = take(UNIT);

    ck_assert(is_pooled(all) && !is_pooled(more));
    give_back(more);
    give_back(all);
    ck_assert(is_pooled(take(UNIT)));
}

TEST(a_space_below_one_block_is_not_used)
{
    start(UNIT / 2);
    struct block block = take(UNIT);

    ck_assert(!is_pooled(block));
    give_back(block);
    pool_stop();
    ck_assert_uint_eq(space.mapping->references, 1);
}

TEST(a_block_keeps_the_space_after_the_pool_stops)
{
    start(POOL_BYTES);
    struct block block = take(UNIT);

    pool_stop();
    ck_assert(!pool_can_lend(block.bytes, UNIT));
    ck_assert_uint_eq(space.mapping->references, 2);
    give_back(block);
    ck_assert_uint_eq(space.mapping->references, 1);
}

TEST(peers_see_nothing_that_is_written_after_the_pool_stops)
{
    uint8_t seen = 0;

    start(POOL_BYTES);

    struct block block = take(UNIT);
    block.bytes[0] = 1;
    ck_assert(pool_stop());
    ck_assert_uint_eq(block.bytes[0], 1);
    block.bytes[0] = 2;
    ck_assert_int_eq(pread(space.fd, &seen, 1, block.bytes - space.bytes), 1);
    ck_assert_uint_eq(seen, 1);
    give_back(block);
}
