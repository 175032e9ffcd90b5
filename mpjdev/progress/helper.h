/* The thread that makes progress while the application is out of the library. */
#ifndef MPJDEV_HELPER_H
#define MPJDEV_HELPER_H

#include <stdbool.h>

/* Both are called without the lock. */
int helper_start(void);
void helper_stop(void);

bool helper_is_this_thread(void);

#endif
