/* Runs a program as a user would, from inside a Check test. */
#ifndef TESTS_PROCESS_H
#define TESTS_PROCESS_H

struct run_result {
    int status; /* the exit code, or 128 + the signal */
    char *out;
    char *err;
};

/* Runs argv[0], looked up in PATH, with `input` (or nothing, if NULL) on its standard input and
 * the "NAME=value" entries of `extra_env` (NULL-ended, or NULL) over this process's environment.
 * Fails the test, showing the output, if the time limit passes or if any descendant outlives the
 * program by 3 seconds. The test must have no other child process meanwhile. */
struct run_result run_program(const char *const argv[], const char *const extra_env[],
                              const char *input, int time_limit_seconds);

void run_result_free(struct run_result *result);

#endif
