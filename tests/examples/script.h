/* Runs an example from a shell, as a newcomer does, on each transport. */
#ifndef TESTS_SCRIPT_H
#define TESTS_SCRIPT_H

#include "process.h"
#include "suite.h"

enum {
    DEVICE_COUNT = 2
};

/* The script has the launcher as $1 and the example as $2. It must succeed, with no complaint. */
static inline void assert_prints(int device, const char *script, const char *expected)
{
    const char *const argv[] = {"bash", "-eo",   "pipefail", "-c", script,
                                "-",    MPJEXEC, EXAMPLE,    NULL};
    const char *const env[] = {device ? "MPJ_DEVICE=tcp" : "MPJ_DEVICE=shm", "LC_ALL=C", NULL};
    struct run_result result = run_program(argv, env, NULL, 60);

    ck_assert_str_eq(result.err, "");
    ck_assert_str_eq(result.out, expected);
    ck_assert_int_eq(result.status, 0);
    run_result_free(&result);
}

#endif
