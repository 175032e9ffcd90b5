/* Trays: room for one long frame each, which the two ends of a link hand to and fro with the
 * frames.
 *
 * Reading a cache line that another core has written moves it here. So writing the next frame into
 * the tray just read costs nothing, where bulk space would first have to take each line back from
 * its reader. That halves the time of an exchange. Traffic that goes only one way leaves the trays
 * with its receiver, and goes on through bulk space.
 *
 * Each rank has a fixed number in its segment, and gives them to links that show traffic both ways.
 * Invariant: a tray belongs to one link for good, and is held by one end or is under way. */
#ifndef XDEV_SHM_TRAYS_H
#define XDEV_SHM_TRAYS_H

#include "segment.h"

enum {
    TRAYS_GIVEN_PER_LINK = 8, /* by each end */
    /* A long frame's place is an offset in its writer's bulk space; or has this bit, and is the
     * index of a tray, doubled, plus the side of the link whose segment it lies in. */
    PLACE_IS_TRAY = 1 << 30,
};

struct trays {
    uint8_t *of_side[2];
    uint32_t held[2 * TRAYS_GIVEN_PER_LINK]; /* the latest last, since it is the warmest */
    uint32_t count;
    uint32_t given, earned; /* this end gives one for each long frame that comes without */
};

static inline uint8_t *tray_bytes(const struct trays *trays, uint32_t place)
{
    return trays->of_side[place & 1] +
           (size_t)((place & ~(uint32_t)PLACE_IS_TRAY) / 2) * TRAY_BYTES;
}

/* Whether this end holds one, if need be from the rank's supply, of which `*used` are gone. */
static inline bool trays_have_one(struct trays *trays, uint32_t side, uint32_t *used)
{
    if (!trays->count && trays->given < trays->earned && *used < TRAYS) {
        trays->held[trays->count++] = PLACE_IS_TRAY | (*used)++ * 2 | side;
        trays->given++;
    }
    return trays->count;
}

/* For each long frame, once it has been read. */
static inline void trays_note_arrival(struct trays *trays, uint32_t place)
{
    if (place & PLACE_IS_TRAY)
        trays->held[trays->count++] = place;
    else if (trays->earned < TRAYS_GIVEN_PER_LINK)
        trays->earned++;
}

#endif
