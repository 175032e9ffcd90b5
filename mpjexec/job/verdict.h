/* Decides which rank failed first. No I/O.
 *
 * The order in which ranks are reaped says little: a dying rank's sockets close first, so a peer
 * can notice, fail and be reaped ahead of it. A rank therefore takes its place in line when its PMI
 * socket hangs up without a finalize, although its status is only known later. News
 * from different hosts can overtake each other too, so there the ranks' own reports decide, and
 * else the hosts' clocks. */
#ifndef MPJEXEC_VERDICT_H
#define MPJEXEC_VERDICT_H

#include <stdbool.h>
#include <stdint.h>

enum {
    NO_RANK = -1
};

struct verdict {
    int first_gone; /* the first rank to hang up or to fail */
    int64_t first_gone_time;
    int rank;   /* the best answer so far, which the next two describe */
    int status; /* for mpjexec to exit with; never 0 once there is a rank */
    char reason[256];
};

#define VERDICT_INIT ((struct verdict){.first_gone = NO_RANK, .rank = NO_RANK})

/* Call before noting a hang-up or failure whose time is known. */
void verdict_note_time(struct verdict *verdict, int rank, int64_t time);

void verdict_note_hangup(struct verdict *verdict, int rank);

/* `reason` completes the sentence "rank N ...". */
void verdict_note_failure(struct verdict *verdict, int rank, int status, const char *reason);

/* True once no news of a later time can change the answer. */
bool verdict_is_final(const struct verdict *verdict);

#endif
