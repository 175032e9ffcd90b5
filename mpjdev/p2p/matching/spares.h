/* Memory for unexpected messages, which is kept for the next ones of its size. For a short message
 * malloc would take as long as all the rest. After a burst of long ones it returns their pages to
 * the kernel, and touching new ones makes the next burst up to three times as slow.
 * Invariant: spares never take the total past MPJ_UNEXPECTED_CAP, and all but a few are freed
 * within a second. Callers hold the lock. */
#ifndef MPJDEV_SPARES_H
#define MPJDEV_SPARES_H

#include <stddef.h>

void spares_start(void);
void spares_stop(void);

/* For a size above 0. NULL without memory. */
void *spares_take(size_t size);

/* With the size that it was taken for. */
void spares_give_back(void *block, size_t size);

#endif
