/* An assertion for where Check's cannot be used: they allocate, and need a running suite. */
#ifndef TESTS_REQUIRE_H
#define TESTS_REQUIRE_H

#include <mpj_error.h>
#include <stdio.h>
#include <stdlib.h>

#define BROKEN_PROMISE "not so:"
#define REQUIRE(condition) ((condition) ? (void)0 : break_off(#condition))

static inline _Noreturn void break_off(const char *condition)
{
    fprintf(stderr, BROKEN_PROMISE " %s\nlast error: %s\n", condition, mpj_last_error());
    abort();
}

#endif
