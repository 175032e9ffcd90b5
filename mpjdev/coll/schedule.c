#include "coll/schedule.h"

#include "api/arguments.h"
#include "boot/placement.h"
#include "coll/board.h"
#include "coll/dispute.h"
#include "coll/steps.h"
#include "p2p/matching/receive.h"
#include "p2p/moving/send.h"
#include "progress/wait.h"

#include <stdlib.h>

/* A program's loop makes the same few calls again and again, and planning a short one costs as much
 * as running it. So schedules are kept, as long as their scratch stays within a total. */
enum {
    MOST_KEPT = 8,
    MOST_SCRATCH_KEPT = 8 * 1024 * 1024,
    MOST_SCRATCH_REPEATED = 64 * 1024 /* beyond it, calls gain more by sharing warm scratch */
};

struct list schedules = LIST_INIT(schedules);
size_t schedules_due;

static struct list kept = LIST_INIT(kept); /* the latest to have waited first */
static size_t kept_count, kept_scratch;

/* ---- What a call holds on to ---- */

static void for_each_type(const struct side *side, void (*action)(mpjbuf_type_t))
{
    if (side->items.type)
        action(side->items.type);
    for (int part = 0; side->parts.types && part < side->part_count; part++)
        action(side->parts.types[part]);
}

/* The user may free them while a nonblocking call runs, or while its plan is kept. */
static void hold_types(struct schedule *schedule, bool holds)
{
    if (schedule->holds_types == holds)
        return;
    schedule->holds_types = holds;
    for_each_type(&schedule->call.in, holds ? mpjbuf_type_retain : mpjbuf_type_free);
    for_each_type(&schedule->call.out, holds ? mpjbuf_type_retain : mpjbuf_type_free);
}

static struct schedule *take_kept(struct list *node)
{
    list_remove(node);
    kept_count--;
    kept_scratch -= schedule_at(node)->plan.scratch_capacity;
    return schedule_at(node);
}

static void free_oldest_kept(void)
{
    struct schedule *schedule = take_kept(
        kept.previous); /* NOLINT(clang-analyzer-unix.Malloc): a freed one has left the list */

    hold_types(schedule, false);
    plan_free(&schedule->plan);
    free(schedule->lists);
    free(schedule);
}

static void keep(struct schedule *schedule)
{
    list_append(kept.next, &schedule->node);
    kept_count++;
    kept_scratch += schedule->plan.scratch_capacity;
    while (UNLIKELY(kept_count > MOST_KEPT || kept_scratch > MOST_SCRATCH_KEPT))
        free_oldest_kept();
}

/* A blocking one is put away by its caller, who still reads it. */
static void finish(struct schedule *schedule)
{
    list_remove(&schedule->node);
    list_remove(&schedule->board_node);
    schedule->is_planned = !schedule->plan.pass && !schedule->outcome->error &&
                           schedule->plan.scratch_used <= MOST_SCRATCH_REPEATED;
    request_complete(schedule->outcome);
    if (!schedule->is_blocking) {
        if (schedule->call.on_end)
            schedule->call.on_end(schedule->call.context, schedule->outcome->error);
        mpjdev_op_free(schedule->call.fold.op);
        keep(schedule);
    }
}

/* ---- Running ---- */

static void advance(struct schedule *schedule, bool may_spin);

static void check(struct schedule *schedule, int result)
{
    if (UNLIKELY(result))
        dispute_fail(schedule, result);
}

static void on_step_done(struct mpjdev_request *request)
{
    struct schedule *schedule = request->context;

    check(schedule, step_end(schedule, &schedule->plan.steps[request->step]));
    if (!--schedule->pending)
        advance(schedule, false);
}

static void follow_up(struct schedule *schedule, struct step *step, int result)
{
    struct mpjdev_request *request = step->request;

    if (request && request->state == REQUEST_DONE) {
        result = step_end(schedule, step);
    } else if (request) {
        request->step = (uint32_t)(step - schedule->plan.steps);
        request_then(request, on_step_done, schedule);
        schedule->pending++;
    }
    check(schedule, result);
}

static void await_application(struct schedule *schedule)
{
    list_remove(&schedule->board_node); /* Its reads are over, so the next may post. */
    schedule->awaits_application = true;
    schedules_due += !schedule->is_blocking;
    request_pool.events++;
}

/* For the next step, which was not over at once. False if the schedule must stay at it. */
static bool begin_step(struct schedule *schedule)
{
    struct step *step = &schedule->plan.steps[schedule->next_step];

    if (step->kind == STEP_FOLD)
        await_application(schedule);
    if (step->kind > STEP_RECEIVE)
        return false;
    follow_up(schedule, step, (step->kind == STEP_SEND ? step_send : step_receive)(schedule, step));
    schedule->next_step++;
    return true;
}

/* Goes on until it must wait. A nonblocking schedule may be gone on return. */
static void advance(struct schedule *schedule, bool may_spin)
{
    struct plan *plan = &schedule->plan;
    int result;

    if (schedule->awaits_application)
        return;
    for (;;) {
        while (!schedule->outcome->error && (result = steps_do_at_once(schedule, may_spin))) {
            if (result != STEP_NOT_YET)
                dispute_fail(schedule, result);
            else if (!begin_step(schedule))
                return;
        }
        if (schedule->pending)
            return;
        if (!plan->has_more || schedule->outcome->error)
            break;
        plan->pass++;
        schedule->next_step = 0;
        check(schedule, plan_make(plan));
    }
    if (!list_is_empty(&unexpected.entries) && !schedule->outcome->error)
        check(schedule, dispute_find_leftover(schedule));
    finish(schedule);
}

bool schedules_look_at_board(void)
{
    struct list *first = board_queue.next;
    struct schedule *schedule = CONTAINER_OF(first, struct schedule, board_node);
    size_t step = schedule->next_step;

    advance(schedule, false);
    return board_queue.next != first || schedule->next_step != step;
}

const struct peer *schedule_awaited_peer(const struct schedule *schedule, size_t index)
{
    const struct step *step =
        index < schedule->plan.step_count ? &schedule->plan.steps[index] : NULL;

    if (step && index == schedule->next_step)
        return step->kind == STEP_READ && board_lacks(schedule, step->rank) ? &peers.all[step->rank]
                                                                            : NULL;
    return step && step->kind <= STEP_RECEIVE && step->request &&
                   request_awaits_its_peer(step->request)
               ? step->request->peer
               : NULL;
}

void schedule_fail(struct schedule *schedule, int code)
{
    if (schedule->outcome->error)
        return;
    request_set_error(schedule->outcome, code, "%s: %s", call_name(schedule->call.signature.kind),
                      mpj_last_error());
    for (struct step *step = schedule->plan.steps;
         step < schedule->plan.steps + schedule->plan.step_count; step++)
        if (step->kind <= STEP_RECEIVE && step->request)
            (step->kind == STEP_SEND ? send_cancel : receive_cancel)(step->request);
}

/* ---- Users' operations ---- */

static void call_user(struct schedule *schedule)
{
    const struct step *step = &schedule->plan.steps[schedule->next_step++];

    schedule->is_folding = true;
    schedules_due -= !schedule->is_blocking;
    if (!schedule->outcome->error) {
        progress_leave();
        step_fold(schedule, step);
        progress_enter();
    }
    schedule->is_folding = schedule->awaits_application = false;
    advance(schedule, schedule->is_blocking);
}

void schedules_call_users(void)
{
    for (struct list *node = schedules.next; schedules_due && node != &schedules;) {
        struct schedule *schedule = schedule_at(node);

        node = node->next;
        if (schedule->awaits_application && !schedule->is_folding && !schedule->is_blocking) {
            call_user(schedule);
            node = schedules.next;
        }
    }
}

struct schedule *schedule_with_outcome(const struct mpjdev_request *request)
{
    if (request->is_receive || request->peer)
        return NULL;
    LIST_EACH (node, &schedules)
        if (schedule_at(node)->outcome == request)
            return schedule_at(node);
    return NULL;
}

/* ---- Starting ---- */

struct wait_on_schedule {
    struct wait wait;
    const struct schedule *schedule;
};

static bool needs_its_caller(struct wait *wait)
{
    const struct schedule *schedule = ((struct wait_on_schedule *)wait)->schedule;

    return schedule->outcome->state == REQUEST_DONE || schedule->awaits_application;
}

/* The peer of the first receive that is under way; or NULL. */
static struct peer *awaited_peer(const struct schedule *schedule)
{
    for (size_t i = 0; i < schedule->next_step; i++)
        if (schedule->plan.steps[i].kind == STEP_RECEIVE && schedule->plan.steps[i].request)
            return schedule->plan.steps[i].request->peer;
    return NULL;
}

static int see_through(struct schedule *schedule)
{
    struct mpjdev_request *outcome = schedule->outcome;

    schedule->comm->in_collective = true;
    advance(schedule, true);
    while (outcome->state != REQUEST_DONE) {
        if (schedule->awaits_application)
            call_user(schedule);
        else
            wait_until_over(&(struct wait_on_schedule){{.is_over = needs_its_caller,
                                                        .expected = awaited_peer(schedule),
                                                        .requests = &schedule->outcome,
                                                        .count = 1},
                                                       schedule}
                                 .wait);
    }
    progress_flush_held();
    schedule->comm->in_collective = false;
    keep(schedule);
    trace_end();
    return conclude(outcome, NULL);
}

static int host_of_member(int rank, void *group)
{
    return placement_host(group_world_rank(group, rank));
}

static const struct team *team_of(struct mpjdev_group *group)
{
    if (!group->team && (group->team = team_new(group->rank, group->size, host_of_member, group)))
        group->team->tuning = tuning_for(devices.is_crowded, !devices.all_share_memory);
    return group->team;
}

static uint64_t context_of(const struct mpjdev_comm *comm, const struct signature *signature)
{
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t hash =
        ((signature->bytes + signature->shape * golden) * golden + (uint32_t)signature->root) *
        golden;

    hash = ((hash ^ hash >> 32) + ((uint64_t)signature->op << 32 | signature->item_bytes)) * golden;
    return comm->context | (uint64_t)signature->kind << CONTEXT_HASH_BITS |
           hash >> (64 - CONTEXT_HASH_BITS);
}

static void trace_collective(const struct schedule *schedule)
{
    const struct signature *signature = &schedule->call.signature;

    trace_begin(call_name(signature->kind), schedule->comm,
                signature->root < 0 ? TRACE_NOT_GIVEN
                                    : comm_to_world(schedule->comm, signature->root),
                TRACE_NOT_GIVEN, signature->bytes);
}

static void begin_anew(struct schedule *schedule, struct mpjdev_comm *comm)
{
    schedule->comm = comm;
    schedule->number = comm->collectives;
    schedule->next_step = 0;
}

/* For a schedule that is in no list, and has come to `next_step` with this result. */
static int launch(struct schedule *schedule, mpjdev_request_t *handle, int so_far)
{
    struct mpjdev_comm *comm = schedule->comm;
    struct mpjdev_request *outcome = comm->in_collective ? NULL : request_new();

    if (UNLIKELY(!outcome)) {
        keep(schedule);
        return comm->in_collective
                   ? mpj_fail(MPJ_ESTATE, "another thread is in a collective on this communicator")
                   : MPJ_ENOMEM;
    }
    request_set_comm(outcome, comm);
    outcome->is_receive = false;
    outcome->peer = NULL;
    schedule->outcome = outcome;
    comm->collectives++;
    schedule->ticks = 0;
    schedule->is_blocking = !handle;
    list_append(&schedules, &schedule->node);
    if (UNLIKELY(tracing))
        trace_collective(schedule);
    if (dispute_watch(schedule) && !schedule->is_planned)
        check(schedule, plan_make(&schedule->plan));
    if (so_far == STEP_NOT_YET)
        begin_step(schedule);
    else
        check(schedule, so_far);
    if (!handle)
        return see_through(schedule);
    *handle = outcome;
    op_retain(schedule->call.fold.op);
    advance(schedule, false);
    progress_alert_helper();
    trace_end();
    return MPJ_OK;
}

/* One that cannot be repeated is the first to be used again, for its warm scratch. */
static struct schedule *schedule_for_another_call(void)
{
    LIST_EACH (node, &kept)
        if (!schedule_at(node)->is_planned || !schedule_at(node)->call.arguments.kind)
            return take_kept(node);
    return kept_count == MOST_KEPT ? take_kept(kept.previous) : calloc(1, sizeof(struct schedule));
}

static int take_on(struct schedule *schedule, struct mpjdev_comm *comm, const struct call *call,
                   bool outlasts_caller)
{
    hold_types(schedule, false);
    begin_anew(schedule, comm);
    list_init(&schedule->board_node);
    schedule->call = *call;
    schedule->context = context_of(comm, &call->signature);
    schedule->is_planned = false;
    schedule->plan.team = comm->group->team;
    schedule->plan.call = &schedule->call;
    schedule->plan.has_board = comm == &comms.world && board_exists();
    schedule->plan.pass = schedule->plan.step_count = 0;

    int result = outlasts_caller ? lists_copy(&schedule->call, &schedule->lists) : MPJ_OK;
    hold_types(schedule, outlasts_caller && !result);
    return result;
}

int schedule_start(struct mpjdev_comm *comm, const struct call *call, mpjdev_request_t *handle)
{
    int result;

    progress_enter();

    struct schedule *schedule = team_of(comm->group) ? schedule_for_another_call() : NULL;
    if (!schedule)
        result = mpj_fail(MPJ_ENOMEM, "no memory to begin %s", call_name(call->signature.kind));
    else if ((result = take_on(schedule, comm, call, handle || call->arguments.kind)))
        keep(schedule);
    else
        result = launch(schedule, handle, MPJ_OK);
    progress_leave();
    return result;
}

/* One plan serves every operation of the user's. */
static bool is_planned_for(const struct schedule *schedule, const struct mpjdev_comm *comm,
                           const struct arguments *b, const struct lists *lists)
{
    const struct arguments *a = &schedule->call.arguments;

    return a->root == b->root && a->kind == b->kind && a->out == b->out && a->in == b->in &&
           a->count == b->count && a->type == b->type &&
           (a->op == b->op || (op_is_users(a->op) && op_is_users(b->op))) && schedule->is_planned &&
           schedule->context >> CONTEXT_CALL_BITS == comm_id(comm) &&
           (!lists || lists_match(&schedule->call, lists));
}

/* A short blocking call is mostly over before it has to wait. The lock is held until then, so
 * nothing else need know of it. With a request to spare, one that must wait after all can. */
static int run_again(struct schedule *schedule, struct mpjdev_comm *comm, mpjdev_request_t *handle)
{
    bool may_dash =
        !handle && !comm->in_collective && !comm->failure.code && !tracing && request_pool.spare;

    begin_anew(schedule, comm);
    if (handle)
        *handle = MPJDEV_REQUEST_NULL;

    int result = may_dash ? steps_do_at_once(schedule, true) : MPJ_OK;
    if (!may_dash || result || !list_is_empty(&unexpected.entries))
        return launch(take_kept(&schedule->node), handle, result);
    comm->collectives++;
    list_remove(&schedule->board_node);
    progress_flush_held();
    return MPJ_OK;
}

bool schedule_repeat(struct mpjdev_comm *comm, const struct arguments *arguments,
                     const struct lists *lists, mpjdev_request_t *handle, int *result)
{
    struct list *node;

    progress_enter();
    node = kept.next;
    while (node != &kept && !is_planned_for(schedule_at(node), comm, arguments, lists))
        node = node->next;
    if (node != &kept) {
        schedule_at(node)->call.fold.op = arguments->op;
        *result = run_again(schedule_at(node), comm, handle);
    }
    progress_leave();
    return node != &kept;
}

void schedules_abandon(void)
{
    LIST_EACH (node, &schedules)
        schedule_fail(schedule_at(node),
                      mpj_fail(MPJ_ECANCELED, "this rank finished before it was over"));
    schedules_call_users();
    while (!list_is_empty(&board_queue) && schedules_look_at_board())
        continue;
}

void schedules_stop(void)
{
    while (kept_count)
        free_oldest_kept();
    steps_stop();
    board_stop();
}
