#include "lab.h"

#include <process.h>
#include <stdbool.h>
#include <stdio.h>

enum {
    TIME_LIMIT_SECONDS = 100
};

#define IN_NAMESPACES \
    "unshare", "--net", "--uts", "--mount", "--pid", "--mount-proc", "--kill-child"

static const char *const environment[] = {
    "PATH=" LAB_FOLDER "/bin:/usr/sbin:/usr/bin:/sbin:/bin",
    "LAB=" LAB_FOLDER,
    "MPJEXEC=" MPJEXEC_PATH,
    "RANK=" RANK_PATH,
    "PAIRS=" PAIRS_PATH,
    "EXAMPLES=" EXAMPLES_FOLDER,
    "LC_ALL=C",
    NULL,
};

static bool succeeds(const char *const argv[])
{
    struct run_result result = run_program(argv, environment, NULL, TIME_LIMIT_SECONDS);

    run_result_free(&result);
    return result.status == 0;
}

static bool can_run(const char *tools)
{
    char reason[256];

    if (!succeeds((const char *const[]){IN_NAMESPACES, "true", NULL}))
        snprintf(reason, sizeof reason, "it needs root, with the right to make namespaces");
    else if (!succeeds((const char *const[]){"bash", "-c", "type ip ss $0", tools, NULL}))
        snprintf(reason, sizeof reason, "it needs the programs ip ss %s", tools);
    else
        return true;
    suite_skip(reason);
    return false;
}

void expect_in_lab(const char *tools, const char *script, const char *out)
{
    static const char frame[] = "trap 'echo \"status $? from: $BASH_COMMAND\" >&2' ERR;"
                                "source \"$LAB/lab.sh\"; open_lab; eval \"$0\"";
    const char *const argv[] = {IN_NAMESPACES, "bash", "-euo", "pipefail",
                                "-c",          frame,  script, NULL};

    if (!can_run(tools))
        return;

    struct run_result result = run_program(argv, environment, NULL, TIME_LIMIT_SECONDS);
    ck_assert_msg(!result.status && !strcmp(result.out, out) && !*result.err,
                  "status %d\n--- expected:\n%s--- output:\n%.1000s--- errors:\n%.2000s",
                  result.status, out, result.out, result.err);
    run_result_free(&result);
}
