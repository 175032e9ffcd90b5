/* Pairs arriving messages with posted receives.
 * Invariant: no unexpected message matches a posted receive. */
#ifndef MPJDEV_RECEIVE_H
#define MPJDEV_RECEIVE_H

#include "p2p/peer.h"

void receive_start(void);
/* Drops the posted receives and the unexpected messages, as this rank begins to leave. */
void receive_no_more(void);
void receive_stop(void);

/* For a request whose `comm` and `target` are set. It may be done on return. */
void receive_post(struct mpjdev_request *request, struct match_key wanted);

/* Ends a matched receive: its body is all there, or it has been given an error. */
void receive_end(struct mpjdev_request *request);

/* Fails the posted receives that no rank is left to match. */
void receive_fail_hopeless(void);

/* These give MPJ_OK, MPJ_EFORMAT or MPJ_ENOMEM. */
int receive_on_short(struct peer *peer, struct match_key key, const uint8_t *bytes, size_t size);
int receive_on_opening(struct peer *peer, const struct frame_opening *opening);

#endif
