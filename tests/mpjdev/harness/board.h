/* Memory that a test and all its ranks share behind the library's back, where a rank's end is
 * posted before it happens. So survivors know when it was, and the test what status to expect. */
#ifndef TESTS_BOARD_H
#define TESTS_BOARD_H

#include <stdatomic.h>

struct board {
    atomic_int status;        /* what the launcher must exit with */
    atomic_int pid;           /* of the rank that has ended, or is about to */
    _Atomic double departure; /* when, on CLOCK_MONOTONIC; 0 until then */
};

enum fate {
    IS_KILLED,
    CRASHES,
    EXITS_WITH_3,
    EXITS_WITH_0, /* without mpjdev_finish */
    FINISHES,
    FATE_COUNT
};

/* In the test: makes a blank board, and gives the NAME=VALUE by which ranks find it. */
const char *board_put_up(void);

struct board *board(void);

void post_departure(int pid, enum fate fate);

/* Posts this rank's departure, and brings it about. Any thread may call it; but for FINISHES it
 * only posts, and the caller goes on to finish. */
void die(enum fate fate);

/* Returns once the posted rank's process has ended. It makes no call of the library. */
void await_departure(void);

#endif
