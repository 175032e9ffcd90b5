/* The way of a blocking receive whose message is here already, or is short and about to come while
 * nothing else is going on: it watches that one link for a moment, and needs no request. Whatever
 * it does not expect, it leaves for the general way. */
#ifndef MPJDEV_PROMPT_H
#define MPJDEV_PROMPT_H

#include "p2p/matching/receive.h"
#include "progress/wait.h"

/* About two microseconds on shared memory, for which the other links go unwatched. */
enum {
    PROMPT_LOOKS = 64
};

/* Whether the peer's next message would be matched to a receive that found none waiting. */
ALWAYS_INLINE bool is_first_in_line(const struct peer *peer)
{
    return peer->link && !peer->bulk_in && list_is_empty(&posted.entries) &&
           list_is_empty(&peers.busy) && !progress.driven;
}

ALWAYS_INLINE bool await_frame(struct xdev_link *link, struct xdev_frame *frame, bool waits)
{
    int looks = waits && progress.spins ? PROMPT_LOOKS : 1;

    while (link->transport->peek(link, frame, waits ? progress_look() : XDEV_GLANCE) !=
           XDEV_FRAME) {
        if (!--looks)
            return false;
        wait_relax();
    }
    return true;
}

/* Gives the message that `wanted` takes next, if it is short and shows on the link at once or, with
 * `waits`, in a moment; or NULL. It stays there. No unexpected message may match. */
ALWAYS_INLINE const uint8_t *peek_promptly(struct match_key wanted, bool waits,
                                           struct receipt *receipt)
{
    struct xdev_frame frame;
    struct frame_envelope envelope;

    if (wanted.source == MPJDEV_ANY_SOURCE || !is_first_in_line(&peers.all[wanted.source]))
        return NULL;
    progress_flush_held();
    if (!await_frame(peers.all[wanted.source].link, &frame, waits) ||
        !frame_is_short(frame.bytes, frame.size, &envelope) || frame.size == sizeof envelope ||
        !match_fits(wanted, (struct match_key){envelope.context, wanted.source, envelope.tag}))
        return NULL;
    *receipt = (struct receipt){wanted.source, envelope.tag, 0, frame.size - sizeof envelope};
    memcpy(&receipt->head, frame.bytes + sizeof envelope, sizeof receipt->head);
    return frame.bytes + sizeof envelope;
}

/* False if the receive must go the general way. */
ALWAYS_INLINE bool receive_promptly(struct match_key wanted, const struct target *target,
                                    struct receipt *receipt)
{
    struct message *early = unexpected_find(wanted);

    if (UNLIKELY(early)) {
        *receipt = receipt_of(early);
        return receive_early_plainly(early, *target);
    }

    const uint8_t *bytes = peek_promptly(wanted, true, receipt);
    if (!bytes)
        return false;

    struct peer *peer = &peers.all[wanted.source];
    if (!target_take_plainly(target, bytes, receipt->size, peer->trusted))
        return false;
    peer->link->transport->consume(peer->link);
    peer_repay(peer, receipt->size);
    COUNT_MESSAGE(received_short, receipt->size);
    if (UNLIKELY(tracing))
        trace_message(TRACE_RECEIVED,
                      (struct match_key){wanted.context, wanted.source, receipt->tag},
                      ++peer->traced_in, receipt->size);
    return true;
}

#endif
