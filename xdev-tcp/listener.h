/* Where a rank listens for TCP, and which addresses it tells its peers to try. It offers them all
 * and never asks a name service: which one works is found out by dialing. */
#ifndef XDEV_TCP_LISTENER_H
#define XDEV_TCP_LISTENER_H

#include <gate.h>

/* Opens the gate as the configuration says, and fills in the device's address. */
int listener_open(const struct xdev_config *config, struct xdev_gate_owner owner,
                  struct xdev_gate **gate);

#endif
