/* Uses posix_spawn, not uv_spawn: the launcher reaps orphans too, so it must own waitpid, and a
 * SIGHUP ignored by nohup must stay ignored. A rank inherits its CPU and variables from the
 * launcher, which takes them on itself just before each start. */
#include "spawner.h"

#include "binding.h"
#include "common.h"

#include <trace_format.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    STANDARD_STREAMS = 3,
    OWN_FILES = 32,
    /* Ranks inherit the limit, and need a few descriptors for each peer besides their own. */
    RANK_FILES_PER_PEER = 8,
    RANK_OWN_FILES = 256,
};

static void raise_file_limit(int count, const char *things, int files_each, rlim_t wanted)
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

void raise_file_limit_for_hosts(int hosts)
{
    raise_file_limit(hosts, "hosts", STANDARD_STREAMS, 0);
}

/* The launcher needs its ends of the local ranks' channels, and a rank a socket for each peer. */
static void raise_file_limit_for_ranks(const struct placement *placement)
{
    rlim_t wanted = (rlim_t)placement->job_size * RANK_FILES_PER_PEER + RANK_OWN_FILES;
    int files_each = placement->traced ? CHANNEL_COUNT : LIVE_CHANNELS;

    if (placement->ranks * files_each >= placement->job_size)
        raise_file_limit(placement->ranks, "ranks", files_each, wanted);
    else
        raise_file_limit(placement->job_size, "ranks", 1, wanted);
}

static void export_number(const char *name, int number)
{
    char text[16];

    snprintf(text, sizeof text, "%d", number);
    must(setenv(name, text, 1), "set a variable");
}

static void run_on(const cpu_set_t *cpus)
{
    must(sched_setaffinity(0, sizeof *cpus, cpus), "bind to a core");
}

static void move_to_core_of(const struct spawner *spawner, int index)
{
    cpu_set_t one;

    CPU_ZERO(&one);
    CPU_SET(spawner->cpu_order[(size_t)index % spawner->cpu_count], &one);
    run_on(&one);
}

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

/* The child gets each of `fds` under the number that stands at the same place in `numbers`. */
static int spawn(pid_t *pid, char **command, const int *fds, const int *numbers, int count,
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

int spawn_detached(pid_t *pid, char **command, const int fds[3])
{
    static const int numbers[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};

    return spawn(pid, command, fds, numbers, STANDARD_STREAMS, POSIX_SPAWN_SETSID);
}

int spawn_failure_status(int error)
{
    return error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

static pid_t spawn_rank(const struct spawner *spawner, int rank, int trace_fd,
                        const int ends[LIVE_CHANNELS])
{
    char **command = program_of(spawner->placement.programs, rank)->command;
    const int fds[] = {rank ? spawner->null_fd : STDIN_FILENO, ends[CHANNEL_OUT], ends[CHANNEL_ERR],
                       ends[CHANNEL_PMI], trace_fd};
    const int numbers[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, spawner->null_fd,
                           spawner->trace_number};
    pid_t pid;
    int error =
        spawn(&pid, command, fds, numbers, STANDARD_STREAMS + 1 + spawner->placement.traced, 0);

    if (error == ENOENT && !strchr(command[0], '/') && access(command[0], X_OK) == 0)
        die(STATUS_NOT_FOUND, "cannot run %s: it is not in PATH; try ./%s", command[0], command[0]);
    if (error)
        die(spawn_failure_status(error), "cannot run %s: %s", command[0], strerror(error));
    return pid;
}

pid_t spawner_start(struct spawner *spawner, int index, int trace_fd, int fds[LIVE_CHANNELS])
{
    int rank = spawner->placement.first_rank + index;
    int rank_fds[LIVE_CHANNELS];

    for (int channel = 0; channel < LIVE_CHANNELS; channel++) {
        int ends[2];

        /* Output needs real pipes: a rank cannot open /dev/stdout if it is a socket. */
        must(channel == CHANNEL_PMI ? socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends)
                                    : pipe2(ends, O_CLOEXEC),
             "open a channel to a rank");
        fds[channel] = ends[0];
        rank_fds[channel] = ends[1];
    }
    export_number("PMI_RANK", rank);
    if (spawner->placement.bind_to_cores)
        move_to_core_of(spawner, index);

    pid_t pid = spawn_rank(spawner, rank, trace_fd, rank_fds);
    for (int channel = 0; channel < LIVE_CHANNELS; channel++)
        close(rank_fds[channel]);
    return pid;
}

static void offer_traces(struct spawner *spawner)
{
    spawner->trace_number =
        must(fcntl(spawner->null_fd, F_DUPFD_CLOEXEC, FIRST_TWO_DIGIT_FD), "make room for a trace");
    export_number(TRACE_FD_VARIABLE, spawner->trace_number);
}

void spawner_open(struct spawner *spawner, const struct placement *placement)
{
    raise_file_limit_for_ranks(placement);
    spawner->placement = *placement;
    spawner->null_fd = must(open("/dev/null", O_RDONLY | O_CLOEXEC), "open /dev/null");
    export_number("PMI_FD", spawner->null_fd);
    export_number("PMI_SIZE", placement->job_size);
    if (placement->traced)
        offer_traces(spawner);
    else
        unsetenv(TRACE_FD_VARIABLE); /* it would be that of a job around this one */
    if (!placement->bind_to_cores)
        return;
    must(sched_getaffinity(0, sizeof spawner->own_cpus, &spawner->own_cpus), "list the cores");
    spawner->cpu_count = binding_order(&spawner->own_cpus, binding_core_of, spawner->cpu_order);
}

void spawner_close(struct spawner *spawner)
{
    if (spawner->placement.bind_to_cores)
        run_on(&spawner->own_cpus);
    if (spawner->placement.traced)
        close(spawner->trace_number);
    close(spawner->null_fd);
}
