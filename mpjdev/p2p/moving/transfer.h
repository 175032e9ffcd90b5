/* Moves a message's body from a send to the receive that it is meant for: in frames, as raw bytes,
 * or by copying between the two processes. */
#ifndef MPJDEV_TRANSFER_H
#define MPJDEV_TRANSFER_H

#include "p2p/peer.h"

/* Moves one more piece, for a send that supplies or a receive that pulls. False if no room. */
bool transfer_push(struct mpjdev_request *request);
bool transfer_push_bulk(struct peer *peer);

/* For a matched receive: expects the body of the EAGER message that has just begun. */
void transfer_expect(struct mpjdev_request *receive);

/* For a matched receive: asks the announced send for its body, which lies at `remote_body`
 * unless that is 0. */
void transfer_ask(struct mpjdev_request *receive, uint32_t send, uint64_t remote_body);

/* These give MPJ_OK or MPJ_EFORMAT. */
int transfer_on_data(struct peer *peer, struct frame_data data, const void *bytes, size_t size);
int transfer_on_bulk(struct peer *peer, const struct frame_control *bulk);
int transfer_on_wrote(struct peer *peer, const struct frame_control *wrote);

/* Reads raw bytes that a BULK frame promised. Its results are those of a transport's `peek`. */
int transfer_pull_bulk(struct peer *peer);

#endif
