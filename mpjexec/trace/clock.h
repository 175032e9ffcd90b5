/* Matches another host's monotonic clock to the launcher's, by round trips before and after its
 * ranks run. The quickest way there and the quickest way back of a series bound the offset, which
 * is taken to lie midway. No I/O.
 */
#ifndef MPJEXEC_CLOCK_H
#define MPJEXEC_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

enum {
    CLOCK_SERIES_TRIPS = 16
};

/* Zeroed, it is the launcher's own clock. Times are in nanoseconds. */
struct clock_match {
    int trips;
    struct clock_series {
        uint64_t theirs;
        int64_t least, most; /* of the offset from their clock to ours */
    } series[2];
};

bool clock_wants_trip(const struct clock_match *clock, bool ranks_are_over);

/* The host read `theirs` between our `sent` and `received`. Call only for a trip that was wanted.
 */
void clock_note_trip(struct clock_match *clock, uint64_t sent, uint64_t theirs, uint64_t received);

uint64_t clock_to_ours(const struct clock_match *clock, uint64_t theirs);

#endif
