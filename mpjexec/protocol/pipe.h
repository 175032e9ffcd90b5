/* One end of a pipe or socket that is this process's alone, used without blocking the loop. */
#ifndef MPJEXEC_PIPE_H
#define MPJEXEC_PIPE_H

#include "frame.h"

#include <uv.h>

struct pipe {
    /* For a pipe that is read. A length of 0 ends it. */
    void (*received)(void *context, const char *data, size_t length);
    /* For one that is written, if wanted. A write that fails is dropped in silence. */
    void (*written)(void *context, size_t length);
    void *context;
    /* The caller fills in the above and zeroes the rest. */
    uv_pipe_t handle;
};

/* Takes the descriptor, and starts reading it if there is a `received`. */
void pipe_open(struct pipe *pipe, uv_loop_t *loop, int fd);

void pipe_pause(struct pipe *pipe, bool paused);

/* Each queues a copy, or does nothing once the pipe is closed. */
void pipe_write(struct pipe *pipe, const char *data, size_t length);
void pipe_write_frame(struct pipe *pipe, struct frame frame);

/* Drops what is still queued. May be called again. */
void pipe_close(struct pipe *pipe);

bool pipe_is_closed(const struct pipe *pipe);

#endif
