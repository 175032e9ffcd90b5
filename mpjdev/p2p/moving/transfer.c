#include "p2p/moving/transfer.h"

#include "boot/devices.h"
#include "p2p/matching/receive.h"
#include "p2p/moving/send.h"
#include "settings/settings.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    /* The most that one step moves, so that it holds the lock, and delays other frames, for about
     * a millisecond at worst. */
    LONGEST_RUN = 4 * 1024 * 1024,
    /* Up to here pieces beat a direct copy by one rank, since both copies are from the cache. */
    LONGEST_CACHED = 4 * 1024 * 1024,
    PAGE = 4096,
};

/* ---- The sender ---- */

static void advance_send(struct mpjdev_request *send, size_t size)
{
    send->position += size;
    if (send->position == send->end)
        send_part_is_out(send);
}

static bool push_data(struct mpjdev_request *send)
{
    struct xdev_link *link = send->peer->link;
    struct frame_data data = {FRAME_DATA, send->remote_id, send->position};
    size_t left = send->end - send->position, size = MIN(left, link->transport->piece);
    uint8_t *room = link->transport->reserve(link, sizeof data + size);

    if (!room)
        return false;
    memcpy(room, &data, sizeof data);
    body_read_for(link, &send->message.body, send->position, room + sizeof data, size);
    link->transport->publish(link, sizeof data + size, size < left);
    advance_send(send, size);
    return true;
}

static bool begin_bulk(struct mpjdev_request *send)
{
    struct peer *peer = send->peer;
    struct frame_control bulk = {.kind = FRAME_BULK,
                                 .id = send->remote_id,
                                 .amount = MIN(send->end - send->position, LONGEST_RUN),
                                 .place = send->position};
    void *room = peer->link->transport->reserve(peer->link, sizeof bulk);

    if (!room)
        return false;
    memcpy(room, &bulk, sizeof bulk);
    peer->link->transport->publish(peer->link, sizeof bulk, true);
    peer->bulk_out = send;
    peer->bulk_out_left = bulk.amount;
    return true;
}

bool transfer_push_bulk(struct peer *peer)
{
    struct mpjdev_request *send = peer->bulk_out;
    size_t sent = peer->link->transport->write_bulk(
        peer->link, send->message.body.bytes + send->position, peer->bulk_out_left);

    peer->bulk_out_left -= sent;
    if (!peer->bulk_out_left)
        peer->bulk_out = NULL;
    advance_send(send, sent);
    return sent > 0;
}

/* Copies the request's next run to or from the same offset in the peer, and gives its size, or 0.
 */
static size_t copy_run(const struct mpjdev_request *request, enum xdev_direction direction)
{
    struct xdev_link *link = request->peer->link;
    size_t size = MIN(request->end - request->position, LONGEST_RUN);

    return link->transport->copy(link, direction, request->message.body.bytes + request->position,
                                 request->remote_body + request->position, size)
               ? size
               : 0;
}

static bool write_directly(struct mpjdev_request *send)
{
    size_t size = copy_run(send, XDEV_TO_PEER);

    if (!size) {
        send->remote_body = 0;
        return true;
    }
    peer_tell(send->peer,
              (struct frame_control){.kind = FRAME_WROTE, .id = send->remote_id, .amount = size});
    advance_send(send, size);
    return true;
}

/* ---- The receiver ---- */

static void note_arrived(struct mpjdev_request *receive, size_t size)
{
    receive->missing -= size;
    if (receive->missing)
        return;
    if (receive->peer->arriving == receive)
        receive->peer->arriving = NULL;
    receive_end(receive);
}

static bool read_directly(struct mpjdev_request *receive)
{
    size_t size = copy_run(receive, XDEV_FROM_PEER);

    receive->position += size;
    if (size && receive->position < receive->end)
        return true;
    peer_tell(receive->peer, (struct frame_control){.kind = size ? FRAME_TAKEN : FRAME_ASK_REST,
                                                    .id = receive->remote_id});
    request_move(receive, RECEIVE_FILLING, &receive->peer->parked);
    /* The part counts only as a whole, since ASK_REST brings all of it again. */
    counters.received_direct_bytes += size ? receive->end : 0;
    note_arrived(receive, size ? receive->end : 0);
    return true;
}

bool transfer_push(struct mpjdev_request *request)
{
    const struct xdev_transport *transport = request->peer->link->transport;

    if (request->is_receive)
        return read_directly(request);
    if (request->message.body.layout)
        return push_data(request);
    if (request->remote_body && transport->copy)
        return write_directly(request);
    return transport->write_bulk ? begin_bulk(request) : push_data(request);
}

void transfer_expect(struct mpjdev_request *receive)
{
    receive->missing = body_size(receive->message.size);
    receive->peer->arriving = receive;
    request_move(receive, RECEIVE_FILLING, &receive->peer->parked);
    note_arrived(receive, 0);
}

/* Valgrind would take bytes that another process wrote here for uninitialised. */
static bool others_may_write_here(void)
{
    static int known = -1;

    if (known < 0) {
        const char *preloaded = getenv("LD_PRELOAD");

        known = !preloaded || !strstr(preloaded, "vgpreload");
    }
    return known;
}

static bool can_copy_directly(const struct mpjdev_request *receive, uint64_t remote_body)
{
    struct xdev_link *link = receive->peer->link;

    /* Of a short body, the system calls cost more than the copy that they save. */
    return remote_body && settings.direct_copy && !receive->message.body.layout &&
           receive->missing >= link->transport->eager_limit / 4 && link->transport->copy &&
           link->transport->copy(link, XDEV_FROM_PEER, NULL, 0, 0);
}

/* Bodies that are asked for together go the same way, and are timed as one. */
static enum way way_from(struct peer *peer, size_t size)
{
    if (list_is_empty(&peer->parked) && list_is_empty(&peer->transfers))
        return route_choose(&peer->route, size, uv_hrtime());
    peer->route.size += size;
    return peer->route.way;
}

/* How much of the body the receiver reads itself, while the sender writes the rest. Halving the
 * work takes a sender that has a core, and nothing of ours to read. */
static size_t receivers_part(const struct mpjdev_request *receive, uint64_t remote_body)
{
    size_t size = receive->missing;

    if (!can_copy_directly(receive, remote_body))
        return 0;
    if (receive->peer->rank == peers.rank || devices.is_packed)
        return size;
    if (devices.is_crowded || peers.announced)
        return size > LONGEST_CACHED ? size : 0;
    if (way_from(receive->peer, size) == WAY_PIECES)
        return 0;
    return others_may_write_here() ? size / 2 / PAGE * PAGE : size;
}

void transfer_ask(struct mpjdev_request *receive, uint32_t send, uint64_t remote_body)
{
    struct peer *peer = receive->peer;

    receive->missing = body_size(receive->message.size);
    receive->position = 0;
    receive->end = receivers_part(receive, remote_body);
    receive->remote_id = send;
    receive->remote_body = remote_body;
    peer_tell(peer, (struct frame_control){
                        .kind = FRAME_ASK,
                        .id = send,
                        .amount = receive->end,
                        .place = receive->end ? (uintptr_t)receive->message.body.bytes : 0,
                        .reply_id = receive->id,
                    });
    if (receive->end) {
        request_move(receive, RECEIVE_PULLING, &peer->transfers);
        peer_set_busy(peer);
    } else {
        request_move(receive, RECEIVE_FILLING, &peer->parked);
    }
}

/* The receive that a frame names, if the bytes from `offset` on can be part of its body. */
static struct mpjdev_request *receive_for(struct peer *peer, uint32_t id, uint64_t offset,
                                          uint64_t size)
{
    struct mpjdev_request *receive = id ? request_by_id(id) : peer->arriving;

    if (!receive || (receive->state != RECEIVE_FILLING && receive->state != RECEIVE_PULLING) ||
        receive->peer != peer || !size || size > receive->missing ||
        offset > body_size(receive->message.size) - size)
        return NULL;
    return receive;
}

/* A receive that has refused its message still takes an eager body off the link. */
static void keep(struct mpjdev_request *receive, size_t offset, const void *bytes, size_t size)
{
    if (!receive->error)
        body_write(&receive->message.body, offset, bytes, size);
}

int transfer_on_data(struct peer *peer, struct frame_data data, const void *bytes, size_t size)
{
    struct mpjdev_request *receive = receive_for(peer, data.receive, data.offset, size);

    if (!receive)
        return MPJ_EFORMAT;
    keep(receive, data.offset, bytes, size);
    note_arrived(receive, size);
    return MPJ_OK;
}

int transfer_on_wrote(struct peer *peer, const struct frame_control *wrote)
{
    struct mpjdev_request *receive = receive_for(peer, wrote->id, 0, wrote->amount);

    if (!receive || !peer->link->transport->copy)
        return MPJ_EFORMAT;
    counters.received_direct_bytes += wrote->amount;
    note_arrived(receive, wrote->amount);
    return MPJ_OK;
}

int transfer_on_bulk(struct peer *peer, const struct frame_control *bulk)
{
    if (!peer->link->transport->read_bulk)
        return MPJ_EFORMAT;
    peer->bulk_in = receive_for(peer, bulk->id, bulk->place, bulk->amount);
    peer->bulk_in_offset = bulk->place;
    peer->bulk_in_left = bulk->amount;
    return peer->bulk_in ? MPJ_OK : MPJ_EFORMAT;
}

int transfer_pull_bulk(struct peer *peer)
{
    static uint8_t scratch[XDEV_MAX_FRAME];
    struct mpjdev_request *receive = peer->bulk_in;
    bool in_place = !receive->error && !receive->message.body.layout;
    ssize_t got = peer->link->transport->read_bulk(
        peer->link, in_place ? receive->message.body.bytes + peer->bulk_in_offset : scratch,
        in_place ? peer->bulk_in_left : MIN(peer->bulk_in_left, sizeof scratch));

    if (got <= 0)
        return (int)got;
    if (!in_place)
        keep(receive, peer->bulk_in_offset, scratch, (size_t)got);
    peer->bulk_in_offset += (size_t)got;
    peer->bulk_in_left -= (size_t)got;
    if (!peer->bulk_in_left)
        peer->bulk_in = NULL;
    note_arrived(receive, (size_t)got);
    return XDEV_FRAME;
}
