/* A job from start to end. */
#ifndef MPJEXEC_JOB_H
#define MPJEXEC_JOB_H

#include "plan/options.h"

#include <signal.h>

/* Runs the process's one job and returns its exit status. `signals` are keeper_start's, and
 * `trace_fd` is tracing_create_file's, if the options name a trace. */
int job_run(const struct options *options, int trace_fd, const sigset_t *signals);

#endif
