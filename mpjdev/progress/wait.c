/* The driver spins, then sleeps; other waiting threads follow it, asleep until it sees that their
 * wait is over, or gives up its place. Threads that share a core first take turns. */
#include "progress/wait.h"

#include "coll/schedule.h"
#include "p2p/matching/unexpected.h"
#include "progress/home.h"
#include "settings/settings.h"

#include <limits.h>
#include <sched.h>
#include <semaphore.h>

enum {
    SPINS_PER_CLOCK_READ = 64,
    /* Long enough that no wait for a short message meets a system call. */
    TURN_INTERVAL_NS = 20000,
    LOOKS_BEFORE_A_TURN = 6, /* where ranks take turns, even the shortest wait lasts that long */
    /* A yield that finds nobody else to run takes a tenth of this, and two switches take more. */
    YIELD_TO_ANOTHER_NS = 3000,
    TIME_SLICE_NS = 1000000,
    LONGEST_SHARE_NS = 4 * TIME_SLICE_NS,
    LONGEST_TURN_TAKING_NS = 500000, /* short, since a report does not see such a wait */
    YIELDS_PER_HANDOVER = 100,
};

/* How long the driver has found nothing to do. All zero after it has. */
struct idleness {
    unsigned spins;
    uint64_t since_ns, next_turn_ns;
};

/* A mutex is not fair: without the pause, the driver would take it straight back. */
static void hand_over_lock(void)
{
    lock_release();
    for (int i = 0; i < YIELDS_PER_HANDOVER && lock_is_wanted(); i++)
        sched_yield();
    lock_take();
}

/* Rounded up, so that a sleep does not end just short of the deadline; -1 if there is none. */
static int milliseconds_left(const struct wait *wait, uint64_t now)
{
    if (!wait->deadline_ns)
        return -1;

    uint64_t left = wait->deadline_ns > now ? (wait->deadline_ns - now + 999999) / 1000000 : 0;
    return left < INT_MAX ? (int)left : INT_MAX;
}

static bool is_overdue(const struct wait *wait)
{
    return UNLIKELY(wait->deadline_ns) && uv_hrtime() >= wait->deadline_ns;
}

static void fall_asleep(int timeout_ms)
{
    if (schedules_due)
        return;
    unexpected_take_in_if_stuck();
    if (progress_sleep(&progress.driver, timeout_ms)) {
        atomic_store(&progress.driver.asleep, false);
        uv_run(&progress.loop, UV_RUN_NOWAIT);
    }
    progress_disarm();
}

/* Needs no lock. Gives whether another thread ran meanwhile, where that matters. */
static bool yield_is_taken_up(void)
{
    bool is_timed = progress.may_spin || home_is_elsewhere();
    uint64_t before = is_timed ? uv_hrtime() : 0;

    sched_yield();
    return is_timed && uv_hrtime() - before >= YIELD_TO_ANOTHER_NS;
}

/* The awaited rank may be on this very core although there seem to be enough: the scheduler may
 * have put it there, or it may be in another container. So a rank stops spinning while its yields
 * are taken up. */
static void note_yield(bool was_taken_up)
{
    progress.spins = progress.may_spin && !was_taken_up;
    if (was_taken_up && home_is_elsewhere())
        home_return();
}

static void yield(void)
{
    note_yield(yield_is_taken_up());
}

/* A caller that looks again and again may be spinning, or may compute between its looks. Whoever
 * takes a yield up may keep the core for a whole time slice, so then the caller gets a share too.
 */
static void yield_between_looks(void)
{
    static uint64_t next_ns;
    uint64_t before = uv_hrtime();

    if (before < next_ns)
        return;
    yield();

    uint64_t after = uv_hrtime();
    if (after - before > TIME_SLICE_NS)
        next_ns = after + MIN((after - before) / 2, LONGEST_SHARE_NS);
}

static void idle(struct idleness *idleness, const struct wait *wait, unsigned events_seen)
{
    progress_flush_held();
    if (peers_need_loop(wait->expected))
        uv_run(&progress.loop, UV_RUN_NOWAIT);
    if (++idleness->spins % SPINS_PER_CLOCK_READ && progress.spins) {
        wait_relax();
        return;
    }

    uint64_t now = uv_hrtime();
    progress_beat();
    if (!idleness->since_ns) {
        idleness->since_ns = now;
        idleness->next_turn_ns = now + TURN_INTERVAL_NS;
    }
    if (now - idleness->since_ns >= settings.spin_us * 1000) {
        /* A turn of the loop may have ended a request although no step found work. */
        if (events_seen == request_pool.events)
            fall_asleep(milliseconds_left(wait, now));
    } else if (now >= idleness->next_turn_ns && idleness->spins > LOOKS_BEFORE_A_TURN) {
        idleness->next_turn_ns = now + TURN_INTERVAL_NS;
        progress_turn();
        yield();
    } else if (!progress.spins) {
        yield();
    }
}

/* A semaphore and not a condition variable, so that a follower on its way back asks for the lock
 * like anyone else, and the spinning driver hands it over. */
struct follower {
    struct list node;
    struct wait *wait;
    sem_t summons;
};

static struct list followers = LIST_INIT(followers);

static void summon(struct list *node)
{
    list_remove(node);
    sem_post(&CONTAINER_OF(node, struct follower, node)->summons);
}

static void summon_those_done(void)
{
    LIST_EACH (node, &followers) {
        struct wait *wait = CONTAINER_OF(node, struct follower, node)->wait;

        if (wait->is_over(wait))
            summon(node);
    }
}

static void summon_successor(void)
{
    if (UNLIKELY(!list_is_empty(&followers)) && !progress.driven)
        summon(followers.next);
}

ALWAYS_INLINE void drive(struct wait *wait, bool (*is_over)(struct wait *))
{
    struct idleness idleness = {0};
    unsigned events = request_pool.events;

    progress.driven = wait;
    if (UNLIKELY(!list_is_empty(&followers)))
        summon_those_done(); /* by events while there was no driver */
    if (progress.armed)
        progress_disarm();
    peers_expect(wait->expected);
    for (;;) {
        if (progress_step(wait->expected, progress_look()))
            idleness = (struct idleness){0};
        else
            idle(&idleness, wait, events);
        if (UNLIKELY(schedules_due))
            schedules_call_users();
        if (lock_is_wanted())
            hand_over_lock();
        if (events == request_pool.events && !is_overdue(wait))
            continue;
        events = request_pool.events;
        progress_beat();
        request_pool.awaited_send = NULL; /* until the waits have been asked again */
        summon_those_done();
        if (is_over(wait) || is_overdue(wait))
            break;
    }
    progress.driven = NULL;
}

static void sleep_until_summoned(struct wait *wait)
{
    struct follower follower = {.wait = wait};
    struct timespec deadline = {(time_t)(wait->deadline_ns / 1000000000),
                                (long)(wait->deadline_ns % 1000000000)};

    sem_init(&follower.summons, 0, 0);
    list_append(&followers, &follower.node);
    progress_wake();
    lock_release();
    /* A signal only makes the caller look again. */
    if (wait->deadline_ns)
        sem_clockwait(&follower.summons, CLOCK_MONOTONIC, &deadline);
    else
        sem_wait(&follower.summons);
    lock_take();
    list_remove(&follower.node);
    sem_destroy(&follower.summons);
}

/* For a wait that was not over a moment ago. */
static bool step_until_over(struct wait *wait)
{
    unsigned events = request_pool.events;

    if (peers_need_loop(wait->expected))
        uv_run(&progress.loop, UV_RUN_NOWAIT);
    if (schedules_due)
        schedules_call_users();
    peers_expect(wait->expected);
    for (int step = 0; step < STEPS_PER_VISIT; step++) {
        bool worked = progress_step(wait->expected, XDEV_INSIST);

        if (events != request_pool.events && wait->is_over(wait))
            return true;
        events = request_pool.events;
        if (!worked)
            break;
    }
    return false;
}

/* Where the core is shared anyway, each thread looks for itself for a while, and yields without the
 * lock. That is three times as fast as being woken by a driver. True if the wait is over or
 * overdue.
 */
static bool take_turns(struct wait *wait)
{
    uint64_t end_ns = uv_hrtime() + MIN(settings.spin_us * 1000, LONGEST_TURN_TAKING_NS);

    for (unsigned looks = 1; !progress.spins && !progress.driven && uv_hrtime() < end_ns; looks++) {
        bool is_over = step_until_over(wait);

        if (!progress.driven)
            request_pool.awaited_send = NULL; /* until the waits have been asked again */
        summon_those_done();
        if (is_over || is_overdue(wait))
            return true;
        if (looks % LOOKS_BEFORE_A_TURN == 0)
            progress_turn();
        progress_flush_held();
        progress_leave();

        bool was_taken_up = yield_is_taken_up();
        progress_enter();
        note_yield(was_taken_up);
        if (wait->is_over(wait))
            return true;
    }
    return false;
}

/* For a thread that came in by the mutex: one of several, or the only one soon after the helper has
 * had the lock. The lock is never biased while another thread drives. Gives true if the wait is
 * over or overdue, and false if the driver's place is free. */
static bool wait_among_threads(struct wait *wait)
{
    while (!take_turns(wait)) {
        if (!progress.driven)
            return false;
        sleep_until_summoned(wait);
        if (wait->is_over(wait) || is_overdue(wait))
            break;
    }
    return true;
}

/* Inlined into its two callers, so that the commonest wait makes no indirect call. */
ALWAYS_INLINE void await(struct wait *wait, bool (*is_over)(struct wait *))
{
    if (!is_over(wait) && !(lock.by_mutex && wait_among_threads(wait)))
        drive(wait, is_over);
    summon_successor();
    /* The caller may be about to compute, while a peer waits for what is held back. */
    progress_flush_held();
}

bool wait_until_over(struct wait *wait)
{
    await(wait, wait->is_over);
    return !wait->deadline_ns || wait->is_over(wait) || wait_look(wait);
}

bool wait_look(struct wait *wait)
{
    struct mpjdev_request *awaited_by_others = request_pool.awaited_send;
    bool is_over = wait->is_over(wait) || step_until_over(wait);

    if (!is_over)
        unexpected_take_in_if_stuck();
    request_pool.awaited_send = awaited_by_others;
    progress_flush_held();
    if (!is_over && !progress.spins)
        yield_between_looks();
    return is_over;
}

void waits_visit(void (*visit)(struct wait *wait, void *context), void *context)
{
    if (progress.driven)
        visit(progress.driven, context);
    LIST_EACH (node, &followers)
        visit(CONTAINER_OF(node, struct follower, node)->wait, context);
}

static bool request_is_over(struct wait *wait)
{
    return request_poll(*wait->requests);
}

void wait_for_request(struct mpjdev_request *request)
{
    await(&(struct wait){.is_over = request_is_over,
                         .expected = request->peer,
                         .requests = &request,
                         .count = 1},
          request_is_over);
}
