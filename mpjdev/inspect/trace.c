#include "inspect/trace.h"

#include "p2p/frames.h"
#include "progress/helper.h"
#include "settings/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <pmi_line.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

_Static_assert((int)WORLD_ID == TRACE_WORLD && (int)SELF_ID == TRACE_SELF, "ids go in as they are");

enum {
    HELPER_THREAD = 1
};

struct trace_header *tracing;

static size_t mapped_bytes;
static struct trace_record *next_record;
static const char *names[TRACE_NAMES];
static uint16_t last_thread = HELPER_THREAD;

static _Thread_local struct {
    bool is_known;
    uint16_t number;
    unsigned depth; /* of calls */
} thread __attribute__((tls_model("initial-exec")));

/* ---- The file ---- */

/* A wrapper around the program may have put something else of its own under that number. */
static int take_file(void)
{
    int fd;

    return pmi_parse_int(getenv(TRACE_FD_VARIABLE), &fd) && fcntl(fd, F_GET_SEALS) == 0 &&
                   lseek(fd, 0, SEEK_END) == 0
               ? fd
               : -1;
}

/* Growing a file past `ulimit -f` would raise SIGXFSZ. */
static bool may_grow_to(size_t bytes)
{
    struct rlimit limit;

    errno = EFBIG;
    return getrlimit(RLIMIT_FSIZE, &limit) || bytes <= limit.rlim_cur;
}

int trace_start(void)
{
    size_t capacity = settings.trace_bytes / sizeof(struct trace_record);
    int fd = take_file();

    if (fd < 0)
        return MPJ_OK;
    mapped_bytes = sizeof *tracing + capacity * sizeof(struct trace_record);

    void *memory = may_grow_to(mapped_bytes) && !ftruncate(fd, (off_t)mapped_bytes)
                       ? mmap(NULL, mapped_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0)
                       : MAP_FAILED;
    int result =
        memory != MAP_FAILED
            ? MPJ_OK
            : mpj_fail(MPJ_ESYSTEM, "cannot make a trace of %zu bytes (MPJ_TRACE_BYTES): %s",
                       mapped_bytes, strerror(errno));
    close(fd);
    if (result)
        return result;

    tracing = memory;
    tracing->capacity = capacity;
    tracing->helper_thread = HELPER_THREAD;
    next_record = tracing->records;
    thread.is_known = true;
    return MPJ_OK;
}

void trace_stop(void)
{
    if (tracing)
        munmap(tracing, mapped_bytes);
    tracing = NULL;
}

/* ---- Records ---- */

static uint64_t now_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

ALWAYS_INLINE void append(struct trace_record record)
{
    if (UNLIKELY(!thread.is_known)) {
        thread.is_known = true;
        thread.number = helper_is_this_thread() ? HELPER_THREAD : ++last_thread;
    }
    record.thread = thread.number;
    *next_record = record;
    /* A rank can be killed between any two stores. */
    atomic_signal_fence(memory_order_release);
    tracing->count++;
    if (++next_record == tracing->records + tracing->capacity)
        next_record = tracing->records;
}

static bool take_back_begin(void)
{
    struct trace_record *last =
        (next_record == tracing->records ? next_record + tracing->capacity : next_record) - 1;

    if (last->kind != TRACE_BEGIN || last->thread != thread.number)
        return false;
    next_record = last;
    tracing->count--;
    return true;
}

static uint8_t index_of(const char *name)
{
    uint8_t index = 0;

    while (names[index] && names[index] != name && index < TRACE_NAMES - 1)
        index++;
    if (UNLIKELY(!names[index])) {
        names[index] = name;
        snprintf(tracing->names[index], TRACE_NAME_SIZE, "%s", name);
    }
    return index;
}

static int32_t as_recorded(int peer_or_tag)
{
    return peer_or_tag >= 0 ? peer_or_tag : peer_or_tag == TRACE_NOT_GIVEN ? TRACE_NONE : TRACE_ANY;
}

void trace_begin_slowly(const char *name, const struct mpjdev_comm *comm, int peer, int tag,
                        size_t bytes)
{
    thread.depth++;
    append((struct trace_record){.time_ns = now_ns(),
                                 .kind = TRACE_BEGIN,
                                 .name = index_of(name),
                                 .peer = as_recorded(peer),
                                 .tag = as_recorded(tag),
                                 .number = comm ? (uint32_t)comm_id(comm) : TRACE_NO_COMMUNICATOR,
                                 .bytes = bytes});
}

void trace_end_slowly(bool is_worth_keeping)
{
    thread.depth--;
    if (is_worth_keeping || !take_back_begin())
        append((struct trace_record){.time_ns = now_ns(), .kind = TRACE_END});
}

void trace_message(enum trace_kind kind, struct match_key key, uint32_t number, size_t size)
{
    if (!tracing || context_id(key.context) == NOTICE_ID)
        return;
    append((struct trace_record){.time_ns = thread.depth ? 0 : now_ns(),
                                 .kind = (uint8_t)kind,
                                 .peer = key.source,
                                 .tag = context_is_collective(key.context) ? TRACE_NONE : key.tag,
                                 .number = number,
                                 .bytes = body_size(size)});
}
