/* Uses posix_spawn, not uv_spawn: the launcher reaps orphans too, so it must own waitpid, and a
 * SIGHUP ignored by nohup must stay ignored. */
#include "children.h"

#include "common.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    OWN_FILES = 32
};

static void restore_signals(posix_spawnattr_t *attributes)
{
    sigset_t signals;

    sigemptyset(&signals);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(attributes, &signals);
}

int child_spawn(pid_t *pid, char **command, const int *fds, const int *numbers, int count,
                short flags)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    int error = 0;

    posix_spawnattr_init(&attributes);
    restore_signals(&attributes);
    posix_spawnattr_setflags(&attributes,
                             (short)(flags | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF));
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < count && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, fds[i], numbers[i]);
    if (!error)
        error = posix_spawnp(pid, command[0], &actions, &attributes, command, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

int child_failure_status(int error)
{
    return error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

void raise_file_limit(int count, const char *things, int files_each, rlim_t wanted)
{
    rlim_t needed = (rlim_t)count * (rlim_t)files_each + OWN_FILES;
    struct rlimit limit;

    must(getrlimit(RLIMIT_NOFILE, &limit), "read the limit on open files");
    if (limit.rlim_max < needed)
        die(STATUS_FAILED, "%d %s need %llu open files, but the hard limit (ulimit -Hn) is %llu",
            count, things, (unsigned long long)needed, (unsigned long long)limit.rlim_max);
    wanted = MAX(wanted, needed);
    if (limit.rlim_cur >= wanted)
        return;
    limit.rlim_cur = MIN(wanted, limit.rlim_max);
    must(setrlimit(RLIMIT_NOFILE, &limit), "raise the limit on open files");
}
