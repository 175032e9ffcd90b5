/* A job from start to end. */
#ifndef MPJEXEC_JOB_H
#define MPJEXEC_JOB_H

#include "plan/options.h"

#include <signal.h>

/* Runs the process's one job and returns its exit status. `signals` are keeper_start's. */
int job_run(const struct options *options, const sigset_t *signals);

#endif
