/* Invariant: every rank gets at least one line, and a rank that has since gone is never stuck. */
#include "report.h"

#include "inquiry/deadlock.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_RANKS_NAMED = 16 /* of a cycle */
};

bool report_is_listening(void *context, int rank)
{
    const struct job *job = context;

    return !job->ranks[rank].fate && pmi_server_is_listening(job->pmi, rank);
}

static void say_of(struct job *job, int rank, const char *text)
{
    job_say(job, "rank %d on %s %s", rank, job->ranks[rank].host_name, text);
}

static void say_each(struct job *job, int rank, const struct bytes *texts)
{
    for (size_t at = 0; at < texts->length; at += strlen(texts->data + at) + 1)
        say_of(job, rank, texts->data + at);
}

static const char *describe_unanswered(const struct job *job, int rank)
{
    if (job->ranks[rank].fate)
        return job->ranks[rank].fate;
    if (pmi_server_is_listening(job->pmi, rank))
        return job->inquiry.ranks[rank].owes ? "does not answer; is it stopped?"
                                             : "has just joined the job";
    switch (pmi_server_stage(job->pmi, rank)) {
    case PMI_STAGE_BEFORE_INIT:
        return "has not called init";
    case PMI_STAGE_IN_BARRIER:
        return "waits in init for the other ranks";
    case PMI_STAGE_ACTIVE:
        return "is still in init, or uses another library";
    case PMI_STAGE_FINALIZED:
        return "has finished, and is still running";
    case PMI_STAGE_FAILED:
        break;
    }
    return "has failed";
}

/* NULL unless the rank answered the last question, and is still there. */
static const struct answer *answer_of(struct job *job, int rank)
{
    const struct respondent *respondent = &job->inquiry.ranks[rank];

    return report_is_listening(job, rank) && !respondent->owes && respondent->latest.whole
               ? &respondent->latest
               : NULL;
}

static void describe_rank(struct job *job, int rank)
{
    const struct answer *answer = answer_of(job, rank);

    if (!answer) {
        say_of(job, rank, describe_unanswered(job, rank));
        return;
    }
    say_each(job, rank, &answer->wait_texts);
    if (answer->garbled)
        say_of(job, rank, "gave an answer that mpjexec cannot wholly read");
    else if (answer->wait_texts.length == 0)
        say_of(job, rank, answer->busy ? "is busy making calls" : "is outside the library");
    say_each(job, rank, &answer->notes);
}

static void name_cycle(struct job *job, const struct deadlock *deadlock)
{
    int length = deadlock->cycle_length, first = deadlock->cycle[0];
    struct bytes text = {0};

    bytes_format(&text, "rank %d waits for ", first);
    for (int i = 1; i < length && i < MOST_RANKS_NAMED; i++)
        bytes_format(&text, "rank %d, which waits for ", deadlock->cycle[i]);
    if (length == 1)
        bytes_format(&text, "itself");
    else if (length <= MOST_RANKS_NAMED)
        bytes_format(&text, "rank %d", first);
    else
        bytes_format(&text, "rank %d, and so on round a cycle of %d",
                     deadlock->cycle[MOST_RANKS_NAMED], length);
    if (deadlock->stuck_count > length)
        bytes_format(&text, "; %d ranks are stuck in all", deadlock->stuck_count);
    job_say(job, "deadlock: %.*s", (int)text.length, text.data);
    bytes_free(&text);
}

void report_print(struct job *job)
{
    int size = job->options->ranks;
    const struct answer **still = allocate((size_t)size, sizeof *still);

    for (int rank = 0; rank < size; rank++) {
        const struct answer *answer = answer_of(job, rank);

        describe_rank(job, rank);
        if (answer && answers_stand_still(&job->inquiry.ranks[rank].earlier, answer))
            still[rank] = answer;
    }

    struct deadlock deadlock = deadlock_find(still, size);

    if (deadlock.stuck_count > 0)
        name_cycle(job, &deadlock);
    deadlock_free(&deadlock);
    free(still);
}
