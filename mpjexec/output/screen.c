/* A source that leaves a line unfinished keeps the screen until it finishes it. If others have
 * waited too long or written too much meanwhile, a newline is put in and they go ahead.
 * Invariant: pieces are held only while the screen is reserved, and by another source. */
#include "screen.h"

#include <stdlib.h>
#include <string.h>

enum {
    PATIENCE_MS = 1000,
    MAX_HELD_BYTES = 8 << 20,
};

struct piece {
    struct piece *next;
    const char *source;
    bool last;
    size_t length;
    char data[];
};

bool screen_is_taken(const struct screen *screen, const char *source)
{
    return screen->reserved && screen->open_line != source;
}

static void start_line(struct screen *screen, const char *label)
{
    if (screen->open_line)
        writer_append(&screen->writer, "\n", 1);
    writer_append(&screen->writer, label, strlen(label));
}

static void show(struct screen *screen, const char *source, const char *data, size_t length,
                 bool last)
{
    for (size_t done = 0; done < length;) {
        const char *newline = *source ? memchr(data + done, '\n', length - done) : NULL;
        size_t end = newline ? (size_t)(newline - data) + 1 : length;

        if (screen->open_line != source)
            start_line(screen, source);
        writer_append(&screen->writer, data + done, end - done);
        screen->open_line = data[end - 1] == '\n' ? NULL : source;
        done = end;
    }
    if (!screen->open_line || screen->open_line == source)
        screen->reserved = screen->open_line && !last;
}

/* Shows the held pieces whose turn has come, or all of them. */
static void release(struct screen *screen, bool all)
{
    struct piece **link = &screen->held;

    while (*link) {
        struct piece *piece = *link;

        if (!all && screen_is_taken(screen, piece->source)) {
            link = &piece->next;
            continue;
        }
        *link = piece->next;
        screen->held_bytes -= sizeof *piece + piece->length;
        show(screen, piece->source, piece->data, piece->length, piece->last);
        free(piece);
        if (!screen->reserved)
            link = &screen->held;
    }
    screen->held_end = link;
    if (!screen->held)
        uv_timer_stop(&screen->patience);
}

static void on_patience_spent(uv_timer_t *timer)
{
    struct screen *screen = timer->data;

    /* During congestion nothing is read from the ranks, so the wait is not the source's fault. */
    if (!writer_is_congested(&screen->writer))
        release(screen, true);
}

static void hold(struct screen *screen, const char *source, const char *data, size_t length,
                 bool last)
{
    struct piece *piece = allocate(1, sizeof *piece + length);

    *piece = (struct piece){.source = source, .last = last, .length = length};
    if (length > 0)
        memcpy(piece->data, data, length);
    if (!screen->held)
        uv_timer_start(&screen->patience, on_patience_spent, PATIENCE_MS, PATIENCE_MS);
    *screen->held_end = piece;
    screen->held_end = &piece->next;
    screen->held_bytes += sizeof *piece + length;
    if (screen->held_bytes > MAX_HELD_BYTES)
        release(screen, true);
}

void screen_write(struct screen *screen, const char *source, const char *data, size_t length,
                  bool last)
{
    if (screen_is_taken(screen, source)) {
        hold(screen, source, data, length, last);
        return;
    }
    show(screen, source, data, length, last);
    if (!screen->reserved)
        release(screen, false);
}

void screen_init(struct screen *screen, const struct writer *writer)
{
    *screen = (struct screen){.writer = *writer, .held_end = &screen->held};
    uv_timer_init(writer->loop, &screen->patience);
    screen->patience.data = screen;
}
