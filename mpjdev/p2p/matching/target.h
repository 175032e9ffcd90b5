/* Fits a message to the buffer or array that a receive was given: checks its type and size, finds
 * the place for its body, and finishes the target once the body is there. */
#ifndef MPJDEV_TARGET_H
#define MPJDEV_TARGET_H

#include "p2p/request.h"

/* Sets the body of the receive's message, whose head and size are known. Or gives the receive an
 * error and returns false, with the target untouched. */
bool target_prepare(struct mpjdev_request *receive);

/* After target_prepare, whether the body came or the receive has an error. */
void target_finish(struct mpjdev_request *receive, bool trusted);

/* Whether a message is just what an array expects: one section of its type, that fits. */
ALWAYS_INLINE bool target_fits_plainly(const struct target *target, uint64_t head, size_t size)
{
    size_t body_bytes = size - MPJBUF_HEADER_SIZE, count = body_bytes >> target->size_shift;

    return body_bytes <= target->capacity && count << target->size_shift == body_bytes &&
           head == mpjbuf_header_encode(target->type, count);
}

/* The short way for a message that is all at hand and is not empty. False if it needs the long
 * one, which also finds the words for an error. */
ALWAYS_INLINE bool target_take_plainly(const struct target *target, const uint8_t *bytes,
                                       size_t size, bool trusted)
{
    uint64_t head;

    if (target->buf)
        return !mpjbuf_fill(target->buf, bytes, size, trusted);
    memcpy(&head, bytes, sizeof head);
    if (!target_fits_plainly(target, head, size))
        return false;
    body_write(&target->body, 0, bytes + sizeof head, size - sizeof head);
    return true;
}

#endif
