#include "p2p/matching/unexpected.h"

#include "lend/loan.h"
#include "p2p/matching/spares.h"
#include "p2p/moving/send.h"
#include "p2p/moving/transfer.h"
#include "progress/progress.h"
#include "settings/settings.h"

struct match_queue unexpected = MATCH_QUEUE_INIT(unexpected);

/* Messages that may be taken in, oldest first: when there is room, and only when this rank is stuck
 * in a send. */
static struct list urgent = LIST_INIT(urgent), patient = LIST_INIT(patient);
static size_t budget_used;
static void (*deliver_claimed)(struct mpjdev_request *, struct message *);

size_t unexpected_credit_pool(void)
{
    return settings.unexpected_cap / 4;
}

static size_t budget(void)
{
    return settings.unexpected_cap - unexpected_credit_pool();
}

static struct peer *sender_of(const struct message *message)
{
    return &peers.all[message->entry.key.source];
}

static size_t staging_size(const struct message *message)
{
    return MAX(message->announcement.size, MPJBUF_HEADER_SIZE);
}

ALWAYS_INLINE struct message *
message_new(struct match_key key, const struct announcement *announcement, size_t short_size)
{
    struct message *message = spares_take(sizeof *message + short_size);

    if (!message)
        return NULL;
    *message = (struct message){.entry.key = key, .announcement = *announcement};
    message->short_size = (uint32_t)short_size;
    message->traced = sender_of(message)->traced_in;
    counters.received_early_messages++;
    list_init(&message->offer_node);
    match_append(&unexpected, &message->entry);
    request_pool.events++;
    if (UNLIKELY(context_id(key.context) == NOTICE_ID))
        progress_ask(CHORE_DISPUTES);
    return message;
}

/* Leaves only the announcement. */
static void drop_contents(struct message *message)
{
    if (message->state == MESSAGE_LENT && message->loan)
        loan_give_back(message->loan);
    else if (message->state != MESSAGE_LENT && message->bytes &&
             message->bytes != message->short_bytes)
        spares_give_back(message->bytes, staging_size(message));
    if (message->charge == CHARGED_TO_CREDIT)
        peer_repay(sender_of(message), message->announcement.size);
    if (message->charge == CHARGED_TO_BUDGET)
        budget_used -= credit_cost(message->announcement.size);
    message->state = MESSAGE_ANNOUNCED;
    message->charge = CHARGED_NOTHING;
    message->bytes = NULL;
}

void unexpected_free(struct message *message)
{
    drop_contents(message);
    spares_give_back(message, sizeof *message + message->short_size);
}

/* Looks from both ends of where it can be, so cancelling many in either order takes linear time. */
static struct message *find_unanswered(const struct peer *peer, const struct frame_control *cancel)
{
    struct message *oldest = unexpected_find(
        (struct match_key){cancel->place, peer->rank, (int)(cancel->amount & INT32_MAX)});
    struct list *ends[] = {oldest ? &oldest->entry.node : NULL, unexpected.entries.previous};

    for (size_t end = 0; oldest; end = !end) {
        struct message *message = (struct message *)match_entry_at(ends[end]);

        if (message->announcement.send == cancel->id && sender_of(message) == peer)
            return message;
        if (ends[0] == ends[1])
            break;
        ends[end] = end ? ends[end]->previous : ends[end]->next;
    }
    return NULL;
}

void unexpected_cancel(struct peer *peer, const struct frame_control *cancel)
{
    /* A rank that is leaving has answered for all its messages at once. */
    struct message *message = peers.leaving || !cancel->id ? NULL : find_unanswered(peer, cancel);

    if (!message || message->state == MESSAGE_ARRIVING)
        return;
    unexpected_remove(message);
    unexpected_free(message);
    peer_tell(peer, (struct frame_control){.kind = FRAME_CANCELLED, .id = cancel->id});
}

/* ---- Bodies that arrive before their receive ---- */

/* A message whose sender died half way stays in the queue, so that its receive fails, rather than
 * getting the sender's next message in its place. */
static void on_staged(struct mpjdev_request *staging)
{
    struct message *message = staging->context;

    if (staging->error)
        drop_contents(message);
    else
        message->state = MESSAGE_WHOLE;
    request_free(staging);
    if (message->claimant)
        deliver_claimed(message->claimant, message);
}

/* A receive of the library's own, into memory that the message then holds. NULL without memory. */
static struct mpjdev_request *stage(struct message *message)
{
    size_t size = message->announcement.size;
    uint8_t *bytes = spares_take(staging_size(message));
    struct mpjdev_request *staging = bytes ? request_new() : NULL;

    if (!staging) {
        if (bytes)
            spares_give_back(bytes, staging_size(message));
        return NULL;
    }
    memcpy(bytes, &message->announcement.head, MPJBUF_HEADER_SIZE);
    message->state = MESSAGE_ARRIVING;
    message->bytes = bytes;
    staging->is_receive = true;
    staging->fills_buffer = false;
    staging->staging = NULL;
    staging->peer = sender_of(message);
    staging->message = (struct outgoing){.size = size, .body.bytes = bytes + MPJBUF_HEADER_SIZE};
    staging->then = on_staged;
    staging->context = message;
    return staging;
}

/* ---- Taking in ---- */

static bool is_from_self(const struct message *message)
{
    return message->entry.key.source == peers.rank;
}

/* False without memory. */
static bool take_in(struct message *message)
{
    struct announcement *announcement = &message->announcement;
    bool needs_body = message->state == MESSAGE_ANNOUNCED && body_size(announcement->size);
    struct mpjdev_request *staging = needs_body ? stage(message) : NULL;

    if (needs_body && !staging)
        return false;
    if (needs_body)
        transfer_ask(staging, announcement->send, announcement->place);
    else
        peer_tell(sender_of(message),
                  (struct frame_control){.kind = FRAME_TAKEN, .id = announcement->send});
    if (message->state == MESSAGE_ANNOUNCED) {
        message->state = MESSAGE_WHOLE;
        message->bytes = memcpy(message->short_bytes, &announcement->head, announcement->size);
    }
    announcement->send = 0;
    message->charge = CHARGED_TO_BUDGET;
    budget_used += credit_cost(announcement->size);
    return true;
}

/* With no memory to take its message in, a send that waits for this same rank would never end. */
static void fail_send_to_self(struct peer *self)
{
    if (!request_pool.awaited_send || request_pool.awaited_send->peer != self)
        return;
    self->lost_a_frame = true;
    peer_set_busy(self);
}

/* False if the offer still stands. The cap does not bind a rank's own messages: nobody else could
 * ever free that sender. */
static bool settle_offer(struct message *message, size_t limit)
{
    bool fits =
        is_from_self(message) || budget_used + credit_cost(message->announcement.size) <= limit;

    if (sender_of(message)->link && (!fits || !take_in(message))) {
        if (is_from_self(message))
            fail_send_to_self(sender_of(message));
        return false;
    }
    list_remove(&message->offer_node);
    return true;
}

static void take_in_from(struct list *offers, size_t limit)
{
    /* The urgent ones are walked often, so those walks stop at the first that stays. */
    LIST_EACH (node, offers)
        if (!settle_offer(CONTAINER_OF(node, struct message, offer_node), limit) &&
            offers != &patient)
            return;
}

/* A flood gets only half of the budget. The rest is for getting out of a deadlock, or goes unused
 * and so makes up for the records of the flood's announcements. */
void unexpected_take_in(void)
{
    take_in_from(&urgent, budget() / 2);
}

static void take_in_all_that_fits(void)
{
    take_in_from(&urgent, budget());
    take_in_from(&patient, budget());
}

static bool awaits_an_answer(void)
{
    return request_pool.awaited_send && request_pool.awaited_send->state == SEND_OFFERED;
}

void unexpected_take_in_if_stuck(void)
{
    if (awaits_an_answer())
        take_in_all_that_fits();
}

void unexpected_take_in_if_long_stuck(void)
{
    if (!awaits_an_answer())
        return;
    if (request_pool.awaited_send->overdue)
        take_in_all_that_fits();
    else
        request_pool.awaited_send->overdue = true;
}

static void take_in_from_peer(struct list *offers, const struct peer *peer)
{
    LIST_EACH (node, offers) {
        struct message *message = CONTAINER_OF(node, struct message, offer_node);

        if (sender_of(message) == peer)
            settle_offer(message, budget());
    }
}

void unexpected_hurry(const struct peer *peer)
{
    take_in_from_peer(&urgent, peer);
    take_in_from_peer(&patient, peer);
}

/* One that could have come unasked must not keep its sender waiting for a receive. */
static struct list *list_for(const struct message *message)
{
    bool is_long = message->announcement.size > sender_of(message)->link->transport->eager_limit;

    return is_long && message->state != MESSAGE_LENT ? &patient : &urgent;
}

static void offer(struct message *message)
{
    if (message->announcement.synchronous || peers.leaving)
        return;
    if (is_from_self(message))
        list_append(list_for(message)->next, &message->offer_node);
    else if (credit_cost(message->announcement.size) <= budget())
        list_append(list_for(message), &message->offer_node);
    unexpected_take_in();
}

/* ---- Arrivals ---- */

int unexpected_add_short(struct match_key key, const struct outgoing *whole)
{
    struct message *message = message_new(
        key, &(struct announcement){.head = whole->head, .size = whole->size}, whole->size);

    if (!message)
        return MPJ_ENOMEM;
    message->state = MESSAGE_WHOLE;
    message->charge = CHARGED_TO_CREDIT;
    message->bytes = message->short_bytes;
    if (whole->size) {
        memcpy(message->bytes, &whole->head, MPJBUF_HEADER_SIZE);
        body_read(&whole->body, 0, message->bytes + MPJBUF_HEADER_SIZE, body_size(whole->size));
    }
    return MPJ_OK;
}

int unexpected_add_eager(struct match_key key, const struct announcement *opening)
{
    struct message *message = message_new(key, opening, 0);
    struct mpjdev_request *staging = message ? stage(message) : NULL;

    if (!staging)
        return MPJ_ENOMEM;
    message->charge = CHARGED_TO_CREDIT;
    transfer_expect(staging);
    return MPJ_OK;
}

int unexpected_add_announced(struct match_key key, const struct announcement *opening)
{
    /* With no body to ask for, taking it in needs only room for the head. */
    struct message *message =
        message_new(key, opening, body_size(opening->size) ? 0 : opening->size);

    if (!message)
        return MPJ_ENOMEM;
    offer(message);
    return MPJ_OK;
}

int unexpected_add_loan(struct match_key key, const struct announcement *opening,
                        struct borrowed *loan)
{
    struct message *message = peers.leaving ? NULL : message_new(key, opening, 0);

    if (!message) {
        loan_give_back(loan);
        return peers.leaving ? MPJ_OK : MPJ_ENOMEM;
    }
    message->state = MESSAGE_LENT;
    message->loan = loan;
    if (opening->send)
        offer(message);
    else
        message->charge = CHARGED_TO_CREDIT;
    return MPJ_OK;
}

/* ---- Start and stop ---- */

void unexpected_start(void (*deliver)(struct mpjdev_request *claimant, struct message *message))
{
    deliver_claimed = deliver;
    spares_start();
}

void unexpected_drop_all(void)
{
    LIST_EACH (node, &unexpected.entries) {
        struct message *message = (struct message *)match_entry_at(node);

        if (message->state != MESSAGE_ARRIVING) {
            unexpected_remove(message);
            unexpected_free(message);
        }
    }
}

void unexpected_stop(void)
{
    unexpected_drop_all();
    match_queue_stop(&unexpected);
    spares_stop();
}
