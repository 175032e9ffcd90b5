/* The thread that makes progress while the application is out of the library. */
#ifndef MPJDEV_HELPER_H
#define MPJDEV_HELPER_H

/* Both are called without the lock. */
int helper_start(void);
void helper_stop(void);

#endif
