#include "progress/progress.h"

#include "boot/devices.h"
#include "coll/board.h"
#include "coll/dispute.h"
#include "inspect/report.h"
#include "lend/loan.h"
#include "p2p/matching/unexpected.h"
#include "p2p/peer.h"
#include "progress/descriptor.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/eventfd.h>

struct progress progress;

/* With no active handle, libuv says that there is nothing to sleep for. */
static uv_check_t keep_alive;

static void do_nothing(uv_check_t *check)
{
    (void)check;
}

int progress_start(bool may_spin)
{
    int result = uv_loop_init(&progress.loop);

    if (result)
        return mpj_fail(MPJ_ESYSTEM, "cannot make an event loop: %s", uv_strerror(result));
    uv_check_init(&progress.loop, &keep_alive);
    uv_check_start(&keep_alive, do_nothing);
    lock_start();
    progress.spins = progress.may_spin = may_spin;
    progress.driver.wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    progress.helper.wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (progress.driver.wake_fd < 0 || progress.helper.wake_fd < 0) {
        mpj_set_error("cannot make an eventfd: %s", strerror(errno));
        progress_stop();
        return MPJ_ESYSTEM;
    }
    return MPJ_OK;
}

void progress_stop(void)
{
    descriptor_close();
    close(progress.driver.wake_fd);
    close(progress.helper.wake_fd);
    uv_close((uv_handle_t *)&keep_alive, NULL);
    uv_run(&progress.loop, UV_RUN_NOWAIT);
    uv_loop_close(&progress.loop);
}

/* ---- Working ---- */

void progress_turn(void)
{
    unexpected_take_in();
    for (int i = 0; i < devices.count; i++)
        devices.open[i]->transport->flush(devices.open[i]);
    uv_run(&progress.loop, UV_RUN_NOWAIT);
    descriptor_raise_on_news();
}

/* Gives the chores that it did. */
static unsigned do_chores(void)
{
    unsigned chores = atomic_exchange(&progress.chores, 0);

    if (chores & CHORE_RETURN_LOANS)
        loans_return_released();
    if (chores & CHORE_DISPUTES)
        disputes_hear();
    if (chores & CHORE_REPORT)
        report_answer();
    if (chores & CHORE_TURN) {
        unexpected_take_in_if_long_stuck();
        progress_turn();
    }
    return chores;
}

bool progress_step(struct peer *expected, enum xdev_look look)
{
    if (UNLIKELY(progress_has_chores()))
        do_chores();
    if (!list_is_empty(&board_queue) && schedules_look_at_board())
        return true;

    bool worked = !list_is_empty(&peers.busy) && peers_push();
    worked |= peers_pull(expected, look);
    if (!list_is_empty(&request_pool.to_continue)) {
        /* A notice says better than the loss of its sender why a collective has failed. */
        if (progress_has_chores())
            do_chores();
        requests_continue();
        return true;
    }
    return worked;
}

void progress_visit(void)
{
    for (int step = 0; step < STEPS_PER_VISIT && progress_step(NULL, XDEV_GLANCE); step++)
        continue;
    progress_flush_held();
}

/* ---- Sleeping and waking ---- */

void sleeper_wake(struct sleeper *sleeper)
{
    if (atomic_load(&sleeper->asleep) && atomic_exchange(&sleeper->asleep, false))
        eventfd_write(sleeper->wake_fd, 1);
}

void sleeper_sleep(const struct sleeper *sleeper, bool on_loop, int timeout_ms)
{
    struct pollfd fds[] = {{.fd = sleeper->wake_fd, .events = POLLIN},
                           {.fd = uv_backend_fd(&progress.loop), .events = POLLIN}};

    /* A signal only cuts the sleep short. */
    if (poll(fds, on_loop ? 2 : 1, timeout_ms) > 0 && fds[0].revents)
        eventfd_read(sleeper->wake_fd, &(eventfd_t){0});
}

void progress_ask(enum chore chore)
{
    /* Sequentially consistent, as in progress_sleep: it sees the chore, or we see it asleep. */
    atomic_fetch_or(&progress.chores, chore);
    sleeper_wake(&progress.driver);
    sleeper_wake(&progress.helper);
}

static void arm(enum xdev_bells bells)
{
    progress.armed = bells != XDEV_SILENT;
    for (int i = 0; i < devices.count; i++)
        devices.open[i]->transport->arm(devices.open[i], bells);
}

void progress_disarm(void)
{
    if (progress.armed)
        arm(XDEV_SILENT);
}

static int sooner(int timeout_ms, int other_ms)
{
    return timeout_ms < 0 || (other_ms >= 0 && other_ms < timeout_ms) ? other_ms : timeout_ms;
}

bool progress_arm(void)
{
    bool wants_room = !list_is_empty(&peers.busy);
    unsigned events = request_pool.events;

    arm(wants_room ? XDEV_ON_FRAME_OR_ROOM : XDEV_ON_FRAME);
    progress_turn();
    return !progress_step(NULL, XDEV_GLANCE) && events == request_pool.events &&
           wants_room != list_is_empty(&peers.busy);
}

bool progress_sleep(struct sleeper *sleeper, int timeout_ms)
{
    if (!progress_arm())
        return false;
    timeout_ms = sooner(timeout_ms, uv_backend_timeout(&progress.loop));
    atomic_store(&sleeper->asleep, true);
    if (atomic_load(&progress.chores))
        timeout_ms = 0;
    counters.sleeps += sleeper == &progress.driver;
    lock_release();
    sleeper_sleep(sleeper, true, timeout_ms);
    lock_take();
    return true;
}

/* While there is a driver the helper has no duty, and may sleep on. */
void progress_wake(void)
{
    sleeper_wake(progress.driven ? &progress.driver : &progress.helper);
}

/* The caller may be returning an error, whose sentence another request's must not replace. */
static void do_chores_in_passing(void)
{
    char sentence[1024];

    snprintf(sentence, sizeof sentence, "%s", mpj_last_error());
    if (do_chores() & CHORE_TURN)
        progress_visit();
    if (strcmp(sentence, mpj_last_error()) != 0)
        mpj_set_error("%s", sentence);
}

void progress_leave_slowly(void)
{
    if (progress_has_chores())
        do_chores_in_passing();
    if (!lock.by_mutex) {
        lock_leave_bias();
        return;
    }
    descriptor_raise_on_news();
    progress_wake();
    lock_release_mutex(!progress.driven);
}
