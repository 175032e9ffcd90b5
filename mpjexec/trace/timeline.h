/* Turns one rank's records into events of Chrome's trace format, as they come. No I/O.
 * Each event is appended to the JSON with a comma before it. */
#ifndef MPJEXEC_TIMELINE_H
#define MPJEXEC_TIMELINE_H

#include "clock.h"
#include "common.h"

#include <trace_format.h>

enum {
    TIMELINE_MOST_DEPTH = 8, /* of calls within calls */
    /* Messages received by calls that have not ended yet; more than the default ring holds. */
    TIMELINE_MOST_ARRIVALS = 1 << 18,
};

/* What the timelines of a job share. Times are nanoseconds of the launcher's clock. */
struct canvas {
    struct bytes json;
    int ranks;
    uint64_t origin;
    uint64_t end; /* since the origin: the latest that anything is known to have happened */
    int threads;  /* numbered so far, not counting those that called init */
};

/* `canvas` and `clock` must last. */
struct timeline *timeline_new(struct canvas *canvas, int rank, const struct trace_header *header,
                              const struct clock_match *clock);

/* Records are untrusted. */
void timeline_take(struct timeline *timeline, const struct trace_record *record);

/* Call after the last record. What the timeline then keeps does not depend on their number. */
void timeline_rest(struct timeline *timeline);

/* Draws the calls that never ended up to the canvas's end, and frees the timeline. Returns how many
 * of the rank's records are not shown. */
uint64_t timeline_close(struct timeline *timeline);

/* Viewers give 0 a meaning of its own. */
static inline int timeline_process_id(int rank)
{
    return rank + 1;
}

#endif
