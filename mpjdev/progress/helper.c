/* While the application's heartbeat moves, the helper only looks at it now and then. Once it
 * stands still for a millisecond, the helper takes over, and has no timer until the application is
 * back. */
#include "progress/helper.h"

#include "progress/descriptor.h"
#include "progress/progress.h"

#include <mpj_error.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>

enum {
    TICK_MS = 1,
    /* Looking every tick takes 3% of the application's core. */
    BUSY_TICKS_BEFORE_RESTING = 16,
    REST_MS = 7,
};

static pthread_t thread;
static atomic_bool stopping;
static _Thread_local bool is_helper;

static unsigned heartbeat(void)
{
    return atomic_load_explicit(&progress.heartbeat, memory_order_relaxed);
}

static bool application_was_busy_for_a_tick(void)
{
    unsigned before = heartbeat();

    sleeper_sleep(&progress.helper, false, TICK_MS);
    return heartbeat() != before || atomic_load_explicit(&lock.owner_inside, memory_order_relaxed);
}

/* False if a call has left a transfer under way, lately or meanwhile. */
static bool rest(void)
{
    /* Sequentially consistent, as in progress_alert_helper: it sees us asleep, or we the alert. */
    atomic_store(&progress.helper.asleep, true);

    bool is_alerted = atomic_exchange(&progress.alert, false);
    if (!is_alerted && !atomic_load(&stopping))
        sleeper_sleep(&progress.helper, false, REST_MS);
    return atomic_exchange(&progress.helper.asleep, false) && !is_alerted;
}

/* Until the driver has left. */
static void stand_by(void)
{
    atomic_store(&progress.helper.asleep, true);
    lock_release();
    sleeper_sleep(&progress.helper, false, -1);
}

/* Until the application is back. It does not spin, since the core is the application's. */
static void take_over(void)
{
    unsigned beat = heartbeat();

    while (beat == heartbeat() && !progress.driven && !lock_is_wanted() &&
           !atomic_load(&stopping)) {
        if (!progress_step(NULL, XDEV_GLANCE))
            progress_sleep(&progress.helper, -1);
        atomic_store(&progress.helper.asleep, false);
        descriptor_raise_on_news();
    }
    lock_release();
}

bool helper_is_this_thread(void)
{
    return is_helper;
}

static void *help(void *unused)
{
    is_helper = true;
    for (uint64_t busy_ticks = 0; !atomic_load(&stopping);) {
        if (application_was_busy_for_a_tick()) {
            atomic_fetch_or(&progress.chores, CHORE_TURN);
            /* Frames that a transport holds back for merging could not wait for a rest. */
            if (++busy_ticks >= BUSY_TICKS_BEFORE_RESTING && !devices.merging && !rest())
                busy_ticks = 0;
            continue;
        }
        busy_ticks = 0;
        lock_take();
        if (progress.driven && !atomic_load(&stopping))
            stand_by();
        else
            take_over();
    }
    return unused;
}

int helper_start(void)
{
    pthread_attr_t attributes;
    sigset_t every_signal;

    sigfillset(&every_signal);
    pthread_attr_init(&attributes);

    int error = pthread_attr_setsigmask_np(&attributes, &every_signal);
    if (!error)
        error = pthread_create(&thread, &attributes, help, NULL);
    pthread_attr_destroy(&attributes);
    if (error)
        return mpj_fail(MPJ_ESYSTEM, "cannot start the helper thread: %s", strerror(error));
    pthread_setname_np(thread, "mpj-helper");
    return MPJ_OK;
}

void helper_stop(void)
{
    atomic_store(&stopping, true);
    eventfd_write(progress.helper.wake_fd, 1);
    pthread_join(thread, NULL);
}
