/* The test adopts every orphan of the program, so "no child left" means "no descendant left".
 * When a test fails here, Check kills what remains of its process group. */
#include "process.h"

#include <check.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    STREAMS = 3,
    LEFTOVER_SECONDS = 3,
    SHOWN_BYTES = 1500 /* of each stream; Check limits the size of a message */
};

static int file_holding(const char *text)
{
    int fd = memfd_create("stream", MFD_CLOEXEC);

    ck_assert_int_ge(fd, 0);
    ck_assert_int_eq(pwrite(fd, text, strlen(text), 0), (ssize_t)strlen(text));
    ck_assert_int_eq(fcntl(fd, F_SETFL, O_APPEND), 0);
    return fd;
}

static char *contents(int fd)
{
    off_t size = lseek(fd, 0, SEEK_END);
    char *text = calloc((size_t)size + 1, 1);

    ck_assert_ptr_nonnull(text);
    ck_assert_int_eq(pread(fd, text, (size_t)size, 0), size);
    return text;
}

static const char *tail(const char *text)
{
    size_t length = strlen(text);

    return length > SHOWN_BYTES ? text + length - SHOWN_BYTES : text;
}

static pid_t start(const char *const argv[], const char *const extra_env[], const int streams[])
{
    pid_t pid = fork();

    if (pid != 0)
        return pid;
    for (int fd = 0; fd < STREAMS; fd++)
        dup2(streams[fd], fd);
    for (; extra_env && *extra_env; extra_env++)
        putenv((char *)*extra_env);
    execvp(argv[0], (char *const *)argv);
    perror(argv[0]);
    _exit(127);
}

/* Reaps children until `pid` has ended or, if it is -1, until none is left. SIGCHLD is blocked. */
static bool reap_within(pid_t pid, int *status, const sigset_t *child_signal, int seconds)
{
    /* Short, because another thread of the test may swallow the signal. */
    const struct timespec patience = {.tv_nsec = 100000000};

    for (time_t deadline = time(NULL) + seconds; time(NULL) <= deadline;) {
        pid_t ended = waitpid(-1, status, WNOHANG);

        if (ended == pid)
            return true;
        if (ended <= 0)
            sigtimedwait(child_signal, NULL, &patience);
    }
    return false;
}

/* Returns what went wrong, or NULL. */
static const char *supervise(pid_t pid, int *status, int seconds)
{
    const char *fault = NULL;
    sigset_t child_signal, before;

    sigemptyset(&child_signal);
    sigaddset(&child_signal, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &child_signal, &before);
    if (!reap_within(pid, status, &child_signal, seconds)) {
        fault = "ran past its time limit";
        kill(pid, SIGKILL);
    }
    if (!reap_within(-1, NULL, &child_signal, LEFTOVER_SECONDS) && !fault)
        fault = "left a process behind";
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return fault;
}

struct run_result run_program(const char *const argv[], const char *const extra_env[],
                              const char *input, int time_limit_seconds)
{
    int streams[STREAMS] = {file_holding(input ? input : ""), file_holding(""), file_holding("")};
    int status = 0;

    ck_assert_int_eq(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);
    pid_t pid = start(argv, extra_env, streams);
    ck_assert_msg(pid > 0, "cannot fork: %s", strerror(errno));

    const char *fault = supervise(pid, &status, time_limit_seconds);
    struct run_result result = {
        .status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
        .out = contents(streams[STDOUT_FILENO]),
        .err = contents(streams[STDERR_FILENO]),
    };
    for (int fd = 0; fd < STREAMS; fd++)
        close(streams[fd]);
    ck_assert_msg(!fault, "%s %s\n--- output:\n%s\n--- errors:\n%s", argv[0], fault,
                  tail(result.out), tail(result.err));
    return result;
}

void run_result_free(struct run_result *result)
{
    free(result->out);
    free(result->err);
    result->out = result->err = NULL;
}
