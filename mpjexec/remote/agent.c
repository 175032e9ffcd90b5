/* Turns frames into orders for a local host, and its events into frames. When the agent cannot go
 * on it dies like any mpjexec, and the launcher quotes that line from its standard error.
 * Invariant: once the connection has ended, the ranks are being stopped. */
#include "agent.h"

#include "local/keeper.h"
#include "local/local_host.h"
#include "protocol/briefing.h"
#include "signals.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct agent {
    uv_loop_t loop;
    struct signal_watch signals;
    struct pipe from_launcher, to_launcher;
    struct frame_reader reader;
    struct briefing briefing;
    int spare_fd; /* keeps a low number free for the spawner */

    struct host *host;
    bool emptied;
    long output_in_flight[CHANNEL_COUNT];

    struct pipe input; /* rank 0's */
    size_t input_queued;
    bool input_ended;
};

static void count_output(struct agent *agent, enum channel channel, long bytes)
{
    agent->output_in_flight[channel] += bytes;
    agent->host->pause_output(agent->host, channel,
                              agent->output_in_flight[channel] >= FRAME_WINDOW_BYTES);
}

static void report(struct agent *agent, enum frame_kind kind, int rank, int value)
{
    pipe_write_frame(&agent->to_launcher,
                     (struct frame){.kind = kind, .rank = rank, .value = value});
}

static void report_time(struct agent *agent)
{
    uv_timeval64_t now;

    uv_gettimeofday(&now);
    pipe_write_frame(&agent->to_launcher,
                     frame_of_number(FRAME_TIME, (uint64_t)(now.tv_sec * 1000000 + now.tv_usec)));
}

static void on_rank_data(void *context, int rank, enum channel channel, const char *data,
                         size_t length)
{
    struct agent *agent = context;

    if (pipe_is_closed(&agent->to_launcher))
        return;
    if (channel == CHANNEL_PMI)
        report_time(agent);
    pipe_write_frame(&agent->to_launcher,
                     (struct frame){FRAME_DATA, rank, (int)channel, data, length});
    if (channel != CHANNEL_PMI)
        count_output(agent, channel, (long)length);
}

static void on_rank_hung_up(void *context, int rank)
{
    report_time(context);
    report(context, FRAME_HUNG_UP, rank, 0);
}

static void on_rank_exited(void *context, int rank, int wait_status)
{
    report_time(context);
    report(context, FRAME_EXITED, rank, wait_status);
}

static void on_host_emptied(void *context)
{
    struct agent *agent = context;

    agent->emptied = true;
    report(agent, FRAME_EMPTIED, 0, 0);
    if (pipe_is_closed(&agent->from_launcher))
        uv_stop(&agent->loop);
}

static void close_input_if_done(struct agent *agent)
{
    if (agent->input_ended && agent->input_queued == 0)
        pipe_close(&agent->input);
}

static void on_input_written(void *context, size_t length)
{
    struct agent *agent = context;

    agent->input_queued -= length;
    report(agent, FRAME_INPUT_TAKEN, 0, (int)length);
    close_input_if_done(agent);
}

static void pass_on_input(struct agent *agent, const struct frame *frame)
{
    agent->input_queued += frame->length;
    agent->input_ended = frame->length == 0;
    if (frame->length > 0)
        pipe_write(&agent->input, frame->data, frame->length);
    close_input_if_done(agent);
}

/* Rank 0 inherits the agent's standard input, which becomes a pipe that the agent fills. */
static void open_input(struct agent *agent)
{
    int ends[2];

    must(pipe2(ends, O_CLOEXEC), "pass on standard input");
    must(dup2(ends[0], STDIN_FILENO), "pass on standard input");
    close(ends[0]);
    agent->input = (struct pipe){.written = on_input_written, .context = agent};
    pipe_open(&agent->input, &agent->loop, ends[1]);
}

static void start_ranks(struct agent *agent)
{
    static const struct host_events events = {
        .data = on_rank_data,
        .hung_up = on_rank_hung_up,
        .exited = on_rank_exited,
        .emptied = on_host_emptied,
    };
    struct spawner spawner;

    close(agent->spare_fd);
    spawner_open(&spawner, &agent->briefing.placement);
    open_input(agent);
    agent->host = local_host_start(&agent->loop, &spawner, &events, agent);
    spawner_close(&spawner);
    count_output(agent, CHANNEL_TRACE, FRAME_WINDOW_BYTES);
}

static bool has_window(int channel)
{
    return channel < CHANNEL_COUNT && channel != CHANNEL_PMI;
}

static bool obey(struct agent *agent, const struct frame *frame)
{
    struct host *host = agent->host;

    if (frame->kind == FRAME_PMI_REPLY && placement_has(&agent->briefing.placement, frame->rank))
        host->send_pmi(host, frame->rank, frame->data, frame->length);
    else if (frame->kind == FRAME_INPUT)
        pass_on_input(agent, frame);
    else if (frame->kind == FRAME_OUTPUT_TAKEN && has_window(frame->rank))
        count_output(agent, (enum channel)frame->rank, -frame->value);
    else if (frame->kind == FRAME_CLOSE_OUTPUT && has_window(frame->rank))
        host->close_output(host, (enum channel)frame->rank);
    else if (frame->kind == FRAME_STOP)
        host->stop(host, frame->value);
    else if (frame->kind == FRAME_ASK_CLOCK)
        pipe_write_frame(&agent->to_launcher, frame_of_number(FRAME_CLOCK, uv_hrtime()));
    else
        return false;
    return true;
}

static bool on_frame(void *context, const struct frame *frame)
{
    struct agent *agent = context;

    if (agent->host)
        return obey(agent, frame);
    if (!briefing_take(&agent->briefing, frame))
        return false;
    if (agent->briefing.complete)
        start_ranks(agent);
    return true;
}

static void on_received(void *context, const char *data, size_t length)
{
    struct agent *agent = context;

    frame_reader_consume(&agent->reader, data, length);
    if (agent->reader.fault)
        die(STATUS_FAILED, "the launcher %s", agent->reader.fault);
    if (length > 0)
        return;
    pipe_close(&agent->to_launcher);
    if (!agent->host || agent->emptied) {
        uv_stop(&agent->loop);
        return;
    }
    agent->host->close_output(agent->host, CHANNEL_TRACE);
    agent->host->stop(agent->host, SIGTERM);
}

static void on_stop_signal(void *context, int signal, bool from_terminal)
{
    (void)context;
    (void)from_terminal;
    die(STATUS_SIGNAL_BASE + signal, "%s", keeper_explain_stop(signal));
}

static void on_children(void *context)
{
    const struct agent *agent = context;

    if (agent->host)
        agent->host->reap(agent->host);
}

/* libuv never closes a standard stream, and rank 0 needs descriptor 0 for its own input. */
static int set_aside(int fd)
{
    return must(fcntl(fd, F_DUPFD_CLOEXEC, FIRST_TWO_DIGIT_FD), "open the connection");
}

int agent_run(const sigset_t *signals)
{
    static struct agent agent; /* lasts, with all that it holds, until the process ends */

    must((int)write(STDOUT_FILENO, FRAME_GREETING, strlen(FRAME_GREETING)), "greet the launcher");
    agent.spare_fd = must(open("/dev/null", O_RDONLY | O_CLOEXEC), "open /dev/null");
    agent.reader = (struct frame_reader){.take = on_frame, .context = &agent};
    agent.from_launcher = (struct pipe){.received = on_received, .context = &agent};
    agent.signals =
        (struct signal_watch){.stop = on_stop_signal, .reap = on_children, .context = &agent};
    must_uv(uv_loop_init(&agent.loop), "start an event loop");
    signal_watch_start(&agent.signals, &agent.loop, signals);
    pipe_open(&agent.from_launcher, &agent.loop, set_aside(STDIN_FILENO));
    pipe_open(&agent.to_launcher, &agent.loop, set_aside(STDOUT_FILENO));
    uv_run(&agent.loop, UV_RUN_DEFAULT);
    return 0;
}
