#include "p2p/matching/receive.h"

#include "lend/loan.h"
#include "p2p/matching/target.h"
#include "p2p/matching/unexpected.h"
#include "p2p/moving/transfer.h"

struct match_queue posted = MATCH_QUEUE_INIT(posted);
static struct list reserved = LIST_INIT(reserved);

/* ---- Matched receives ---- */

static bool accept_message(struct mpjdev_request *request, struct peer *peer, struct match_key key,
                           uint64_t head, size_t size)
{
    request->peer = peer;
    request->entry.key = key;
    request->message.head = head;
    request->message.size = size;
    return target_prepare(request);
}

void receive_end(struct mpjdev_request *request)
{
    list_remove(&request->entry.node);
    target_finish(request, request->peer->trusted);
    request_complete(request);
}

void receive_copy(struct mpjdev_request *request, struct peer *peer, struct match_key key,
                  const struct outgoing *message)
{
    if (accept_message(request, peer, key, message->head, message->size))
        body_copy(&message->body, 0, &request->message.body, 0, body_size(message->size));
    target_finish(request, peer->trusted);
    request_complete(request);
}

void receive_whole_slowly(struct mpjdev_request *request, struct peer *peer, struct match_key key,
                          const uint8_t *bytes, size_t size)
{
    struct outgoing message = outgoing_of_bytes(bytes, size);

    receive_copy(request, peer, key, &message);
}

static void say_taken(struct peer *peer, uint32_t send)
{
    if (send)
        peer_tell(peer, (struct frame_control){.kind = FRAME_TAKEN, .id = send});
}

/* A buffer reads the lent bytes where they lie; anything else gets a copy. Takes `loan`. */
static void receive_loan(struct mpjdev_request *request, struct peer *peer, struct match_key key,
                         struct borrowed *loan, size_t size)
{
    mpjbuf_t *buf = request->target.buf;

    if (!buf || mpjbuf_is_fixed(buf) || mpjbuf_adopt(buf, loan->bytes, size, loan_let_go, loan)) {
        receive_whole(request, peer, key, loan->bytes, size);
        loan_give_back(loan);
        return;
    }
    counters.received_in_place_bytes += size;
    receive_record(request, peer, key, loan->bytes, size);
}

static void receive_announced(struct mpjdev_request *request, struct match_key key,
                              const struct announcement *announcement)
{
    struct peer *peer = &peers.all[key.source];

    if (!accept_message(request, peer, key, announcement->head, announcement->size) ||
        !body_size(announcement->size)) {
        say_taken(peer, announcement->send);
        receive_end(request);
    } else if (!peer->link) {
        peer_blame(peer, request);
        receive_end(request);
    } else {
        transfer_ask(request, announcement->send, announcement->place);
    }
}

/* Takes `message`, which is out of its queue. */
static void receive_unexpected(struct mpjdev_request *request, struct message *message)
{
    struct match_key key = message->entry.key;
    struct peer *peer = &peers.all[key.source];

    request->peer = peer;
    request->traced = message->traced;
    switch (message->state) {
    case MESSAGE_ARRIVING:
        request->state = RECEIVE_CLAIMED;
        message->claimant = request;
        /* Now, so that it comes before this rank's FINISHING. */
        say_taken(peer, message->announcement.send);
        message->announcement.send = 0;
        return;
    case MESSAGE_ANNOUNCED:
        receive_announced(request, key, &message->announcement);
        break;
    case MESSAGE_WHOLE:
        say_taken(peer, message->announcement.send);
        receive_whole(request, peer, key, message->bytes, message->announcement.size);
        break;
    case MESSAGE_LENT:
        say_taken(peer, message->announcement.send);
        receive_loan(request, peer, key, message->loan, message->announcement.size);
        message->loan = NULL;
        break;
    }
    unexpected_free(message);
}

void receive_take(struct mpjdev_request *request, struct message *message)
{
    unexpected_remove(message);
    receive_unexpected(request, message);
}

bool receive_early_plainly(struct message *message, struct target target)
{
    struct peer *peer = &peers.all[message->entry.key.source];
    size_t size = message->announcement.size;

    if (message->state != MESSAGE_WHOLE || message->traced || !size ||
        !target_take_plainly(&target, message->bytes, size, peer->trusted))
        return false;
    say_taken(peer, message->announcement.send);
    unexpected_remove(message);
    unexpected_free(message);
    return true;
}

void receive_reserve(struct mpjdev_request *request, struct message *message)
{
    unexpected_remove(message);
    request->context = message;
    request_move(request, RECEIVE_RESERVED, &reserved);
}

void receive_reserved_message(struct mpjdev_request *request)
{
    struct message *message = request->context;

    list_remove(&request->entry.node);
    request_hold_type(request, request->target.body.layout);
    receive_unexpected(request, message);
}

void receive_discard(uint64_t context)
{
    const struct match_key any = {context, MPJDEV_ANY_SOURCE, MPJDEV_ANY_TAG};
    struct message *message;

    /* A synchronous send must not be told that it was matched. */
    while ((message = unexpected_find(any)) && message->state != MESSAGE_ARRIVING &&
           !message->announcement.synchronous) {
        say_taken(&peers.all[message->entry.key.source], message->announcement.send);
        unexpected_remove(message);
        unexpected_free(message);
    }
}

void receive_cancel(struct mpjdev_request *request)
{
    if (request->state != RECEIVE_POSTED)
        return;
    match_remove(&posted, &request->entry);
    request->error =
        MPJ_ECANCELED; /* with no sentence, since programs cancel as a matter of course */
    request_complete(request);
}

/* ---- Arriving messages ---- */

static int on_eager(struct peer *peer, struct match_key key, const struct announcement *opening)
{
    struct mpjdev_request *request = receive_take_posted(key);

    if (!request)
        return unexpected_add_eager(key, opening);
    say_taken(peer, opening->send);
    accept_message(request, peer, key, opening->head, opening->size);
    transfer_expect(request);
    peer_repay(peer, opening->size);
    return MPJ_OK;
}

static int on_announce(struct match_key key, const struct announcement *opening)
{
    struct mpjdev_request *request = receive_take_posted(key);

    if (!request)
        return unexpected_add_announced(key, opening);
    receive_announced(request, key, opening);
    return MPJ_OK;
}

static int on_loan(struct peer *peer, struct match_key key, const struct announcement *opening,
                   uint32_t loan_id)
{
    struct borrowed *loan;
    int result = loan_borrow(peer, loan_id, opening->place, opening->size, &loan);

    if (result)
        return result;

    struct mpjdev_request *request = receive_take_posted(key);
    if (!request)
        return unexpected_add_loan(key, opening, loan);
    say_taken(peer, opening->send);
    receive_loan(request, peer, key, loan, opening->size);
    if (!opening->send)
        peer_repay(peer, opening->size);
    return MPJ_OK;
}

int receive_on_opening(struct peer *peer, const struct frame_opening *frame)
{
    struct match_key key = {frame->envelope.context, peer->rank, frame->envelope.tag};
    struct announcement opening = {frame->head, frame->size, frame->place, frame->send,
                                   frame->synchronous != 0};

    peer_trace_arrival(peer);
    if (frame->envelope.kind == FRAME_EAGER) {
        COUNT_MESSAGE(received_eager, opening.size);
        return on_eager(peer, key, &opening);
    }
    if (frame->envelope.kind == FRAME_LOAN) {
        COUNT_MESSAGE(received_lent, opening.size);
        return on_loan(peer, key, &opening, frame->loan);
    }
    COUNT_MESSAGE(received_announced, opening.size);
    return frame->send ? on_announce(key, &opening) : MPJ_EFORMAT;
}

/* ---- Start and stop ---- */

void receive_start(void)
{
    sources_start();
    unexpected_start(receive_unexpected);
}

void receive_no_more(void)
{
    LIST_EACH (node, &posted.entries)
        receive_cancel(request_at(node));
    LIST_EACH (node, &reserved) {
        match_append(&unexpected, &((struct message *)request_at(node)->context)->entry);
        list_remove(node);
    }
    unexpected_drop_all();
}

void receive_stop(void)
{
    unexpected_stop();
    match_queue_stop(&posted);
    sources_stop();
}
