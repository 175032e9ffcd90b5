/* The descriptor may be a file, or be shared with the shell and with rank 0's input, so it cannot
 * be made non-blocking: batches are written on libuv's thread pool instead.
 * Invariant: while `writing` is not empty, only that thread changes its data or `writing_error`. */
#include "writer.h"

#include <errno.h>
#include <poll.h>
#include <unistd.h>

enum {
    CONGESTION_BYTES = 1 << 20
};

static void write_batch(uv_work_t *work)
{
    struct writer *writer = work->data;
    const struct bytes *batch = &writer->writing;

    for (size_t done = 0; done < batch->length && !writer->writing_error;) {
        ssize_t written = write(writer->fd, batch->data + done, batch->length - done);

        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN) /* whoever shares the descriptor made it non-blocking */
            poll(&(struct pollfd){.fd = writer->fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            writer->writing_error = errno;
    }
}

static void start_batch(struct writer *writer);

static void finish_batch(uv_work_t *work, int status)
{
    struct writer *writer = work->data;

    (void)status;
    writer->writing.length = 0;
    writer->error = writer->writing_error;
    if (writer->error)
        bytes_free(&writer->queued);
    start_batch(writer);
    writer->progressed(writer->context);
}

static void start_batch(struct writer *writer)
{
    struct bytes spare = writer->writing;

    if (!writer_is_idle(writer) || writer->queued.length == 0)
        return;
    writer->writing = writer->queued;
    writer->queued = spare;
    writer->batch_started = uv_now(writer->loop);
    writer->work.data = writer;
    uv_queue_work(writer->loop, &writer->work, write_batch, finish_batch);
}

void writer_append(struct writer *writer, const char *data, size_t length)
{
    if (writer->error)
        return;
    bytes_append(&writer->queued, data, length);
    start_batch(writer);
}

bool writer_is_congested(const struct writer *writer)
{
    return writer->queued.length >= CONGESTION_BYTES;
}

bool writer_is_idle(const struct writer *writer)
{
    return writer->writing.length == 0;
}

bool writer_is_stuck(const struct writer *writer, uint64_t milliseconds)
{
    return !writer_is_idle(writer) && uv_now(writer->loop) - writer->batch_started >= milliseconds;
}
