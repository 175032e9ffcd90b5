/* The files in which a host's ranks keep their traces, and the reading of them. */
#ifndef MPJEXEC_RINGS_H
#define MPJEXEC_RINGS_H

#include "host.h"

#include <uv.h>

struct rings {
    const struct host_events *events; /* gets CHANNEL_TRACE's data, and then `emptied` */
    void *context;
    int first_rank, count;
    /* The caller fills in the above and zeroes the rest. */
    int *fds;
    bool started, paused, closed;
    int index;       /* of the ring being read */
    bool has_header; /* and so the next three */
    uint64_t capacity, next, end;
    uv_idle_t idle;
};

/* Makes `count` empty files, or dies. With a count of 0 there is nothing to read. */
void rings_open(struct rings *rings, uv_loop_t *loop);

/* Call once no process can write to them. Reports a piece at each turn of the loop. */
void rings_start(struct rings *rings);

void rings_pause(struct rings *rings, bool paused);

/* Leaves the rest unread. */
void rings_close(struct rings *rings);

#endif
