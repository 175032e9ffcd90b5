/* Standard input may be a file, or be shared with the shell, so it cannot be polled or made
 * non-blocking. A thread copies it instead: not one of libuv's pool, which exit would wait for. */
#include "input.h"

#include "common.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

enum {
    BACKGROUND_RETRY_MS = 200
};

static ssize_t read_patiently(char *data, size_t size)
{
    for (;;) {
        ssize_t length = read(STDIN_FILENO, data, size);

        if (length >= 0)
            return length;
        if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, -1);
        else if (errno == EIO && isatty(STDIN_FILENO))
            poll(NULL, 0, BACKGROUND_RETRY_MS);
        else
            return length;
    }
}

static void *copy_input(void *destination)
{
    static char data[64 << 10];
    int fd = *(const int *)destination;
    sigset_t all;
    ssize_t length;

    /* With SIGTTIN blocked, reading the terminal from the background fails, and stops nobody. */
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, NULL);
    while ((length = read_patiently(data, sizeof data)) > 0)
        for (ssize_t done = 0, written; done < length; done += written)
            if ((written = write(fd, data + done, (size_t)(length - done))) < 0)
                return NULL;
    close(fd);
    return NULL;
}

int input_open(void)
{
    static int ends[2];
    pthread_t thread;

    must(pipe2(ends, O_CLOEXEC), "pass on standard input");
    must_uv(-pthread_create(&thread, NULL, copy_input, &ends[1]), "pass on standard input");
    pthread_detach(thread);
    return ends[0];
}
