/* The board is a memfd of the test's, which ranks open through /proc. */
#include "board.h"

#include "traffic.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#define VARIABLE "JOB_TEST_BOARD"

static struct board *mapped;

static void map_board(int fd)
{
    mapped = mmap(NULL, sizeof *mapped, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    ck_assert_ptr_ne(mapped, MAP_FAILED);
}

const char *board_put_up(void)
{
    static char setting[64];
    int fd = memfd_create("board", MFD_CLOEXEC);

    ck_assert_int_eq(ftruncate(fd, sizeof *mapped), 0);
    map_board(fd);
    snprintf(setting, sizeof setting, VARIABLE "=/proc/%d/fd/%d", getpid(), fd);
    return setting;
}

static void find_board(void)
{
    const char *path = getenv(VARIABLE);

    if (path) {
        int fd = open(path, O_RDWR | O_CLOEXEC);

        map_board(fd);
        close(fd);
    }
}

struct board *board(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    pthread_once(&once, find_board);
    return mapped;
}

void post_departure(int pid, enum fate fate)
{
    static const int statuses[FATE_COUNT] = {[IS_KILLED] = 128 + SIGKILL,
                                             [CRASHES] = 128 + SIGSEGV,
                                             [EXITS_WITH_3] = 3,
                                             [EXITS_WITH_0] = 1};

    board()->status = statuses[fate];
    board()->departure = seconds(CLOCK_MONOTONIC);
    board()->pid = pid;
}

void die(enum fate fate)
{
    post_departure(getpid(), fate);
    if (fate == CRASHES) {
        /* With no core file, and no sanitizer's report. */
        prctl(PR_SET_DUMPABLE, 0);
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    } else if (fate == IS_KILLED) {
        raise(SIGKILL);
    } else if (fate != FINISHES) {
        /* A sanitizer's _exit would let the other threads run on for a second. */
        syscall(SYS_exit_group, fate == EXITS_WITH_3 ? 3 : 0);
    }
}

void await_departure(void)
{
    while (!board()->pid)
        dawdle(200);

    struct pollfd process = {.fd = (int)syscall(SYS_pidfd_open, board()->pid, 0), .events = POLLIN};
    if (process.fd >= 0) {
        ck_assert_int_eq(poll(&process, 1, -1), 1);
        close(process.fd);
    }
}
