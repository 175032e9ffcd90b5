/* Chooses between the two ways of a long body on one host: a direct copy, or pieces.
 *
 * Either can be twice as fast as the other. That depends on how far apart the cores are, and on
 * whose cache the data was last in, and part of the cost falls on the program when it next touches
 * its arrays. So a receiver times the program from one transfer to the next, takes the faster way,
 * and tries the other now and then. Where other work drowns the difference, it hardly matters. */
#ifndef MPJDEV_ROUTE_H
#define MPJDEV_ROUTE_H

#include <stddef.h>
#include <stdint.h>

enum way {
    WAY_DIRECT,
    WAY_PIECES
};

struct route {
    float ns_per_byte[2]; /* by way; 0 until it has been tried */
    unsigned transfers;
    /* Of the latest. */
    enum way way;
    size_t size;
    uint64_t start_ns;
};

/* For a body that could go either way, while no other is being received from that peer. */
enum way route_choose(struct route *route, size_t size, uint64_t now_ns);

#endif
