/* Keeps the messages that no receive has asked for yet, within MPJ_UNEXPECTED_CAP.
 *
 * A quarter of the cap is given out to the peers as credit, for what they send unasked. The rest
 * is for taking in messages that were only announced, which frees their senders: at once if they
 * lacked only credit or their sender is finishing, and otherwise when this rank is itself stuck in
 * a send, so that two ranks which both send first both get on. */
#ifndef MPJDEV_UNEXPECTED_H
#define MPJDEV_UNEXPECTED_H

#include "p2p/peer.h"

/* What a message's first frame said; see struct frame_opening. */
struct announcement {
    uint64_t head;
    size_t size;
    uint64_t place;
    uint32_t send;
    bool synchronous;
};

enum message_state {
    MESSAGE_ANNOUNCED, /* the sender has its body; or had, if it has gone */
    MESSAGE_ARRIVING,
    MESSAGE_WHOLE,
    MESSAGE_LENT,
};

enum message_charge {
    CHARGED_NOTHING,
    CHARGED_TO_CREDIT,
    CHARGED_TO_BUDGET
};

struct message {
    struct match_entry entry;
    struct announcement announcement; /* its `send` is 0 once no reply is awaited */
    enum message_state state;
    enum message_charge charge;
    uint32_t short_size; /* the room in `short_bytes` */
    uint32_t traced;     /* its number in a trace; or 0 */
    union {
        uint8_t *bytes;        /* MESSAGE_ARRIVING and MESSAGE_WHOLE */
        struct borrowed *loan; /* MESSAGE_LENT */
    };
    struct mpjdev_request *claimant; /* has matched it while it was arriving */
    struct list offer_node;          /* among those that may be taken in */
    uint8_t short_bytes[];
};

extern HIDDEN struct match_queue unexpected;

/* `deliver` is called for a claimed message once it has stopped arriving, and takes it. */
void unexpected_start(void (*deliver)(struct mpjdev_request *claimant, struct message *message));
void unexpected_drop_all(void);
void unexpected_stop(void);

/* All the credit that peers may hold together. */
size_t unexpected_credit_pool(void);

/* These give MPJ_OK or MPJ_ENOMEM. */
int unexpected_add_short(struct match_key key, const struct outgoing *whole);
int unexpected_add_eager(struct match_key key, const struct announcement *opening);
int unexpected_add_announced(struct match_key key, const struct announcement *opening);
/* Takes `loan`, on failure too. */
int unexpected_add_loan(struct match_key key, const struct announcement *opening,
                        struct borrowed *loan);

/* For a message that has been removed, and is not arriving. */
void unexpected_free(struct message *message);

/* Forgets the message of that send, and says so, if it is still here unanswered. */
void unexpected_cancel(struct peer *peer, const struct frame_control *cancel);

void unexpected_take_in(void);

/* For a rank with nothing else to do; and at each of the helper's ticks for one that other traffic
 * keeps busy. */
void unexpected_take_in_if_stuck(void);
void unexpected_take_in_if_long_stuck(void);
/* Takes in what a finishing peer has announced, without waiting to be stuck. */
void unexpected_hurry(const struct peer *peer);

static inline struct message *unexpected_find(struct match_key wanted)
{
    return (struct message *)match_find_message(&unexpected, wanted);
}

/* What a status needs. */
struct receipt {
    int source; /* a world rank */
    int tag;
    uint64_t head;
    size_t size;
};

static inline struct receipt receipt_of(const struct message *message)
{
    return (struct receipt){message->entry.key.source, message->entry.key.tag,
                            message->announcement.head, message->announcement.size};
}

static inline void unexpected_remove(struct message *message)
{
    match_remove(&unexpected, &message->entry);
    list_remove(&message->offer_node);
}

#endif
