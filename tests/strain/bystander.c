/* A program that a rank starts. It succeeds if it inherits nothing, finds no signal handler set by
 * the loading of the library, and is a job of its own. */
#include <fcntl.h>
#include <mpjdev.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool holds, const char *fault, int value)
{
    if (!holds) {
        fprintf(stderr, "bystander: %s %d\n", fault, value);
        exit(EXIT_FAILURE);
    }
}

/* Sanitizers handle these. */
static bool reports_a_crash(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGFPE;
}

int main(void)
{
    struct sigaction action;

    for (int fd = 3; fd < 4096; fd++)
        require(fcntl(fd, F_GETFD) < 0, "inherited descriptor", fd);
    for (int number = 1; number < NSIG; number++)
        if (!reports_a_crash(number) && sigaction(number, NULL, &action) == 0)
            require(action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN,
                    "a handler for signal", number);

    int result = mpjdev_init();
    require(result == MPJ_OK, mpj_last_error(), result);
    require(mpjdev_size(MPJDEV_WORLD) == 1, "a job of size", mpjdev_size(MPJDEV_WORLD));
    return mpjdev_finish() == MPJ_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
