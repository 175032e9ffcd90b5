/* The state of the shared-memory transport, and of each of its links. */
#ifndef XDEV_SHM_LINK_H
#define XDEV_SHM_LINK_H

#include "bulk.h"
#include "distance.h"
#include "reach.h"
#include "segment.h"
#include "trays.h"

#include <gate.h>

enum {
    BATONS = 2
};

struct shm {
    struct xdev dev;
    const struct xdev_config *config;
    struct xdev_gate *gate;
    struct segment segment;
    int segment_fd;
    struct bulk bulk;
    uint32_t trays_used;
    struct list links;
    enum xdev_bells bells;
    uint64_t armings;
};

struct shm_link {
    struct xdev_link link;

    struct slot *out;   /* this rank's ring to the peer */
    uint32_t out_mask;  /* its slots, less one */
    uint32_t written;   /* frames published in it */
    uint32_t out_limit; /* `written` may reach this, by the last reading of the peer's position */
    uint32_t reserved;  /* the place of the long frame being written */

    const struct slot *in; /* the peer's ring to this rank */
    uint32_t in_mask, batch_mask;
    uint32_t read;
    bool caught_up;                 /* the last look at it found nothing */
    struct read_position *position; /* where the peer sees `read`, a little late */

    struct baton
        *batons[BATONS]; /* those that this side holds come last; the latest, first of them */
    unsigned held;
    struct baton *shown;       /* by the last peek; or NULL */
    uint32_t shown_tray;       /* that baton's; or 0 */
    uint32_t side;             /* 1 for the lower rank */
    uint16_t passed, received; /* frames in batons */
    uint16_t baton_size;       /* of what the last one received held itself */
    bool answer_place;         /* its index in `batons` at the time */
    unsigned answer_time;      /* what an answer usually takes, in fractions of a look */
    unsigned looks_left; /* until the first look at the baton since it was passed, which is 1 */
    uint8_t baton_frame[BATON_PAYLOAD];

    unsigned bells_due; /* what has happened since the last flush that the peer may sleep on */
    uint64_t rung;      /* the peer's doorbell as last rung: once for each arming is enough */
    bool hung_up;
    bool is_shut_down; /* the peer may now reuse the bulk space of frames that are still unread */

    struct segment peer;
    struct xdev_socket *socket;
    struct trays trays;
    struct distance distance;
    struct bulk_user bulk;
    struct reach reach;
    struct list node;
};

static inline struct shm *shm_of(const struct shm_link *link)
{
    return (struct shm *)link->link.dev;
}

/* For a link whose `peer` is mapped. */
void rings_start(struct shm_link *link);

/* The transport's entries of the same names. */
void *rings_reserve(struct xdev_link *base, size_t size);
void rings_publish(struct xdev_link *base, size_t size, bool more);
int rings_peek(struct xdev_link *base, struct xdev_frame *frame, enum xdev_look look);
void rings_consume(struct xdev_link *base);

#endif
