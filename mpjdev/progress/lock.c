#include "progress/lock.h"

#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A revocation interrupts the owner's core and costs about as much as this many mutex turns. */
enum {
    STREAK_THAT_EARNS_BIAS = 200
};

struct lock lock = {.mutex = PTHREAD_MUTEX_INITIALIZER};
_Thread_local bool lock_is_mine;

void lock_start(void)
{
    lock_is_mine = true;
    lock.can_bias = !syscall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED, 0, 0);
}

void lock_end_bias(void)
{
    lock.can_bias = false;
    /* Taking the mutex revokes the bias, for the owner as for anyone. */
    if (!lock.by_mutex) {
        lock_leave_bias();
        lock_take_mutex();
    }
}

static void revoke_bias(void)
{
    atomic_store(&lock.biased, false);
    /* A full fence on every thread of the process: pairs with the compiler fence in lock_take. */
    syscall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED, 0, 0);
    /* Acquire: pairs with the release in lock_leave_bias. */
    while (atomic_load_explicit(&lock.owner_inside, memory_order_acquire))
        sched_yield();
}

void lock_take_mutex(void)
{
    atomic_fetch_add_explicit(&lock.contenders, 1, memory_order_relaxed);
    pthread_mutex_lock(&lock.mutex);
    if (atomic_load_explicit(&lock.biased, memory_order_relaxed))
        revoke_bias();
    lock.by_mutex = true;
    lock.owner_streak = lock_is_mine ? lock.owner_streak + 1 : 0;
    atomic_fetch_sub_explicit(&lock.contenders, 1, memory_order_relaxed);
}

void lock_release_mutex(bool may_bias)
{
    lock.by_mutex = false;
    if (may_bias && lock.can_bias && lock.owner_streak >= STREAK_THAT_EARNS_BIAS)
        atomic_store_explicit(&lock.biased, true, memory_order_release);
    pthread_mutex_unlock(&lock.mutex);
}
