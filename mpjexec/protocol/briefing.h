/* All that an agent must know to start its ranks. It travels as frames, so no shell ever parses it
 * and no process list shows it. */
#ifndef MPJEXEC_BRIEFING_H
#define MPJEXEC_BRIEFING_H

#include "host.h"
#include "pipe.h"

/* Sends the placement, the working directory, the MPJ_* variables and the NULL-ended `exports`. */
void briefing_send(struct pipe *pipe, const struct placement *placement, char *const *exports);

/* Empty when zeroed. Lasts as long as the process. */
struct briefing {
    struct placement placement;
    struct bytes programs; /* an array of struct program */
    bool complete;
};

/* The directory and variables become this process's own at once; it dies if they cannot. False if
 * the frame has no place in a briefing. */
bool briefing_take(struct briefing *briefing, const struct frame *frame);

#endif
