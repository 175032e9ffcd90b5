/* Watches the local rank processes and their channels.
 * Invariant: a rank's pid is non-zero only until it is reaped, so no stranger is ever signalled. */
#include "local_host.h"

#include "common.h"
#include "keeper.h"
#include "rings.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    READ_BYTES = 64 << 10,
    /* Empties the largest pipe that a rank can ask for (1 MiB), yet ends if a child writes on. */
    MAX_DRAIN_READS = 17,
};

struct link {
    struct process *process;
    enum channel channel;
    int fd;
    bool ended;
    uv_poll_t poll;
};

struct process {
    struct local_host *host;
    int rank;
    pid_t pid;
    struct link links[LIVE_CHANNELS];
};

struct local_host {
    struct host base;
    const struct host_events *events;
    void *context;
    /* An epoll set that asks for nothing but PMI sockets hanging up, so the kernel queues those in
     * their true order. In the loop's own set, a socket's place also depends on earlier traffic. */
    int hangups;
    uv_timer_t grace;
    int stop_signal;
    bool paused[OUTPUT_CHANNELS];
    bool emptied; /* of processes */
    struct rings rings;
    int running;
    int count;
    struct process processes[];
};

static void report_data(const struct link *link, const char *data, size_t length)
{
    const struct local_host *host = link->process->host;

    host->events->data(host->context, link->process->rank, link->channel, data, length);
}

static void end_link(struct link *link)
{
    if (link->ended)
        return;
    link->ended = true;
    uv_close((uv_handle_t *)&link->poll, NULL);
    if (link->channel != CHANNEL_PMI) /* closing that would take it out of `hangups` */
        close(link->fd);
    report_data(link, NULL, 0);
}

static bool read_link(struct link *link);

/* So that a rank's last words come before the news of its abort. */
static void read_earlier_output(struct process *process)
{
    for (int channel = 0; channel < OUTPUT_CHANNELS; channel++)
        if (!process->host->paused[channel])
            read_link(&process->links[channel]);
}

/* False if there was nothing to read. */
static bool read_link(struct link *link)
{
    char data[READ_BYTES];

    if (link->ended)
        return false;
    ssize_t length = read(link->fd, data, sizeof data);
    if (length > 0 && link->channel == CHANNEL_PMI)
        read_earlier_output(link->process);
    if (length > 0)
        report_data(link, data, (size_t)length);
    else if (length == 0 || errno != EAGAIN)
        end_link(link);
    return length > 0;
}

static void drain_link(struct link *link)
{
    for (int reads = 0; reads < MAX_DRAIN_READS && read_link(link); reads++)
        continue;
}

static void report_hangups(struct local_host *host)
{
    struct epoll_event event;

    while (epoll_wait(host->hangups, &event, 1, 0) == 1) {
        struct process *process = event.data.ptr;

        drain_link(&process->links[CHANNEL_PMI]);
        host->events->hung_up(host->context, process->rank);
    }
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    struct link *link = poll->data;

    (void)events;
    if (link->channel == CHANNEL_PMI)
        report_hangups(link->process->host);
    if (status == 0) {
        read_link(link);
        return;
    }
    drain_link(link);
    end_link(link);
}

static void finish(struct local_host *host)
{
    if (host->emptied)
        return;
    host->emptied = true;
    uv_timer_stop(&host->grace);
    keeper_kill_descendants();
    for (int i = 0; i < host->count; i++)
        for (int channel = 0; channel < OUTPUT_CHANNELS; channel++) {
            drain_link(&host->processes[i].links[channel]);
            end_link(&host->processes[i].links[channel]);
        }
    rings_start(&host->rings);
}

static void signal_ranks(const struct local_host *host, int signal)
{
    for (int i = 0; i < host->count; i++)
        if (host->processes[i].pid)
            kill(host->processes[i].pid, signal);
}

static void on_grace_over(uv_timer_t *timer)
{
    struct local_host *host = timer->data;

    host->stop_signal = SIGKILL;
    if (host->running > 0)
        signal_ranks(host, SIGKILL);
    else
        finish(host);
}

static void start_grace(struct local_host *host)
{
    if (!host->emptied && !uv_is_active((uv_handle_t *)&host->grace))
        uv_timer_start(&host->grace, on_grace_over, HOST_GRACE_MS, 0);
}

static void report_exit(struct process *process, int wait_status)
{
    struct local_host *host = process->host;

    process->pid = 0;
    host->running--;
    report_hangups(host);
    for (int channel = 0; channel < LIVE_CHANNELS; channel++)
        drain_link(&process->links[channel]);
    host->events->exited(host->context, process->rank, wait_status);
}

/* Only orphans are left. One may be a filter, such as tee, that still has a rank's output. */
static void see_off_orphans(struct local_host *host)
{
    if (host->stop_signal == SIGKILL) {
        finish(host);
        return;
    }
    if (host->stop_signal)
        keeper_signal_children(host->stop_signal);
    host->stop_signal = 0;
    start_grace(host);
}

static void reap(struct host *base)
{
    struct local_host *host = (struct local_host *)base;
    int wait_status;
    pid_t pid;

    while ((pid = waitpid(-1, &wait_status, WNOHANG)) > 0)
        for (int i = 0; i < host->count; i++)
            if (host->processes[i].pid == pid)
                report_exit(&host->processes[i], wait_status);
    if (pid < 0)
        finish(host);
    else if (host->running == 0)
        see_off_orphans(host);
}

static void stop(struct host *base, int signal)
{
    struct local_host *host = (struct local_host *)base;

    host->stop_signal = signal;
    if (signal) {
        /* Held until all have it, or the later ones would see the first die, and complain. */
        signal_ranks(host, SIGSTOP);
        signal_ranks(host, signal);
        signal_ranks(host, SIGCONT);
    }
    start_grace(host);
}

static void send_pmi(struct host *base, int rank, const char *line, size_t length)
{
    struct local_host *host = (struct local_host *)base;
    int fd = host->processes[rank - host->processes[0].rank].links[CHANNEL_PMI].fd;

    /* A rank awaits each reply, so one whose socket is full has stopped listening. */
    if (send(fd, line, length, MSG_NOSIGNAL) != (ssize_t)length)
        shutdown(fd, SHUT_WR);
}

static void watch_link(struct link *link, bool watched)
{
    if (link->ended)
        return;
    if (watched)
        uv_poll_start(&link->poll, UV_READABLE, on_readable);
    else
        uv_poll_stop(&link->poll);
}

static void pause_output(struct host *base, enum channel channel, bool paused)
{
    struct local_host *host = (struct local_host *)base;

    if (channel == CHANNEL_TRACE) {
        rings_pause(&host->rings, paused);
        return;
    }
    if (host->paused[channel] == paused)
        return;
    host->paused[channel] = paused;
    for (int i = 0; i < host->count; i++)
        watch_link(&host->processes[i].links[channel], !paused);
}

static void close_output(struct host *base, enum channel channel)
{
    struct local_host *host = (struct local_host *)base;

    if (channel == CHANNEL_TRACE) {
        rings_close(&host->rings);
        return;
    }
    for (int i = 0; i < host->count; i++)
        end_link(&host->processes[i].links[channel]);
}

static void start_process(struct local_host *host, uv_loop_t *loop, struct spawner *spawner,
                          int index)
{
    struct process *process = &host->processes[index];
    struct epoll_event hangup = {.events = EPOLLRDHUP | EPOLLONESHOT, .data.ptr = process};
    int fds[LIVE_CHANNELS];

    process->host = host;
    process->rank = spawner->placement.first_rank + index;
    process->pid =
        spawner_start(spawner, index, spawner->placement.traced ? host->rings.fds[index] : -1, fds);
    must(epoll_ctl(host->hangups, EPOLL_CTL_ADD, fds[CHANNEL_PMI], &hangup), "watch a rank");
    for (enum channel channel = 0; channel < LIVE_CHANNELS; channel++) {
        struct link *link = &process->links[channel];

        *link = (struct link){.process = process, .channel = channel, .fd = fds[channel]};
        must_uv(uv_poll_init(loop, &link->poll, link->fd), "watch a rank");
        link->poll.data = link;
        watch_link(link, true);
    }
}

struct host *local_host_start(uv_loop_t *loop, struct spawner *spawner,
                              const struct host_events *events, void *context)
{
    int count = spawner->placement.ranks;
    struct local_host *host = allocate(1, sizeof *host + (size_t)count * sizeof(struct process));

    host->base = (struct host){reap, send_pmi, pause_output, close_output, stop, .news_time = 0};
    host->events = events;
    host->context = context;
    host->running = host->count = count;
    host->hangups = must(epoll_create1(EPOLL_CLOEXEC), "watch the ranks");
    uv_timer_init(loop, &host->grace);
    host->grace.data = host;
    host->rings = (struct rings){.events = events,
                                 .context = context,
                                 .first_rank = spawner->placement.first_rank,
                                 .count = spawner->placement.traced ? count : 0};
    rings_open(&host->rings, loop);
    for (int index = 0; index < count; index++)
        start_process(host, loop, spawner, index);
    return &host->base;
}
