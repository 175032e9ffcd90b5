/* What counts as a failure, and whether it ends the job. A `context` is the job. */
#ifndef MPJEXEC_FAILURE_H
#define MPJEXEC_FAILURE_H

#include "state.h"

void failure_open(struct job *job);

void failure_on_hung_up(void *context, int rank);
void failure_on_exited(void *context, int rank, int wait_status);
void failure_on_host_failed(void *context, const struct placement *placement, int status,
                            const char *sentence);

/* An abort, or a breach of the protocol. */
void failure_on_fatal(void *context, int rank, int status, const char *reason);

/* Call after each PMI request: a barrier that lacks a rank which has gone can never open. */
void failure_check_barrier(struct job *job);

/* Ends the job now if a failure was only waiting for news of an earlier one. */
void failure_announce(struct job *job);

/* Call when no rank is left. */
void failure_conclude(struct job *job);

#endif
