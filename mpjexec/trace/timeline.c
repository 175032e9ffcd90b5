/* A call is a complete ("X") event, and a message a pair of flow events. A viewer ties each of
 * those to the innermost slice around its time, so they lie just inside their slices.
 * Invariant: a thread's times are at least TICK_NS apart, so its slices nest whatever the clocks
 * did. */
#include "timeline.h"

#include "json.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    INSET_NS = 2, /* survives a reader that rounds microseconds down to whole nanoseconds */
    TICK_NS = 2 * INSET_NS + 1,
};

#define MICROSECONDS "%" PRIu64 ".%03u"
#define AS_MICROSECONDS(ns) (ns) / 1000, (unsigned)((ns) % 1000)

struct call {
    struct trace_record record;
    uint64_t start;
    size_t first_arrival;
};

struct thread {
    int id;
    uint64_t time; /* the last that was given out */
    size_t depth;  /* may exceed the calls that are kept */
    struct call calls[TIMELINE_MOST_DEPTH];
    struct bytes arrivals; /* an array of the uint64_t ids of flows that end when their call does */
};

struct timeline {
    struct canvas *canvas;
    const struct clock_match *clock;
    int rank;
    uint64_t helper_thread;
    uint64_t unshown;
    size_t arrivals;
    struct bytes threads; /* an array of pointers by the rank's own numbers, some NULL */
    char names[TRACE_NAMES][TRACE_NAME_SIZE];
};

static void name_thread(const struct timeline *timeline, int id, unsigned number)
{
    struct bytes *json = &timeline->canvas->json;

    bytes_format(
        json, ",\n{\"ph\":\"M\",\"pid\":%d,\"tid\":%d,\"name\":\"thread_name\",\"args\":{\"name\":",
        timeline_process_id(timeline->rank), id);
    if (number == 0 || number == timeline->helper_thread)
        bytes_format(json, "\"%s\"}}", number == 0 ? "main" : "library");
    else
        bytes_format(json, "\"thread %u\"}}", number);
}

/* Perfetto takes thread ids to be unique across processes, and a main thread's to be its process's.
 */
static struct thread *thread_of(struct timeline *timeline, unsigned number)
{
    struct canvas *canvas = timeline->canvas;
    const struct thread *none = NULL;

    while (BYTES_COUNT(&timeline->threads, struct thread *) <= number)
        bytes_append(&timeline->threads, (const char *)&none, sizeof none);

    struct thread **thread = &BYTES_ARRAY(&timeline->threads, struct thread *)[number];

    if (!*thread) {
        *thread = allocate(1, sizeof **thread);
        (*thread)->id =
            timeline_process_id(number == 0 ? timeline->rank : canvas->ranks + canvas->threads++);
        name_thread(timeline, (*thread)->id, number);
    }
    return *thread;
}

static uint64_t stamp(const struct timeline *timeline, struct thread *thread, uint64_t time_ns)
{
    struct canvas *canvas = timeline->canvas;
    uint64_t ours = clock_to_ours(timeline->clock, time_ns);

    thread->time = MAX(thread->time + TICK_NS, ours > canvas->origin ? ours - canvas->origin : 0);
    canvas->end = MAX(canvas->end, thread->time + TICK_NS);
    return thread->time;
}

/* Both ends arrive at the same id. No two messages share one, in jobs of up to 65,536 ranks. */
static uint64_t flow_id(const struct timeline *timeline, const struct trace_record *message)
{
    uint64_t ranks = (uint64_t)timeline->canvas->ranks;
    uint64_t own = (uint64_t)timeline->rank, peer = (uint64_t)message->peer;

    return message->number * ranks * ranks +
           (message->kind == TRACE_SENT ? own * ranks + peer : peer * ranks + own);
}

static void draw_flow(const struct timeline *timeline, const struct thread *thread,
                      enum trace_kind end, uint64_t id, uint64_t time)
{
    bytes_format(&timeline->canvas->json,
                 ",\n{\"ph\":%s,\"pid\":%d,\"tid\":%d,\"ts\":" MICROSECONDS
                 ",\"cat\":\"message\",\"name\":\"message\",\"id\":\"0x%" PRIx64 "\"}",
                 end == TRACE_SENT ? "\"s\"" : "\"f\",\"bp\":\"e\"",
                 timeline_process_id(timeline->rank), thread->id, AS_MICROSECONDS(time), id);
}

static void add_address(struct bytes *json, const char *name, int32_t value)
{
    if (value == TRACE_ANY)
        bytes_format(json, "\"%s\":\"any\",", name);
    else if (value != TRACE_NONE)
        bytes_format(json, "\"%s\":%" PRId32 ",", name, value);
}

static void add_communicator(struct bytes *json, uint32_t id)
{
    if (id == TRACE_WORLD || id == TRACE_SELF)
        bytes_format(json, "\"communicator\":\"%s\",", id == TRACE_WORLD ? "world" : "self");
    else if (id != TRACE_NO_COMMUNICATOR)
        bytes_format(json, "\"communicator\":%" PRIu32 ",", id);
}

static const char *name_of(const struct timeline *timeline, const struct trace_record *record)
{
    if (record->kind != TRACE_BEGIN)
        return record->kind == TRACE_SENT ? "sent" : "received";
    return timeline->names[record->name];
}

static void draw_slice(const struct timeline *timeline, const struct thread *thread,
                       const struct call *call, uint64_t end, bool ended)
{
    struct bytes *json = &timeline->canvas->json;
    const struct trace_record *record = &call->record;
    const char *name = name_of(timeline, record);

    bytes_format(json,
                 ",\n{\"ph\":\"X\",\"pid\":%d,\"tid\":%d,\"ts\":" MICROSECONDS
                 ",\"dur\":" MICROSECONDS ",\"name\":\"",
                 timeline_process_id(timeline->rank), thread->id, AS_MICROSECONDS(call->start),
                 AS_MICROSECONDS(end - call->start));
    json_escape(json, name, strnlen(name, TRACE_NAME_SIZE));
    bytes_format(json, "%s\",\"args\":{", ended ? "" : " (never ended)");
    add_address(json, "peer", record->peer);
    add_address(json, "tag", record->tag);
    if (record->kind == TRACE_BEGIN)
        add_communicator(json, record->number);
    bytes_format(json, "\"bytes\":%" PRIu64 "}}", record->bytes);
}

static struct call *innermost(struct thread *thread)
{
    return thread->depth > 0 && thread->depth <= TIMELINE_MOST_DEPTH
               ? &thread->calls[thread->depth - 1]
               : NULL;
}

static void draw_arrivals(struct timeline *timeline, struct thread *thread, size_t first,
                          uint64_t end)
{
    for (size_t i = first; i < BYTES_COUNT(&thread->arrivals, uint64_t); i++, timeline->arrivals--)
        draw_flow(timeline, thread, TRACE_RECEIVED, BYTES_ARRAY(&thread->arrivals, uint64_t)[i],
                  end - INSET_NS);
    thread->arrivals.length = first * sizeof(uint64_t);
}

static bool begin_call(const struct timeline *timeline, struct thread *thread,
                       const struct trace_record *record)
{
    if (record->name >= TRACE_NAMES || ++thread->depth > TIMELINE_MOST_DEPTH)
        return false;
    *innermost(thread) = (struct call){*record, stamp(timeline, thread, record->time_ns),
                                       BYTES_COUNT(&thread->arrivals, uint64_t)};
    return true;
}

static bool end_call(struct timeline *timeline, struct thread *thread,
                     const struct trace_record *record)
{
    const struct call *call = innermost(thread);

    thread->depth -= thread->depth > 0;
    if (!call)
        return false;

    uint64_t end = stamp(timeline, thread, record->time_ns);

    draw_slice(timeline, thread, call, end, true);
    draw_arrivals(timeline, thread, call->first_arrival, end);
    return true;
}

/* An arrow cannot end in nothing, so a message outside any call gets a slice of its own. */
static void draw_lone_message(const struct timeline *timeline, struct thread *thread,
                              const struct trace_record *message)
{
    struct call call = {.record = *message, .start = stamp(timeline, thread, message->time_ns)};

    draw_slice(timeline, thread, &call, stamp(timeline, thread, message->time_ns), true);
    draw_flow(timeline, thread, message->kind, flow_id(timeline, message), call.start + INSET_NS);
}

static bool take_message(struct timeline *timeline, struct thread *thread,
                         const struct trace_record *message)
{
    const struct call *call = innermost(thread);
    uint64_t id = flow_id(timeline, message);

    if (message->time_ns != 0) {
        draw_lone_message(timeline, thread, message);
    } else if (call && message->kind == TRACE_SENT) {
        draw_flow(timeline, thread, TRACE_SENT, id, call->start + INSET_NS);
    } else if (call && timeline->arrivals < TIMELINE_MOST_ARRIVALS) {
        bytes_append(&thread->arrivals, (const char *)&id, sizeof id);
        timeline->arrivals++;
    } else {
        return false;
    }
    return true;
}

/* False if the record cannot be shown, as when the start of its call was dropped. */
static bool show(struct timeline *timeline, const struct trace_record *record)
{
    switch ((enum trace_kind)record->kind) {
    case TRACE_BEGIN:
        return begin_call(timeline, thread_of(timeline, record->thread), record);
    case TRACE_END:
        return end_call(timeline, thread_of(timeline, record->thread), record);
    case TRACE_SENT:
    case TRACE_RECEIVED:
        return take_message(timeline, thread_of(timeline, record->thread), record);
    }
    return false;
}

void timeline_take(struct timeline *timeline, const struct trace_record *record)
{
    if (show(timeline, record) && timeline->unshown > 0)
        timeline->unshown--;
}

void timeline_rest(struct timeline *timeline)
{
    for (size_t i = 0; i < BYTES_COUNT(&timeline->threads, struct thread *); i++) {
        struct thread *thread = BYTES_ARRAY(&timeline->threads, struct thread *)[i];

        if (thread) {
            draw_arrivals(timeline, thread, 0, timeline->canvas->end);
            bytes_free(&thread->arrivals);
        }
    }
}

uint64_t timeline_close(struct timeline *timeline)
{
    uint64_t unshown = timeline->unshown;

    timeline_rest(timeline);
    for (size_t i = 0; i < BYTES_COUNT(&timeline->threads, struct thread *); i++) {
        struct thread *thread = BYTES_ARRAY(&timeline->threads, struct thread *)[i];

        for (size_t depth = 0; thread && depth < MIN(thread->depth, TIMELINE_MOST_DEPTH); depth++)
            draw_slice(timeline, thread, &thread->calls[depth], timeline->canvas->end, false);
        free(thread);
    }
    bytes_free(&timeline->threads);
    free(timeline);
    return unshown;
}

struct timeline *timeline_new(struct canvas *canvas, int rank, const struct trace_header *header,
                              const struct clock_match *clock)
{
    struct timeline *timeline = allocate(1, sizeof *timeline);

    *timeline = (struct timeline){.canvas = canvas,
                                  .clock = clock,
                                  .rank = rank,
                                  .helper_thread = header->helper_thread,
                                  .unshown = header->count};
    memcpy(timeline->names, header->names, sizeof timeline->names);
    return timeline;
}
