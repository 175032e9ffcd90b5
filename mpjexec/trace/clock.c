/* Clocks drift, so the offset moves evenly from the first series to the second, and no further. */
#include "clock.h"

#include <sys/param.h>

bool clock_wants_trip(const struct clock_match *clock, bool ranks_are_over)
{
    return clock->trips < (ranks_are_over ? 2 : 1) * CLOCK_SERIES_TRIPS;
}

void clock_note_trip(struct clock_match *clock, uint64_t sent, uint64_t theirs, uint64_t received)
{
    struct clock_series *series = &clock->series[clock->trips / CLOCK_SERIES_TRIPS];
    int64_t least = (int64_t)(sent - theirs), most = (int64_t)(received - theirs);

    if (clock->trips++ % CLOCK_SERIES_TRIPS == 0)
        *series = (struct clock_series){.least = least, .most = most};
    *series = (struct clock_series){theirs, MAX(series->least, least), MIN(series->most, most)};
}

static int64_t offset_of(const struct clock_series *series)
{
    return series->least / 2 + series->most / 2;
}

uint64_t clock_to_ours(const struct clock_match *clock, uint64_t theirs)
{
    const struct clock_series *first = &clock->series[0], *last = &clock->series[1];

    if (clock->trips <= CLOCK_SERIES_TRIPS || theirs <= first->theirs)
        return theirs + (uint64_t)offset_of(first);
    if (theirs >= last->theirs)
        return theirs + (uint64_t)offset_of(last);

    double share = (double)(theirs - first->theirs) / (double)(last->theirs - first->theirs);
    double drift = (double)offset_of(last) - (double)offset_of(first);
    return theirs + (uint64_t)offset_of(first) + (uint64_t)(int64_t)(share * drift);
}
