/* A peer's end is reported, and only after its last frame. */
#include "rig.h"

enum {
    LAST_FRAMES = 20,
    FRAME_BYTES = 700
};

LOOP_TEST(the_end_follows_the_last_frame_of_a_full_link, TRANSPORTS)
{
    rig_start(_i, 2, USUAL_RING);
    struct stream stream = stream_between(0, 1);

    stream_fill(&stream, FRAME_BYTES);
    transport->shut_down(stream.writer);
    rank_turn(1);
    stream_drain(&stream, FRAME_BYTES);
    await_end(stream.reader);
    rig_stop();
}

LOOP_TEST(a_rank_that_has_shut_down_sees_the_end_only_when_its_peer_closes, NETWORKS)
{
    rig_start(_i, 2, USUAL_RING);
    struct stream stream = stream_between(0, 1);

    transport->shut_down(stream.reader);
    await_end(stream.writer);
    rank_turn(1);
    ck_assert_int_eq(transport->peek(stream.reader, &(struct xdev_frame){0}, XDEV_INSIST),
                     XDEV_NOTHING);
    rank_close_link(0, 1);
    await_end(stream.reader);
    rig_stop();
}

static void send_last_frames(struct xdev_link *link)
{
    struct stream stream = {.writer = link};

    while (stream.sent < LAST_FRAMES)
        stream_send(&stream, FRAME_BYTES);
}

LOOP_TEST(a_killed_rank_ends_after_its_last_frame, rig_count(OTHER_PROCESSES))
{
    rig_start(_i, 1, USUAL_RING);
    rank_kill(rank_fork(1, send_last_frames));
    struct stream stream = {.reader = ranks[0].links[1], .sent = LAST_FRAMES};

    rank_turn(0);
    stream_drain(&stream, FRAME_BYTES);
    await_end(stream.reader);
    rig_stop();
}

LOOP_TEST(writing_to_a_killed_rank_raises_no_signal_and_loses_none_of_its_frames,
          rig_count(OTHER_PROCESSES))
{
    rig_start(_i, 1, USUAL_RING);
    rank_kill(rank_fork(1, send_last_frames));
    struct stream in = {.reader = ranks[0].links[1], .sent = LAST_FRAMES};
    struct stream out = {.writer = in.reader};

    for (int i = 0; i < 10; i++) {
        stream_try_send(&out, FRAME_BYTES, false);
        transport->flush(ranks[0].dev);
        rank_turn(0);
    }
    stream_drain(&in, FRAME_BYTES);
    await_end(in.reader);
    rig_stop();
}

LOOP_TEST(frames_outlive_a_writer_that_shuts_down_and_closes, NETWORKS)
{
    rig_start(_i, 2, USUAL_RING);
    struct stream stream = stream_between(0, 1);

    send_last_frames(stream.writer);
    stream.sent = LAST_FRAMES;
    transport->shut_down(stream.writer);
    rank_close(0);
    stream_drain(&stream, FRAME_BYTES);
    await_end(stream.reader);
    rig_stop();
}

LOOP_TEST(frames_on_a_closed_link_are_not_damaged_by_later_traffic, NETWORKS)
{
    rig_start(_i, RANKS, USUAL_RING);
    struct stream closed = stream_between(0, 1), other = stream_between(0, 2);

    stream_send(&closed, FRAME_BYTES);
    rank_close_link(0, 1);
    for (int i = 0; i < 200; i++) {
        stream_send(&other, XDEV_MAX_FRAME);
        stream_receive(&other, XDEV_MAX_FRAME);
    }
    stream_receive(&closed, FRAME_BYTES);
    rig_stop();
}
