#include "shell.h"

#include <stdlib.h>
#include <sys/utsname.h>

struct run_result shell(const char *script)
{
    static const char in_scratch_folder[] =
        "folder=$(mktemp -d) && cd \"$folder\" || exit 98\n"
        "bash -o pipefail -c \"$1\"; status=$?; rm -r \"$folder\"; exit $status";
    const char *const argv[] = {"sh", "-c", in_scratch_folder, "sh", script, NULL};
    const char *const env[] = {"MPJEXEC=" MPJEXEC_PATH, "RANK=" RANK_PATH, "LC_ALL=C", NULL};

    return run_program(argv, env, NULL, 60);
}

static bool reads_as(const char *text, const char *expected)
{
    const char *here = strstr(expected, "HERE");
    struct utsname system;

    if (!here)
        return strcmp(text, expected) == 0;
    uname(&system);

    size_t before = (size_t)(here - expected), name = strlen(system.nodename);
    return !strncmp(text, expected, before) && !strncmp(text + before, system.nodename, name) &&
           reads_as(text + before + name, here + strlen("HERE"));
}

void expect(const char *script, int status, const char *out, const char *err)
{
    struct run_result result = shell(script);

    ck_assert_msg(result.status == status && reads_as(result.out, out) && reads_as(result.err, err),
                  "%s\ngave status %d, output \"%.500s\" and errors \"%.500s\"", script,
                  result.status, result.out, result.err);
    run_result_free(&result);
}

void expect_rank_lines(const char *script, bool labelled)
{
    struct run_result result = shell(script);
    long next[8] = {0};

    ck_assert_msg(result.status == 0, "%.500s", result.err);
    for (char *text = result.out; *text; text++) {
        if (labelled) {
            ck_assert(text[0] == '[' && !strncmp(text + 2, "] ", 2) && text[1] == text[4]);
            text += 4;
        }

        long rank = strtol(text, &text, 10), line = strtol(text, &text, 10);
        long zeros = line % 1000 == 999 ? 1000000 : 1 + line % 97;

        ck_assert(rank >= 0 && rank < 8 && line == next[rank]++);
        ck_assert((long)strspn(text + 1, "0") == zeros && text[1 + zeros] == '\n');
        text += 1 + zeros;
    }
    for (int rank = 0; rank < 8; rank++)
        ck_assert_int_eq(next[rank], 2000);
    run_result_free(&result);
}
