/* The public calls that look for a message without receiving it. A probe is a request that is
 * never posted: it lets an arriving message pass into the unexpected queue, and looks there. */
#include "api/arguments.h"
#include "p2p/matching/prompt.h"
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

/* With the lock. */
static int look(struct mpjdev_comm *comm, struct match_key wanted, bool waits, bool *found,
                mpjdev_message_t *message, mpjdev_status_t *status)
{
    struct mpjdev_request *request = request_new();

    if (!request)
        return MPJ_ENOMEM;
    request_set_comm(request, comm);
    receive_aim(request, wanted);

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
        status_of_receipt(status, request->comm, receipt_of(probe.found));
    if (probe.found && message) {
        receive_reserve(request, probe.found);
        *message = (mpjdev_message_t)request;
    } else {
        request_free(request);
    }
    return MPJ_OK;
}

/* A short message that is left on its link goes straight to its receive. */
static bool find_promptly(struct match_key wanted, bool waits, struct receipt *receipt)
{
    const struct message *early = unexpected_find(wanted);

    if (early)
        *receipt = receipt_of(early);
    return early || peek_promptly(wanted, waits, receipt);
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

    struct match_key wanted = wanted_key(comm, source, tag);
    struct receipt receipt;
    int result = MPJ_OK;

    progress_enter();
    trace_begin(waits ? "probe" : "iprobe", comm, wanted.source, tag, 0);
    *found = !message && find_promptly(wanted, waits, &receipt);
    if (!*found)
        result = look(comm, wanted, waits, found, message, status);
    else if (status)
        status_of_receipt(status, comm, receipt);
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
