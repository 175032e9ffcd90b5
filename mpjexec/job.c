/* Makes the job's decisions: what counts as a failure, when the job ends, and with what status.
 * It joins the host's events to the PMI server and the screens, and touches no rank itself.
 * Invariant: the first reason to end the job sets its status, and is the only one announced. */
#include "job.h"

#include "common.h"
#include "local/host.h"
#include "output/stream.h"
#include "pmi/pmi_server.h"
#include "verdict.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    /* How long a failure waits for the status of a rank that hung up earlier. A dying rank needs
     * far less; this is for one that closed its socket and lives on. */
    VERDICT_WAIT_MS = 1000,
    /* After a signal, how long output may wait for a reader. */
    OUTPUT_WAIT_MS = HOST_GRACE_MS + 500,
};

struct job {
    uv_loop_t loop;
    struct host *host;
    struct pmi_server *pmi;
    char kvsname[32];

    struct screen own_screens[OUTPUT_CHANNELS];
    struct screen *screens[OUTPUT_CHANNELS]; /* one and the same if both go to one file */
    struct stream (*streams)[OUTPUT_CHANNELS];

    int signal_fd;
    uv_poll_t signal_poll;
    uv_timer_t output_wait;

    struct verdict verdict;
    uv_timer_t verdict_wait;
    int first_to_leave; /* the first rank to exit without fault */
    int status;         /* not 0 once the job is being ended */
    bool emptied;
};

__attribute__((format(printf, 4, 5))) static void end_job(struct job *job, int status, int signal,
                                                          const char *format, ...)
{
    char sentence[512], line[sizeof sentence + 16];
    va_list values;

    if (job->status != 0)
        return;
    job->status = status;
    host_stop(job->host, signal);
    va_start(values, format);
    vsnprintf(sentence, sizeof sentence, format, values);
    va_end(values);
    snprintf(line, sizeof line, "mpjexec: %s\n", sentence);
    screen_write(job->screens[CHANNEL_ERR], job, line, strlen(line), true);
}

static void announce_verdict(struct job *job)
{
    if (job->verdict.rank != NO_RANK)
        end_job(job, job->verdict.status, SIGTERM, "rank %d %s", job->verdict.rank,
                job->verdict.reason);
}

static void on_verdict_wait_over(uv_timer_t *timer)
{
    announce_verdict(timer->data);
}

static void on_rank_failed(void *context, int rank, int status, const char *reason)
{
    struct job *job = context;

    verdict_note_failure(&job->verdict, rank, status, reason);
    if (verdict_is_final(&job->verdict))
        announce_verdict(job);
    else if (!uv_is_active((uv_handle_t *)&job->verdict_wait))
        uv_timer_start(&job->verdict_wait, on_verdict_wait_over, VERDICT_WAIT_MS, 0);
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

    if (pmi_server_awaits_finalize(job->pmi, rank))
        verdict_note_hangup(&job->verdict, rank);
}

static void on_pmi_reply(void *context, int rank, const char *line)
{
    const struct job *job = context;

    host_send_pmi(job->host, rank, line);
}

static void throttle_output(const struct job *job)
{
    for (enum channel channel = 0; channel < OUTPUT_CHANNELS; channel++)
        host_pause_output(job->host, channel, writer_is_congested(&job->screens[channel]->writer));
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
    if (job->emptied && output_is_written(job))
        uv_stop(&job->loop);
}

static void on_host_emptied(void *context)
{
    struct job *job = context;

    job->emptied = true;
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
            host_close_output(job->host, channel);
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

    if (job->emptied)
        _exit(job->status); /* exit would wait for the thread that is stuck in a write */
}

static void stop_on_signal(struct job *job, const struct signalfd_siginfo *received)
{
    int signal = (int)received->ssi_signo;
    /* A terminal sends Ctrl-C to the ranks as well, and a second one could cut a handler short. */
    bool ranks_have_it = signal == SIGINT && received->ssi_code == SI_KERNEL;

    end_job(job, STATUS_SIGNAL_BASE + signal, ranks_have_it ? 0 : signal,
            "ending the job on signal %d (%s)", signal, strsignal(signal));
    if (!uv_is_active((uv_handle_t *)&job->output_wait))
        uv_timer_start(&job->output_wait, on_output_wait_over, OUTPUT_WAIT_MS, OUTPUT_WAIT_MS);
}

/* Reaps last, so that ranks hit by the same signal as the launcher are not blamed for it. */
static void on_signals(uv_poll_t *poll, int status, int events)
{
    struct job *job = poll->data;
    struct signalfd_siginfo received;

    (void)status;
    (void)events;
    while (read(job->signal_fd, &received, sizeof received) == sizeof received)
        if (received.ssi_signo != SIGCHLD)
            stop_on_signal(job, &received);
    host_reap(job->host);
}

static void open_loop(struct job *job, const sigset_t *signals)
{
    must_uv(uv_loop_init(&job->loop), "start an event loop");
    job->signal_fd = must(signalfd(-1, signals, SFD_CLOEXEC), "watch for signals");
    must_uv(uv_poll_init(&job->loop, &job->signal_poll, job->signal_fd), "watch for signals");
    uv_poll_start(&job->signal_poll, UV_READABLE, on_signals);
    uv_timer_init(&job->loop, &job->verdict_wait);
    uv_timer_init(&job->loop, &job->output_wait);
    job->signal_poll.data = job->verdict_wait.data = job->output_wait.data = job;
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
            stream_init(&job->streams[rank][channel], job->screens[channel], rank == 0);
    }
}

static void open_pmi(struct job *job, int ranks)
{
    static const struct pmi_server_events events = {.reply = on_pmi_reply,
                                                    .failed = on_rank_failed};
    char mapping[48];

    snprintf(job->kvsname, sizeof job->kvsname, "mpj_%d", (int)getpid());
    snprintf(mapping, sizeof mapping, "(vector,(0,1,%d))", ranks);
    job->pmi = pmi_server_new(ranks, job->kvsname, mapping, &events, job);
}

int job_run(const struct options *options, const sigset_t *signals)
{
    static const struct host_events events = {
        .data = on_rank_data,
        .hung_up = on_rank_hung_up,
        .exited = on_rank_exited,
        .emptied = on_host_emptied,
    };
    static struct job job; /* lasts, with all that it holds, until the process ends */
    struct spawner spawner;

    spawner_open(&spawner, &(struct placement){.command = options->programs[0].command,
                                               .job_size = options->ranks,
                                               .ranks = options->ranks,
                                               .bind_to_cores = options->bind_to_cores});
    job.verdict = VERDICT_INIT;
    job.first_to_leave = NO_RANK;
    open_loop(&job, signals);
    open_output(&job, options->ranks);
    open_pmi(&job, options->ranks);
    job.host = host_start(&job.loop, &spawner, &events, &job);
    spawner_close(&spawner);
    uv_run(&job.loop, UV_RUN_DEFAULT);
    return job.status;
}
