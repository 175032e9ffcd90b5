/* One rank's standard output or standard error, on its way to a screen. */
#ifndef MPJEXEC_STREAM_H
#define MPJEXEC_STREAM_H

#include "screen.h"

struct stream {
    struct screen *screen;
    char label[16];
    /* Rank 0 has the input: its unfinished line may be a question, so it is shown even if that
     * means cutting another rank's short. */
    bool may_prompt;
    struct bytes unfinished;
    uv_timer_t pause;
};

void stream_init(struct stream *stream, struct screen *screen, int rank, bool labelled);

/* Takes what one read of the rank's pipe gave. */
void stream_consume(struct stream *stream, const char *data, size_t length);

void stream_end(struct stream *stream);

#endif
