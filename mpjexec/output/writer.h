/* Writes to one of the launcher's own descriptors without ever blocking the loop. */
#ifndef MPJEXEC_WRITER_H
#define MPJEXEC_WRITER_H

#include "common.h"

#include <stdbool.h>
#include <uv.h>

struct writer {
    uv_loop_t *loop;
    int fd;
    void (*progressed)(void *context); /* after each batch is written, or has failed */
    void *context;
    /* The caller fills in the above and zeroes the rest. */
    int error; /* the errno of a failed write; from then on everything is dropped */
    struct bytes queued;
    struct bytes writing;
    uint64_t batch_started; /* by uv_now */
    int writing_error;
    uv_work_t work;
};

/* Copies the data. The caller bounds memory by heeding writer_is_congested. */
void writer_append(struct writer *writer, const char *data, size_t length);

bool writer_is_congested(const struct writer *writer);
bool writer_is_idle(const struct writer *writer);

/* True if one batch has been going on for that long. */
bool writer_is_stuck(const struct writer *writer, uint64_t milliseconds);

#endif
