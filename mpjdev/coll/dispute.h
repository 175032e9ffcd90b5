/* Turns a collective that cannot end into an error, on every member.
 *
 * A collective that has waited a second shows its signature to the ranks that it waits for. One
 * that is in the same collective with another signature fails it. One that has already ended it
 * says so, after all that it sent; then whatever is still awaited from it will never come.
 *
 * A rank whose collective fails tells every member, and all collectives on that communicator fail
 * from that one on. These notices are ordinary messages, in a context of their own. */
#ifndef MPJDEV_DISPUTE_H
#define MPJDEV_DISPUTE_H

#include "coll/schedule.h"

void disputes_start(void);
void disputes_stop(void);

/* For a schedule that is starting. False if it has been failed, because an earlier one was. */
bool dispute_watch(struct schedule *schedule);

/* Fails the schedule with the last error, and tells every member. */
void dispute_fail(struct schedule *schedule, int code);

/* For a schedule that has done its last step. Ranks that disagree but only send wait for nothing,
 * so all that shows is a message that was never received: MPJ_EMISMATCH if there is one. */
int dispute_find_leftover(const struct schedule *schedule);

struct description {
    char text[128];
};

/* Such as "broadcast of 8 bytes with root 0". */
struct description signature_describe(const struct signature *signature);

/* Receives the notices that have come. */
void disputes_hear(void);

#endif
