#include "p2p/moving/route.h"

#include <uv.h>

enum {
    TRANSFERS_PER_ROUND = 64,
    TRIAL_START = 4,
    TRIAL_LENGTH = 3, /* the caches take two transfers to settle into a way */
};

/* A tie goes to the direct copy, which also leaves more of the caches to the program. */
#define CLEARLY_LESS 0.8F

enum way route_choose(struct route *route, const struct mpjdev_request *receive)
{
    if (route->timed)
        return route->way;

    unsigned turn = route->transfers++ % TRANSFERS_PER_ROUND;
    enum way faster = route->ns_per_byte[WAY_PIECES] < CLEARLY_LESS * route->ns_per_byte[WAY_DIRECT]
                          ? WAY_PIECES
                          : WAY_DIRECT;

    if (turn == TRIAL_START)
        route->way = faster == WAY_DIRECT ? WAY_PIECES : WAY_DIRECT;
    else if (turn < TRIAL_START || turn >= TRIAL_START + TRIAL_LENGTH)
        route->way = faster;
    route->timed = receive;
    route->start_ns = uv_hrtime();
    return route->way;
}

/* A time is believed at once if it is better, but only by degrees if it is worse: anything can hold
 * one transfer up. */
void route_note_arrival(struct route *route)
{
    float *known = &route->ns_per_byte[route->way], worst = *known * 1.25F;
    float found = (float)(uv_hrtime() - route->start_ns) / (float)route->timed->message.size;

    *known = worst > 0 && found > worst ? worst : found;
    route->timed = NULL;
}
