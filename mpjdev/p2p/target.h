/* Fits a message to the buffer or array that a receive was given: checks its type and size, finds
 * the place for its body, and finishes the target once the body is there. */
#ifndef MPJDEV_TARGET_H
#define MPJDEV_TARGET_H

#include "p2p/request.h"

bool target_prepare_slowly(struct mpjdev_request *receive);
void target_finish_slowly(struct mpjdev_request *receive, bool trusted);

/* Whether the message is just what the array expects: one section of its type, that fits. */
static inline bool target_fits_plainly(const struct target *target, uint64_t head, size_t size)
{
    mpjbuf_header_t header = mpjbuf_header_decode(head);

    return header.type == target->type && !header.foreign &&
           size - MPJBUF_HEADER_SIZE <= target->capacity &&
           size - MPJBUF_HEADER_SIZE == header.count * mpjbuf_element_size(target->type);
}

/* Sets the body of the receive's message, whose head and size are known. Or gives the receive an
 * error and returns false, with the target untouched. */
static inline bool target_prepare(struct mpjdev_request *receive)
{
    struct outgoing *message = &receive->message;

    receive->staging = NULL;
    receive->fills_buffer = false;
    if (receive->target.buf || !target_fits_plainly(&receive->target, message->head, message->size))
        return target_prepare_slowly(receive);
    message->body = (struct body){receive->target.data};
    return true;
}

/* After target_prepare, whether the body came or the receive has an error. */
static inline void target_finish(struct mpjdev_request *receive, bool trusted)
{
    if (receive->fills_buffer || receive->staging)
        target_finish_slowly(receive, trusted);
}

#endif
