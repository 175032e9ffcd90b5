/* Chooses between the two ways of a long body on one host: a direct copy, or pieces.
 *
 * Either can be twice as fast as the other. That depends on how far apart the cores are, on what
 * else they do, and on whose cache the data was last in, none of which is known. So a receiver
 * times its transfers, takes the faster way, and tries the other now and then. */
#ifndef MPJDEV_ROUTE_H
#define MPJDEV_ROUTE_H

#include "p2p/request.h"

enum way {
    WAY_DIRECT,
    WAY_PIECES
};

struct route {
    float ns_per_byte[2];               /* by way; 0 until it has been tried */
    enum way way;                       /* of the latest transfer */
    unsigned transfers;                 /* that were timed */
    const struct mpjdev_request *timed; /* one at a time, since later ones wait for it; or NULL */
    uint64_t start_ns;
};

/* For a receive that is about to ask for a body which could go either way. */
enum way route_choose(struct route *route, const struct mpjdev_request *receive);

/* When the timed one has all of its body. */
void route_note_arrival(struct route *route);

#endif
