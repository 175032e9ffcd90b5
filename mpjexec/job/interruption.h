/* What comes to a job from outside: signals, and its time limit. A `context` is the job. */
#ifndef MPJEXEC_INTERRUPTION_H
#define MPJEXEC_INTERRUPTION_H

#include "state.h"

/* Starts the time limit, if there is one. */
void interruption_open(struct job *job);

void interruption_on_signal(void *context, int signal, bool from_terminal);
void interruption_on_inquiry(void *context);

#endif
