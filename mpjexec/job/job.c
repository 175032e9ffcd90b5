/* Starts the hosts, joins their events to the job's other parts, and touches no rank itself.
 * Invariant: the loop runs until every host is emptied and all that there is to write is written.
 */
#include "job.h"

#include "children.h"
#include "failure.h"
#include "interruption.h"
#include "local/local_host.h"
#include "pmi/mapping.h"
#include "remote/remote_host.h"
#include "tracing.h"

#include <pmi_line.h>

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void on_answer(void *context, int rank, const struct pmi_line *line)
{
    struct job *job = context;

    inquiry_take(&job->inquiry, rank, line);
}

static void on_rank_exited(void *context, int rank, int wait_status)
{
    tracing_extend(context);
    failure_on_exited(context, rank, wait_status);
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
        failure_check_barrier(job);
    } else if (channel == CHANNEL_TRACE) {
        tracing_consume(job, rank, data, length);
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
    if (job_is_emptied(job) && tracing_finish(job) && output_is_written(job))
        uv_stop(&job->loop);
}

static void on_host_emptied(void *context)
{
    struct job *job = context;

    job->hosts_emptied++;
    if (!job_is_emptied(job))
        return;
    failure_conclude(job);
    inquiry_cut_short(&job->inquiry);
    stop_loop_if_done(job);
}

static void on_trace_progress(void *context)
{
    tracing_throttle(context);
    stop_loop_if_done(context);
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
            job_end(job, STATUS_FAILED, SIGTERM, "cannot write the ranks' output: %s",
                    strerror(error));
    }
    throttle_output(job);
    stop_loop_if_done(job);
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
    job->signals = (struct signal_watch){.stop = interruption_on_signal,
                                         .inquire = interruption_on_inquiry,
                                         .reap = on_children,
                                         .context = job};
    signal_watch_start(&job->signals, &job->loop, signals);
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
    static const struct pmi_server_events events = {
        .reply = job_send_pmi, .failed = failure_on_fatal, .answered = on_answer};
    const struct options *options = job->options;
    char mapping[PMI_VALUE_SIZE];

    snprintf(job->kvsname, sizeof job->kvsname, "mpj_%d", (int)getpid());
    mapping_format(
        mapping, job_uses_agents(job) ? options->machines.list : &(struct machine){.ranks = ranks},
        job->host_count);
    job->pmi = pmi_server_new(ranks, job->kvsname, mapping, &events, job);
    for (int appnum = 0; appnum < options->program_count; appnum++)
        for (int i = 0; i < options->programs[appnum].ranks; i++)
            pmi_server_set_appnum(job->pmi, options->programs[appnum].first_rank + i, appnum);
}

static const struct host_events host_events = {
    .data = on_rank_data,
    .hung_up = failure_on_hung_up,
    .exited = on_rank_exited,
    .failed = failure_on_host_failed,
    .emptied = on_host_emptied,
};

static struct placement place(const struct options *options, int first_rank, int ranks)
{
    return (struct placement){.programs = options->programs,
                              .job_size = options->ranks,
                              .first_rank = first_rank,
                              .ranks = ranks,
                              .bind_to_cores = options->bind_to_cores,
                              .traced = options->trace != NULL};
}

static void open_job(struct job *job, const sigset_t *signals)
{
    int ranks = job->options->ranks;

    job->host_count = job_uses_agents(job) ? job->options->machines.count : 1;
    job->hosts = allocate((size_t)job->host_count, sizeof(struct host *));
    job->ranks = allocate((size_t)ranks, sizeof *job->ranks);
    open_loop(job, signals);
    failure_open(job);
    open_output(job, ranks);
    open_pmi(job, ranks);
    interruption_open(job);
}

static void add_host(struct job *job, int index, const char *name,
                     const struct placement *placement, struct host *host)
{
    job->hosts[index] = host;
    for (int rank = placement->first_rank; placement_has(placement, rank); rank++)
        job->ranks[rank] = (struct job_rank){.host = host, .host_name = name};
}

static void start_here(struct job *job, const sigset_t *signals)
{
    static char name[HOST_NAME_MAX + 1];
    struct placement placement = place(job->options, 0, job->options->ranks);
    struct spawner spawner;

    for (char **variable = job->options->exports; *variable; variable++)
        set_variable(*variable);
    spawner_open(&spawner, &placement);
    open_job(job, signals);
    must(gethostname(name, sizeof name), "name this host");
    add_host(job, 0, name, &placement, local_host_start(&job->loop, &spawner, &host_events, job));
    spawner_close(&spawner);
}

static void start_agents(struct job *job, const sigset_t *signals)
{
    const struct machines *machines = &job->options->machines;

    raise_file_limit(machines->count, "hosts", STANDARD_STREAMS, 0);
    open_job(job, signals);
    for (int i = 0; i < machines->count; i++) {
        const struct machine *machine = &machines->list[i];
        struct placement placement = place(job->options, machine->first_rank, machine->ranks);

        add_host(job, i, machine->name, &placement,
                 remote_host_start(&job->loop, machine->name, job->options, &placement,
                                   &host_events, job));
    }
}

int job_run(const struct options *options, int trace_fd, const sigset_t *signals)
{
    static struct job job; /* lasts, with all that it holds, until the process ends */

    job.options = options;
    tracing_open(&job, trace_fd, on_trace_progress);
    if (job_uses_agents(&job))
        start_agents(&job, signals);
    else
        start_here(&job, signals);
    uv_run(&job.loop, UV_RUN_DEFAULT);
    return job.status;
}
