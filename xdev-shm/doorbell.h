/* Wakes a sleeping peer by writing to the socket over which the two traded their segments.
 *
 * No wake-up is lost: a sleeper stores its doorbell, fences, and looks at the rings; its peer
 * stores to a ring, fences, and looks at the doorbell. The peer's fence is put off until the next
 * flush, since one for each frame would wait for a cache line each time. A look without the fence
 * comes first, and wakes everyone but a rank that is falling asleep at that instant. */
#ifndef XDEV_SHM_DOORBELL_H
#define XDEV_SHM_DOORBELL_H

#include "link.h"

enum {
    BELL_FRAME = XDEV_ON_FRAME,
    BELL_ROOM = XDEV_ON_FRAME_OR_ROOM & ~XDEV_ON_FRAME
};

/* The transport's entries of the same names. */
void doorbell_arm(struct xdev *dev, enum xdev_bells bells);
void doorbell_flush(struct xdev *dev);
void doorbell_wake(struct xdev_link *link);

/* For a link's socket when it is readable: takes the rings, and notices the peer's end. */
void doorbell_answer(void *owner);

void doorbell_ring(struct shm_link *link, uint64_t doorbell) __attribute__((cold));

static inline void doorbell_ring_if_armed(struct shm_link *link, unsigned bells)
{
    uint64_t doorbell = atomic_load_explicit(&link->peer.header->doorbell, memory_order_relaxed);

    if (doorbell & bells)
        doorbell_ring(link, doorbell);
}

/* After a store that the peer may be sleeping on. */
static inline void doorbell_notify(struct shm_link *link, unsigned bell)
{
    link->bells_due |= bell;
    doorbell_ring_if_armed(link, bell);
}

#endif
