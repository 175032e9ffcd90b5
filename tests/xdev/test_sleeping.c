/* A rank that follows the sleep protocol is woken by all that it asked for, and not when idle.
 * Rank 0 is the sleeper, so nothing here may turn its loop between falling asleep and waking. */
#include "rig.h"

#include <poll.h>

enum {
    WAKE_MS = 3000
};

static bool is_woken_within(int ms)
{
    return poll(&(struct pollfd){uv_backend_fd(&ranks[0].loop), POLLIN, 0}, 1, ms) == 1;
}

/* libuv hands changed watchers to the kernel only on its next turn, and asks for that turn. */
static void turn_the_sleeper(void)
{
    rank_turn(0);
    for (int i = 0; i < 4 && !uv_backend_timeout(&ranks[0].loop); i++)
        rank_turn(0);
}

static void arm_and_turn(enum xdev_bells bells)
{
    transport->arm(ranks[0].dev, bells);
    turn_the_sleeper();
}

static void fall_asleep_awaiting(struct stream *in)
{
    arm_and_turn(XDEV_ON_FRAME);
    ck_assert_int_eq(stream_try_receive(in, 0, false), XDEV_NOTHING);
    ck_assert_msg(!is_woken_within(0), "%s wakes an idle rank", transport->name);
}

static void send_and_flush(struct stream *stream, size_t size)
{
    ck_assert(stream_try_send(stream, size, true));
    transport->flush(stream->writer->dev);
}

LOOP_TEST(a_frame_wakes_a_sleeper_every_time, NETWORKS)
{
    rig_start(_i, 2, USUAL_RING);
    struct stream in = stream_between(1, 0);

    for (size_t size = 1; size <= XDEV_MAX_FRAME; size *= 2) {
        fall_asleep_awaiting(&in);
        send_and_flush(&in, size);
        ck_assert(is_woken_within(WAKE_MS));
        stream_receive(&in, size);
    }
    rig_stop();
}

/* The peer's flush is for a frame that was consumed already, and falls between arm and turn. */
LOOP_TEST(a_frame_wakes_a_sleeper_after_a_needless_bell, NETWORKS)
{
    rig_start(_i, 2, USUAL_RING);
    struct stream in = stream_between(1, 0);

    ck_assert(stream_try_send(&in, 8, false));
    AWAIT(stream_try_receive(&in, 8, true));
    transport->arm(ranks[0].dev, XDEV_ON_FRAME);
    transport->flush(ranks[1].dev);
    turn_the_sleeper();
    ck_assert_int_eq(stream_try_receive(&in, 0, false), XDEV_NOTHING);
    send_and_flush(&in, 8);
    ck_assert_msg(is_woken_within(WAKE_MS), "%s lost the wake-up", transport->name);
    rig_stop();
}

LOOP_TEST(a_post_on_a_board_wakes_a_sleeper_every_time_and_shows_no_frame, NETWORKS)
{
    rig_start(_i, 2, USUAL_RING);
    struct stream in = stream_between(1, 0);

    for (uint8_t post = 1; transport->wake && post < 10; post++) {
        fall_asleep_awaiting(&in);
        *transport->space(ranks[1].dev, NULL).board = post;
        transport->wake(in.writer);
        transport->flush(ranks[1].dev);
        ck_assert_msg(is_woken_within(WAKE_MS), "%s lost the wake-up", transport->name);
        ck_assert_uint_eq(*transport->space(ranks[0].dev, in.reader).board, post);
    }
    rig_stop();
}

static bool read_until_woken(struct stream *out, size_t size)
{
    time_t deadline = time(NULL) + WAKE_MS / 1000;

    while (!is_woken_within(0) && time(NULL) <= deadline) {
        stream_try_receive(out, size, true);
        transport->flush(ranks[1].dev);
    }
    return is_woken_within(0);
}

LOOP_TEST(room_wakes_a_sleeping_writer, 2 * NETWORKS)
{
    size_t size = _i % 2 ? 40 : XDEV_MAX_FRAME;

    rig_start(_i / 2, 2, USUAL_RING);
    struct stream out = stream_between(0, 1);

    for (int round = 0; round < 3; round++) {
        do {
            stream_fill(&out, size);
            arm_and_turn(XDEV_ON_FRAME_OR_ROOM);
        } while (stream_try_send(&out, size, true));
        ck_assert_msg(read_until_woken(&out, size), "%s lost the wake-up", transport->name);
        stream_drain(&out, size);
    }
    rig_stop();
}

LOOP_TEST(a_connection_wakes_a_sleeper, NETWORKS)
{
    rig_start(_i, 2, USUAL_RING);
    arm_and_turn(XDEV_ON_FRAME);
    ck_assert(!is_woken_within(0));
    rank_dial(1, 0, ranks[0].dev->address);
    for (time_t deadline = time(NULL) + PATIENCE_SECONDS; !ranks[0].links[1];) {
        rank_turn(1);
        if (is_woken_within(1))
            arm_and_turn(XDEV_ON_FRAME);
        ck_assert(time(NULL) <= deadline);
    }
    rig_stop();
}

LOOP_TEST(a_shut_down_wakes_a_sleeper, NETWORKS)
{
    rig_start(_i, 2, USUAL_RING);
    struct stream in = stream_between(1, 0);

    fall_asleep_awaiting(&in);
    transport->shut_down(in.writer);
    ck_assert(is_woken_within(WAKE_MS));
    await_end(in.reader);
    rank_close_link(0, 1);
    arm_and_turn(XDEV_ON_FRAME);
    ck_assert(!is_woken_within(0));
    rig_stop();
}

static void stay_quiet(struct xdev_link *link)
{
    (void)link;
}

LOOP_TEST(a_death_wakes_a_sleeper, rig_count(OTHER_PROCESSES))
{
    rig_start(_i, 1, USUAL_RING);
    pid_t peer = rank_fork(1, stay_quiet);
    struct stream in = {.reader = ranks[0].links[1]};

    fall_asleep_awaiting(&in);
    rank_kill(peer);
    ck_assert(is_woken_within(WAKE_MS));
    await_end(in.reader);
    rig_stop();
}
