#include "shell.h"

struct run_result shell(const char *script)
{
    static const char in_scratch_folder[] =
        "folder=$(mktemp -d) && cd \"$folder\" || exit 98\n"
        "bash -o pipefail -c \"$1\"; status=$?; rm -r \"$folder\"; exit $status";
    const char *const argv[] = {"sh", "-c", in_scratch_folder, "sh", script, NULL};
    const char *const env[] = {"MPJEXEC=" MPJEXEC_PATH, "RANK=" RANK_PATH, "LC_ALL=C", NULL};

    return run_program(argv, env, NULL, 60);
}

void expect(const char *script, int status, const char *out, const char *err)
{
    struct run_result result = shell(script);

    ck_assert_msg(result.status == status && !strcmp(result.out, out) && !strcmp(result.err, err),
                  "%s\ngave status %d, output \"%.500s\" and errors \"%.500s\"", script,
                  result.status, result.out, result.err);
    run_result_free(&result);
}
