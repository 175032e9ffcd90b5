/* Keeps the child of a fork out of the job. It has no helper thread, and its copies of the sockets
 * would hide its parent's death from the peers and the launcher. */
#ifndef MPJDEV_FORK_H
#define MPJDEV_FORK_H

#include <pmi_client.h>
#include <stdbool.h>

/* Once, when the job has been joined. `pmi` must last. */
void fork_guard(struct pmi_client *pmi);

bool fork_is_child(void);

#endif
