/* Invariant: `rank` is `first_gone` if that rank's failure is known, else the first one known. */
#include "verdict.h"

#include "common.h"

#include <stdio.h>

void verdict_note_time(struct verdict *verdict, int rank, int64_t time)
{
    if (verdict->first_gone != NO_RANK && time >= verdict->first_gone_time)
        return;
    verdict->first_gone = rank;
    verdict->first_gone_time = time;
}

void verdict_note_hangup(struct verdict *verdict, int rank)
{
    if (verdict->first_gone == NO_RANK)
        verdict->first_gone = rank;
}

void verdict_note_failure(struct verdict *verdict, int rank, int status, const char *reason)
{
    verdict_note_hangup(verdict, rank);
    if (verdict_is_final(verdict) || (verdict->rank != NO_RANK && rank != verdict->first_gone))
        return;
    verdict->rank = rank;
    verdict->status = status ? status : STATUS_FAILED;
    snprintf(verdict->reason, sizeof verdict->reason, "%s", reason);
}

bool verdict_is_final(const struct verdict *verdict)
{
    return verdict->rank != NO_RANK && verdict->rank == verdict->first_gone;
}
