/* Lets a test file be a list of promises and nothing else: TEST defines a Check test and enters
 * it in the program's one suite, and suite.c supplies main. */
#ifndef TESTS_SUITE_H
#define TESTS_SUITE_H

#include "count_of.h"

#include <check.h>
#include <mpj_error.h>
#include <stdint.h>
#include <string.h>

/* Runs the body `times` times, each in a process of its own, with Check's `_i` counting from 0. */
#define LOOP_TEST(name, times)                                            \
    static void name##_fn(int _i);                                        \
    __attribute__((constructor)) static void name##_enter(void)           \
    {                                                                     \
        static const TTest test = {#name, name##_fn, __FILE__, __LINE__}; \
        suite_enter(&test, times);                                        \
    }                                                                     \
    static void name##_fn(int _i __attribute__((unused)))

#define TEST(name) LOOP_TEST(name, 1)

#define ASSERT_OK(call)                                                                     \
    do {                                                                                    \
        int result_ = (call);                                                               \
        if (result_ != MPJ_OK)                                                              \
            ck_abort_msg("%s gave %s: %s", #call, mpj_strerror(result_), mpj_last_error()); \
    } while (0)

/* The call fails with `code`, and its sentence contains `words`. */
#define ASSERT_FAILS(call, code, words)                                                           \
    do {                                                                                          \
        int result_ = (call);                                                                     \
        if (result_ != (code) || !strstr(mpj_last_error(), words))                                \
            ck_abort_msg("%s gave %s (\"%s\"), not %s with \"%s\"", #call, mpj_strerror(result_), \
                         mpj_last_error(), #code, words);                                         \
    } while (0)

void suite_enter(const TTest *test, int times);

/* Says on standard output that the running test cannot be done here, and why. Return after it. */
void suite_skip(const char *reason);

/* A seeded generator for property tests: a number below `bound`, which is not 0. */
uint64_t random_below(uint64_t *state, uint64_t bound);

#endif
