/* Clocks drift, so the offset moves evenly from the first series to the second, and no further. */
#include "clock.h"

bool clock_wants_trip(const struct clock_match *clock, bool ranks_are_over)
{
    return clock->trips < (ranks_are_over ? 2 : 1) * CLOCK_SERIES_TRIPS;
}

void clock_note_trip(struct clock_match *clock, uint64_t sent, uint64_t theirs, uint64_t received)
{
    struct clock_trip *best = &clock->best[clock->trips / CLOCK_SERIES_TRIPS];
    uint64_t length = received - sent;

    if (clock->trips++ % CLOCK_SERIES_TRIPS == 0 || length < best->length)
        *best = (struct clock_trip){length, theirs, (int64_t)(sent + length / 2 - theirs)};
}

uint64_t clock_to_ours(const struct clock_match *clock, uint64_t theirs)
{
    const struct clock_trip *first = &clock->best[0], *last = &clock->best[1];

    if (clock->trips <= CLOCK_SERIES_TRIPS || theirs <= first->theirs)
        return theirs + (uint64_t)first->offset;
    if (theirs >= last->theirs)
        return theirs + (uint64_t)last->offset;

    double share = (double)(theirs - first->theirs) / (double)(last->theirs - first->theirs);
    double drift = (double)last->offset - (double)first->offset;
    return theirs + (uint64_t)first->offset + (uint64_t)(int64_t)(share * drift);
}
