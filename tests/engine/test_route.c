/* A receiver settles on the faster way for long bodies, and notices when that changes. */
#include "p2p/moving/route.h"

#include <stdbool.h>
#include <suite.h>

enum {
    SIZE = 1000,
    TRANSFERS = 2000
};

static struct route route;
static uint64_t now;

/* Gives how many of the transfers went in pieces. Every so many is followed by a long pause. */
static int run(uint64_t direct_ns, uint64_t pieces_ns, int pause_after)
{
    int in_pieces = 0;

    for (int i = 1; i <= TRANSFERS; i++) {
        bool is_in_pieces = route_choose(&route, SIZE, now) == WAY_PIECES;

        in_pieces += is_in_pieces;
        now += (is_in_pieces ? pieces_ns : direct_ns) + (i % pause_after ? 0 : 1000000);
    }
    return in_pieces;
}

TEST(the_faster_way_is_taken_nine_times_in_ten_whichever_it_becomes)
{
    ck_assert_int_lt(run(100, 200, TRANSFERS), TRANSFERS / 10);
    ck_assert_int_gt(run(400, 200, TRANSFERS), TRANSFERS * 9 / 10);
    ck_assert_int_lt(run(100, 200, TRANSFERS), TRANSFERS / 10);
}

TEST(pauses_in_the_program_do_not_mislead_it)
{
    ck_assert_int_lt(run(100, 200, 7), TRANSFERS / 10);
}

TEST(the_first_transfer_is_direct)
{
    ck_assert_int_eq(route_choose(&route, SIZE, 1), WAY_DIRECT);
}
