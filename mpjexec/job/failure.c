/* By default the verdict's rank gets the only line, and ends the job. Under --keep-going each
 * failed rank gets its line at once, and the verdict only gives the status.
 * Invariant: a job in which a rank has failed never ends with status 0. */
#include "failure.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

enum {
    /* How long a failure waits for the status of a rank that hung up earlier. A dying rank needs
     * far less; this is for one that closed its socket and lives on. */
    VERDICT_WAIT_MS = 1000,
    /* How long a failure waits for news of an earlier one from another host. */
    NEWS_WAIT_MS = 200,
    MOST_ECHOES = 64, /* two ranks that are cut apart have each lost the other */
};

static void blame(struct job *job, int rank, int status, const char *reason)
{
    job_end(job, status ? status : STATUS_FAILED, SIGTERM, "rank %d on %s %s", rank,
            job->ranks[rank].host_name, reason);
}

void failure_announce(struct job *job)
{
    const struct verdict *verdict = &job->failures.verdict;

    if (verdict->rank != NO_RANK && !job->options->keep_going)
        blame(job, verdict->rank, verdict->status, verdict->reason);
}

void failure_conclude(struct job *job)
{
    failure_announce(job);
    if (job->status == 0)
        job->status = job->failures.verdict.status;
}

static void on_verdict_wait_over(uv_timer_t *timer)
{
    failure_announce(timer->data);
}

static void on_news_wait_over(uv_timer_t *timer)
{
    struct job *job = timer->data;

    job->failures.news_is_in = true;
    if (verdict_is_final(&job->failures.verdict))
        failure_announce(job);
}

static void start_once(uv_timer_t *timer, uv_timer_cb on_over, uint64_t milliseconds)
{
    if (!uv_is_active((uv_handle_t *)timer))
        uv_timer_start(timer, on_over, milliseconds, 0);
}

/* A rank that this one had lost went before it, whatever the clocks say; and so on. */
static void note_time_gone(struct job *job, int rank)
{
    int64_t time = job->ranks[rank].host->news_time;

    for (int hops = 0; rank >= 0 && hops < MOST_ECHOES; hops++) {
        verdict_note_time(&job->failures.verdict, rank, time--);
        rank = pmi_server_lost_by(job->pmi, rank);
    }
}

void failure_on_fatal(void *context, int rank, int status, const char *reason)
{
    struct job *job = context;
    struct failures *failures = &job->failures;

    if (job->options->keep_going) {
        blame(job, rank, status, reason);
        return;
    }
    note_time_gone(job, rank);
    verdict_note_failure(&failures->verdict, rank, status, reason);
    start_once(&failures->verdict_wait, on_verdict_wait_over, VERDICT_WAIT_MS);
    if (!failures->news_is_in)
        start_once(&failures->news_wait, on_news_wait_over, NEWS_WAIT_MS);
    else if (verdict_is_final(&failures->verdict))
        failure_announce(job);
}

void failure_check_barrier(struct job *job)
{
    const struct failures *failures = &job->failures;

    if (failures->first_to_leave == NO_RANK || !pmi_server_in_barrier(job->pmi))
        return;
    if (failures->left_as_failed)
        job_end(job, failures->verdict.status, SIGTERM,
                "ending the job, since other ranks wait for rank %d to join it",
                failures->first_to_leave);
    else
        failure_on_fatal(job, failures->first_to_leave, STATUS_FAILED,
                         "exited with status 0 while other ranks wait for it to join the job");
}

static void note_leaving(struct job *job, int rank, bool failed)
{
    if (job->failures.first_to_leave != NO_RANK)
        return;
    job->failures.first_to_leave = rank;
    job->failures.left_as_failed = failed;
}

static void go_on_without(struct job *job, int rank, int status)
{
    const struct job_rank *failed = &job->ranks[rank];

    verdict_note_failure(&job->failures.verdict, rank, status, failed->fate);
    if (job->status == 0)
        job_say(job, "rank %d on %s %s", rank, failed->host_name, failed->fate);
    note_leaving(job, rank, true);
}

static void set_fate(struct job_rank *rank, const char *fate)
{
    must(asprintf(&rank->fate, "%s", fate), "remember a rank's end");
}

static void describe_exit(struct job_rank *rank, int wait_status, bool unfinished)
{
    int status = shell_status(wait_status);
    char fate[128];

    if (WIFSIGNALED(wait_status))
        snprintf(fate, sizeof fate, "was killed by signal %d (%s)", WTERMSIG(wait_status),
                 strsignal(WTERMSIG(wait_status)));
    else
        snprintf(fate, sizeof fate, "exited with status %d%s", status,
                 unfinished && !status ? " without calling finish, so its last messages may be lost"
                                       : "");
    set_fate(rank, fate);
}

void failure_on_exited(void *context, int rank, int wait_status)
{
    struct job *job = context;
    int status = shell_status(wait_status);
    bool unfinished = pmi_server_awaits_finalize(job->pmi, rank);

    describe_exit(&job->ranks[rank], wait_status, unfinished);
    if (status == 0 && !unfinished) {
        note_leaving(job, rank, false);
    } else if (job->options->keep_going) {
        note_time_gone(job, rank);
        go_on_without(job, rank, status);
    } else {
        failure_on_fatal(job, rank, status, job->ranks[rank].fate);
    }
    failure_check_barrier(job);
}

void failure_on_hung_up(void *context, int rank)
{
    struct job *job = context;

    if (!pmi_server_awaits_finalize(job->pmi, rank))
        return;
    note_time_gone(job, rank);
    verdict_note_hangup(&job->failures.verdict, rank);
}

void failure_on_host_failed(void *context, const struct placement *placement, int status,
                            const char *sentence)
{
    struct job *job = context;

    if (!job->options->keep_going)
        job_end(job, status, SIGTERM, "%s", sentence);
    else if (job->status == 0)
        job_say(job, "%s", sentence);
    for (int rank = placement->first_rank; placement_has(placement, rank); rank++)
        if (!job->ranks[rank].fate) {
            set_fate(&job->ranks[rank], "was lost with its host");
            go_on_without(job, rank, status);
        }
    /* Even if its ranks had all exited, some of their output may be missing. */
    verdict_note_failure(&job->failures.verdict, placement->first_rank, status, sentence);
    failure_check_barrier(job);
}

void failure_open(struct job *job)
{
    struct failures *failures = &job->failures;

    *failures = (struct failures){
        .verdict = VERDICT_INIT, .first_to_leave = NO_RANK, .news_is_in = job->host_count == 1};
    uv_timer_init(&job->loop, &failures->verdict_wait);
    uv_timer_init(&job->loop, &failures->news_wait);
    failures->verdict_wait.data = failures->news_wait.data = job;
}
