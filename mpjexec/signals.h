/* Brings the signals that keeper_start blocked into the event loop. */
#ifndef MPJEXEC_SIGNALS_H
#define MPJEXEC_SIGNALS_H

#include <signal.h>
#include <stdbool.h>
#include <uv.h>

struct signal_watch {
    void (*stop)(void *context, int signal, bool from_terminal);
    void (*inquire)(void *context); /* on SIGUSR1, if wanted */
    void (*reap)(void *context);
    void *context;
    /* The caller fills in the above. */
    int fd;
    uv_poll_t poll;
};

void signal_watch_start(struct signal_watch *watch, uv_loop_t *loop, const sigset_t *signals);

#endif
