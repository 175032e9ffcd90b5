/* Starts rank processes, with their descriptors, environment and CPU. */
#ifndef MPJEXEC_SPAWNER_H
#define MPJEXEC_SPAWNER_H

#include <sched.h>
#include <stdbool.h>
#include <sys/types.h>

/* What connects a rank to the launcher. */
enum channel {
    CHANNEL_OUT,
    CHANNEL_ERR,
    CHANNEL_PMI,
    CHANNEL_COUNT,
    OUTPUT_CHANNELS = CHANNEL_PMI,
};

/* The share of a job that runs on one host. */
struct placement {
    char **command;
    int job_size;
    int first_rank;
    int ranks;
    bool bind_to_cores;
};

struct spawner {
    struct placement placement;
    int null_fd; /* the input of every rank but 0; in a rank, this number is the PMI socket */
    cpu_set_t own_cpus;
    size_t cpu_count;
    size_t cpu_order[CPU_SETSIZE];
};

/* Dies if the limit on open files cannot be raised far enough. Call it before opening anything
 * else: PMI_FD is then a single digit, which a shell script can use. */
void spawner_open(struct spawner *spawner, const struct placement *placement);

/* Starts this host's rank number `index` and gives the launcher's ends of its channels, or dies. */
pid_t spawner_start(struct spawner *spawner, int index, int fds[CHANNEL_COUNT]);

/* Gives the launcher its own CPUs back. Ranks look at them, so do it before answering any. */
void spawner_close(struct spawner *spawner);

#endif
