/* Pairs arriving messages with posted receives.
 * Invariant: no unexpected message matches a posted receive. */
#ifndef MPJDEV_RECEIVE_H
#define MPJDEV_RECEIVE_H

#include "p2p/matching/sources.h"
#include "p2p/matching/target.h"
#include "p2p/matching/unexpected.h"
#include "p2p/peer.h"

extern HIDDEN struct match_queue posted;

void receive_start(void);
/* Cancels the posted receives and drops the unexpected messages, as this rank begins to leave. */
void receive_no_more(void);
void receive_stop(void);

/* Ends a matched receive: its body is all there, or it has been given an error. */
void receive_end(struct mpjdev_request *request);

/* Ends the receive with MPJ_ECANCELED, if it is still only posted. */
void receive_cancel(struct mpjdev_request *request);

/* Drops the unexpected messages of a context, up to any that must stay, and lets their senders go.
 */
void receive_discard(uint64_t context);

/* Sets an unexpected message aside for a request; and receives it, once the `target` is set. */
void receive_reserve(struct mpjdev_request *request, struct message *message);
void receive_reserved_message(struct mpjdev_request *request);

/* Ends a matched receive with a message that is all at hand. */
void receive_copy(struct mpjdev_request *request, struct peer *peer, struct match_key key,
                  const struct outgoing *message);

/* Gives MPJ_OK, MPJ_EFORMAT or MPJ_ENOMEM. */
int receive_on_opening(struct peer *peer, const struct frame_opening *frame);

/* ---- The way of a short message, inline, and the calls that it leaves by ---- */

/* Receives an unexpected message with no request, if it is whole and just what the target expects.
 */
bool receive_early_plainly(struct message *message, struct target target);

void receive_take(struct mpjdev_request *request, struct message *message);
void receive_whole_slowly(struct mpjdev_request *request, struct peer *peer, struct match_key key,
                          const uint8_t *bytes, size_t size);

ALWAYS_INLINE void receive_aim(struct mpjdev_request *request, struct match_key wanted)
{
    request->is_receive = true;
    request->peer = wanted.source == MPJDEV_ANY_SOURCE ? NULL : &peers.all[wanted.source];
    request->entry.key = wanted;
}

ALWAYS_INLINE void receive_append(struct mpjdev_request *request)
{
    request->state = RECEIVE_POSTED;
    match_append(&posted, &request->entry);
}

/* For a request whose `comm` and `target` are set. It may be done on return. */
ALWAYS_INLINE void receive_post(struct mpjdev_request *request, struct match_key wanted)
{
    struct message *message = unexpected_find(wanted);

    receive_aim(request, wanted);
    request_hold_type(request, request->target.body.layout);
    if (message) {
        receive_take(request, message);
        return;
    }

    const struct peer *peer = request->peer;
    receive_append(request);
    if (UNLIKELY(!peer || !peer->link || peer->finishing))
        sources_watch_receive(request);
}

/* Whether the oldest posted receive could be for this peer. */
static inline bool receive_is_next_for(const struct peer *peer)
{
    if (list_is_empty(&posted.entries))
        return false;

    const struct peer *source = request_at(posted.entries.next)->peer;
    return source == peer || !source;
}

ALWAYS_INLINE struct mpjdev_request *receive_take_posted(struct match_key key)
{
    struct match_entry *entry = match_find_posted(&posted, key);

    if (!entry)
        return NULL;
    match_remove(&posted, entry);
    if (UNLIKELY(tracing))
        request_at(&entry->node)->traced = peers.all[key.source].traced_in;
    return request_at(&entry->node);
}

/* Ends a receive whose target now holds this message, which is not empty. */
ALWAYS_INLINE void receive_record(struct mpjdev_request *request, struct peer *peer,
                                  struct match_key key, const uint8_t *bytes, size_t size)
{
    request->peer = peer;
    request->entry.key.tag = key.tag;
    request->message.size = size;
    memcpy(&request->message.head, bytes, MPJBUF_HEADER_SIZE);
    request_complete(request);
}

ALWAYS_INLINE void receive_whole(struct mpjdev_request *request, struct peer *peer,
                                 struct match_key key, const uint8_t *bytes, size_t size)
{
    if (LIKELY(size && target_take_plainly(&request->target, bytes, size, peer->trusted)))
        receive_record(request, peer, key, bytes, size);
    else
        receive_whole_slowly(request, peer, key, bytes, size);
}

/* Gives MPJ_OK or MPJ_ENOMEM. */
ALWAYS_INLINE int receive_on_short(struct peer *peer, struct match_key key, const uint8_t *bytes,
                                   size_t size)
{
    COUNT_MESSAGE(received_short, size);
    peer_trace_arrival(peer);

    struct mpjdev_request *request = receive_take_posted(key);
    if (!request) {
        struct outgoing message = outgoing_of_bytes(bytes, size);

        return unexpected_add_short(key, &message);
    }
    receive_whole(request, peer, key, bytes, size);
    peer_repay(peer, size);
    return MPJ_OK;
}

#endif
