/* The launcher's hand on one host of a job. */
#ifndef MPJEXEC_AGENT_H
#define MPJEXEC_AGENT_H

#include <signal.h>

/* As mpjexec's only argument, makes it an agent. */
#define AGENT_OPTION "--agent"

/* Serves the launcher at the other end of standard input and output, and returns the exit status.
 * `signals` are keeper_start's. */
int agent_run(const sigset_t *signals);

#endif
