/* Invariant: nothing is written before the first host's ranks have ended. Until then a regular file
 * holds an empty trace, so it is valid even if the launcher dies. */
#include "tracing.h"

#include "trace/json.h"
#include "trace/timeline.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define OPENING "{\"traceEvents\":["
#define CANNOT_WRITE "cannot write the trace to %s: %s"

enum {
    STUCK_MS = 5000
};

struct tracing {
    struct canvas canvas;
    struct writer writer;
    enum {
        COLLECTING,
        WRITING_THE_END,
        CLOSED
    } stage;
    uint64_t dropped;
    int ranks_missing;
    struct traced_rank {
        struct timeline *timeline; /* NULL unless it called init */
        bool whole;
    } ranks[];
};

int tracing_create_file(const char *path)
{
    static const char empty[] = OPENING "]}\n";
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);

    if (fd < 0 || (pwrite(fd, empty, strlen(empty), 0) < 0 && errno != ESPIPE))
        die(STATUS_BAD_USAGE, CANNOT_WRITE, path, strerror(errno));
    return fd;
}

void tracing_open(struct job *job, int fd, void (*progressed)(void *context))
{
    int ranks = job->options->ranks;

    if (!job->options->trace)
        return;
    job->tracing = allocate(1, sizeof(struct tracing) + (size_t)ranks * sizeof(struct traced_rank));
    job->tracing->canvas = (struct canvas){.ranks = ranks, .origin = uv_hrtime()};
    job->tracing->writer =
        (struct writer){.loop = &job->loop, .fd = fd, .progressed = progressed, .context = job};
    bytes_format(&job->tracing->canvas.json, OPENING);
    for (int rank = 0; rank < ranks; rank++)
        bytes_format(&job->tracing->canvas.json,
                     "%s\n{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_sort_index\",\"args\":{"
                     "\"sort_index\":%d}}",
                     rank ? "," : "", timeline_process_id(rank), rank);
}

void tracing_extend(struct job *job)
{
    if (!job->tracing)
        return;

    struct canvas *canvas = &job->tracing->canvas;
    uint64_t now = uv_hrtime() - canvas->origin;

    if (now > canvas->end)
        canvas->end = now;
}

static void flush(struct tracing *tracing)
{
    writer_append(&tracing->writer, tracing->canvas.json.data, tracing->canvas.json.length);
    tracing->canvas.json.length = 0;
}

void tracing_throttle(struct job *job)
{
    for (int i = 0; job->tracing && i < job->host_count; i++)
        if (job->tracing->writer.error)
            job->hosts[i]->close_output(job->hosts[i], CHANNEL_TRACE);
        else
            job->hosts[i]->pause_output(job->hosts[i], CHANNEL_TRACE,
                                        writer_is_congested(&job->tracing->writer));
}

/* The data may be misaligned, and another host's word is not taken for its length. */
static void take_piece(struct job *job, int rank, const char *data, size_t length)
{
    struct timeline **timeline = &job->tracing->ranks[rank].timeline;
    struct trace_header header;
    struct trace_record record;

    if (*timeline)
        for (size_t at = 0; at + sizeof record <= length; at += sizeof record)
            timeline_take(*timeline, memcpy(&record, data + at, sizeof record));
    else if (length == sizeof header)
        *timeline = timeline_new(&job->tracing->canvas, rank, memcpy(&header, data, sizeof header),
                                 &job->ranks[rank].host->clock);
}

void tracing_consume(struct job *job, int rank, const char *data, size_t length)
{
    if (!job->tracing)
        return;

    struct traced_rank *traced = &job->tracing->ranks[rank];

    take_piece(job, rank, data, length);
    traced->whole = length == 0;
    if (traced->whole && traced->timeline)
        timeline_rest(traced->timeline);
    flush(job->tracing);
    tracing_throttle(job);
}

/* What is missing goes in the name, which every viewer shows. */
static void close_rank(struct job *job, int rank)
{
    struct tracing *tracing = job->tracing;
    const struct traced_rank *traced = &tracing->ranks[rank];
    struct bytes *json = &tracing->canvas.json;
    const char *host = job->ranks[rank].host_name;
    const char *program = basename(program_of(job->options->programs, rank)->command[0]);
    uint64_t dropped = traced->timeline ? timeline_close(traced->timeline) : 0;

    tracing->dropped += traced->whole ? dropped : 0;
    tracing->ranks_missing += !traced->whole;
    bytes_format(
        json,
        ",\n{\"ph\":\"M\",\"pid\":%d,\"name\":\"process_name\",\"args\":{\"name\":\"rank %d on ",
        timeline_process_id(rank), rank);
    json_escape(json, host, strlen(host));
    bytes_format(json, ": ");
    json_escape(json, program, strlen(program));
    if (!traced->whole)
        bytes_format(json, " (lost with its host)");
    else if (dropped > 0)
        bytes_format(json, " (%" PRIu64 " records dropped)", dropped);
    bytes_format(json, "\"}}");
}

static void write_the_end(struct job *job)
{
    struct tracing *tracing = job->tracing;

    tracing->stage = WRITING_THE_END;
    for (int rank = 0; rank < job->options->ranks; rank++)
        close_rank(job, rank);
    bytes_format(&tracing->canvas.json,
                 "\n],\"displayTimeUnit\":\"ns\",\"otherData\":{\"dropped_records\":%" PRIu64
                 ",\"lost_ranks\":%d}}\n",
                 tracing->dropped, tracing->ranks_missing);
    flush(tracing);
}

static void close_file(struct job *job)
{
    struct tracing *tracing = job->tracing;
    int error = close(tracing->writer.fd) != 0 ? errno : tracing->writer.error;

    tracing->stage = CLOSED;
    if (error) {
        job_say(job, CANNOT_WRITE, job->options->trace, strerror(error));
        job->status = job->status ? job->status : STATUS_FAILED;
        return;
    }
    if (tracing->dropped > 0)
        job_say(job,
                "the trace dropped %" PRIu64
                " records; raise MPJ_TRACE_BYTES to keep more than each rank's latest",
                tracing->dropped);
    if (tracing->ranks_missing > 0)
        job_say(job, "the trace lacks %d of the %d ranks, whose records were lost with their host",
                tracing->ranks_missing, job->options->ranks);
}

bool tracing_finish(struct job *job)
{
    struct tracing *tracing = job->tracing;

    if (!tracing)
        return true;
    if (tracing->stage == COLLECTING)
        write_the_end(job);
    if (tracing->stage == WRITING_THE_END && writer_is_idle(&tracing->writer))
        close_file(job);
    return tracing->stage == CLOSED;
}

bool tracing_is_stuck(const struct job *job)
{
    return job->tracing && writer_is_stuck(&job->tracing->writer, STUCK_MS);
}
