/* Hands out this rank's lendable space as storage for buffers. It has a lock of its own, and
 * outlasts the job for as long as any buffer has storage from it. */
#ifndef MPJDEV_POOL_H
#define MPJDEV_POOL_H

#include "hints.h"

#include <mpjbuf_ext.h>

/* Up to this size, copying a message costs less than lending it. */
enum {
    LARGEST_COPIED = 4096
};

struct pool_span {
    uintptr_t start;
    size_t size; /* 0 if no transport can lend */
};

/* Changes only in init and finish. */
extern HIDDEN struct pool_span pool_span;

/* Gives ordinary memory for small capacities, and when the pool is used up. */
extern const mpjbuf_allocator_t pool_allocator;

int pool_start(void);

/* While the transport is still open. True if no peer can see what is written to the pool later. */
bool pool_stop(void);

/* The steps around a fork, as for pthread_atfork. The child's writes to its storage become its own.
 */
void pool_before_fork(void);
void pool_after_fork(bool in_child);

static inline bool pool_can_lend(const void *bytes, size_t size)
{
    return size > LARGEST_COPIED && (uintptr_t)bytes - pool_span.start < pool_span.size;
}

#endif
