/* The public calls that look for a message without receiving it. A probe is a request that is
 * never posted: it lets an arriving message pass into the unexpected queue, and looks there. */
#include "api/arguments.h"
#include "p2p/matching/receive.h"
#include "p2p/matching/sources.h"
#include "progress/wait.h"

struct probe {
    struct wait wait;
    struct mpjdev_request *request;
    struct message *found;
};

static bool has_an_answer(struct wait *wait)
{
    struct probe *probe = (struct probe *)wait;

    probe->found = unexpected_find(probe->request->entry.key);
    return probe->found || sources_have_left(probe->request);
}

static void describe(const struct probe *probe, mpjdev_status_t *status)
{
    const struct message *message = probe->found;

    status_of_message(status, comm_from_world(probe->request->comm, message->entry.key.source),
                      message->entry.key.tag, message->announcement.head,
                      message->announcement.size);
}

/* With the lock; takes the request. */
static int look(struct mpjdev_request *request, bool waits, bool *found, mpjdev_message_t *message,
                mpjdev_status_t *status)
{
    struct probe probe = {
        {.is_over = has_an_answer, .expected = request->peer, .requests = &request, .count = 1},
        request,
        NULL};

    sources_watch_probe(request);
    bool answered = waits ? wait_until_over(&probe.wait) : wait_look(&probe.wait);
    list_remove(&request->entry.node);

    *found = probe.found;
    if (!waits)
        sources_note_look(request, probe.found);
    if (answered && !probe.found) {
        sources_blame(request);
        return conclude(request, status);
    }
    if (probe.found && status)
        describe(&probe, status);
    if (probe.found && message) {
        receive_reserve(request, probe.found);
        *message = (mpjdev_message_t)request;
    } else {
        request_free(request);
    }
    return MPJ_OK;
}

/* With `message`, it is a matched probe. */
static int probe(mpjdev_comm_t handle, int source, int tag, bool waits, bool *found,
                 mpjdev_message_t *message, mpjdev_status_t *status)
{
    struct mpjdev_comm *comm = comm_find(handle);

    *found = false;
    if (message)
        *message = MPJDEV_MESSAGE_NULL;
    if (!comm)
        return comm_refuse(handle);
    if (check_wanted(comm, source, tag))
        return MPJ_EINVAL;
    status_of_nothing(status, MPJ_OK);
    if (source == MPJDEV_NO_RANK) {
        *found = true;
        if (message)
            *message = MESSAGE_FROM_NO_RANK;
        return MPJ_OK;
    }

    progress_enter();
    trace_begin(waits ? "probe" : "iprobe", comm, wanted_key(comm, source, tag).source, tag, 0);
    struct mpjdev_request *request = request_new();
    int result = MPJ_ENOMEM;
    if (request) {
        request_set_comm(request, comm);
        receive_aim(request, wanted_key(comm, source, tag));
        result = look(request, waits, found, message, status);
    }
    trace_end_if(*found || result);
    progress_leave();
    return result;
}

int mpjdev_probe(mpjdev_comm_t comm, int source, int tag, mpjdev_status_t *status)
{
    return probe(comm, source, tag, true, &(bool){false}, NULL, status);
}

int mpjdev_iprobe(mpjdev_comm_t comm, int source, int tag, bool *found, mpjdev_status_t *status)
{
    return check_output(found, "answer") ? MPJ_EINVAL
                                         : probe(comm, source, tag, false, found, NULL, status);
}

int mpjdev_mprobe(mpjdev_comm_t comm, int source, int tag, mpjdev_message_t *message,
                  mpjdev_status_t *status)
{
    return check_output(message, "message")
               ? MPJ_EINVAL
               : probe(comm, source, tag, true, &(bool){false}, message, status);
}

int mpjdev_improbe(mpjdev_comm_t comm, int source, int tag, mpjdev_message_t *message,
                   mpjdev_status_t *status)
{
    return check_output(message, "message")
               ? MPJ_EINVAL
               : probe(comm, source, tag, false, &(bool){false}, message, status);
}
