/* The host whose ranks are this process's children. It takes every child for its own, so it must
 * be the process's only host. */
#ifndef MPJEXEC_LOCAL_HOST_H
#define MPJEXEC_LOCAL_HOST_H

#include "spawner.h"

#include <uv.h>

/* Starts every rank, or dies. */
struct host *local_host_start(uv_loop_t *loop, struct spawner *spawner,
                              const struct host_events *events, void *context);

#endif
