/* One destination of output, where many sources take turns so that no line mixes two of them. */
#ifndef MPJEXEC_SCREEN_H
#define MPJEXEC_SCREEN_H

#include "writer.h"

struct screen {
    struct writer writer;
    const char *open_line; /* the source whose unfinished line ends the output, or NULL */
    bool reserved;         /* that source may yet finish it, so the others wait */
    struct piece *held;    /* what they wrote meanwhile, oldest first */
    struct piece **held_end;
    size_t held_bytes;
    uv_timer_t patience;
};

/* Takes a writer with nothing written yet. */
void screen_init(struct screen *screen, const struct writer *writer);

/* Shows the data, or keeps a copy until it is this source's turn. `source` is the label that
 * starts each of its lines, perhaps empty; its address tells it from the other sources.
 * `last` says that the source will not finish its line. */
void screen_write(struct screen *screen, const char *source, const char *data, size_t length,
                  bool last);

/* True if what `source` wrote now would have to wait. */
bool screen_is_taken(const struct screen *screen, const char *source);

#endif
