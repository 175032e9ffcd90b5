/* Starts ranks, each with its descriptors, environment and CPU. */
#ifndef MPJEXEC_SPAWNER_H
#define MPJEXEC_SPAWNER_H

#include "host.h"

#include <sched.h>
#include <sys/types.h>

enum {
    FIRST_TWO_DIGIT_FD = 10 /* shell scripts use those below it */
};

struct spawner {
    struct placement placement;
    int null_fd;      /* the input of every rank but 0; in a rank, this number is the PMI socket */
    int trace_number; /* of a rank's trace file, in a traced job; here it is only kept free */
    cpu_set_t own_cpus;
    size_t cpu_count;
    size_t cpu_order[CPU_SETSIZE];
};

/* Dies if the limit on open files cannot be raised far enough. Call it before opening anything
 * else: PMI_FD is then a single digit, which a shell script can use. */
void spawner_open(struct spawner *spawner, const struct placement *placement);

/* Starts this host's rank number `index` and gives the launcher's ends of its channels, or dies.
 * In a traced job the rank also gets `trace_fd`, which stays the caller's. */
pid_t spawner_start(struct spawner *spawner, int index, int trace_fd, int fds[LIVE_CHANNELS]);

/* Gives the launcher its own CPUs back. Ranks look at them, so do it before answering any. */
void spawner_close(struct spawner *spawner);

#endif
