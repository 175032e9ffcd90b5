/* The public calls that receive. */
#include "api/arguments.h"
#include "p2p/matching/prompt.h"
#include "p2p/matching/receive.h"
#include "progress/wait.h"

/* A buffer is left empty and frozen, so that no stale message is read as a new one. */
OUT_OF_LINE int receive_nothing(mpjbuf_t *buf, mpjdev_request_t *handle, mpjdev_status_t *status)
{
    int result = buf ? mpjbuf_fill(buf, NULL, 0, true) : MPJ_OK;

    if (handle && !result)
        *handle = REQUEST_ALREADY_DONE;
    status_of_nothing(status, result);
    return result;
}

ALWAYS_INLINE int receive_by_request(struct mpjdev_comm *comm, struct target target,
                                     struct match_key wanted, mpjdev_request_t *handle,
                                     mpjdev_status_t *status)
{
    struct mpjdev_request *request = request_new();

    if (!request)
        return MPJ_ENOMEM;
    request_set_comm(request, comm);
    request->target = target;
    receive_post(request, wanted);
    return hand_out_or_await(request, handle, status);
}

/* With no `handle`, it waits for the receive to end. */
ALWAYS_INLINE int receive_message(mpjdev_comm_t comm_handle, struct target target, int source,
                                  int tag, mpjdev_request_t *handle, mpjdev_status_t *status)
{
    struct mpjdev_comm *comm = comm_find(comm_handle);

    if (!comm)
        return comm_refuse(comm_handle);
    if (check_wanted(comm, source, tag))
        return MPJ_EINVAL;
    if (UNLIKELY(source == MPJDEV_NO_RANK))
        return receive_nothing(target.buf, handle, status);

    struct match_key wanted = wanted_key(comm, source, tag);
    struct receipt receipt;
    int result = MPJ_OK;

    progress_enter();
    trace_begin(handle ? "irecv" : "recv", comm, wanted.source, tag, target.capacity);
    if (handle || !receive_promptly(wanted, &target, &receipt))
        result = receive_by_request(comm, target, wanted, handle, status);
    else if (status)
        status_of_receipt(status, comm, receipt);
    trace_end();
    progress_leave();
    return result;
}

int mpjdev_recv(mpjdev_comm_t comm, mpjbuf_t *buf, int source, int tag, mpjdev_status_t *status)
{
    struct target target;
    int result = buffer_as_target(buf, &target);

    return result ? result : receive_message(comm, target, source, tag, NULL, status);
}

int mpjdev_irecv(mpjdev_comm_t comm, mpjbuf_t *buf, int source, int tag, mpjdev_request_t *request)
{
    struct target target;
    int result = clear_request(request);

    if (result || (result = buffer_as_target(buf, &target)))
        return result;
    return receive_message(comm, target, source, tag, request, NULL);
}

int mpjdev_recv_array(mpjdev_comm_t comm, void *data, size_t capacity, mpjbuf_type_t type,
                      int source, int tag, mpjdev_status_t *status)
{
    struct target target;
    int result = array_as_target(data, capacity, type, &target);

    return result ? result : receive_message(comm, target, source, tag, NULL, status);
}

OUT_OF_LINE int post_array_generally(mpjdev_comm_t comm, void *data, size_t capacity,
                                     mpjbuf_type_t type, int source, int tag,
                                     mpjdev_request_t *request)
{
    struct target target;
    int result = clear_request(request);

    if (result || (result = array_as_target(data, capacity, type, &target)))
        return result;
    return receive_message(comm, target, source, tag, request, NULL);
}

/* With the lock: whether posting is all there is to do, so that the code for it makes no call. */
ALWAYS_INLINE bool is_only_to_post(const struct peer *source)
{
    return request_pool.spare && list_is_empty(&unexpected.entries) && source->link &&
           !source->finishing && !tracing && !progress_has_chores();
}

/* Posting limits the rate of short messages, so its commonest case is kept apart from the rest. */
int mpjdev_irecv_array(mpjdev_comm_t handle, void *data, size_t capacity, mpjbuf_type_t type,
                       int source, int tag, mpjdev_request_t *request)
{
    struct mpjdev_comm *comm = handle == MPJDEV_WORLD ? comm_find(handle) : NULL;
    struct target target;

    if (LIKELY(comm && (unsigned)source < (unsigned)comm->size && tag >= 0 && request &&
               elements_as_target(data, capacity, type, &target) &&
               !target_may_need_help(&target) && lock_try_bias())) {
        if (LIKELY(is_only_to_post(&peers.all[source]))) {
            struct mpjdev_request *receive = request_new();

            receive->comm = comm;
            receive->target = target;
            receive_aim(receive, (struct match_key){comm->context, source, tag});
            receive_append(receive);
            *request = receive;
            progress_beat();
            lock_leave_bias();
            return MPJ_OK;
        }
        lock_leave_bias();
    }
    return post_array_generally(handle, data, capacity, type, source, tag, request);
}

/* ---- After a matched probe ---- */

static int receive_reserved(mpjdev_message_t *message, struct target target,
                            mpjdev_request_t *handle, mpjdev_status_t *status)
{
    if (check_running())
        return MPJ_ESTATE;
    if (!message || !*message)
        return mpj_fail(MPJ_EINVAL, "the message is %s", message ? "MPJDEV_MESSAGE_NULL" : "NULL");
    if (*message == MESSAGE_FROM_NO_RANK) {
        *message = MPJDEV_MESSAGE_NULL;
        return receive_nothing(target.buf, handle, status);
    }

    struct mpjdev_request *request = (struct mpjdev_request *)*message;
    int result;
    progress_enter();
    trace_begin_plainly(handle ? "imrecv" : "mrecv");
    if (request->state == RECEIVE_RESERVED) {
        *message = MPJDEV_MESSAGE_NULL;
        request->target = target;
        receive_reserved_message(request);
        result = hand_out_or_await(request, handle, status);
    } else {
        result = mpj_fail(MPJ_EINVAL,
                          "the message has already been received, through a copy of its handle");
    }
    trace_end();
    progress_leave();
    return result;
}

int mpjdev_mrecv(mpjdev_message_t *message, mpjbuf_t *buf, mpjdev_status_t *status)
{
    struct target target;
    int result = buffer_as_target(buf, &target);

    return result ? result : receive_reserved(message, target, NULL, status);
}

int mpjdev_imrecv(mpjdev_message_t *message, mpjbuf_t *buf, mpjdev_request_t *request)
{
    struct target target;
    int result = clear_request(request) ? MPJ_EINVAL : buffer_as_target(buf, &target);

    return result ? result : receive_reserved(message, target, request, NULL);
}

int mpjdev_mrecv_array(mpjdev_message_t *message, void *data, size_t capacity, mpjbuf_type_t type,
                       mpjdev_status_t *status)
{
    struct target target;
    int result = array_as_target(data, capacity, type, &target);

    return result ? result : receive_reserved(message, target, NULL, status);
}

int mpjdev_imrecv_array(mpjdev_message_t *message, void *data, size_t capacity, mpjbuf_type_t type,
                        mpjdev_request_t *request)
{
    struct target target;
    int result =
        clear_request(request) ? MPJ_EINVAL : array_as_target(data, capacity, type, &target);

    return result ? result : receive_reserved(message, target, request, NULL);
}
