/* The sender's side of a message: chooses how it begins, and follows the receiver's replies. */
#ifndef MPJDEV_SEND_H
#define MPJDEV_SEND_H

#include "p2p/peer.h"

/* The key's source is the destination's world rank. The request takes `storage`, which may be NULL,
 * and may be done on return. */
void send_start(struct mpjdev_request *request, struct match_key key,
                const struct outgoing *message, mpjbuf_storage_t *storage, bool synchronous);

/* Ends a send, well or with the error that it has been given. */
void send_end(struct mpjdev_request *request);

/* Withdraws a send if it still can. That may take an answer from the receiver. */
void send_cancel(struct mpjdev_request *request);

/* Does the next part of the first of a peer's `openings`. False if there is no room. */
bool send_push_opening(struct mpjdev_request *request);

/* For a send whose `position` has reached its `end`. */
void send_part_is_out(struct mpjdev_request *request);

int send_on_reply(struct peer *peer, const struct frame_control *reply);

/* The largest message that goes as one frame. */
size_t send_short_limit(const struct xdev_link *link);

/* Fills the frame that has just been reserved. */
ALWAYS_INLINE void body_read_for(const struct xdev_link *link, const struct body *body,
                                 size_t offset, void *to, size_t size)
{
    if (size > 1024 && link->bypasses_cache && !body->layout)
        mpjbuf_copy_past_cache(to, body->bytes + offset, size);
    else
        body_read(body, offset, to, size);
}

/* Sends a message that has credit as one frame. False if there is no room. */
ALWAYS_INLINE bool send_short(struct peer *peer, struct match_key key,
                              const struct outgoing *message)
{
    struct xdev_link *link = peer->link;
    struct frame_envelope envelope = {FRAME_SHORT, key.tag, key.context};
    size_t size = message->size;
    uint8_t *room = link->transport->reserve(link, sizeof envelope + size);

    if (!room)
        return false;
    memcpy(room, &envelope, sizeof envelope);
    if (size) {
        memcpy(room + sizeof envelope, &message->head, MPJBUF_HEADER_SIZE);
        body_read_for(link, &message->body, 0, room + sizeof envelope + MPJBUF_HEADER_SIZE,
                      body_size(size));
    }
    peer->credit -= credit_cost(size);
    link->transport->publish(link, sizeof envelope + size, false);
    COUNT_MESSAGE(sent_short, size);
    peer_trace_departure(peer, key, size);
    return true;
}

/* The way of most small messages, which needs no request. False if it is not open now. */
ALWAYS_INLINE bool send_at_once(struct match_key key, const struct outgoing *message)
{
    struct peer *peer = &peers.all[key.source];

    return message->size < peer->short_below && credit_cost(message->size) <= peer->credit &&
           send_short(peer, key, message);
}

#endif
