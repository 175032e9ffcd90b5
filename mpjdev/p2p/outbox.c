/* Decides what goes next on a link: raw bytes that are owed, then control frames, then the
 * beginnings of messages in the order sent, then the bodies that were asked for. */
#include "p2p/moving/send.h"
#include "p2p/moving/transfer.h"
#include "p2p/peer.h"

#include <stdlib.h>

struct queued_control {
    struct list node;
    struct frame_control frame;
};

void peer_set_busy(struct peer *peer)
{
    peer->short_below = 0;
    if (peer->link && !list_is_linked(&peer->busy_node))
        list_append(&peers.busy, &peer->busy_node);
}

/* ---- Control frames ---- */

static bool put_control(struct peer *peer, const struct frame_control *frame)
{
    struct xdev_link *link = peer->link;
    void *room = link->transport->reserve(link, sizeof *frame);

    if (!room)
        return false;
    memcpy(room, frame, sizeof *frame);
    link->transport->publish(link, sizeof *frame, false);
    return true;
}

void peer_tell(struct peer *peer, struct frame_control frame)
{
    if (!peer->link || peer->shut_down)
        return;
    if (!peer->bulk_out && list_is_empty(&peer->controls) && put_control(peer, &frame))
        return;

    struct queued_control *queued = malloc(sizeof *queued);
    if (queued) {
        queued->frame = frame;
        list_append(&peer->controls, &queued->node);
    } else {
        /* Our caller may be in the middle of one of its frames, so the link cannot end here. */
        peer->lost_a_frame = true;
    }
    peer_set_busy(peer);
}

static void drop_control(struct list *node)
{
    list_remove(node);
    free(CONTAINER_OF(node, struct queued_control, node));
}

void peer_drop_controls(struct peer *peer)
{
    LIST_EACH (node, &peer->controls)
        drop_control(node);
}

static bool push_control(struct peer *peer)
{
    struct list *node = peer->controls.next;

    if (!put_control(peer, &CONTAINER_OF(node, struct queued_control, node)->frame))
        return false;
    drop_control(node); /* NOLINT(clang-analyzer-unix.Malloc): the last one has left the list */
    return true;
}

/* ---- Leaving ---- */

static bool push_finishing(struct peer *peer)
{
    peer->told_finishing = put_control(peer, &(struct frame_control){.kind = FRAME_FINISHING});
    return peer->told_finishing;
}

static bool shut_down_if_idle(struct peer *peer)
{
    if (peer->shut_down || !list_is_empty(&peer->parked))
        return false;
    peer->link->transport->shut_down(peer->link);
    peer->shut_down = true;
    return true;
}

/* ---- The order ---- */

/* Does the next thing that is due. False if there is none, or no room for it. */
static bool push_next(struct peer *peer, int *pieces_left)
{
    if (peer->bulk_out)
        return transfer_push_bulk(peer);
    if (!list_is_empty(&peer->controls))
        return push_control(peer);
    if (!list_is_empty(&peer->openings))
        return send_push_opening(request_at(peer->openings.next));
    if (peers.leaving && !peer->told_finishing)
        return push_finishing(peer);
    if (!list_is_empty(&peer->transfers))
        return (*pieces_left)-- > 0 && transfer_push(request_at(peer->transfers.next));
    if (peers.leaving)
        return shut_down_if_idle(peer);
    list_remove(&peer->busy_node);
    peer->short_below =
        peer->finishing || peer->rank == peers.rank ? 0 : send_short_limit(peer->link) + 1;
    return false;
}

bool peer_push(struct peer *peer)
{
    /* A long transfer takes turns with the other links, and with receiving. */
    int pieces_left = 2;
    bool moved = false;

    if (peer->lost_a_frame) {
        peer_end(peer, PEER_OUT_OF_MEMORY);
        return true;
    }
    while (peer->link && push_next(peer, &pieces_left))
        moved = true;
    return moved;
}

bool peers_push(void)
{
    bool moved = false;

    LIST_EACH (node, &peers.busy)
        moved |= peer_push(CONTAINER_OF(node, struct peer, busy_node));
    return moved;
}
