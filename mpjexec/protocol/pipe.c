/* Invariant: each queued write owns its bytes until libuv has called back for it. */
#include "pipe.h"

#include <stdlib.h>

struct queued_write {
    uv_write_t request;
    struct bytes bytes;
};

static uv_stream_t *stream_of(struct pipe *pipe)
{
    return (uv_stream_t *)&pipe->handle;
}

bool pipe_is_closed(const struct pipe *pipe)
{
    return uv_is_closing((const uv_handle_t *)&pipe->handle);
}

void pipe_close(struct pipe *pipe)
{
    if (!pipe_is_closed(pipe))
        uv_close((uv_handle_t *)&pipe->handle, NULL);
}

/* One buffer serves all pipes, since each read is handled before the next. */
static void lend_buffer(uv_handle_t *handle, size_t suggested, uv_buf_t *buffer)
{
    static char space[64 << 10];

    (void)handle;
    (void)suggested;
    *buffer = uv_buf_init(space, sizeof space);
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *buffer)
{
    struct pipe *pipe = stream->data;

    if (length > 0) {
        pipe->received(pipe->context, buffer->base, (size_t)length);
    } else if (length < 0) {
        pipe_close(pipe);
        pipe->received(pipe->context, NULL, 0);
    }
}

void pipe_pause(struct pipe *pipe, bool paused)
{
    if (paused)
        uv_read_stop(stream_of(pipe));
    else
        uv_read_start(stream_of(pipe), lend_buffer, on_read);
}

void pipe_open(struct pipe *pipe, uv_loop_t *loop, int fd)
{
    uv_pipe_init(loop, &pipe->handle, 0);
    pipe->handle.data = pipe;
    must_uv(uv_pipe_open(&pipe->handle, fd), "watch a pipe");
    if (pipe->received)
        pipe_pause(pipe, false);
}

static void on_written(uv_write_t *request, int status)
{
    struct queued_write *queued = (struct queued_write *)request;
    const struct pipe *pipe = request->data;

    if (status == 0 && pipe->written)
        pipe->written(pipe->context, queued->bytes.length);
    bytes_free(&queued->bytes);
    free(queued);
}

static void queue(struct pipe *pipe, struct bytes bytes)
{
    struct queued_write *queued = allocate(1, sizeof *queued);
    uv_buf_t buffer = uv_buf_init(bytes.data, (unsigned)bytes.length);

    queued->bytes = bytes;
    queued->request.data = pipe;
    if (uv_write(&queued->request, stream_of(pipe), &buffer, 1, on_written) != 0)
        on_written(&queued->request, UV_EPIPE);
}

void pipe_write(struct pipe *pipe, const char *data, size_t length)
{
    struct bytes bytes = {0};

    bytes_append(&bytes, data, length);
    queue(pipe, bytes);
}

void pipe_write_frame(struct pipe *pipe, struct frame frame)
{
    struct bytes bytes = {0};

    frame_encode(&frame, &bytes);
    queue(pipe, bytes);
}
