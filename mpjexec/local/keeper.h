/* Sees to it that no descendant outlives the launcher, however the launcher ends. */
#ifndef MPJEXEC_KEEPER_H
#define MPJEXEC_KEEPER_H

#include <signal.h>

/* Call first of all, so that an early SIGUSR1 waits for the job, and ends nothing. */
void keeper_defer_inquiries(void);

/* Forks, and returns only in the child, which runs the job and adopts its orphans. There,
 * `signals` (SIGCHLD, SIGUSR1 and those that ask the job to stop) are blocked, for the caller to
 * read. The parent passes such signals on and exits with the child's status. Its death comes as
 * SIGTERM. */
void keeper_start(sigset_t *signals);

/* Says why the job is being ended, given the signal that came. It lasts until the next call. */
const char *keeper_explain_stop(int signal);

/* Signals this process's children, adopted ones included, and returns how many it reached. */
int keeper_signal_children(int number);

/* Kills and reaps every descendant. */
void keeper_kill_descendants(void);

#endif
