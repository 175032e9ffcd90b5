/* Frames arrive whole and in order, and a full link refuses more until it is read. */
#include "rig.h"

LOOP_TEST(frames_of_every_size_arrive_whole, TRANSPORTS)
{
    rig_start(_i, 2, USUAL_RING);
    struct stream stream = stream_between(0, 1);

    for (size_t size = 1; size <= XDEV_MAX_FRAME; size++) {
        while (!stream_try_send(&stream, size, true))
            stream_receive(&stream, stream.received + 1);
    }
    while (stream.received < stream.sent)
        stream_receive(&stream, stream.received + 1);
    rig_stop();
}

/* Short frames are as likely as long ones. */
static size_t size_of_frame(uint64_t number)
{
    size_t most = (size_t)XDEV_MAX_FRAME >> random_below(&number, 14);

    return most - random_below(&number, most);
}

static void take_a_random_step(struct stream *stream, uint64_t *seed)
{
    uint64_t run = 1 + random_below(seed, 24);
    bool flag = random_below(seed, 2);

    switch (random_below(seed, 6)) {
    case 0:
        transport->flush(stream->writer->dev);
        break;
    case 1:
        rank_turn(stream->writer->rank);
        break;
    case 2:
    case 3:
        while (run && stream_try_send(stream, size_of_frame(stream->sent), flag))
            run--;
        break;
    default:
        while (run && stream_try_receive(stream, size_of_frame(stream->received), flag) > 0)
            run--;
    }
}

LOOP_TEST(random_traffic_keeps_its_order_on_every_link, 2 * TRANSPORTS)
{
    struct stream streams[RANKS * RANKS];
    size_t count = 0;
    uint64_t seed = (uint64_t)_i;

    rig_start(_i / 2, RANKS, _i % 2 ? TINY_RING : USUAL_RING);
    for (int from = 0; from < RANKS; from++)
        for (int to = 0; to < RANKS; to++)
            if ((from == to) == (transport == &xdev_self))
                streams[count++] = stream_between(from, to);
    for (int step = 0; step < 12000; step++)
        take_a_random_step(&streams[random_below(&seed, count)], &seed);
    for (struct stream *stream = streams; stream < streams + count; stream++) {
        ck_assert_uint_gt(stream->sent, 500);
        while (stream->received < stream->sent)
            stream_receive(stream, size_of_frame(stream->received));
        ck_assert_int_eq(stream_try_receive(stream, 0, true), XDEV_NOTHING);
    }
    rig_stop();
}

/* Each is within 8 of a size at which shared memory changes how a frame travels: in a slot, in a
 * baton, in a tray, or in bulk space. */
static size_t size_near_an_edge(uint64_t number)
{
    const size_t edges[] = {56, 248, 248, 16448, 16448};

    return edges[random_below(&number, sizeof edges / sizeof *edges)] - 8 +
           random_below(&number, 17);
}

/* Mostly of a frame or two, as in an exchange; sometimes of more than there are trays. */
static void take_a_burst(struct stream *stream, uint64_t *seed)
{
    uint64_t run = 1 + random_below(seed, random_below(seed, 8) ? 2 : 40);

    if (random_below(seed, 2))
        while (run && stream_try_send(stream, size_near_an_edge(stream->sent), false))
            run--;
    else
        for (run *= 2; run; run--)
            stream_try_receive(stream, size_near_an_edge(stream->received), true);
    transport->flush(stream->writer->dev);
}

LOOP_TEST(long_frames_in_bursts_both_ways_arrive_whole, 2 * NETWORKS)
{
    for (uint64_t round = 0; round < 8; round++) {
        uint64_t seed = round;

        rig_start(_i / 2, RANKS, _i % 2 ? TINY_RING : USUAL_RING);
        struct stream streams[] = {stream_between(0, 1), stream_between(1, 0), stream_between(0, 2),
                                   stream_between(2, 0)};
        const size_t count = sizeof streams / sizeof *streams;

        for (size_t i = 0; i < count; i++) /* so that no two streams carry the same bytes */
            streams[i].sent = streams[i].received = i << 20;
        for (int burst = 0; burst < 2000; burst++)
            take_a_burst(&streams[random_below(&seed, count)], &seed);
        for (size_t i = 0; i < count; i++) {
            ck_assert_uint_gt(streams[i].sent, (i << 20) + 200);
            while (streams[i].received < streams[i].sent)
                stream_receive(&streams[i], size_near_an_edge(streams[i].received));
        }
        rig_stop();
    }
}

LOOP_TEST(a_full_link_refuses_frames_and_recovers_once_read, 2 * TRANSPORTS)
{
    const size_t sizes[] = {40, 1000, XDEV_MAX_FRAME};

    rig_start(_i / 2, 2, _i % 2 ? TINY_RING : USUAL_RING);
    struct stream stream = stream_between(0, 1);

    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        stream_fill(&stream, sizes[i]);
        ck_assert_uint_gt(stream.sent, stream.received);
        stream_drain(&stream, sizes[i]);
        stream_send(&stream, sizes[i]);
        stream_receive(&stream, sizes[i]);
    }
    rig_stop();
}

LOOP_TEST(a_frame_stays_as_it_is_until_consumed, TRANSPORTS)
{
    struct xdev_frame frame;

    rig_start(_i, 2, USUAL_RING);
    struct stream stream = stream_between(0, 1);

    stream_send(&stream, 5000);
    AWAIT(transport->peek(stream.reader, &frame, XDEV_GLANCE) == XDEV_FRAME);
    stream_fill(&stream, 5000);
    rank_turn(1);
    ck_assert(pattern_holds(frame.bytes, 5000, 0));
    stream_drain(&stream, 5000);
    rig_stop();
}

LOOP_TEST(a_flushed_frame_needs_nothing_more_of_its_writer, TRANSPORTS)
{
    rig_start(_i, 2, USUAL_RING);
    struct stream stream = stream_between(0, 1);
    time_t deadline = time(NULL) + PATIENCE_SECONDS;

    ck_assert(stream_try_send(&stream, 8, true));
    transport->flush(stream.writer->dev);
    ck_assert(!stream.writer->dev->holds_frames);
    while (!stream_try_receive(&stream, 8, true) && transport->needs_loop && time(NULL) < deadline)
        continue;
    ck_assert_uint_eq(stream.received, 1);
    rig_stop();
}

LOOP_TEST(a_stalled_reader_does_not_stop_long_frames_to_another, NETWORKS)
{
    rig_start(_i, RANKS, USUAL_RING);
    struct stream stalled = stream_between(0, 1), lively = stream_between(0, 2);

    stream_fill(&stalled, XDEV_MAX_FRAME);
    for (int i = 0; i < 500; i++) {
        stream_send(&lively, XDEV_MAX_FRAME);
        stream_try_send(&stalled, XDEV_MAX_FRAME, false);
        stream_receive(&lively, XDEV_MAX_FRAME);
    }
    stream_drain(&stalled, XDEV_MAX_FRAME);
    rig_stop();
}
