/* Each pair of ranks gets one link or one refusal. The rig fails any test that is told twice. */
#include "rig.h"

#include <ctype.h>
#include <fcntl.h>

enum {
    ORDERED_STEPS = 9,
    DESCRIPTORS = 256
};

LOOP_TEST(an_address_is_printable_with_no_space_or_comma, TRANSPORTS)
{
    rig_start(_i, 1, USUAL_RING);
    ck_assert_uint_lt(strnlen(ranks[0].dev->address, XDEV_MAX_ADDRESS), XDEV_MAX_ADDRESS);
    for (const char *c = ranks[0].dev->address; *c; c++)
        ck_assert(isgraph((unsigned char)*c) && *c != ',');
    rig_stop();
}

/* A rank's first step is to dial, after `delay` turns; all its others are turns. */
static void step(int rank, int *delay)
{
    if ((*delay)-- == 0 && !ranks[rank].links[!rank])
        rank_dial(rank, !rank, ranks[!rank].dev->address);
    else
        rank_turn(rank);
}

/* Bit n of `order` says which rank takes step n. */
static void cross(int row, int order, int delays[2])
{
    rig_start(row, 2, TINY_RING);
    for (int n = 0; n < ORDERED_STEPS; n++)
        step(order >> n & 1, &delays[order >> n & 1]);
    for (int rank = 0; rank < 2; rank++)
        while (delays[rank] >= 0)
            step(rank, &delays[rank]);
    AWAIT(ranks[0].links[1] && ranks[1].links[0]);
    assert_talks_both_ways(0, 1);
    rig_stop();
}

LOOP_TEST(crossed_dials_give_one_link_each_in_every_order, NETWORKS)
{
    for (int order = 0; order < 1 << ORDERED_STEPS; order++) {
        cross(_i, order, (int[]){0, 0});
        cross(_i, order, (int[]){1 + order % 3, 0});
        cross(_i, order, (int[]){0, 1 + order % 3});
    }
}

LOOP_TEST(a_rank_that_has_gone_is_unreachable, NETWORKS)
{
    char address[XDEV_MAX_ADDRESS];

    rig_start(_i, RANKS, USUAL_RING);
    memcpy(address, ranks[1].dev->address, sizeof address);
    rank_close(1);
    rank_dial(0, 1, address);
    AWAIT(*ranks[0].unreachable[1]);
    assert_talks_both_ways(0, 2);
    rig_stop();
}

LOOP_TEST(a_rank_that_goes_during_the_handshake_is_unreachable_or_ends, NETWORKS)
{
    for (int steps = 0; steps < ORDERED_STEPS; steps++) {
        rig_start(_i, 2, USUAL_RING);
        rank_dial(0, 1, ranks[1].dev->address);
        for (int n = 0; n < steps; n++)
            rank_turn(n % 2);
        rank_close(1);
        AWAIT(ranks[0].answered[1]);
        if (ranks[0].links[1])
            await_end(ranks[0].links[1]);
        rig_stop();
    }
}

LOOP_TEST(a_malformed_address_is_unreachable, NETWORKS)
{
    rig_start(_i, 1, USUAL_RING);
    rank_dial(0, 1, "");
    rank_dial(0, 2, "nonsense");
    AWAIT(*ranks[0].unreachable[1] && *ranks[0].unreachable[2]);
    rig_stop();
}

static void list_descriptors(int flags[DESCRIPTORS])
{
    for (int fd = 0; fd < DESCRIPTORS; fd++)
        flags[fd] = fcntl(fd, F_GETFD);
}

LOOP_TEST(descriptors_are_close_on_exec_and_none_is_left, TRANSPORTS)
{
    int before[DESCRIPTORS], now[DESCRIPTORS];

    /* libuv keeps a pipe from its first loop on. */
    rig_start(_i, 1, USUAL_RING);
    rig_stop();
    list_descriptors(before);
    rig_start(_i, RANKS, USUAL_RING);
    assert_talks_both_ways(0, 1);
    rank_dial(2, 0, ranks[0].dev->address); /* left half done */
    rank_turn(2);
    rank_turn(0);
    list_descriptors(now);
    for (int fd = 0; fd < DESCRIPTORS; fd++)
        ck_assert_msg(now[fd] == before[fd] || now[fd] == FD_CLOEXEC, "%d survives exec", fd);
    rig_stop();
    list_descriptors(now);
    for (int fd = 0; fd < DESCRIPTORS; fd++)
        ck_assert_msg(now[fd] == before[fd], "%d is left open", fd);
}
