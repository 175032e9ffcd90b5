/* What this rank knows of each rank, itself included: its link, and all that is in flight on it.
 * Invariant: a peer with an open link is in `peers.busy` whenever it has anything to send. */
#ifndef MPJDEV_PEER_H
#define MPJDEV_PEER_H

#include "inspect/counters.h"
#include "p2p/frames.h"
#include "p2p/moving/route.h"
#include "p2p/request.h"

#include <xdev.h>

enum peer_state {
    PEER_UNUSED,
    PEER_CONNECTING,
    PEER_OPEN,
    PEER_GONE
};

struct peer {
    struct xdev_link *link; /* while PEER_OPEN */
    /* A message below this size may go at once, as a SHORT frame. 0 whenever something else must
     * come first, or nothing may be sent; and for this rank itself, which has self.h. */
    size_t short_below;
    size_t credit; /* the bytes that may still go to it unasked */
    size_t owed;   /* credit that it has spent, and that is due back */
    int rank;
    enum peer_state state;
    bool trusted;   /* as its transport is */
    bool finishing; /* it has said FRAME_FINISHING */
    bool broke_off; /* its link ended before it said so */
    bool has_died;  /* as its link knew */
    bool told_finishing, shut_down;
    bool lost_a_frame; /* for want of memory, so the link must end */

    /* Receiving */
    struct mpjdev_request *arriving; /* takes the body of the latest EAGER message */
    struct mpjdev_request *bulk_in;  /* takes the raw bytes that come next on the link */
    size_t bulk_in_offset, bulk_in_left;
    struct route route;

    /* Sending, in order of precedence */
    struct mpjdev_request *bulk_out; /* owes the link raw bytes, before any other frame */
    size_t bulk_out_left;
    struct list controls, openings, transfers;

    struct list parked; /* requests that wait for a frame from it */
    struct list loans;
    struct list busy_node;
    struct peer *next_open;         /* in a ring of all that are PEER_OPEN */
    uint32_t traced_out, traced_in; /* messages so far, while there is a trace */
    char *fate;                     /* why it is PEER_GONE; NULL if memory was short */
};

struct peers {
    struct peer *all; /* by world rank */
    int rank, size;
    struct list busy;
    struct peer *cursor; /* the open peer to look at next, or NULL if there is none */
    unsigned streak;     /* frames taken from it in a row */
    int needing_loop;    /* links whose frames show only after a turn of the loop */
    int live;            /* PEER_CONNECTING or PEER_OPEN */
    size_t grant;        /* each peer's credit to begin with */
    size_t announced;    /* sends that have been, and have not ended */
    bool leaving;
};

extern HIDDEN struct peers peers;

int peers_start(int rank, int size);
/* Tells every peer, and waits until all that was sent is delivered and every link has ended. */
void peers_take_leave(void);
void peers_stop(void);

/* The transports' callbacks. */
void peer_opened(struct xdev_link *link);
void peer_unreachable(int rank, const char *reason);

/* Starts to connect, unless that has been done. The peer may be gone on return. */
void peer_connect(struct peer *peer);

/* Closes the link, and fails all that depends on it. The words follow "rank N". */
void peer_end(struct peer *peer, const char *format, ...) __attribute__((format(printf, 2, 3)));
#define PEER_OUT_OF_MEMORY "was cut off when this rank ran out of memory"

void peer_is_finishing(struct peer *peer);

/* What has become of a peer that has left, in words that follow "rank N". */
const char *peer_fate(const struct peer *peer);

/* Gives the request MPJ_EPEER, naming the peer and its fate. */
void peer_blame(const struct peer *peer, struct mpjdev_request *request);

/* Whether it will never again begin a message, or take one. */
static inline bool peer_has_left(const struct peer *peer)
{
    return peer->finishing || peer->state == PEER_GONE;
}

/* Whether a message from this rank to itself has yet to arrive. */
bool peer_has_mail_for_itself(void);

/* Whether a waiter that insists only on `expected` would miss frames without turning the loop. */
static inline bool peers_need_loop(const struct peer *expected)
{
    return peers.needing_loop >
           (expected && expected->link && expected->link->transport->needs_loop);
}

static inline void peers_expect(struct peer *expected)
{
    if (expected && expected->link)
        peers.cursor = expected;
}

/* Messages keep their order on a link, so both ends of one give each the same number. */
ALWAYS_INLINE void peer_trace_departure(struct peer *peer, struct match_key key, size_t size)
{
    if (UNLIKELY(tracing))
        trace_message(TRACE_SENT, key, ++peer->traced_out, size);
}

ALWAYS_INLINE void peer_trace_arrival(struct peer *peer)
{
    if (UNLIKELY(tracing))
        peer->traced_in++;
}

/* ---- outbox.c ---- */

/* Notes that the peer has something to send, in a later step. */
void peer_set_busy(struct peer *peer);
/* Sends what the link has room for. True if anything moved. It never takes a frame in. */
bool peer_push(struct peer *peer);
bool peers_push(void);
/* Sends a control frame, now or as soon as there is room. Nothing happens if the peer is gone. */
void peer_tell(struct peer *peer, struct frame_control frame);
void peer_drop_controls(struct peer *peer);

/* Notes that a message which came unasked no longer takes memory here. */
static inline void peer_repay(struct peer *peer, size_t message_size)
{
    peer->owed += credit_cost(message_size);
    if (UNLIKELY(peer->owed > peers.grant / 4)) {
        peer_tell(peer, (struct frame_control){.kind = FRAME_CREDIT, .amount = peer->owed});
        peer->owed = 0;
    }
}

/* ---- inbox.c ---- */

/* Takes in a frame or a few, from the next peer that has one. False if none had. `look` is for the
 * expected one. */
bool peers_pull(const struct peer *expected, enum xdev_look look);

#endif
