/* Runs command lines as a user types them, in a scratch folder. $MPJEXEC is the launcher, and
 * $RANK the program in rank.c. */
#ifndef TESTS_MPJEXEC_SHELL_H
#define TESTS_MPJEXEC_SHELL_H

#include <process.h>
#include <suite.h>

#include <stdbool.h>

struct run_result shell(const char *script);

/* The script exits with `status` and prints exactly `out` and `err`, where HERE stands
 * for this host's name. */
void expect(const char *script, int status, const char *out, const char *err);

/* The script prints what 8 ranks of `$RANK lines` do: each line once, whole, and in its rank's
 * order. */
void expect_rank_lines(const char *script, bool labelled);

#endif
