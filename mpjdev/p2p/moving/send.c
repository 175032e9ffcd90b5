#include "p2p/moving/send.h"

#include "lend/loan.h"
#include "p2p/moving/transfer.h"
#include "settings/settings.h"

static bool offers_its_memory(const struct mpjdev_request *request)
{
    return request->peer->link->transport->copy && !request->message.body.layout &&
           settings.direct_copy;
}

static size_t eager_limit(const struct xdev_link *link)
{
    size_t limit = link->transport->eager_limit;

    return limit < settings.eager_limit ? limit : settings.eager_limit;
}

size_t send_short_limit(const struct xdev_link *link)
{
    size_t limit = MPJBUF_HEADER_SIZE + link->transport->piece;

    return limit < eager_limit(link) ? limit : eager_limit(link);
}

void send_start(struct mpjdev_request *request, struct match_key key,
                const struct outgoing *message, mpjbuf_storage_t *storage, bool synchronous)
{
    struct peer *peer = &peers.all[key.source];

    request->entry.key = key;
    request->is_receive = false;
    request->synchronous = synchronous;
    request->announced = request->awaits_verdict = request->withdrawn = request->overdue = false;
    request->peer = peer;
    request->message = *message;
    request->storage = storage;
    request_hold_type(request, message->body.layout);
    request->receivers_part = 0;
    peer_connect(peer);
    if (peer_has_left(peer)) {
        peer_blame(peer, request);
        send_end(request);
        return;
    }
    request_move(request, SEND_QUEUED, &peer->openings);
    peer_set_busy(peer);
    peer_push(peer);
}

void send_end(struct mpjdev_request *request)
{
    list_remove(&request->entry.node);
    peers.announced -= request->announced;
    if (request->storage)
        mpjbuf_storage_release(request->storage);
    request_complete(request);
}

static void end_cancelled(struct mpjdev_request *request)
{
    request_set_error(request, MPJ_ECANCELED, "the send with tag %d was cancelled",
                      request->entry.key.tag);
    send_end(request);
}

void send_cancel(struct mpjdev_request *request)
{
    request->withdrawn = true;
    if (request->state == SEND_QUEUED)
        end_cancelled(request);
    else if (request->state == SEND_OFFERED)
        peer_tell(request->peer, (struct frame_control){.kind = FRAME_CANCEL,
                                                        .id = request->id,
                                                        .amount = (uint64_t)request->entry.key.tag,
                                                        .place = request->entry.key.context});
}

/* ---- Beginning a message ---- */

static struct frame_opening opening_of(const struct mpjdev_request *request, enum frame_kind kind,
                                       bool awaits_reply)
{
    return (struct frame_opening){
        .envelope = {kind, request->entry.key.tag, request->entry.key.context},
        .head = request->message.head,
        .size = request->message.size,
        .send = awaits_reply ? request->id : 0,
        .synchronous = request->synchronous,
    };
}

static void await_reply_or_end(struct mpjdev_request *request, bool awaits_reply)
{
    if (!awaits_reply) {
        send_end(request);
        return;
    }
    request_move(request, SEND_OFFERED, &request->peer->parked);
    if (request->withdrawn)
        send_cancel(request);
}

static void publish_opening(const struct mpjdev_request *request, void *room,
                            struct frame_opening opening, size_t body_bytes, bool more)
{
    struct peer *peer = request->peer;

    peer_trace_departure(peer, request->entry.key, opening.size);
    memcpy(room, &opening, sizeof opening);
    body_read(&request->message.body, 0, (uint8_t *)room + sizeof opening, body_bytes);
    peer->link->transport->publish(peer->link, sizeof opening + body_bytes, more);
}

static void open_eagerly(struct mpjdev_request *request, void *room, size_t body_bytes)
{
    request->state = SEND_EAGER;
    request->remote_id = 0;
    request->position = body_bytes;
    request->end = body_size(request->message.size);
    request->remote_body = 0;
    request->awaits_verdict = request->synchronous;
    COUNT_MESSAGE(sent_eager, request->message.size);
    request->peer->credit -= credit_cost(request->message.size);
    publish_opening(request, room, opening_of(request, FRAME_EAGER, request->synchronous),
                    body_bytes, body_bytes < request->end);
    if (body_bytes == request->end)
        send_part_is_out(request);
}

static void announce(struct mpjdev_request *request, void *room)
{
    struct frame_opening opening = opening_of(request, FRAME_ANNOUNCE, true);

    COUNT_MESSAGE(sent_announced, request->message.size);
    request->announced = true;
    peers.announced++;
    if (offers_its_memory(request))
        opening.place = (uintptr_t)request->message.body.bytes;
    publish_opening(request, room, opening, 0, false);
    await_reply_or_end(request, true);
}

/* With credit the send is over at once; without, only when the receiver has room for it. */
static bool lend(struct mpjdev_request *request, void *room, bool has_credit)
{
    bool awaits_reply = !has_credit || request->synchronous;
    struct frame_opening opening = opening_of(request, FRAME_LOAN, awaits_reply);

    if (!loan_out(request, &opening))
        return false;
    COUNT_MESSAGE(sent_lent, request->message.size);
    if (!awaits_reply)
        request->peer->credit -= credit_cost(request->message.size);
    publish_opening(request, room, opening, 0, false);
    await_reply_or_end(request, awaits_reply);
    return true;
}

bool send_push_opening(struct mpjdev_request *request)
{
    struct peer *peer = request->peer;
    struct xdev_link *link = peer->link;
    size_t size = request->message.size;
    bool has_credit = credit_cost(size) <= peer->credit;

    if (request->state == SEND_EAGER)
        return transfer_push(request);

    bool lendable = loan_is_possible(request);
    bool fits_one_frame = has_credit && !lendable && size <= send_short_limit(link);
    if (fits_one_frame && !request->synchronous) {
        if (!send_short(peer, request->entry.key, &request->message))
            return false;
        send_end(request);
        return true;
    }

    size_t body_bytes = fits_one_frame ? body_size(size) : 0;
    void *room = link->transport->reserve(link, sizeof(struct frame_opening) + body_bytes);
    if (!room)
        return false;
    if (lendable && lend(request, room, has_credit))
        return true;
    if (has_credit && size <= eager_limit(link))
        open_eagerly(request, room, body_bytes);
    else
        announce(request, room);
    return true;
}

/* ---- Following it through ---- */

static void supply(struct mpjdev_request *request, size_t from, size_t to, uint64_t remote_body)
{
    request->position = from;
    request->end = to;
    request->remote_body = remote_body;
    request_move(request, SEND_SUPPLYING, &request->peer->transfers);
    peer_set_busy(request->peer);
}

void send_part_is_out(struct mpjdev_request *request)
{
    size_t rest = request->receivers_part;

    if (request->state == SEND_EAGER && request->awaits_verdict && request->peer->finishing) {
        peer_blame(request->peer, request);
        send_end(request);
    } else if (request->state == SEND_EAGER) {
        await_reply_or_end(request, request->awaits_verdict);
    } else if (request->awaits_verdict) {
        request_move(request, SEND_SUPPLIED, &request->peer->parked);
    } else if (rest) {
        request->receivers_part = 0;
        supply(request, 0, rest, 0);
    } else {
        send_end(request);
    }
}

static int on_ask(struct mpjdev_request *request, const struct frame_control *ask)
{
    size_t size = body_size(request->message.size);

    if (request->state != SEND_OFFERED || !request->announced || ask->amount > size ||
        !ask->reply_id || ask->reply_id > UINT32_MAX)
        return MPJ_EFORMAT;
    request->remote_id = (uint32_t)ask->reply_id;
    request->receivers_part = ask->amount;
    request->awaits_verdict = ask->amount > 0;
    supply(request, ask->amount, size, ask->place);
    if (ask->amount == size)
        send_part_is_out(request);
    return MPJ_OK;
}

static int on_verdict(struct mpjdev_request *request, bool taken)
{
    if (request->state == SEND_OFFERED && taken) {
        send_end(request);
        return MPJ_OK;
    }
    if (request->state == SEND_OFFERED || !request->awaits_verdict)
        return MPJ_EFORMAT;
    request->awaits_verdict = false;
    if (taken)
        request->receivers_part = 0;
    if (request->state == SEND_SUPPLIED)
        send_part_is_out(request);
    return MPJ_OK;
}

int send_on_reply(struct peer *peer, const struct frame_control *reply)
{
    struct mpjdev_request *request = request_by_id(reply->id);

    if (!request || request->state < SEND_EAGER || request->state > SEND_SUPPLIED ||
        request->peer != peer)
        return MPJ_EFORMAT;
    if (reply->kind == FRAME_ASK)
        return on_ask(request, reply);
    if (reply->kind != FRAME_CANCELLED)
        return on_verdict(request, reply->kind == FRAME_TAKEN);
    if (request->state != SEND_OFFERED || !request->withdrawn)
        return MPJ_EFORMAT;
    end_cancelled(request);
    return MPJ_OK;
}
