#include "hosts.h"

#include <fnmatch.h>
#include <stdbool.h>
#include <stdlib.h>

__attribute__((constructor)) static void name_the_programs(void)
{
    setenv("LAUNCH", MPJEXEC_PATH " --ssh " SSH_PATH, 1);
    setenv("SSH", SSH_PATH, 1);
    setenv("TALKER", TALKER_PATH, 1);
}

void expect_one_line(const char *script, int status, const char *pattern)
{
    struct run_result result = shell(script);
    const char *end = strchr(result.err, '\n');
    bool right_status = status == ANY_FAILURE ? result.status != 0 : result.status == status;

    ck_assert_msg(right_status && end && !end[1] && !fnmatch(pattern, result.err, 0),
                  "%s\ngave status %d and errors \"%.900s\"", script, result.status, result.err);
    run_result_free(&result);
}
