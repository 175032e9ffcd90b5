#include "distance.h"

enum {
    SLOW_NS = 85, /* timed so, a line takes under 60 within a cache's reach, and 120 beyond it */
    MOST_DOUBT = 6,
    FRAMES_PER_LOOK = 8,
};

static void look(struct distance *distance, const struct read_position *peer)
{
    uint64_t before = uv_hrtime(), start = uv_hrtime();
    uint32_t pulse = atomic_load_explicit(&peer->pulse, memory_order_relaxed);
    bool was_slow = uv_hrtime() - start > start - before + SLOW_NS;

    /* A line that has not changed was still here. */
    if (pulse != distance->pulse && distance->doubt != (was_slow ? MOST_DOUBT : 0))
        distance->doubt += was_slow ? 1 : -1;
    distance->pulse = pulse;
}

bool distance_is_great(struct distance *distance, const struct read_position *peer)
{
    if (!distance->frames--) {
        distance->frames = FRAMES_PER_LOOK - 1;
        look(distance, peer);
    }
    return distance->doubt >= MOST_DOUBT / 2;
}
