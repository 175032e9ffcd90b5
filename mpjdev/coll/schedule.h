/* Runs a collective as a series of rounds. A round is a set of sends and receives, and the next
 * begins when all of them have ended, in whichever thread makes progress then.
 *
 * A rank that meets an error goes through its remaining rounds all the same, sending empty
 * messages. So every rank that depends on it fails too, and none waits for ever. */
#ifndef MPJDEV_SCHEDULE_H
#define MPJDEV_SCHEDULE_H

#include "p2p/request.h"

/* An algorithm's own state starts with this. */
struct schedule {
    /* Starts the next round's messages, of which there may be none. False if no round is left. */
    bool (*next_round)(struct schedule *schedule);
    const char *name;
    struct mpjdev_comm *comm;
    struct mpjdev_request *outcome;
    size_t pending;
};

/* Without the lock. Runs it to its end, and gives its result. */
int schedule_run(struct schedule *schedule);

/* Ranks are the communicator's. The message must fill the target exactly. */
void schedule_send(struct schedule *schedule, int rank, const struct outgoing *message);
void schedule_receive(struct schedule *schedule, int rank, const struct target *target);

#endif
