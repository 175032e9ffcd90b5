/* What the kernel says of the host that this rank runs on. */
#ifndef MPJDEV_HOST_H
#define MPJDEV_HOST_H

#include <sys/types.h>

enum {
    HOST_IDENTITY_SIZE = 64
};

/* Equal for two ranks exactly when they can share memory: same boot, same network namespace. */
void host_identity(char identity[HOST_IDENTITY_SIZE]);

/* How many of the job's ranks can run here at once. `launcher` may be 0. */
int host_usable_cores(pid_t launcher);

#endif
