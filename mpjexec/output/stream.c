/* Gathers bytes into lines. An unfinished line is passed on only after a pause, at the end of the
 * stream, or past the limit. Invariant: `unfinished` holds no newline. */
#include "stream.h"

#include <stdio.h>
#include <string.h>

enum {
    MAX_LINE_BYTES = 1 << 20,
    PAUSE_MS = 100,
    STDIO_BLOCK = 4096, /* what C's stdio writes at a time to a pipe */
};

static void pass_on_unfinished(struct stream *stream, bool last)
{
    uv_timer_stop(&stream->pause);
    screen_write(stream->screen, stream->label, stream->unfinished.data, stream->unfinished.length,
                 last);
    bytes_free(&stream->unfinished);
}

static void on_pause(uv_timer_t *timer)
{
    struct stream *stream = timer->data;

    /* During congestion the rest of the line may lie unread in the pipe. */
    if (writer_is_congested(&stream->screen->writer))
        return;
    if (stream->may_prompt || !screen_is_taken(stream->screen, stream->label))
        pass_on_unfinished(stream, false);
}

void stream_consume(struct stream *stream, const char *data, size_t length)
{
    const char *newline = memrchr(data, '\n', length);
    size_t finished = newline ? (size_t)(newline - data) + 1 : 0;

    if (finished > 0) {
        bytes_append(&stream->unfinished, data, finished);
        pass_on_unfinished(stream, false);
    }
    bytes_append(&stream->unfinished, data + finished, length - finished);
    if (stream->unfinished.length > MAX_LINE_BYTES)
        pass_on_unfinished(stream, false);
    else if (length % STDIO_BLOCK == 0) /* a full buffer cut this line; the program did not */
        uv_timer_stop(&stream->pause);
    else if (finished < length && !uv_is_active((uv_handle_t *)&stream->pause))
        uv_timer_start(&stream->pause, on_pause, PAUSE_MS, PAUSE_MS);
}

void stream_end(struct stream *stream)
{
    pass_on_unfinished(stream, true);
}

void stream_init(struct stream *stream, struct screen *screen, int rank, bool labelled)
{
    *stream = (struct stream){.screen = screen, .may_prompt = rank == 0};
    if (labelled)
        snprintf(stream->label, sizeof stream->label, "[%d] ", rank);
    uv_timer_init(screen->writer.loop, &stream->pause);
    stream->pause.data = stream;
}
