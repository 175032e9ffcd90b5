/* Moves messages along. Whoever holds the lock may do so; of the application's threads that wait,
 * one at a time, the driver, spins and then sleeps on behalf of all. When the application stays
 * out of the library, the helper thread sleeps in its place.
 *
 * Invariant: whoever leaves the lock wakes a thread that slept through its turn. So a sleeper
 * never misses a completion, a new watcher or timer, or held-back output. */
#ifndef MPJDEV_PROGRESS_H
#define MPJDEV_PROGRESS_H

#include "boot/devices.h"
#include "progress/lock.h"

#include <uv.h>

struct peer;
struct wait;

/* The most that a caller does for its peers when it is only passing through. */
enum {
    STEPS_PER_VISIT = 256
};

/* Work that a thread without the lock asks of whoever has it next. */
enum chore {
    CHORE_TURN = 1,         /* a busy caller should turn the loop and look at every link */
    CHORE_RETURN_LOANS = 2, /* borrowed storage has been let go */
    CHORE_DISPUTES = 4,     /* a notice about a collective has come, or one is due */
    CHORE_REPORT = 8,       /* mpjexec has asked where this rank stands */
};

/* A thread that can sleep on the loop. */
struct sleeper {
    int wake_fd;
    atomic_bool asleep;
};

struct progress {
    atomic_uint chores;
    atomic_uint heartbeat; /* moves while the application is busy in the library */
    atomic_bool alert;     /* see progress_alert_helper */
    struct wait *driven;   /* the driver's; NULL while there is none */
    bool armed;
    bool may_spin; /* the host has a core for each of its ranks */
    bool spins;    /* or else yields at every look, so as not to hold up the awaited rank */
    struct sleeper driver, helper;
    uv_loop_t loop;
};

extern HIDDEN struct progress progress;

int progress_start(bool may_spin);
void progress_stop(void);

/* ---- Without the lock ---- */

void progress_ask(enum chore chore);
void sleeper_wake(struct sleeper *sleeper);

/* Sleeps until woken, for at most `timeout_ms` unless that is -1; with `on_loop`, only until the
 * loop has something to do. */
void sleeper_sleep(const struct sleeper *sleeper, bool on_loop, int timeout_ms);

static inline void progress_enter(void)
{
    lock_take();
}

/* ---- With the lock ---- */

/* Sends what waits to be sent, and takes in a frame or a few, from `expected` by preference
 * (which may be NULL). False if there was nothing to do. */
bool progress_step(struct peer *expected, enum xdev_look look);

/* How a waiting thread looks at the link that it expects. */
static inline enum xdev_look progress_look(void)
{
    return progress.spins ? XDEV_SPIN : XDEV_INSIST;
}

/* Flushes the transports and turns the loop. */
void progress_turn(void);

/* Sends output that a transport holds back for merging. */
static inline void progress_flush_held(void)
{
    struct xdev *dev = devices.merging;

    if (dev && dev->holds_frames)
        dev->transport->flush(dev);
}

/* Steps until there is nothing to do, or for STEPS_PER_VISIT. */
void progress_visit(void);

/* Arms the doorbells and takes a last look. True if that found nothing, so that the loop's
 * descriptor will tell of whatever comes. */
bool progress_arm(void);

/* Sleeps, unlocked, if progress_arm allows it; otherwise gives false. */
bool progress_sleep(struct sleeper *sleeper, int timeout_ms);
void progress_disarm(void);

/* Wakes whichever thread sleeps on the loop. */
void progress_wake(void);

/* For a call that leaves work under way, which a resting helper would take over late. */
static inline void progress_alert_helper(void)
{
    if (LIKELY(atomic_load_explicit(&progress.alert, memory_order_relaxed)))
        return;
    atomic_store(&progress.alert, true);
    sleeper_wake(&progress.helper);
}

void progress_leave_slowly(void);

static inline void progress_beat(void)
{
    atomic_store_explicit(&progress.heartbeat,
                          atomic_load_explicit(&progress.heartbeat, memory_order_relaxed) + 1,
                          memory_order_relaxed);
}

static inline bool progress_has_chores(void)
{
    return atomic_load_explicit(&progress.chores, memory_order_relaxed);
}

static inline void progress_leave(void)
{
    progress_beat();
    if (UNLIKELY(lock.by_mutex || progress_has_chores()))
        progress_leave_slowly();
    else
        lock_leave_bias();
}

#endif
