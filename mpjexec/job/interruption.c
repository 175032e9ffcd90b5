/* Invariant: after a signal or the time limit, no stalled reader can keep mpjexec from ending. */
#include "interruption.h"

#include "failure.h"
#include "local/keeper.h"
#include "report.h"
#include "tracing.h"

#include <unistd.h>

enum {
    /* After a signal or the time limit, how long output may wait for a reader. */
    OUTPUT_WAIT_MS = HOST_GRACE_MS + 500,
    OUTPUT_STUCK_MS = 500,
};

/* Uses _exit, since exit would wait for the thread that is stuck in a write. */
static void on_output_wait_over(uv_timer_t *timer)
{
    struct job *job = timer->data;
    bool output_is_stuck = writer_is_stuck(&job->screens[CHANNEL_OUT]->writer, OUTPUT_STUCK_MS) ||
                           writer_is_stuck(&job->screens[CHANNEL_ERR]->writer, OUTPUT_STUCK_MS);

    if (tracing_is_stuck(job) || (output_is_stuck && job_is_emptied(job) && tracing_finish(job)))
        _exit(job->status ? job->status : STATUS_TIMED_OUT);
}

static void limit_output_wait(struct job *job)
{
    if (!uv_is_active((uv_handle_t *)&job->output_wait))
        uv_timer_start(&job->output_wait, on_output_wait_over, OUTPUT_WAIT_MS, OUTPUT_WAIT_MS);
}

void interruption_on_inquiry(void *context)
{
    struct job *job = context;

    if (!job_is_emptied(job))
        inquiry_start(&job->inquiry, &job->loop);
}

static void on_inquiry_done(void *context)
{
    struct job *job = context;

    report_print(job);
    if (job->out_of_time)
        job_stop_ranks(job, SIGTERM);
    job->out_of_time = false;
}

static bool has_running_ranks(const struct job *job)
{
    for (int rank = 0; rank < job->options->ranks; rank++)
        if (!job->ranks[rank].fate)
            return true;
    return false;
}

static void on_time_limit(uv_timer_t *timer)
{
    struct job *job = timer->data;

    failure_announce(job);
    limit_output_wait(job);
    if (job->status != 0 || !has_running_ranks(job))
        return;
    job->status = STATUS_TIMED_OUT;
    job->out_of_time = true;
    job_say(job, "ending the job at its time limit of %g s", job->options->timeout);
    interruption_on_inquiry(job);
}

void interruption_on_signal(void *context, int signal, bool from_terminal)
{
    struct job *job = context;
    /* A terminal sends Ctrl-C to the ranks as well, and a second one could cut a handler short. */
    bool ranks_have_it = signal == SIGINT && from_terminal && !job_uses_agents(job);

    job_end(job, STATUS_SIGNAL_BASE + signal, ranks_have_it ? 0 : signal, "%s",
            keeper_explain_stop(signal));
    limit_output_wait(job);
}

void interruption_open(struct job *job)
{
    job->inquiry = (struct inquiry){.is_listening = report_is_listening,
                                    .send = job_send_pmi,
                                    .done = on_inquiry_done,
                                    .context = job,
                                    .size = job->options->ranks};
    uv_timer_init(&job->loop, &job->output_wait);
    uv_timer_init(&job->loop, &job->time_limit);
    job->output_wait.data = job->time_limit.data = job;
    if (job->options->timeout > 0)
        uv_timer_start(&job->time_limit, on_time_limit, (uint64_t)(job->options->timeout * 1000),
                       0);
}
