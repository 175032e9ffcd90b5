#include "p2p/receive.h"

#include "lend/loan.h"
#include "p2p/target.h"
#include "p2p/transfer.h"
#include "p2p/unexpected.h"
#include "progress/progress.h"

/* How long a wildcard receive waits before it connects to its possible sources, to learn whether
 * they are still there. */
enum {
    PATIENCE_MS = 1000
};

struct match_queue posted = MATCH_QUEUE_INIT(posted, 1);
static uv_timer_t patience;
static bool has_met_everyone;

/* ---- Receives that may never be matched ---- */

/* The rank whose leaving means that nothing can match the receive; or NULL. */
static const struct peer *missing_source(const struct mpjdev_request *request)
{
    const struct peer *last = NULL;

    if (request->peer)
        return peer_has_left(request->peer) ? request->peer : NULL;
    for (int rank = 0; rank < request->comm->size; rank++) {
        if (rank == request->comm->rank)
            continue;
        last = &peers.all[comm_to_world(request->comm, rank)];
        if (!peer_has_left(last))
            return NULL;
    }
    return last;
}

static void fail_if_hopeless(struct mpjdev_request *request)
{
    const struct peer *source = missing_source(request);

    if (!source)
        return;
    match_remove(&posted, &request->entry);
    if (!request->peer)
        request_set_error(request, MPJ_EPEER,
                          "every other rank, up to rank %d, has finished or died", source->rank);
    peer_blame(source, request);
    request->message.size = 0;
    request_complete(request);
}

void receive_fail_hopeless(void)
{
    LIST_EACH (node, &posted.entries)
        fail_if_hopeless(request_at(node));
}

static const struct mpjdev_comm *comm_of_overdue_wildcard(bool *any_wildcard)
{
    LIST_EACH (node, &posted.entries) {
        struct mpjdev_request *request = request_at(node);

        if (request->peer)
            continue;
        if (request->overdue && request->comm->size > 1)
            return request->comm;
        request->overdue = *any_wildcard = true;
    }
    return NULL;
}

/* Runs twice in PATIENCE_MS, while there are wildcard receives. */
static void check_on_wildcards(uv_timer_t *timer)
{
    bool any_wildcard = false;
    const struct mpjdev_comm *comm = comm_of_overdue_wildcard(&any_wildcard);

    if (comm || !any_wildcard)
        uv_timer_stop(timer);
    has_met_everyone = comm;
    for (int rank = 0; comm && rank < comm->size; rank++)
        if (rank != comm->rank)
            peer_connect(&peers.all[comm_to_world(comm, rank)]);
}

void receive_watch_sources(struct mpjdev_request *request)
{
    request->overdue = false;
    if (request->peer)
        peer_connect(request->peer);
    else if (!has_met_everyone && !uv_is_active((uv_handle_t *)&patience))
        uv_timer_start(&patience, check_on_wildcards, PATIENCE_MS / 2, PATIENCE_MS / 2);
    if (request->state == RECEIVE_POSTED)
        fail_if_hopeless(request);
}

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

void receive_whole_slowly(struct mpjdev_request *request, struct peer *peer, struct match_key key,
                          const uint8_t *bytes, size_t size)
{
    uint64_t head = 0;

    if (size)
        memcpy(&head, bytes, sizeof head);
    if (accept_message(request, peer, key, head, size) && size)
        body_write(&request->message.body, 0, bytes + sizeof head, size - sizeof head);
    target_finish(request, peer->trusted);
    request_complete(request);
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

    switch (message->state) {
    case MESSAGE_ARRIVING:
        request->state = RECEIVE_CLAIMED;
        message->claimant = request;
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
    request->peer = &peers.all[message->entry.key.source];
    unexpected_remove(message);
    receive_unexpected(request, message);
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

    if (frame->envelope.kind == FRAME_EAGER)
        return on_eager(peer, key, &opening);
    if (frame->envelope.kind == FRAME_LOAN)
        return on_loan(peer, key, &opening, frame->loan);
    return frame->send ? on_announce(key, &opening) : MPJ_EFORMAT;
}

/* ---- Start and stop ---- */

void receive_start(void)
{
    uv_timer_init(&progress.loop, &patience);
    unexpected_start(receive_unexpected);
}

void receive_no_more(void)
{
    LIST_EACH (node, &posted.entries)
        match_remove(&posted, match_entry_at(node));
    unexpected_drop_all();
}

void receive_stop(void)
{
    unexpected_stop();
    match_queue_stop(&posted);
    uv_close((uv_handle_t *)&patience, NULL);
}
