/* What the parts of a running job share, and the one way to end it.
 * Invariant: the first reason to end the job sets its status, and is the only one announced. */
#ifndef MPJEXEC_STATE_H
#define MPJEXEC_STATE_H

#include "host.h"
#include "inquiry/inquiry.h"
#include "output/stream.h"
#include "pmi/pmi_server.h"
#include "signals.h"
#include "verdict.h"

struct job_rank {
    struct host *host;
    const char *host_name;
    char *fate; /* completes "rank N ..."; NULL while its process runs */
};

struct job {
    uv_loop_t loop;
    const struct options *options;
    struct host **hosts; /* one for each of the options' machines, or else the local one alone */
    int host_count, hosts_emptied;
    struct job_rank *ranks;
    struct pmi_server *pmi;
    char kvsname[32];

    struct screen own_screens[OUTPUT_CHANNELS];
    struct screen *screens[OUTPUT_CHANNELS]; /* one and the same if both go to one file */
    struct stream (*streams)[OUTPUT_CHANNELS];

    struct signal_watch signals;
    uv_timer_t output_wait;

    struct failures {
        struct verdict verdict;
        uv_timer_t verdict_wait, news_wait;
        bool news_is_in;
        int first_to_leave;  /* the first rank to go without that ending the job */
        bool left_as_failed; /* and so with a line of its own */
    } failures;

    struct inquiry inquiry;
    uv_timer_t time_limit;
    bool out_of_time;        /* so the ranks are stopped once the inquiry is over */
    struct tracing *tracing; /* or NULL */

    int status; /* not 0 once the job is being ended */
};

/* Only a job that names no hosts has its ranks as children. Any other has an agent even on this
 * machine, so that whoever sees off the ranks' orphans has no ssh among its own children. */
static inline bool job_uses_agents(const struct job *job)
{
    return job->options->machines.count > 0;
}

static inline bool job_is_emptied(const struct job *job)
{
    return job->hosts_emptied == job->host_count;
}

/* `context` is the job. */
void job_send_pmi(void *context, int rank, const char *line);

/* Adds a line of mpjexec's own to standard error. */
void job_say(struct job *job, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Sends every rank the signal (none, if 0), and kills what is left after the grace. */
void job_stop_ranks(const struct job *job, int signal);

/* Does both, unless the job is being ended already. */
void job_end(struct job *job, int status, int signal, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

#endif
