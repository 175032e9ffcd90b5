/* Completion callbacks, as the end of the job sees them. */
#ifndef MPJDEV_EMBEDDING_H
#define MPJDEV_EMBEDDING_H

/* With the lock, which it leaves while each runs: calls back for the requests done so far. */
void callbacks_run(void);

#endif
