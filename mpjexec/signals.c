/* Reaps last, so that ranks hit by the same signal as the launcher are not blamed for it. */
#include "signals.h"

#include "common.h"

#include <sys/signalfd.h>
#include <unistd.h>

static void on_signals(uv_poll_t *poll, int status, int events)
{
    const struct signal_watch *watch = poll->data;
    struct signalfd_siginfo received;

    (void)status;
    (void)events;
    while (read(watch->fd, &received, sizeof received) == sizeof received)
        if (received.ssi_signo == SIGUSR1 && watch->inquire)
            watch->inquire(watch->context);
        else if (received.ssi_signo != SIGUSR1 && received.ssi_signo != SIGCHLD)
            watch->stop(watch->context, (int)received.ssi_signo, received.ssi_code == SI_KERNEL);
    watch->reap(watch->context);
}

void signal_watch_start(struct signal_watch *watch, uv_loop_t *loop, const sigset_t *signals)
{
    watch->fd = must(signalfd(-1, signals, SFD_CLOEXEC), "watch for signals");
    must_uv(uv_poll_init(loop, &watch->poll, watch->fd), "watch for signals");
    watch->poll.data = watch;
    uv_poll_start(&watch->poll, UV_READABLE, on_signals);
}
