/* What ranks say to each other. Fields are in host order: ranks of another order never link.
 *
 * A message is the bytes of a buffer: its `head`, the first section's header, and then its `body`.
 * It begins with one of four frames, and those keep their order on a link.
 *
 *     SHORT                       the whole message in one frame
 *     EAGER, DATA...              the body follows unasked, in the same frame if it is short
 *     ANNOUNCE -> ASK -> DATA...  the body follows once a receive wants it
 *     LOAN -> RETURN              the receiver reads the message where it lies
 *
 * Where ranks can copy each other's memory, an ASK names a place for the body's second half. The
 * sender writes that and says WROTE, while the receiver reads the first half and says TAKEN. Each
 * falls back on DATA by itself: the sender just sends it, and the receiver says ASK_REST. */
#ifndef MPJDEV_FRAMES_H
#define MPJDEV_FRAMES_H

#include <mpjbuf_ext.h>

enum frame_kind {
    FRAME_SHORT = 1, /* struct frame_envelope, then the message */

    /* struct frame_opening */
    FRAME_EAGER,
    FRAME_ANNOUNCE,
    FRAME_LOAN,

    /* struct frame_data. Its `receive` is 0 for the latest EAGER message. */
    FRAME_DATA,

    /* struct frame_control */
    FRAME_BULK,     /* to receive `id`, or 0: `amount` raw bytes follow, for offset `place` */
    FRAME_ASK,      /* to send `id`: give receive `reply_id` the body from offset `amount` on;
                       `place` is the address of the receiving body, or 0 */
    FRAME_ASK_REST, /* to send `id`: and the part before that offset too */
    FRAME_WROTE,    /* to receive `id`: `amount` more bytes are in place */
    FRAME_TAKEN,    /* to send `id`: nothing more is needed */
    FRAME_CANCEL, /* forget the message of send `id`, with tag `amount` and context `place`, unless
                     it has been matched or taken in */
    FRAME_CANCELLED, /* to send `id`: it is forgotten */
    FRAME_RETURN,    /* to loan `id`: nobody here reads it any more */
    FRAME_CREDIT,    /* `amount` more bytes may be sent unasked */
    FRAME_FINISHING, /* no more messages will begin here, and none will be taken */
};

struct frame_envelope {
    uint32_t kind;
    int32_t tag;
    uint64_t context;
};

struct frame_opening {
    struct frame_envelope envelope;
    uint64_t head;
    uint64_t size;  /* head and body */
    uint64_t place; /* ANNOUNCE: the body's address, or 0. LOAN: the offset in lendable space */
    uint32_t send;  /* the send that awaits a reply, or 0 */
    uint32_t loan;
    uint64_t synchronous; /* only a receive may take it */
};

struct frame_data {
    uint32_t kind;
    uint32_t receive;
    uint64_t offset; /* in the body, of the bytes that follow */
};

struct frame_control {
    uint32_t kind;
    uint32_t id;
    uint64_t amount;
    uint64_t place;
    uint64_t reply_id;
};

/* An empty buffer has no head. */
static inline size_t body_size(size_t message_size)
{
    return message_size ? message_size - MPJBUF_HEADER_SIZE : 0;
}

static inline bool is_message_size(uint64_t size)
{
    return !size || (size >= MPJBUF_HEADER_SIZE && size <= PTRDIFF_MAX);
}

/* Whether these bytes are a well-formed SHORT frame. Its message follows the envelope. */
static inline bool frame_is_short(const uint8_t *bytes, size_t size,
                                  struct frame_envelope *envelope)
{
    if (size < sizeof *envelope || !is_message_size(size - sizeof *envelope))
        return false;
    memcpy(envelope, bytes, sizeof *envelope);
    return envelope->kind == FRAME_SHORT && envelope->tag >= 0;
}

/* The credit that a message sent unasked uses up: its bytes, and the receiver's record of it. */
static inline size_t credit_cost(size_t message_size)
{
    return message_size + 192;
}

#endif
