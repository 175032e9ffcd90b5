/* Takes frames from the links, checks their form, and hands each to its protocol. A frame that
 * makes no sense ends its link, since nothing after it can be trusted. */
#include "lend/loan.h"
#include "p2p/matching/receive.h"
#include "p2p/moving/send.h"
#include "p2p/moving/transfer.h"
#include "p2p/peer.h"

/* Staying with a link that has frames saves looking at the others after each one. */
enum {
    LONGEST_STREAK = 64
};

static int on_opening(struct peer *peer, struct xdev_frame frame)
{
    struct frame_opening opening;

    if (frame.size < sizeof opening || peer->arriving)
        return MPJ_EFORMAT;
    memcpy(&opening, frame.bytes, sizeof opening);
    if (opening.envelope.tag < 0 || !is_message_size(opening.size))
        return MPJ_EFORMAT;

    int result = receive_on_opening(peer, &opening);
    if (result || frame.size == sizeof opening)
        return result;
    return transfer_on_data(peer, (struct frame_data){.kind = FRAME_DATA},
                            frame.bytes + sizeof opening, frame.size - sizeof opening);
}

static int on_data(struct peer *peer, struct xdev_frame frame)
{
    struct frame_data data;

    if (frame.size < sizeof data)
        return MPJ_EFORMAT;
    memcpy(&data, frame.bytes, sizeof data);
    return transfer_on_data(peer, data, frame.bytes + sizeof data, frame.size - sizeof data);
}

static int on_control(struct peer *peer, struct xdev_frame frame)
{
    struct frame_control control;

    if (frame.size != sizeof control)
        return MPJ_EFORMAT;
    memcpy(&control, frame.bytes, sizeof control);
    switch (control.kind) {
    case FRAME_BULK:
        return transfer_on_bulk(peer, &control);
    case FRAME_WROTE:
        return transfer_on_wrote(peer, &control);
    case FRAME_ASK:
    case FRAME_ASK_REST:
    case FRAME_TAKEN:
    case FRAME_CANCELLED:
        return send_on_reply(peer, &control);
    case FRAME_CANCEL:
        unexpected_cancel(peer, &control);
        return MPJ_OK;
    case FRAME_RETURN:
        return loan_on_return(peer, control.id);
    case FRAME_CREDIT:
        peer->credit += control.amount;
        return MPJ_OK;
    case FRAME_FINISHING:
        peer_is_finishing(peer);
        return MPJ_OK;
    default:
        return MPJ_EFORMAT;
    }
}

OUT_OF_LINE int on_other_frame(struct peer *peer, struct xdev_frame frame)
{
    uint32_t kind;

    if (frame.size < sizeof kind)
        return MPJ_EFORMAT;
    memcpy(&kind, frame.bytes, sizeof kind);
    if (kind == FRAME_EAGER || kind == FRAME_ANNOUNCE || kind == FRAME_LOAN)
        return on_opening(peer, frame);
    return kind == FRAME_DATA ? on_data(peer, frame) : on_control(peer, frame);
}

/* Gives MPJ_OK, MPJ_EFORMAT or MPJ_ENOMEM. It leaves the link open. */
ALWAYS_INLINE int on_frame(struct peer *peer, struct xdev_frame frame)
{
    struct frame_envelope envelope;

    if (UNLIKELY(!frame_is_short(frame.bytes, frame.size, &envelope)))
        return on_other_frame(peer, frame);
    return receive_on_short(peer, (struct match_key){envelope.context, peer->rank, envelope.tag},
                            frame.bytes + sizeof envelope, frame.size - sizeof envelope);
}

/* Takes one frame, and more for as long as a receive is waiting for them. It stops there because a
 * message that is left on the link can still go straight to a receive that is posted later. */
ALWAYS_INLINE int take_frames(struct peer *peer, enum xdev_look look)
{
    struct xdev_link *link = peer->link;
    struct xdev_frame frame;
    int found = link->transport->peek(link, &frame, look);

    if (found != XDEV_FRAME)
        return found;
    do {
        int result = on_frame(peer, frame);

        if (UNLIKELY(result)) {
            peer_end(peer, result == MPJ_ENOMEM ? PEER_OUT_OF_MEMORY : "sent a malformed frame");
            break;
        }
        link->transport->consume(link);
    } while (++peers.streak < LONGEST_STREAK && !peer->bulk_in && receive_is_next_for(peer) &&
             list_is_empty(&request_pool.to_continue) &&
             link->transport->peek(link, &frame, XDEV_GLANCE) == XDEV_FRAME);
    return XDEV_FRAME;
}

ALWAYS_INLINE bool pull(struct peer *peer, enum xdev_look look)
{
    int found = UNLIKELY(peer->bulk_in) ? transfer_pull_bulk(peer) : take_frames(peer, look);

    if (UNLIKELY(found == XDEV_ENDED)) {
        peer->has_died = peer->link->peer_died;
        peer_end(peer, "has died or exited without finishing (%s)", peer->link->end_reason);
    }
    return found != XDEV_NOTHING;
}

bool peers_pull(const struct peer *expected, enum xdev_look look)
{
    struct peer *first = peers.cursor, *peer = first;

    if (!first)
        return false;
    while (!pull(peer, peer == expected ? look : XDEV_GLANCE)) {
        peer = peer->next_open;
        if (peer == first)
            return false;
    }
    if (!peer->link)
        return true;
    if (UNLIKELY(peer->rank == peers.rank))
        sources_after_own_mail();
    peers.cursor = peer;
    if (++peers.streak >= LONGEST_STREAK) {
        peers.cursor = peer->next_open;
        peers.streak = 0;
    }
    return true;
}
