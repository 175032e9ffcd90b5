/* What a rank tells the test that started it. */
#ifndef TESTS_OUTCOME_H
#define TESTS_OUTCOME_H

#include <mpj_error.h>
#include <stdio.h>
#include <stdlib.h>

#define OUTCOME_NO_INIT "init failed\n"
#define OUTCOME_ERROR "a call failed\n"
#define OUTCOME_SUCCESS "it made do\n"
#define OUTCOME_UNDISTURBED "nothing was refused\n"

#define BROKEN_PROMISE "not so:"

enum {
    STATUS_NO_INIT = 3
};

static inline _Noreturn void break_off(const char *condition)
{
    fprintf(stderr, BROKEN_PROMISE " %s\nlast error: %s\n", condition, mpj_last_error());
    abort();
}

/* Check's own assertions allocate. */
#define REQUIRE(condition) ((condition) ? (void)0 : break_off(#condition))

#endif
