/* A rank inherits its CPU and variables from the launcher, which takes them on itself just before
 * each start. */
#include "spawner.h"

#include "binding.h"
#include "children.h"
#include "common.h"

#include <trace_format.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    /* Ranks inherit the limit, and need a few descriptors for each peer besides their own. */
    RANK_FILES_PER_PEER = 8,
    RANK_OWN_FILES = 256,
};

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

static pid_t spawn_rank(const struct spawner *spawner, int rank, int trace_fd,
                        const int ends[LIVE_CHANNELS])
{
    char **command = program_of(spawner->placement.programs, rank)->command;
    const int fds[] = {rank ? spawner->null_fd : STDIN_FILENO, ends[CHANNEL_OUT], ends[CHANNEL_ERR],
                       ends[CHANNEL_PMI], trace_fd};
    const int numbers[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO, spawner->null_fd,
                           spawner->trace_number};
    pid_t pid;
    int error = child_spawn(&pid, command, fds, numbers,
                            STANDARD_STREAMS + 1 + spawner->placement.traced, 0);

    if (error == ENOENT && !strchr(command[0], '/') && access(command[0], X_OK) == 0)
        die(STATUS_NOT_FOUND, "cannot run %s: it is not in PATH; try ./%s", command[0], command[0]);
    if (error)
        die(child_failure_status(error), "cannot run %s: %s", command[0], strerror(error));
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
