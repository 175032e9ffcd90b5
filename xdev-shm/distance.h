/* Finds out whether a link's two cores share a cache, which changes as ranks or virtual cores move.
 *
 * Between cores that do not, taking lines to and fro is three times slower than writing them
 * through to memory; between those that do, it is twice as fast. So the reader of long frames keeps
 * changing one line, its pulse, and their writer times the fetching of that. */
#ifndef XDEV_SHM_DISTANCE_H
#define XDEV_SHM_DISTANCE_H

#include "segment.h"

enum {
    DISTANCE_MATTERS_FROM = 1200 /* bytes in a frame */
};

struct distance {
    uint32_t pulse;  /* the peer's, as last seen */
    uint32_t frames; /* to go until the next look */
    int doubt;       /* that they are near: up with each slow look, and down with each quick one */
};

/* Before each frame for which it matters. */
bool distance_is_great(struct distance *distance, const struct read_position *peer);

/* After reading one. */
static inline void distance_pulse(struct read_position *own)
{
    atomic_store_explicit(&own->pulse, atomic_load_explicit(&own->pulse, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

#endif
