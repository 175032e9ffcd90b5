/* The process gets a session of its own: Ctrl-C then cannot cut the connection before the ranks
 * have heard of it, and a prompt for a password fails instead of waiting.
 * Invariant: the only text that a remote shell parses is this program's path, quoted. */
#include "ssh.h"

#include "agent.h"
#include "common.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <uv.h>
#include <wordexp.h>

static const char default_command[] =
    "ssh -T -o BatchMode=yes -o ConnectTimeout=5 -o ServerAliveInterval=10 "
    "-o ServerAliveCountMax=3";

static bool is_this_machine(const char *command, const char *host)
{
    char own_name[HOST_NAME_MAX + 1];

    return strcasecmp(host, "localhost") == 0 ||
           (!command && gethostname(own_name, sizeof own_name) == 0 &&
            strcasecmp(host, own_name) == 0);
}

static pid_t spawn(char **words, const char *host, int fds[STANDARD_STREAMS])
{
    static const int numbers[] = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
    int child_fds[STANDARD_STREAMS];
    pid_t pid;

    for (int stream = 0; stream < STANDARD_STREAMS; stream++) {
        int ends[2];

        must(pipe2(ends, O_CLOEXEC), "open a channel to a host");
        fds[stream] = ends[stream == STDIN_FILENO];
        child_fds[stream] = ends[stream != STDIN_FILENO];
    }
    int error = child_spawn(&pid, words, child_fds, numbers, STANDARD_STREAMS, POSIX_SPAWN_SETSID);
    if (error)
        die(child_failure_status(error), "cannot run %s to reach host %s: %s", words[0], host,
            strerror(error));
    for (int stream = 0; stream < STANDARD_STREAMS; stream++)
        close(child_fds[stream]);
    return pid;
}

static struct bytes remote_command(const char *path)
{
    static const char quote[] = "'\\''", end[] = "' " AGENT_OPTION;
    struct bytes text = {0};

    bytes_append(&text, "'", 1);
    for (; *path; path++)
        if (*path == '\'')
            bytes_append(&text, quote, strlen(quote));
        else
            bytes_append(&text, path, 1);
    bytes_append(&text, end, sizeof end);
    return text;
}

static pid_t spawn_through(const char *command, const char *host, const char *path,
                           int fds[STANDARD_STREAMS])
{
    wordexp_t split;

    if (wordexp(command, &split, WRDE_NOCMD) != 0 || split.we_wordc == 0)
        die(STATUS_BAD_USAGE,
            "--ssh takes one command and its arguments, with quotes closed, not \"%s\"", command);

    struct bytes remote = remote_command(path);
    char **words = allocate(split.we_wordc + 3, sizeof *words);

    memcpy(words, split.we_wordv, split.we_wordc * sizeof *words);
    words[split.we_wordc] = (char *)host;
    words[split.we_wordc + 1] = remote.data;

    pid_t pid = spawn(words, host, fds);
    free(words);
    bytes_free(&remote);
    wordfree(&split);
    return pid;
}

pid_t ssh_start(const char *command, const char *host, int fds[STANDARD_STREAMS])
{
    char path[PATH_MAX];

    must_uv(uv_exepath(path, &(size_t){sizeof path}), "find mpjexec's own path");
    if (is_this_machine(command, host))
        return spawn((char *[]){path, (char *)AGENT_OPTION, NULL}, host, fds);
    return spawn_through(command ? command : default_command, host, path, fds);
}
