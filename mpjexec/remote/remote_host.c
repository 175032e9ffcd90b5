/* Turns orders into frames for an agent, and its frames into events.
 * Invariant: until the host is over, `deadline` runs whenever the job waits for ssh or the agent
 * rather than for ranks, so no connection can keep the job from ending. */
#include "remote_host.h"

#include "input.h"
#include "last_words.h"
#include "protocol/briefing.h"
#include "ssh.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    LOGIN_SECONDS = 20,
    STOP_SILENCE_MS = HOST_GRACE_MS + 1500,
    /* From the first sign that the connection is ending, for ssh's status and last words. */
    CLOSING_MS = 1000,
};

enum stage {
    STAGE_RUNNING,
    STAGE_STOPPING,
    STAGE_CLOSING,
    STAGE_OVER,
};

struct remote_host {
    struct host base;
    const struct host_events *events;
    void *context;
    const char *name;
    struct placement placement;
    enum stage stage;
    bool emptied; /* the agent has said so */
    uv_timer_t deadline;

    pid_t ssh; /* 0 once reaped */
    int ssh_status;
    struct pipe to_agent, from_agent, ssh_errors;
    struct frame_reader reader;
    struct last_words last_words;

    struct {
        int untaken; /* bytes reported, for which the window is not yet reopened */
        bool paused, closed;
    } output[CHANNEL_COUNT];
    struct pipe input;
    long input_in_flight;

    int exits;
    uint64_t clock_asked; /* when; 0 unless an answer is due */
};

static void order(struct remote_host *host, enum frame_kind kind, int rank, int value)
{
    pipe_write_frame(&host->to_agent, (struct frame){.kind = kind, .rank = rank, .value = value});
}

static void report_failure(const struct remote_host *host)
{
    const char *words = host->last_words.line;
    bool greeted = frame_reader_is_greeted(&host->reader);
    int status = STATUS_FAILED;
    char sentence[MAX_SENTENCE], cause[64];

    if (!host->ssh)
        snprintf(cause, sizeof cause, "ssh ended with status %d", host->ssh_status);
    else if (pipe_is_closed(&host->from_agent))
        snprintf(cause, sizeof cause, "ssh closed its output");
    else
        snprintf(cause, sizeof cause, "no answer within %d s", LOGIN_SECONDS);
    if (host->ssh_status && !host->reader.fault)
        status = host->ssh_status;

    if (host->reader.fault)
        snprintf(sentence, sizeof sentence, "host %s %s", host->name, host->reader.fault);
    else if (greeted && strncmp(words, MESSAGE_PREFIX, strlen(MESSAGE_PREFIX)) == 0)
        snprintf(sentence, sizeof sentence, "host %s: %s", host->name,
                 words + strlen(MESSAGE_PREFIX));
    else
        snprintf(sentence, sizeof sentence, "%s host %s (%s)%s%s",
                 greeted ? "lost the connection to" : "cannot start mpjexec on", host->name, cause,
                 *words ? ": " : "", words);
    host->events->failed(host->context, &host->placement, status, sentence);
}

/* Passes on the unfinished lines of ranks that will not be heard again. */
static void end_channels(const struct remote_host *host)
{
    for (int rank = host->placement.first_rank; placement_has(&host->placement, rank); rank++)
        for (enum channel channel = 0; channel < OUTPUT_CHANNELS; channel++)
            host->events->data(host->context, rank, channel, NULL, 0);
}

static void finish(struct remote_host *host)
{
    host->stage = STAGE_OVER; /* first, since the job answers a failure by stopping every host */
    uv_timer_stop(&host->deadline);
    if (host->ssh)
        kill(-host->ssh, SIGKILL);
    if (!host->emptied) {
        end_channels(host);
        report_failure(host);
    }
    pipe_close(&host->to_agent);
    pipe_close(&host->from_agent);
    host->events->emptied(host->context);
}

static void on_deadline(uv_timer_t *timer)
{
    finish(timer->data);
}

/* Call when the agent is done, or any part of the connection has ended. */
static void wind_down(struct remote_host *host)
{
    if (host->stage == STAGE_OVER)
        return;
    if (!host->ssh && pipe_is_closed(&host->from_agent) &&
        (host->emptied || pipe_is_closed(&host->ssh_errors))) {
        finish(host);
    } else if (host->stage != STAGE_CLOSING) {
        host->stage = STAGE_CLOSING;
        pipe_close(&host->to_agent);
        uv_timer_start(&host->deadline, on_deadline, CLOSING_MS, 0);
    }
}

static void reopen_window(struct remote_host *host, enum channel channel)
{
    if (host->output[channel].paused || host->output[channel].untaken < FRAME_WINDOW_BYTES / 4)
        return;
    order(host, FRAME_OUTPUT_TAKEN, (int)channel, host->output[channel].untaken);
    host->output[channel].untaken = 0;
}

static void report_data(struct remote_host *host, const struct frame *frame)
{
    enum channel channel = (enum channel)frame->value;

    host->events->data(host->context, frame->rank, channel, frame->data, frame->length);
    if (channel == CHANNEL_PMI)
        return;
    host->output[channel].untaken += (int)frame->length;
    reopen_window(host, channel);
}

static void count_input(struct remote_host *host, long bytes)
{
    host->input_in_flight += bytes;
    if (!pipe_is_closed(&host->input))
        pipe_pause(&host->input, host->input_in_flight >= FRAME_WINDOW_BYTES);
}

static void on_input(void *context, const char *data, size_t length)
{
    struct remote_host *host = context;

    pipe_write_frame(&host->to_agent,
                     (struct frame){.kind = FRAME_INPUT, .data = data, .length = length});
    count_input(host, (long)length);
}

/* Starts the next round trip that is wanted now. After the last one, the traces may come. */
static void compare_clocks(struct remote_host *host)
{
    bool ranks_are_over = host->exits == host->placement.ranks;

    if (!host->placement.traced || host->clock_asked)
        return;
    if (clock_wants_trip(&host->base.clock, ranks_are_over)) {
        host->clock_asked = uv_hrtime();
        order(host, FRAME_ASK_CLOCK, 0, 0);
    } else if (ranks_are_over) {
        order(host, FRAME_OUTPUT_TAKEN, CHANNEL_TRACE, FRAME_WINDOW_BYTES);
    }
}

static void take_clock(struct remote_host *host, const struct frame *frame)
{
    clock_note_trip(&host->base.clock, host->clock_asked, (uint64_t)frame_number(frame),
                    uv_hrtime());
    host->clock_asked = 0;
    compare_clocks(host);
}

static void report_exit(struct remote_host *host, const struct frame *frame)
{
    host->exits++;
    host->events->exited(host->context, frame->rank, frame->value);
    compare_clocks(host);
}

static bool on_frame(void *context, const struct frame *frame)
{
    struct remote_host *host = context;
    bool rank_is_here = placement_has(&host->placement, frame->rank);

    if (frame->kind == FRAME_DATA && rank_is_here && frame->value < CHANNEL_COUNT)
        report_data(host, frame);
    else if (frame->kind == FRAME_INPUT_TAKEN && rank_is_here && frame->rank == 0)
        count_input(host, -frame->value);
    else if (frame->kind == FRAME_HUNG_UP && rank_is_here)
        host->events->hung_up(host->context, frame->rank);
    else if (frame->kind == FRAME_EXITED && rank_is_here)
        report_exit(host, frame);
    else if (frame->kind == FRAME_CLOCK && host->clock_asked)
        take_clock(host, frame);
    else if (frame->kind == FRAME_TIME)
        host->base.news_time = frame_number(frame);
    else if (frame->kind == FRAME_EMPTIED)
        host->emptied = true;
    else
        return false;
    return true;
}

static void on_received(void *context, const char *data, size_t length)
{
    struct remote_host *host = context;

    frame_reader_consume(&host->reader, data, length);
    if (host->reader.fault)
        finish(host);
    else if (length == 0 || host->emptied)
        wind_down(host);
    else if (host->stage == STAGE_STOPPING && frame_reader_is_greeted(&host->reader))
        uv_timer_start(&host->deadline, on_deadline, STOP_SILENCE_MS, 0);
    else if (host->stage == STAGE_RUNNING && frame_reader_is_greeted(&host->reader))
        uv_timer_stop(&host->deadline);
}

static void on_ssh_errors(void *context, const char *data, size_t length)
{
    struct remote_host *host = context;

    last_words_consume(&host->last_words, data, length);
    if (length == 0 && host->stage == STAGE_CLOSING)
        wind_down(host);
}

static void reap(struct host *base)
{
    struct remote_host *host = (struct remote_host *)base;
    int wait_status;

    if (!host->ssh || waitpid(host->ssh, &wait_status, WNOHANG) != host->ssh)
        return;
    host->ssh = 0;
    host->ssh_status = shell_status(wait_status);
    wind_down(host);
}

static void send_pmi(struct host *base, int rank, const char *line, size_t length)
{
    struct remote_host *host = (struct remote_host *)base;

    pipe_write_frame(&host->to_agent, (struct frame){FRAME_PMI_REPLY, rank, 0, line, length});
}

static void pause_output(struct host *base, enum channel channel, bool paused)
{
    struct remote_host *host = (struct remote_host *)base;

    host->output[channel].paused = paused;
    reopen_window(host, channel);
}

static void close_output(struct host *base, enum channel channel)
{
    struct remote_host *host = (struct remote_host *)base;

    if (!host->output[channel].closed)
        order(host, FRAME_CLOSE_OUTPUT, (int)channel, 0);
    host->output[channel].closed = true;
}

/* A host that is still logging in is given up at once. */
static void stop(struct host *base, int signal)
{
    struct remote_host *host = (struct remote_host *)base;

    if (host->stage != STAGE_RUNNING)
        return;
    host->stage = STAGE_STOPPING;
    order(host, FRAME_STOP, 0, signal);
    uv_timer_start(&host->deadline, on_deadline,
                   frame_reader_is_greeted(&host->reader) ? STOP_SILENCE_MS : 0, 0);
}

static void connect_to_agent(struct remote_host *host, uv_loop_t *loop, const char *command)
{
    int fds[STANDARD_STREAMS];

    host->ssh = ssh_start(command, host->name, fds);
    pipe_open(&host->to_agent, loop, fds[STDIN_FILENO]);
    pipe_open(&host->from_agent, loop, fds[STDOUT_FILENO]);
    pipe_open(&host->ssh_errors, loop, fds[STDERR_FILENO]);
    pipe_write(&host->to_agent, FRAME_GREETING, strlen(FRAME_GREETING));
    uv_update_time(loop);
    uv_timer_init(loop, &host->deadline);
    host->deadline.data = host;
    uv_timer_start(&host->deadline, on_deadline, LOGIN_SECONDS * 1000UL, 0);
}

struct host *remote_host_start(uv_loop_t *loop, const char *name, const struct options *options,
                               const struct placement *placement, const struct host_events *events,
                               void *context)
{
    struct remote_host *host = allocate(1, sizeof *host);

    *host = (struct remote_host){
        .base = {reap, send_pmi, pause_output, close_output, stop, .news_time = 0},
        .events = events,
        .context = context,
        .name = name,
        .placement = *placement,
        .from_agent = {.received = on_received, .context = host},
        .ssh_errors = {.received = on_ssh_errors, .context = host},
        .reader = {.take = on_frame, .context = host},
        .input = {.received = on_input, .context = host},
    };
    connect_to_agent(host, loop, options->ssh);
    briefing_send(&host->to_agent, placement, options->exports);
    compare_clocks(host);
    if (placement_has(placement, 0))
        pipe_open(&host->input, loop, input_open());
    return &host->base;
}
