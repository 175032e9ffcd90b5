/* Starting a child, be it a rank or a connection to a host, and room for its descriptors. */
#ifndef MPJEXEC_CHILDREN_H
#define MPJEXEC_CHILDREN_H

#include <sys/resource.h>
#include <sys/types.h>

enum {
    STANDARD_STREAMS = 3
};

/* The child gets each of `fds` under the number that stands at the same place in `numbers`.
 * `flags` are posix_spawn's. Gives an errno. */
int child_spawn(pid_t *pid, char **command, const int *fds, const int *numbers, int count,
                short flags);

/* The status that a shell gives for such an errno. */
int child_failure_status(int error);

/* Makes room for `files_each` descriptors for each of `count` things, or dies. Where the hard limit
 * allows, the limit is raised to `wanted` at least. */
void raise_file_limit(int count, const char *things, int files_each, rlim_t wanted);

#endif
