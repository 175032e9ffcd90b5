/* The way of a blocking receive whose short message is about to come, when nothing else is going
 * on: it watches that one link for a moment, and needs no request. Whatever it does not expect,
 * it leaves on the link for the general way. */
#ifndef MPJDEV_PROMPT_H
#define MPJDEV_PROMPT_H

#include "p2p/matching/receive.h"
#include "progress/wait.h"

/* About two microseconds on shared memory, for which the other links go unwatched. */
enum {
    PROMPT_LOOKS = 64
};

/* What the status needs. */
struct receipt {
    int tag;
    uint64_t head;
    size_t size;
};

/* Whether the peer's next message would be matched to this receive, if it fits. */
ALWAYS_INLINE bool is_first_in_line(const struct peer *peer, struct match_key wanted)
{
    return peer->link && !peer->bulk_in && list_is_empty(&posted.entries) &&
           list_is_empty(&peers.busy) && !progress.driven && !unexpected_find(wanted);
}

ALWAYS_INLINE bool await_frame(struct xdev_link *link, struct xdev_frame *frame)
{
    for (int looks = progress.spins ? PROMPT_LOOKS : 1; looks; looks--) {
        if (link->transport->peek(link, frame, progress_look()) == XDEV_FRAME)
            return true;
        wait_relax();
    }
    return false;
}

/* `wanted` names its source. False if the receive must go the general way. */
ALWAYS_INLINE bool receive_promptly(struct match_key wanted, const struct target *target,
                                    struct receipt *receipt)
{
    struct peer *peer = &peers.all[wanted.source];
    struct xdev_frame frame;
    struct frame_envelope envelope;

    if (!is_first_in_line(peer, wanted))
        return false;
    progress_flush_held();
    if (!await_frame(peer->link, &frame) || !frame_is_short(frame.bytes, frame.size, &envelope) ||
        !match_fits(wanted, (struct match_key){envelope.context, wanted.source, envelope.tag}))
        return false;

    const uint8_t *bytes = frame.bytes + sizeof envelope;
    *receipt = (struct receipt){.tag = envelope.tag, .size = frame.size - sizeof envelope};
    if (!receipt->size || !target_take_plainly(target, bytes, receipt->size, peer->trusted))
        return false;
    memcpy(&receipt->head, bytes, sizeof receipt->head);
    peer->link->transport->consume(peer->link);
    peer_repay(peer, receipt->size);
    COUNT_MESSAGE(received_short, receipt->size);
    if (UNLIKELY(tracing))
        trace_message(TRACE_RECEIVED,
                      (struct match_key){wanted.context, wanted.source, envelope.tag},
                      ++peer->traced_in, receipt->size);
    return true;
}

#endif
