/* A receiver settles on the faster way for long bodies, and notices when that changes. */
#include "p2p/moving/route.h"

#include <suite.h>
#include <uv.h>

enum {
    SIZE = 1000,
    ROUNDS = 640
};

/* Gives how many of the transfers went in pieces. Their times are made up, in seconds. */
static int run(struct route *route, double direct, double pieces)
{
    const struct mpjdev_request receive = {.message.size = SIZE};
    int in_pieces = 0;

    for (int i = 0; i < ROUNDS; i++) {
        enum way way = route_choose(route, &receive);

        in_pieces += way == WAY_PIECES;
        route->start_ns -= (uint64_t)((way == WAY_PIECES ? pieces : direct) * 1e9);
        route_note_arrival(route);
    }
    return in_pieces;
}

TEST(the_faster_way_is_taken_nine_times_in_ten_whichever_it_becomes)
{
    struct route route = {0};

    ck_assert_int_lt(run(&route, 1, 2), ROUNDS / 10);
    ck_assert_int_gt(run(&route, 4, 2), ROUNDS * 9 / 10);
    ck_assert_int_lt(run(&route, 1, 2), ROUNDS / 10);
}

TEST(a_tie_goes_to_the_direct_copy)
{
    ck_assert_int_lt(run(&(struct route){0}, 1, 0.9), ROUNDS / 10);
}

TEST(transfers_behind_the_timed_one_go_its_way)
{
    const struct mpjdev_request first = {0}, second = {0};
    struct route route = {.ns_per_byte = {[WAY_DIRECT] = 2, [WAY_PIECES] = 1}};

    ck_assert_int_eq(route_choose(&route, &first), WAY_PIECES);
    for (int i = 0; i < ROUNDS; i++)
        ck_assert_int_eq(route_choose(&route, &second), WAY_PIECES);
    ck_assert_ptr_eq(route.timed, &first);
}
