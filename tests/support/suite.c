/* The main of every test program. CK_RUN_CASE=name runs one test. */
#include "suite.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TIME_LIMIT_SECONDS = 120
};

static Suite *suite;

void suite_enter(const TTest *test, int times)
{
    TCase *tcase = tcase_create(test->name);

    if (!suite)
        suite = suite_create(program_invocation_short_name);
    tcase_set_timeout(tcase, TIME_LIMIT_SECONDS);
    tcase_add_loop_test(tcase, test, 0, times);
    suite_add_tcase(suite, tcase);
}

void suite_skip(const char *reason)
{
    printf("SKIPPED %s: %s\n", tcase_name(), reason);
    fflush(stdout);
}

uint64_t random_below(uint64_t *state, uint64_t bound)
{
    /* A linear congruential step; folding brings its good high bits down to the poor low ones. */
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state ^ (*state >> 32)) % bound;
}

int main(void)
{
    SRunner *runner = srunner_create(suite);

    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    int run = srunner_ntests_run(runner);
    srunner_free(runner);
    return failed || !run ? EXIT_FAILURE : EXIT_SUCCESS;
}
