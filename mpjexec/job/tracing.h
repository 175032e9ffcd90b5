/* The file of --trace. Without that option, the calls that take a job do nothing. */
#ifndef MPJEXEC_TRACING_H
#define MPJEXEC_TRACING_H

#include "state.h"

/* Gives the descriptor of the new file, or dies. */
int tracing_create_file(const char *path);

/* Takes the descriptor. `progressed` gets the job whenever a write is over. */
void tracing_open(struct job *job, int fd, void (*progressed)(void *context));

/* The trace reaches at least until now. */
void tracing_extend(struct job *job);

/* Takes a piece of CHANNEL_TRACE. */
void tracing_consume(struct job *job, int rank, const char *data, size_t length);

/* Holds the hosts back while the file is behind. */
void tracing_throttle(struct job *job);

/* Call once every host is emptied, and after each write from then on, until it returns true. By
 * then it has said what is missing, and has failed the job if the file is not whole. */
bool tracing_finish(struct job *job);

/* True if one write has taken seconds, as to a pipe that nobody reads. */
bool tracing_is_stuck(const struct job *job);

#endif
