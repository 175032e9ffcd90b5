/* mpjexec's own lines take their turn on the screen, like any rank's. */
#include "state.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 2, 0))) static void say(struct job *job, const char *format,
                                                      va_list values)
{
    static const char no_label[] = "";
    char sentence[MAX_SENTENCE], line[sizeof sentence + 16];

    vsnprintf(sentence, sizeof sentence, format, values);
    snprintf(line, sizeof line, MESSAGE_PREFIX "%s\n", sentence);
    screen_write(job->screens[CHANNEL_ERR], no_label, line, strlen(line), true);
}

void job_say(struct job *job, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    say(job, format, values);
    va_end(values);
}

void job_send_pmi(void *context, int rank, const char *line)
{
    const struct job *job = context;
    struct host *host = job->ranks[rank].host;

    host->send_pmi(host, rank, line, strlen(line));
}

void job_stop_ranks(const struct job *job, int signal)
{
    for (int i = 0; i < job->host_count; i++)
        job->hosts[i]->stop(job->hosts[i], signal);
}

void job_end(struct job *job, int status, int signal, const char *format, ...)
{
    va_list values;

    if (job->status != 0)
        return;
    job->status = status;
    job_stop_ranks(job, signal);
    va_start(values, format);
    say(job, format, values);
    va_end(values);
}
