/* Bulk space against a map of which cache lines hold an unread frame. */
#include <bulk.h>
#include <suite.h>

enum {
    LINKS = 7,
    RING = 64
};

static struct link {
    struct read_position position;
    struct bulk_user user;
    uint32_t written, read;
    struct {
        uint32_t offset, size;
    } frames[RING];
} links[LINKS];

static struct bulk bulk;
static bool unread[BULK_BYTES / CACHE_LINE];

static void skip_to(struct link *link, uint32_t position)
{
    link->written = link->read = position;
    link->position.frames = position;
}

static void start(uint32_t position)
{
    static uint8_t bytes[BULK_BYTES];

    bulk_init(&bulk, bytes);
    for (struct link *link = links; link < links + LINKS; link++) {
        link->user.read = &link->position;
        skip_to(link, position);
    }
}

static void mark(uint32_t offset, uint32_t size, bool value)
{
    if (offset % CACHE_LINE || offset + size > BULK_BYTES)
        ck_abort_msg("%u bytes were put at %u", size, offset);
    for (uint32_t at = offset; at < offset + size; at += CACHE_LINE) {
        if (unread[at / CACHE_LINE] == value)
            ck_abort_msg("the line at %u was given out twice", at);
        unread[at / CACHE_LINE] = value;
    }
}

static bool write_frame(struct link *link, uint32_t size)
{
    uint32_t offset;

    if (link->written - link->read == RING ||
        !bulk_take(&bulk, &link->user, size, link->written + 1, &offset))
        return false;
    mark(offset, size, true);
    link->frames[link->written % RING].offset = offset;
    link->frames[link->written++ % RING].size = size;
    return true;
}

static void read_frames(struct link *link, uint64_t most)
{
    for (; most && link->read != link->written; most--, link->read++)
        mark(link->frames[link->read % RING].offset, link->frames[link->read % RING].size, false);
    link->position.frames = link->read;
}

static void assert_flows(struct link *link)
{
    for (int i = 0; i < 8 * BULK_BLOCKS; i++) {
        ck_assert_msg(write_frame(link, XDEV_MAX_FRAME), "frame %d found no room", i);
        read_frames(link, 1);
    }
}

LOOP_TEST(unread_frames_never_overlap_as_positions_wrap, 3)
{
    uint64_t seed = (uint64_t)_i, refusals = 0;

    start((uint32_t[]){0, INT32_MAX - 1000, UINT32_MAX - 1000}[_i]);
    for (int step = 0; step < 100000; step++) {
        struct link *link = &links[random_below(&seed, LINKS)];
        uint32_t size = 1 + (uint32_t)random_below(&seed, XDEV_MAX_FRAME);

        if (random_below(&seed, 12))
            refusals += !write_frame(link, size);
        else
            read_frames(link, random_below(&seed, RING));
    }
    ck_assert(refusals > 0 && refusals < 80000);
    for (int i = 0; i < LINKS; i++)
        read_frames(&links[i], RING);
    assert_flows(&links[0]);
}

TEST(readers_that_stall_on_less_than_all_blocks_leave_room)
{
    start(0);
    for (int i = 1; i < BULK_BLOCKS / PINS_PER_LINK; i++)
        while (write_frame(&links[i], XDEV_MAX_FRAME))
            continue;
    assert_flows(&links[0]);
}

/* Short frames advance a link's position with only one call to bulk.c in each lap. */
TEST(long_frames_flow_again_after_billions_of_short_ones)
{
    start(0);
    for (int i = 0; i < 2 * BULK_BLOCK_BYTES / XDEV_MAX_FRAME; i++)
        ck_assert(write_frame(&links[0], XDEV_MAX_FRAME));
    read_frames(&links[0], RING);
    bulk_unpin_read(&bulk, &links[0].user);
    skip_to(&links[0], 3000000000U);
    assert_flows(&links[0]);
}
