/* What a rank tells the test that started it. */
#ifndef TESTS_OUTCOME_H
#define TESTS_OUTCOME_H

#include <require.h>

#define OUTCOME_NO_INIT "init failed\n"
#define OUTCOME_ERROR "a call failed\n"
#define OUTCOME_SUCCESS "it made do\n"
#define OUTCOME_UNDISTURBED "nothing was refused\n"

enum {
    STATUS_NO_INIT = 3
};

#endif
