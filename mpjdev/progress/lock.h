/* The one lock that guards all of mpjdev's state.
 *
 * Taking a mutex drains the processor's store buffer, so a sender would wait for each message's
 * cache line in turn. This lock is therefore biased towards its owner, the thread that called
 * init: while nobody else wants it, the owner enters and leaves with plain stores. Any other
 * thread takes the mutex and revokes the bias, paying for both sides' fences with membarrier(2).
 *
 * Invariant: while the lock is biased, no other thread holds it. */
#ifndef MPJDEV_LOCK_H
#define MPJDEV_LOCK_H

#include "hints.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

struct lock {
    atomic_bool biased;
    atomic_bool owner_inside; /* by the bias, without the mutex */
    atomic_uint contenders;   /* threads that are trying to get in */
    bool by_mutex;            /* how the holder got in */
    bool can_bias;
    unsigned owner_streak; /* turns at the mutex in a row that were the owner's */
    pthread_mutex_t mutex;
};

extern HIDDEN struct lock lock;
extern _Thread_local bool lock_is_mine __attribute__((tls_model("initial-exec")));

/* Makes the calling thread the owner. */
void lock_start(void);
/* For the holder, who may lose the lock for a moment: everyone takes the mutex from now on. */
void lock_end_bias(void);
void lock_take_mutex(void);
/* With `may_bias`, the holder has no need of the slow way out next time. */
void lock_release_mutex(bool may_bias);

static inline void lock_leave_bias(void)
{
    /* Release: pairs with the acquire in revoke_bias. */
    atomic_store_explicit(&lock.owner_inside, false, memory_order_release);
}

static inline bool lock_try_bias(void)
{
    if (UNLIKELY(!lock_is_mine))
        return false;
    atomic_store_explicit(&lock.owner_inside, true, memory_order_relaxed);
    /* Pairs with the membarrier in revoke_bias: it sees us inside, or we see no bias. */
    atomic_signal_fence(memory_order_seq_cst);
    if (LIKELY(atomic_load_explicit(&lock.biased, memory_order_acquire)))
        return true;
    lock_leave_bias();
    return false;
}

static inline void lock_take(void)
{
    if (!lock_try_bias())
        lock_take_mutex();
}

static inline void lock_release(void)
{
    if (lock.by_mutex)
        lock_release_mutex(false);
    else
        lock_leave_bias();
}

static inline bool lock_is_wanted(void)
{
    return atomic_load_explicit(&lock.contenders, memory_order_relaxed);
}

#endif
