/* A peer's life: connecting, finishing and ending. */
#include "p2p/peer.h"

#include "boot/devices.h"
#include "coll/board.h"
#include "lend/loan.h"
#include "p2p/matching/receive.h"
#include "p2p/matching/unexpected.h"
#include "p2p/moving/send.h"
#include "progress/wait.h"
#include "settings/settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct peers peers = {.busy = LIST_INIT(peers.busy)};

int peers_start(int rank, int size)
{
    peers.all = calloc((size_t)size, sizeof *peers.all);
    if (!peers.all)
        return mpj_fail(MPJ_ENOMEM, "no memory to keep track of %d ranks", size);
    peers.rank = rank;
    peers.size = size;
    peers.grant = unexpected_credit_pool() / (size_t)size;
    for (int i = 0; i < size; i++) {
        struct peer *peer = &peers.all[i];

        peer->rank = i;
        peer->credit = peers.grant;
        list_init(&peer->controls);
        list_init(&peer->openings);
        list_init(&peer->transfers);
        list_init(&peer->parked);
        list_init(&peer->loans);
        list_init(&peer->busy_node);
    }
    return MPJ_OK;
}

void peers_stop(void)
{
    for (int i = 0; i < peers.size; i++) {
        struct peer *peer = &peers.all[i];

        /* One may have connected after the last had ended. */
        if (peer->link)
            peer->link->transport->close_link(peer->link);
        free(peer->fate);
    }
    free(peers.all);
    peers = (struct peers){.busy = LIST_INIT(peers.busy)};
}

/* ---- Connecting ---- */

void peer_connect(struct peer *peer)
{
    if (peer->state != PEER_UNUSED)
        return;
    peer->state = PEER_CONNECTING;
    peers.live++;
    devices_connect(peer->rank);
}

void peer_opened(struct xdev_link *link)
{
    struct peer *peer = &peers.all[link->rank];

    if (peer->state == PEER_GONE) {
        link->transport->close_link(link);
        return;
    }
    peers.live += peer->state == PEER_UNUSED;
    peers.needing_loop += link->transport->needs_loop;
    peer->state = PEER_OPEN;
    peer->link = link;
    peer->trusted = link->transport->trusted;
    board_meet(link);
    if (!peers.cursor)
        peers.cursor = peer;
    peer->next_open = peers.cursor->next_open;
    peers.cursor->next_open = peer;
    peer_set_busy(peer);
    request_pool.events++;
}

void peer_unreachable(int rank, const char *reason)
{
    peer_end(&peers.all[rank], "has finished, died or is out of reach (%s)", reason);
}

bool peer_has_mail_for_itself(void)
{
    const struct peer *self = &peers.all[peers.rank];

    return self->link && (!list_is_empty(&self->openings) ||
                          self->link->transport->peek(self->link, &(struct xdev_frame){0},
                                                      XDEV_GLANCE) == XDEV_FRAME);
}

/* ---- Ending ---- */

const char *peer_fate(const struct peer *peer)
{
    return peer->finishing ? "has finished" : peer->fate ? peer->fate : "has gone";
}

void peer_blame(const struct peer *peer, struct mpjdev_request *request)
{
    request->peer = &peers.all[peer->rank];
    request_set_error(request, MPJ_EPEER, "rank %d %s", peer->rank, peer_fate(peer));
}

static void abandon(struct peer *peer, struct mpjdev_request *request)
{
    peer_blame(peer, request);
    if (request->is_receive)
        receive_end(request);
    else
        send_end(request);
}

static void abandon_all(struct peer *peer, struct list *list)
{
    LIST_EACH (node, list)
        abandon(peer, request_at(node));
}

static void close_link(struct peer *peer)
{
    struct peer *before = peer;

    while (before->next_open != peer)
        before = before->next_open;
    before->next_open = peer->next_open;
    if (peers.cursor == peer)
        peers.cursor = before == peer ? NULL : peer->next_open;
    peers.needing_loop -= peer->link->transport->needs_loop;
    peer->link->transport->close_link(peer->link);
    peer->link = NULL;
}

void peer_end(struct peer *peer, const char *format, ...)
{
    va_list values;

    if (peer->state == PEER_GONE)
        return;
    va_start(values, format);
    if (vasprintf(&peer->fate, format, values) < 0)
        peer->fate = NULL;
    va_end(values);

    if (!peer->finishing && !peers.leaving)
        devices_report_loss(peer->rank);
    peer->broke_off = peer->link && !peer->finishing;
    if (peer->link)
        close_link(peer);
    peers.live -= peer->state != PEER_UNUSED;
    peer->state = PEER_GONE;
    peer->short_below = 0;
    peer->arriving = peer->bulk_in = peer->bulk_out = NULL;
    list_remove(&peer->busy_node);
    peer_drop_controls(peer);
    abandon_all(peer, &peer->openings);
    abandon_all(peer, &peer->transfers);
    abandon_all(peer, &peer->parked);
    loans_settle(peer);
    sources_fail_hopeless();
    request_pool.events++;
}

/* Transfers that it has asked for, and a body that is half sent, still run to their end. */
void peer_is_finishing(struct peer *peer)
{
    peer->finishing = true;
    peer->short_below = 0;
    LIST_EACH (node, &peer->openings)
        if (request_at(node)->state == SEND_QUEUED)
            abandon(peer, request_at(node));
    LIST_EACH (node, &peer->parked)
        if (request_at(node)->state == SEND_OFFERED)
            abandon(peer, request_at(node));
    unexpected_hurry(peer);
    sources_fail_hopeless();
    request_pool.events++;
}

static bool all_have_ended(struct wait *wait)
{
    (void)wait;
    return !peers.live && list_is_empty(&request_pool.to_continue);
}

void peers_take_leave(void)
{
    peers.leaving = true;
    for (int i = 0; i < peers.size; i++)
        peer_set_busy(&peers.all[i]);
    wait_until_over(&(struct wait){.is_over = all_have_ended, .call = "finish"});
}
