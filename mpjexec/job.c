/* Makes the job's decisions: what counts as a failure, when the job ends, and with what status.
 * It joins the hosts' events to the PMI server and the screens, and touches no rank itself.
 * Invariant: the first reason to end the job sets its status, and is the only one announced. */
#include "job.h"

#include "common.h"
#include "local/local_host.h"
#include "output/stream.h"
#include "pmi/mapping.h"
#include "pmi/pmi_server.h"
#include "remote/remote_host.h"
#include "signals.h"
#include "verdict.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* How long a failure waits for the status of a rank that hung up earlier. A dying rank needs
     * far less; this is for one that closed its socket and lives on. */
    VERDICT_WAIT_MS = 1000,
    /* How long a failure waits for news of an earlier one from another host. */
    NEWS_WAIT_MS = 200,
    MOST_ECHOES = 64, /* two ranks that are cut apart have each lost the other */
    /* After a signal, how long output may wait for a reader. */
    OUTPUT_WAIT_MS = HOST_GRACE_MS + 500,
};

struct job {
    uv_loop_t loop;
    const struct options *options;
    struct host **hosts; /* one for each of the options' machines, or else the local one alone */
    int host_count, hosts_emptied;
    int *host_of_rank;
    struct pmi_server *pmi;
    char kvsname[32];

    struct screen own_screens[OUTPUT_CHANNELS];
    struct screen *screens[OUTPUT_CHANNELS]; /* one and the same if both go to one file */
    struct stream (*streams)[OUTPUT_CHANNELS];

    struct signal_watch signals;
    uv_timer_t output_wait;

    struct verdict verdict;
    uv_timer_t verdict_wait, news_wait;
    bool news_is_in;
    int first_to_leave; /* the first rank to exit without fault */
    int status;         /* not 0 once the job is being ended */
};

/* Only a job that names no hosts has its ranks as children. Any other has an agent even on this
 * machine, so that whoever sees off the ranks' orphans has no ssh among its own children. */
static bool uses_agents(const struct job *job)
{
    return job->options->machines.count > 0;
}

static struct host *host_of(const struct job *job, int rank)
{
    return job->hosts[job->host_of_rank[rank]];
}

static bool is_emptied(const struct job *job)
{
    return job->hosts_emptied == job->host_count;
}

__attribute__((format(printf, 4, 5))) static void end_job(struct job *job, int status, int signal,
                                                          const char *format, ...)
{
    static const char no_label[] = "";
    char sentence[MAX_SENTENCE], line[sizeof sentence + 16];
    va_list values;

    if (job->status != 0)
        return;
    job->status = status;
    for (int i = 0; i < job->host_count; i++)
        job->hosts[i]->stop(job->hosts[i], signal);
    va_start(values, format);
    vsnprintf(sentence, sizeof sentence, format, values);
    va_end(values);
    snprintf(line, sizeof line, MESSAGE_PREFIX "%s\n", sentence);
    screen_write(job->screens[CHANNEL_ERR], no_label, line, strlen(line), true);
}

static void announce_verdict(struct job *job)
{
    const struct verdict *verdict = &job->verdict;

    if (verdict->rank == NO_RANK)
        return;
    if (uses_agents(job))
        end_job(job, verdict->status, SIGTERM, "rank %d on %s %s", verdict->rank,
                job->options->machines.list[job->host_of_rank[verdict->rank]].name,
                verdict->reason);
    else
        end_job(job, verdict->status, SIGTERM, "rank %d %s", verdict->rank, verdict->reason);
}

static void on_verdict_wait_over(uv_timer_t *timer)
{
    announce_verdict(timer->data);
}

static void on_news_wait_over(uv_timer_t *timer)
{
    struct job *job = timer->data;

    job->news_is_in = true;
    if (verdict_is_final(&job->verdict))
        announce_verdict(job);
}

static void start_once(uv_timer_t *timer, uv_timer_cb on_over, uint64_t milliseconds)
{
    if (!uv_is_active((uv_handle_t *)timer))
        uv_timer_start(timer, on_over, milliseconds, 0);
}

/* A rank that this one had lost went before it, whatever the clocks say; and so on. */
static void note_time_gone(struct job *job, int rank)
{
    int64_t time = host_of(job, rank)->news_time;

    for (int hops = 0; rank >= 0 && hops < MOST_ECHOES; hops++) {
        verdict_note_time(&job->verdict, rank, time--);
        rank = pmi_server_lost_by(job->pmi, rank);
    }
}

static void on_rank_failed(void *context, int rank, int status, const char *reason)
{
    struct job *job = context;

    note_time_gone(job, rank);
    verdict_note_failure(&job->verdict, rank, status, reason);
    start_once(&job->verdict_wait, on_verdict_wait_over, VERDICT_WAIT_MS);
    if (!job->news_is_in)
        start_once(&job->news_wait, on_news_wait_over, NEWS_WAIT_MS);
    else if (verdict_is_final(&job->verdict))
        announce_verdict(job);
}

static void fail_if_barrier_is_hopeless(struct job *job)
{
    if (job->first_to_leave != NO_RANK && pmi_server_in_barrier(job->pmi))
        on_rank_failed(job, job->first_to_leave, STATUS_FAILED,
                       "exited with status 0 while other ranks wait for it to join the job");
}

static void on_rank_exited(void *context, int rank, int wait_status)
{
    struct job *job = context;
    int status = shell_status(wait_status);
    char reason[128];

    if (status == 0 && !pmi_server_awaits_finalize(job->pmi, rank)) {
        if (job->first_to_leave == NO_RANK)
            job->first_to_leave = rank;
        fail_if_barrier_is_hopeless(job);
        return;
    }
    if (WIFSIGNALED(wait_status))
        snprintf(reason, sizeof reason, "was killed by signal %d (%s)", WTERMSIG(wait_status),
                 strsignal(WTERMSIG(wait_status)));
    else
        snprintf(reason, sizeof reason, "exited with status %d%s", status,
                 status ? "" : " without calling finish, so its last messages may be lost");
    on_rank_failed(job, rank, status, reason);
}

static void on_rank_hung_up(void *context, int rank)
{
    struct job *job = context;

    if (!pmi_server_awaits_finalize(job->pmi, rank))
        return;
    note_time_gone(job, rank);
    verdict_note_hangup(&job->verdict, rank);
}

static void on_pmi_reply(void *context, int rank, const char *line)
{
    struct host *host = host_of(context, rank);

    host->send_pmi(host, rank, line, strlen(line));
}

static void throttle_output(const struct job *job)
{
    for (enum channel channel = 0; channel < OUTPUT_CHANNELS; channel++)
        for (int i = 0; i < job->host_count; i++)
            job->hosts[i]->pause_output(job->hosts[i], channel,
                                        writer_is_congested(&job->screens[channel]->writer));
}

static void on_rank_data(void *context, int rank, enum channel channel, const char *data,
                         size_t length)
{
    struct job *job = context;

    if (channel == CHANNEL_PMI) {
        pmi_server_consume(job->pmi, rank, data, length);
        fail_if_barrier_is_hopeless(job);
    } else if (length > 0) {
        stream_consume(&job->streams[rank][channel], data, length);
        throttle_output(job);
    } else {
        stream_end(&job->streams[rank][channel]);
    }
}

static bool output_is_written(const struct job *job)
{
    return writer_is_idle(&job->screens[CHANNEL_OUT]->writer) &&
           writer_is_idle(&job->screens[CHANNEL_ERR]->writer);
}

static void stop_loop_if_done(struct job *job)
{
    if (is_emptied(job) && output_is_written(job))
        uv_stop(&job->loop);
}

static void on_host_failed(void *context, int status, const char *sentence)
{
    end_job(context, status, SIGTERM, "%s", sentence);
}

static void on_host_emptied(void *context)
{
    struct job *job = context;

    job->hosts_emptied++;
    if (is_emptied(job))
        announce_verdict(job);
    stop_loop_if_done(job);
}

static void on_output_progress(void *context)
{
    struct job *job = context;

    for (enum channel channel = 0; channel < OUTPUT_CHANNELS; channel++) {
        int error = job->screens[channel]->writer.error;

        /* A reader that has seen enough is passed on to the ranks, as if they wrote to it. */
        if (error == EPIPE)
            for (int i = 0; i < job->host_count; i++)
                job->hosts[i]->close_output(job->hosts[i], channel);
        else if (error)
            end_job(job, STATUS_FAILED, SIGTERM, "cannot write the ranks' output: %s",
                    strerror(error));
    }
    throttle_output(job);
    stop_loop_if_done(job);
}

static void on_output_wait_over(uv_timer_t *timer)
{
    const struct job *job = timer->data;

    if (is_emptied(job))
        _exit(job->status); /* exit would wait for the thread that is stuck in a write */
}

static void on_stop_signal(void *context, int signal, bool from_terminal)
{
    struct job *job = context;
    /* A terminal sends Ctrl-C to the ranks as well, and a second one could cut a handler short. */
    bool ranks_have_it = signal == SIGINT && from_terminal && !uses_agents(job);

    end_job(job, STATUS_SIGNAL_BASE + signal, ranks_have_it ? 0 : signal,
            "ending the job on signal %d (%s)", signal, strsignal(signal));
    if (!uv_is_active((uv_handle_t *)&job->output_wait))
        uv_timer_start(&job->output_wait, on_output_wait_over, OUTPUT_WAIT_MS, OUTPUT_WAIT_MS);
}

static void on_children(void *context)
{
    const struct job *job = context;

    for (int i = 0; i < job->host_count; i++)
        job->hosts[i]->reap(job->hosts[i]);
}

static void open_loop(struct job *job, const sigset_t *signals)
{
    must_uv(uv_loop_init(&job->loop), "start an event loop");
    job->signals =
        (struct signal_watch){.stop = on_stop_signal, .reap = on_children, .context = job};
    signal_watch_start(&job->signals, &job->loop, signals);
    uv_timer_init(&job->loop, &job->verdict_wait);
    uv_timer_init(&job->loop, &job->news_wait);
    uv_timer_init(&job->loop, &job->output_wait);
    job->verdict_wait.data = job->news_wait.data = job->output_wait.data = job;
}

static bool same_file(int one_fd, int other_fd)
{
    struct stat one, other;

    return fstat(one_fd, &one) == 0 && fstat(other_fd, &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

static void open_output(struct job *job, int ranks)
{
    static const int fds[] = {[CHANNEL_OUT] = STDOUT_FILENO, [CHANNEL_ERR] = STDERR_FILENO};
    bool shared = same_file(STDOUT_FILENO, STDERR_FILENO);
    struct writer writer = {.loop = &job->loop, .progressed = on_output_progress, .context = job};

    job->streams = allocate((size_t)ranks, sizeof *job->streams);
    for (int channel = 0; channel < OUTPUT_CHANNELS; channel++) {
        writer.fd = fds[channel];
        screen_init(&job->own_screens[channel], &writer);
        job->screens[channel] = &job->own_screens[shared ? CHANNEL_OUT : channel];
        for (int rank = 0; rank < ranks; rank++)
            stream_init(&job->streams[rank][channel], job->screens[channel], rank,
                        job->options->label);
    }
}

static void open_pmi(struct job *job, int ranks)
{
    static const struct pmi_server_events events = {.reply = on_pmi_reply,
                                                    .failed = on_rank_failed};
    const struct options *options = job->options;
    char mapping[PMI_VALUE_SIZE];

    snprintf(job->kvsname, sizeof job->kvsname, "mpj_%d", (int)getpid());
    mapping_format(mapping,
                   uses_agents(job) ? options->machines.list : &(struct machine){.ranks = ranks},
                   job->host_count);
    job->pmi = pmi_server_new(ranks, job->kvsname, mapping, &events, job);
    for (int appnum = 0; appnum < options->program_count; appnum++)
        for (int i = 0; i < options->programs[appnum].ranks; i++)
            pmi_server_set_appnum(job->pmi, options->programs[appnum].first_rank + i, appnum);
}

static const struct host_events host_events = {
    .data = on_rank_data,
    .hung_up = on_rank_hung_up,
    .exited = on_rank_exited,
    .failed = on_host_failed,
    .emptied = on_host_emptied,
};

static struct placement place(const struct options *options, int first_rank, int ranks)
{
    return (struct placement){.programs = options->programs,
                              .job_size = options->ranks,
                              .first_rank = first_rank,
                              .ranks = ranks,
                              .bind_to_cores = options->bind_to_cores};
}

static void open_job(struct job *job, const sigset_t *signals)
{
    int ranks = job->options->ranks;

    job->verdict = VERDICT_INIT;
    job->first_to_leave = NO_RANK;
    job->host_count = uses_agents(job) ? job->options->machines.count : 1;
    job->news_is_in = job->host_count == 1;
    job->hosts = allocate((size_t)job->host_count, sizeof(struct host *));
    job->host_of_rank = allocate((size_t)ranks, sizeof *job->host_of_rank);
    open_loop(job, signals);
    open_output(job, ranks);
    open_pmi(job, ranks);
}

static void start_here(struct job *job, const sigset_t *signals)
{
    struct placement placement = place(job->options, 0, job->options->ranks);
    struct spawner spawner;

    for (char **variable = job->options->exports; *variable; variable++)
        set_variable(*variable);
    spawner_open(&spawner, &placement);
    open_job(job, signals);
    job->hosts[0] = local_host_start(&job->loop, &spawner, &host_events, job);
    spawner_close(&spawner);
}

static void start_agents(struct job *job, const sigset_t *signals)
{
    const struct machines *machines = &job->options->machines;

    raise_file_limit_for_hosts(machines->count);
    open_job(job, signals);
    for (int i = 0; i < machines->count; i++) {
        const struct machine *machine = &machines->list[i];
        struct placement placement = place(job->options, machine->first_rank, machine->ranks);

        for (int rank = machine->first_rank; placement_has(&placement, rank); rank++)
            job->host_of_rank[rank] = i;
        job->hosts[i] = remote_host_start(&job->loop, machine->name, job->options, &placement,
                                          &host_events, job);
    }
}

int job_run(const struct options *options, const sigset_t *signals)
{
    static struct job job; /* lasts, with all that it holds, until the process ends */

    job.options = options;
    if (uses_agents(&job))
        start_agents(&job, signals);
    else
        start_here(&job, signals);
    uv_run(&job.loop, UV_RUN_DEFAULT);
    return job.status;
}
