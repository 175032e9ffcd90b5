/* Where a host has more ranks than cores, each rank has a home among them.
 *
 * A step of a job lasts until the fullest core has run all its ranks. The kernel puts a thread that
 * wakes beside its waker, and is slow to even out threads that only yield. So a rank that has to
 * share some other core goes home. It leaves its affinity as it was, and the kernel may still move
 * it to an idle core. */
#ifndef MPJDEV_HOME_H
#define MPJDEV_HOME_H

#include <stdbool.h>

/* For the rank that is number `index` of the `count` on its host. See devices.h for `is_packed`. */
void home_choose(int index, int count, bool is_packed);

/* False if the rank has none. */
bool home_is_elsewhere(void);

/* With the lock, if it is elsewhere. Moves the calling thread there, unless one has just moved. */
void home_return(void);

#endif
