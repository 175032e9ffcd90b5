#include "boot/fork.h"

#include "comm/comm.h"
#include "lend/loan.h"
#include "progress/progress.h"

static struct pmi_client *launcher;
static bool is_child;
static _Thread_local bool holds_lock;

static void before(void)
{
    holds_lock = comm_find(MPJDEV_WORLD);
    if (holds_lock)
        progress_enter();
    loans_before_fork();
}

static void in_parent(void)
{
    loans_after_fork(false);
    if (holds_lock)
        progress_leave();
}

/* Behind libuv's back, since the parent shares its epoll instance. */
static void close_socket(uv_handle_t *handle, void *unused)
{
    int fd;

    (void)unused;
    if (!uv_fileno(handle, &fd))
        close(fd);
}

/* The lock stays taken, and is never asked for again. */
static void in_child(void)
{
    loans_after_fork(true);
    is_child = true;
    if (!holds_lock)
        return;
    comms_close();
    uv_walk(&progress.loop, close_socket, NULL);
    pmi_abandon(launcher);
}

void fork_guard(struct pmi_client *pmi)
{
    launcher = pmi;
    pthread_atfork(before, in_parent, in_child);
}

bool fork_is_child(void)
{
    return is_child;
}
