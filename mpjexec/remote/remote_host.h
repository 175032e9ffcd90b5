/* The host whose ranks are run by an agent. The one that has rank 0 reads standard input. */
#ifndef MPJEXEC_REMOTE_HOST_H
#define MPJEXEC_REMOTE_HOST_H

#include "host.h"

#include <uv.h>

/* Starts connecting, and does not wait. `name` must last. */
struct host *remote_host_start(uv_loop_t *loop, const char *name, const struct options *options,
                               const struct placement *placement, const struct host_events *events,
                               void *context);

#endif
