/* A rank may have left anything in its file, so it is read, not mapped.
 * Invariant: only whole records from within the file are reported, oldest first. */
#include "rings.h"

#include "common.h"

#include <trace_format.h>

#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PIECE_RECORDS = 2048
};

static void report(const struct rings *rings, const void *data, size_t length)
{
    rings->events->data(rings->context, rings->first_rank + rings->index, CHANNEL_TRACE, data,
                        length);
}

static bool report_header(struct rings *rings, int fd)
{
    struct trace_header header;
    struct stat file;

    if (pread(fd, &header, sizeof header, 0) != sizeof header || fstat(fd, &file) != 0 ||
        header.capacity == 0 ||
        header.capacity > ((uint64_t)file.st_size - sizeof header) / sizeof(struct trace_record))
        return false;
    rings->has_header = true;
    rings->capacity = header.capacity;
    rings->next = header.count - MIN(header.count, header.capacity - 1);
    rings->end = header.count;
    report(rings, &header, sizeof header);
    return true;
}

static bool report_records(struct rings *rings, int fd)
{
    struct trace_record records[PIECE_RECORDS];
    uint64_t first = rings->next % rings->capacity;
    uint64_t left = MIN(rings->end - rings->next, rings->capacity - first);
    size_t count = (size_t)MIN(left, PIECE_RECORDS), length = count * sizeof *records;
    off_t offset = (off_t)(sizeof(struct trace_header) + first * sizeof *records);

    if (count == 0 || pread(fd, records, length, offset) != (ssize_t)length)
        return false;
    rings->next += count;
    report(rings, records, length);
    return true;
}

static void report_piece(struct rings *rings)
{
    int fd = rings->fds[rings->index];

    if (rings->has_header ? report_records(rings, fd) : report_header(rings, fd))
        return;
    report(rings, NULL, 0);
    close(fd);
    rings->has_header = false;
    rings->index++;
}

static void on_idle(uv_idle_t *idle)
{
    struct rings *rings = idle->data;

    if (rings->index < rings->count && !rings->closed) {
        report_piece(rings);
        return;
    }
    rings->started = false;
    uv_idle_stop(idle);
    rings->events->emptied(rings->context);
}

void rings_pause(struct rings *rings, bool paused)
{
    rings->paused = paused;
    if (rings->started && (!paused || rings->closed || rings->index == rings->count))
        uv_idle_start(&rings->idle, on_idle);
    else
        uv_idle_stop(&rings->idle);
}

void rings_start(struct rings *rings)
{
    rings->started = true;
    rings_pause(rings, rings->paused);
}

void rings_close(struct rings *rings)
{
    rings->closed = true;
    rings_pause(rings, rings->paused);
}

void rings_open(struct rings *rings, uv_loop_t *loop)
{
    rings->fds = allocate((size_t)rings->count + 1, sizeof *rings->fds);
    for (int i = 0; i < rings->count; i++)
        rings->fds[i] = must(memfd_create("mpj-trace", MFD_CLOEXEC | MFD_ALLOW_SEALING),
                             "make room for a trace");
    uv_idle_init(loop, &rings->idle);
    rings->idle.data = rings;
}
