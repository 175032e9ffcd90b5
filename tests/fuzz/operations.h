/* The calls of a rank whose peer may say anything, and what must hold when each ends. */
#ifndef TESTS_OPERATIONS_H
#define TESTS_OPERATIONS_H

#include <stdint.h>

enum action {
    ACTION_RECEIVE,
    ACTION_RECEIVE_ANY,
    ACTION_RECEIVE_PROBED,
    ACTION_SEND,
    ACTION_SEND_SYNCHRONOUSLY,
    ACTION_REDUCE,
    ACTIONS
};

enum memory {
    MEMORY_ARRAY,
    MEMORY_WITH_GAPS,
    MEMORY_BUFFER,
    MEMORY_FIXED_BUFFER,
    MEMORIES
};

/* Of int32 elements. */
enum length {
    LENGTH_0,
    LENGTH_4,
    LENGTH_100,
    LENGTH_6000,
    LENGTHS
};

/* Does nothing once there are too many. */
void operation_start(enum action action, enum memory memory, enum length length, int tag);

/* Any number may be given. */
void operation_cancel(uint8_t number);

/* Ends and checks those that are done, and gives how many are not. */
int operations_test(void);

/* After finish. */
void operations_free(void);

#endif
