/* While the application's heartbeat moves, the helper only looks at it once a millisecond. Once it
 * stands still, the helper takes over, and has no timer until the application is back. */
#include "progress/helper.h"

#include "progress/descriptor.h"
#include "progress/progress.h"

#include <mpj_error.h>
#include <signal.h>
#include <string.h>
#include <sys/eventfd.h>

enum {
    TICK_MS = 1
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
    while (!atomic_load(&stopping)) {
        if (application_was_busy_for_a_tick()) {
            atomic_fetch_or(&progress.chores, CHORE_TURN);
            continue;
        }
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
