/* The ranks that run on this machine. A host reports what they do and carries out orders; it
 * decides nothing about the job, and understands neither PMI nor lines. */
#ifndef MPJEXEC_HOST_H
#define MPJEXEC_HOST_H

#include "spawner.h"

#include <uv.h>

enum {
    HOST_GRACE_MS = 1000 /* from asking processes to end until killing them */
};

struct host_events {
    /* A length of 0 ends the channel. */
    void (*data)(void *context, int rank, enum channel channel, const char *data, size_t length);
    /* The rank's PMI socket closed. Reported in the order in which that really happened, after its
     * last request, and before any later exit. */
    void (*hung_up)(void *context, int rank);
    /* Comes after the output that the rank's own process wrote. */
    void (*exited)(void *context, int rank, int wait_status);
    /* No rank or descendant of one is left, and all output has been reported. */
    void (*emptied)(void *context);
};

/* Starts every rank, or dies. The host lasts as long as the process. */
struct host *host_start(uv_loop_t *loop, struct spawner *spawner, const struct host_events *events,
                        void *context);

/* Call on SIGCHLD. */
void host_reap(struct host *host);

void host_send_pmi(struct host *host, int rank, const char *line);

/* While an output channel is paused, ranks that write to it block. */
void host_pause_output(struct host *host, enum channel channel, bool paused);

/* Ranks that write to the channel from now on get SIGPIPE. */
void host_close_output(struct host *host, enum channel channel);

/* Sends every rank the signal (none, if 0), and kills whatever is left after the grace. */
void host_stop(struct host *host, int signal);

#endif
