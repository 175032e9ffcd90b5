/* The launcher is two processes, so that whichever is killed the other cleans up. Both are
 * subreapers, so every descendant stays within reach, even one that starts a session of its own.
 * Ranks stay in the launcher's process group, where the terminal and job control work as usual. */
#include "keeper.h"

#include "common.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t keeper;

/* 0 if the process has gone. */
static pid_t read_parent(const char *stat_path)
{
    char text[256] = "";
    FILE *file = fopen(stat_path, "re");

    if (!file)
        return 0;
    size_t length = fread(text, 1, sizeof text - 1, file);
    fclose(file);

    /* "pid (name) state parent ...", where the name may hold anything. */
    const char *name_end = memrchr(text, ')', length);
    return name_end ? (pid_t)strtol(name_end + strlen(") S"), NULL, 10) : 0;
}

int keeper_signal_children(int number)
{
    siginfo_t any;
    glob_t processes;
    int reached = 0;

    if (waitid(P_ALL, 0, &any, WEXITED | WNOHANG | WNOWAIT) != 0)
        return 0;
    if (glob("/proc/[0-9]*/stat", GLOB_NOSORT, NULL, &processes) != 0)
        return 0;
    for (size_t i = 0; i < processes.gl_pathc; i++) {
        const char *path = processes.gl_pathv[i];
        pid_t pid = (pid_t)strtol(path + strlen("/proc/"), NULL, 10);

        /* waitid confirms it, since /proc may belong to another pid namespace. */
        if (read_parent(path) == getpid() &&
            waitid(P_PID, (id_t)pid, &any, WEXITED | WNOHANG | WNOWAIT) == 0)
            reached += kill(pid, number) == 0;
    }
    globfree(&processes);
    return reached;
}

/* Each round kills one generation, whose orphans become the children of the next round. */
void keeper_kill_descendants(void)
{
    for (int dying; (dying = keeper_signal_children(SIGKILL)) > 0;)
        while (dying-- > 0)
            wait(NULL);
}

static void block_signals(sigset_t *signals)
{
    struct sigaction hangup;

    sigemptyset(signals);
    sigaddset(signals, SIGCHLD);
    sigaddset(signals, SIGINT);
    sigaddset(signals, SIGTERM);
    sigaddset(signals, SIGUSR1);
    sigaction(SIGHUP, NULL, &hangup);
    if (hangup.sa_handler != SIG_IGN) /* as under nohup */
        sigaddset(signals, SIGHUP);
    sigprocmask(SIG_BLOCK, signals, NULL);
    signal(SIGCHLD, SIG_DFL); /* were it ignored, children would leave no status */
    signal(SIGPIPE, SIG_IGN);
}

static _Noreturn void watch_over(pid_t child, const sigset_t *signals)
{
    int status;

    while (waitpid(child, &status, WNOHANG) != child) {
        int received = sigwaitinfo(signals, NULL);

        if (received > 0 && received != SIGCHLD)
            kill(child, received);
    }
    if (WIFSIGNALED(status)) {
        keeper_kill_descendants();
        die(shell_status(status), "the process that ran the job was killed by signal %d (%s)",
            WTERMSIG(status), strsignal(WTERMSIG(status)));
    }
    _exit(WEXITSTATUS(status));
}

const char *keeper_explain_stop(int signal)
{
    static char sentence[96];

    if (getppid() != keeper)
        return "ending the job, since mpjexec was killed";
    snprintf(sentence, sizeof sentence, "ending the job on signal %d (%s)", signal,
             strsignal(signal));
    return sentence;
}

void keeper_defer_inquiries(void)
{
    sigset_t inquiry;

    sigemptyset(&inquiry);
    sigaddset(&inquiry, SIGUSR1);
    sigprocmask(SIG_BLOCK, &inquiry, NULL);
}

void keeper_start(sigset_t *signals)
{
    keeper = getpid();
    block_signals(signals);
    prctl(PR_SET_CHILD_SUBREAPER, 1);

    pid_t child = must(fork(), "start a process");
    if (child > 0)
        watch_over(child, signals);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_NAME, "mpj-job"); /* so that killing "mpjexec" by name spares one of the two */
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != keeper)
        _exit(STATUS_FAILED);
    atexit(keeper_kill_descendants);
}
