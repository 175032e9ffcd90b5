/* Adds pretended hosts to shell.h. Scripts also have $LAUNCH, which is mpjexec with stand-in-ssh
 * for its ssh, and $TALKER, the program in talker.c. A remote rank has $STAND_IN_HOST. */
#ifndef TESTS_REMOTE_HOSTS_H
#define TESTS_REMOTE_HOSTS_H

#include <shell.h>

enum {
    ANY_FAILURE = -1
};

/* The script exits with `status`, and its errors are one line that matches the shell `pattern`. */
void expect_one_line(const char *script, int status, const char *pattern);

#endif
