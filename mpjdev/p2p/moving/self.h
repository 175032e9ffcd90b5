/* A rank's message to itself, handed over at once when nothing is before it on the link. That saves
 * a copy, and a step of progress. */
#ifndef MPJDEV_SELF_H
#define MPJDEV_SELF_H

#include "p2p/peer.h"

/* For a send that is not synchronous. False if it must go by the link after all. */
bool self_deliver(struct match_key key, const struct outgoing *message);

#endif
