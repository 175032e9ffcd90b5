/* The entries that a transport may leave out. Each test has nothing to check where they are. */
#include "rig.h"

#include <unistd.h>

enum {
    LONGEST_BULK = 6 << 20,
    COPIED_BYTES = 100001
};

static uint8_t source[LONGEST_BULK], target[LONGEST_BULK];

struct bulk_run {
    struct stream *stream;
    size_t size, written, read;
    uint64_t first; /* the number of the frame before the bytes */
};

/* One step of: a frame, the bytes, a frame. True once the bytes have all come. */
static bool advance(struct bulk_run *run)
{
    struct stream *stream = run->stream;

    if (run->written < run->size)
        run->written +=
            transport->write_bulk(stream->writer, source + run->written, run->size - run->written);
    if (run->written == run->size && stream->sent == run->first + 1)
        stream_try_send(stream, 8, false);
    if (stream->received == run->first && stream_try_receive(stream, 8, false) != XDEV_FRAME)
        return false;

    ssize_t got = transport->read_bulk(stream->reader, target + run->read, run->size - run->read);
    ck_assert_int_ge(got, 0);
    run->read += (size_t)got;
    return run->read == run->size;
}

LOOP_TEST(bulk_bytes_travel_between_two_frames, TRANSPORTS)
{
    rig_start(_i, 2, USUAL_RING);
    struct stream stream = stream_between(0, 1);

    ck_assert(!transport->write_bulk == !transport->read_bulk);
    for (size_t size = 1; transport->write_bulk && size <= LONGEST_BULK; size = 3 * size + 1) {
        struct bulk_run run = {.stream = &stream, .size = size, .first = stream.sent};

        pattern_write(source, size, size);
        ck_assert(stream_try_send(&stream, 8, true));
        AWAIT(advance(&run));
        ck_assert(pattern_holds(target, size, size));
        stream_drain(&stream, 8);
    }
    rig_stop();
}

LOOP_TEST(bulk_bytes_that_will_never_come_give_the_end, NETWORKS)
{
    rig_start(_i, 2, USUAL_RING);
    struct stream stream = stream_between(0, 1);
    ssize_t got, total = 0;

    if (transport->write_bulk) {
        stream_send(&stream, 8);
        ck_assert_uint_eq(transport->write_bulk(stream.writer, source, 100), 100);
        transport->shut_down(stream.writer);
        stream_receive(&stream, 8);
        AWAIT((got = transport->read_bulk(stream.reader, target, 1000)) == XDEV_ENDED ||
              (total += got) > 100);
        ck_assert_int_eq(total, 100);
    }
    rig_stop();
}

static bool can_copy(struct xdev_link *link)
{
    if (!transport->copy)
        return false;
    if (transport->copy(link, XDEV_FROM_PEER, &(char){0}, (uintptr_t)source, 1))
        return true;
    ck_assert_msg(!transport->copy(link, XDEV_FROM_PEER, NULL, 0, 0), "a copy is worth trying");
    suite_skip("the kernel forbids copies between processes");
    return false;
}

LOOP_TEST(a_copy_moves_just_its_bytes_either_way, TRANSPORTS)
{
    rig_start(_i, 2, USUAL_RING);
    struct xdev_link *link = stream_between(0, 1).writer;

    if (can_copy(link)) {
        pattern_write(source, COPIED_BYTES + 1, 1);
        ck_assert(transport->copy(link, XDEV_TO_PEER, source, (uintptr_t)target + 1, COPIED_BYTES));
        ck_assert(pattern_holds(target + 1, COPIED_BYTES, 1));
        pattern_write(source, COPIED_BYTES + 1, 2);
        ck_assert(
            transport->copy(link, XDEV_FROM_PEER, target + 1, (uintptr_t)source, COPIED_BYTES));
        ck_assert(pattern_holds(target + 1, COPIED_BYTES, 2));
        ck_assert(!target[0] && !target[COPIED_BYTES + 1]);
    }
    rig_stop();
}

static void fill_the_source(struct xdev_link *link)
{
    (void)link;
    pattern_write(source, COPIED_BYTES, 1);
}

LOOP_TEST(a_copy_reaches_another_process_until_it_dies, rig_count(OTHER_PROCESSES))
{
    rig_start(_i, 1, USUAL_RING);
    pid_t peer = rank_fork(1, fill_the_source);
    struct xdev_link *link = ranks[0].links[1];
    uint64_t there = (uintptr_t)source;

    if (can_copy(link)) {
        ck_assert(transport->copy(link, XDEV_FROM_PEER, target, there, COPIED_BYTES));
        ck_assert(pattern_holds(target, COPIED_BYTES, 1));
        pattern_write(target, COPIED_BYTES, 2);
        ck_assert(transport->copy(link, XDEV_TO_PEER, target, there, COPIED_BYTES));
        ck_assert(!pattern_holds(source, COPIED_BYTES, 2));
        ck_assert(transport->copy(link, XDEV_FROM_PEER, source, there, COPIED_BYTES));
        ck_assert(pattern_holds(source, COPIED_BYTES, 2));
    }
    rank_kill(peer);
    ck_assert(!transport->copy || !transport->copy(link, XDEV_TO_PEER, target, there, 1));
    rig_stop();
}

LOOP_TEST(space_shows_at_the_same_offsets_and_outlives_link_and_device, NETWORKS)
{
    rig_start(_i, 2, USUAL_RING);
    struct stream stream = stream_between(0, 1);

    if (!transport->space) {
        rig_stop();
        return;
    }

    struct xdev_space own = transport->space(ranks[0].dev, NULL);
    struct xdev_space seen = transport->space(ranks[1].dev, stream.reader);
    ck_assert_uint_eq(own.size, SPACE_BYTES);
    ck_assert_uint_eq(seen.size, SPACE_BYTES);
    ck_assert_uint_eq(((uintptr_t)own.bytes | (uintptr_t)seen.bytes) % (size_t)getpagesize(), 0);
    pattern_write(own.bytes, own.size, 1);
    stream_fill(&stream, XDEV_MAX_FRAME);
    stream_drain(&stream, XDEV_MAX_FRAME);
    xdev_mapping_retain(seen.mapping);
    rig_stop();
    ck_assert(pattern_holds(seen.bytes, seen.size, 1));
    xdev_mapping_release(seen.mapping);
}

LOOP_TEST(a_board_starts_blank_and_shows_at_the_peer_beside_frames_and_space, NETWORKS)
{
    rig_start(_i, 2, USUAL_RING);
    struct stream stream = stream_between(0, 1);

    ck_assert(!transport->space == !transport->wake);
    if (!transport->space) {
        rig_stop();
        return;
    }

    struct xdev_space own = transport->space(ranks[0].dev, NULL);
    struct xdev_space seen = transport->space(ranks[1].dev, stream.reader);
    ck_assert(!memcmp(seen.board, target, XDEV_BOARD_BYTES));
    pattern_write(own.board, XDEV_BOARD_BYTES, 1);
    pattern_write(own.bytes, own.size, 2);
    stream_fill(&stream, XDEV_MAX_FRAME);
    stream_drain(&stream, XDEV_MAX_FRAME);
    ck_assert(!memcmp(transport->space(ranks[1].dev, NULL).board, target, XDEV_BOARD_BYTES));
    xdev_mapping_retain(seen.mapping);
    rig_stop();
    ck_assert(pattern_holds(seen.board, XDEV_BOARD_BYTES, 1));
    xdev_mapping_release(seen.mapping);
}
