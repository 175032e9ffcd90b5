#include "coll/schedule.h"

#include "api/arguments.h"
#include "p2p/receive.h"
#include "p2p/send.h"
#include "progress/wait.h"

static struct match_key key_for(const struct schedule *schedule, int rank)
{
    return (struct match_key){schedule->comm->context + 1, comm_to_world(schedule->comm, rank), 0};
}

static void fail(struct schedule *schedule, int code)
{
    request_set_error(schedule->outcome, code, "%s: %s", schedule->name, mpj_last_error());
}

static int check_part(const struct mpjdev_request *part)
{
    if (part->error)
        return request_report_error(part);
    if (!part->is_receive)
        return MPJ_OK;

    int rank = comm_from_world(part->comm, part->peer->rank);
    if (!part->message.size)
        return mpj_fail(MPJ_EPEER, "it has failed on rank %d", rank);
    if (body_size(part->message.size) < part->target.capacity)
        return mpj_fail(MPJ_EUNDERFLOW, "rank %d sent %zu bytes, but this rank expects %zu", rank,
                        body_size(part->message.size), part->target.capacity);
    return MPJ_OK;
}

static void advance(struct schedule *schedule)
{
    while (!schedule->pending) {
        if (!schedule->next_round(schedule)) {
            request_complete(schedule->outcome);
            return;
        }
    }
}

static void on_part_done(struct mpjdev_request *part)
{
    struct schedule *schedule = part->context;
    int result = check_part(part);

    if (result)
        fail(schedule, result);
    request_free(part);
    schedule->pending--;
    advance(schedule);
}

static struct mpjdev_request *part_new(struct schedule *schedule)
{
    struct mpjdev_request *part = request_new();

    if (!part) {
        fail(schedule, MPJ_ENOMEM);
        return NULL;
    }
    part->comm = schedule->comm;
    part->then = on_part_done;
    part->context = schedule;
    schedule->pending++;
    return part;
}

void schedule_send(struct schedule *schedule, int rank, const struct outgoing *message)
{
    static const struct outgoing failure = {0};
    struct match_key key = key_for(schedule, rank);

    if (schedule->outcome->error)
        message = &failure;

    struct mpjdev_request *part = send_at_once(key, message) ? NULL : part_new(schedule);
    if (part)
        send_start(part, key, message, NULL, false);
}

void schedule_receive(struct schedule *schedule, int rank, const struct target *target)
{
    struct mpjdev_request *part = part_new(schedule);

    if (part) {
        part->target = *target;
        receive_post(part, key_for(schedule, rank));
        schedule->outcome->peer = part->peer;
    }
}

static int run_locked(struct schedule *schedule)
{
    struct mpjdev_comm *comm = schedule->comm;

    if (comm->in_collective)
        return mpj_fail(MPJ_ESTATE, "%s: another thread is in a collective on this communicator",
                        schedule->name);
    schedule->outcome = request_new();
    if (!schedule->outcome)
        return MPJ_ENOMEM;
    schedule->outcome->is_receive = true; /* or a wait for it would count as stuck in a send */
    schedule->outcome->peer = NULL;
    comm->in_collective = true;
    advance(schedule);
    wait_for_request(schedule->outcome);
    comm->in_collective = false;
    return conclude(schedule->outcome, NULL);
}

int schedule_run(struct schedule *schedule)
{
    progress_enter();

    int result = run_locked(schedule);
    progress_leave();
    return result;
}
