/* The ranks on one machine, this or another. A host reports what they do and carries out orders;
 * it decides nothing about the job, and understands neither PMI nor lines. */
#ifndef MPJEXEC_HOST_H
#define MPJEXEC_HOST_H

#include "plan/options.h"
#include "trace/clock.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    HOST_GRACE_MS = 1000 /* from asking processes to end until killing them */
};

/* What connects a rank to the launcher. */
enum channel {
    CHANNEL_OUT,
    CHANNEL_ERR,
    CHANNEL_PMI,
    /* Comes once the host's ranks are over, a rank at a time. Unless that left no trace, the first
     * piece is a struct trace_header, and each other one whole records. */
    CHANNEL_TRACE,
    CHANNEL_COUNT,
    LIVE_CHANNELS = CHANNEL_TRACE,
    OUTPUT_CHANNELS = CHANNEL_PMI,
};

/* The share of a job that runs on one host. */
struct placement {
    const struct program *programs; /* in order of rank; they cover at least this host's ranks */
    int job_size;
    int first_rank;
    int ranks;
    bool bind_to_cores;
    bool traced;
};

static inline bool placement_has(const struct placement *placement, int rank)
{
    return rank >= placement->first_rank && rank - placement->first_rank < placement->ranks;
}

struct host_events {
    /* A length of 0 ends the channel. */
    void (*data)(void *context, int rank, enum channel channel, const char *data, size_t length);
    /* The rank's PMI socket closed. Reported in the order in which that really happened on this
     * host, after the rank's last request, and before any later exit. */
    void (*hung_up)(void *context, int rank);
    /* Comes after the output that the rank's own process wrote. */
    void (*exited)(void *context, int rank, int wait_status);
    /* Another machine could not start its ranks, or is lost. `emptied` follows. */
    void (*failed)(void *context, const struct placement *placement, int status,
                   const char *sentence);
    /* No rank or descendant of one is left, and all output and traces have been reported. Comes
     * once. */
    void (*emptied)(void *context);
};

/* The first member of each kind of host. A host lasts as long as the process. */
struct host {
    /* Call on SIGCHLD. */
    void (*reap)(struct host *host);
    void (*send_pmi)(struct host *host, int rank, const char *line, size_t length);
    /* While an output channel is paused, ranks that write to it soon block. This and the next
     * also take CHANNEL_TRACE, which then waits, or is left unread. */
    void (*pause_output)(struct host *host, enum channel channel, bool paused);
    /* Ranks that write to the channel from now on get SIGPIPE. */
    void (*close_output)(struct host *host, enum channel channel);
    /* Sends every rank the signal (none, if 0), and kills whatever is left after the grace. */
    void (*stop)(struct host *host, int signal);
    /* When the hang-up, exit or PMI request being reported happened, in microseconds by that
     * machine's calendar clock. Only a remote host sets it. */
    int64_t news_time;
    struct clock_match clock; /* for the times in its traces; ready before those come */
};

#endif
