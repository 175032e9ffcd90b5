#include "p2p/moving/route.h"

#include <stdbool.h>

enum {
    TRANSFERS_PER_ROUND = 128,
    TRIAL_START = 4,
    TRIAL_LENGTH = 3, /* the caches take two transfers to settle into a way */
};

/* A time is believed at once if it is better, but only by degrees if it is worse: anything can hold
 * one turn of a program up. */
static void judge_latest(struct route *route, uint64_t now_ns)
{
    float *known = &route->ns_per_byte[route->way], worst = *known * 1.08F;
    float found = (float)(now_ns - route->start_ns) / (float)route->size;

    *known = worst > 0 && found > worst ? worst : found;
}

enum way route_choose(struct route *route, size_t size, uint64_t now_ns)
{
    unsigned turn = route->transfers % TRANSFERS_PER_ROUND;

    if (route->transfers++)
        judge_latest(route, now_ns);

    bool pieces_win = route->ns_per_byte[WAY_PIECES] < route->ns_per_byte[WAY_DIRECT];
    if (turn == TRIAL_START)
        route->way = pieces_win ? WAY_DIRECT : WAY_PIECES;
    else if (turn < TRIAL_START || turn >= TRIAL_START + TRIAL_LENGTH)
        route->way = pieces_win ? WAY_PIECES : WAY_DIRECT;
    route->size = size;
    route->start_ns = now_ns;
    return route->way;
}
