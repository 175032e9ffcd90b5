/* Frames laid end to end in a fixed array, each after its length: the form that they have on a
 * byte stream. Invariant: start <= end <= FRAME_QUEUE_BYTES. */
#ifndef XDEV_FRAME_QUEUE_H
#define XDEV_FRAME_QUEUE_H

#include "xdev.h"

#include <string.h>

enum {
    FRAME_PREFIX = sizeof(uint32_t),
    FRAME_QUEUE_BYTES = 4 * XDEV_MAX_FRAME
};

struct frame_queue {
    size_t start, end;
    uint8_t bytes[FRAME_QUEUE_BYTES];
};

static inline size_t frame_queue_used(const struct frame_queue *queue)
{
    return queue->end - queue->start;
}

static inline void frame_queue_drop(struct frame_queue *queue, size_t size)
{
    queue->start += size;
    if (queue->start == queue->end)
        queue->start = queue->end = 0;
}

static inline void *frame_queue_reserve(struct frame_queue *queue, size_t size)
{
    if (FRAME_QUEUE_BYTES - queue->end < FRAME_PREFIX + size)
        return NULL;
    return queue->bytes + queue->end + FRAME_PREFIX;
}

static inline void frame_queue_publish(struct frame_queue *queue, size_t size)
{
    memcpy(queue->bytes + queue->end, &(uint32_t){(uint32_t)size}, FRAME_PREFIX);
    queue->end += FRAME_PREFIX + size;
}

/* The bytes that the first frame takes with its length, as far as that is known yet. */
static inline size_t frame_queue_first_span(const struct frame_queue *queue)
{
    uint32_t size = 0;

    if (frame_queue_used(queue) >= FRAME_PREFIX)
        memcpy(&size, queue->bytes + queue->start, FRAME_PREFIX);
    return FRAME_PREFIX + (size_t)size;
}

/* False unless the first frame is there whole. */
static inline bool frame_queue_peek(const struct frame_queue *queue, struct xdev_frame *frame)
{
    size_t span = frame_queue_first_span(queue);

    *frame = (struct xdev_frame){queue->bytes + queue->start + FRAME_PREFIX, span - FRAME_PREFIX};
    return span <= frame_queue_used(queue);
}

static inline void frame_queue_consume(struct frame_queue *queue)
{
    frame_queue_drop(queue, frame_queue_first_span(queue));
}

#endif
