/* Starts the process that carries the connection to one host's agent. */
#ifndef MPJEXEC_SSH_H
#define MPJEXEC_SSH_H

#include "children.h"

/* `command` is the value of --ssh, or NULL. For this machine, the process is the agent itself.
 * Gives the other ends of its standard input, output and error, in that order; or dies. */
pid_t ssh_start(const char *command, const char *host, int fds[STANDARD_STREAMS]);

#endif
