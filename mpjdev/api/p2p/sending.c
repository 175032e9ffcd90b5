/* The public calls that send. */
#include "api/arguments.h"
#include "lend/pool.h"
#include "p2p/moving/self.h"
#include "p2p/moving/send.h"
#include "progress/wait.h"

enum send_mode {
    STANDARD,
    SYNCHRONOUS
};

/* A checked call. `buf` is NULL for an array. */
struct send_call {
    struct mpjdev_comm *comm;
    struct match_key key;
    struct outgoing message;
    const mpjbuf_t *buf;
    enum send_mode mode;
};

static int send_by_request(const struct send_call *call, mpjdev_request_t *handle)
{
    struct mpjdev_request *request = request_new();

    if (!request)
        return MPJ_ENOMEM;
    request_set_comm(request, call->comm);
    send_start(request, call->key, &call->message,
               call->buf ? mpjbuf_storage_retain(call->buf) : NULL, call->mode == SYNCHRONOUS);
    return hand_out_or_await(request, handle, NULL);
}

/* Leaves the lock. With no `handle`, it waits for the send to end. */
OUT_OF_LINE int send_slowly(const struct send_call *call, mpjdev_request_t *handle)
{
    int result = MPJ_OK;

    if (call->key.source != peers.rank || call->mode == SYNCHRONOUS ||
        !self_deliver(call->key, &call->message))
        result = send_by_request(call, handle);
    else if (handle)
        *handle = REQUEST_ALREADY_DONE;
    trace_end();
    progress_leave();
    return result;
}

ALWAYS_INLINE int send_message(mpjdev_comm_t comm_handle, struct outgoing message,
                               const mpjbuf_t *buf, int dest, int tag, enum send_mode mode,
                               mpjdev_request_t *handle)
{
    struct mpjdev_comm *comm = comm_find(comm_handle);

    if (!comm)
        return comm_refuse(comm_handle);
    if (tag < 0)
        return mpj_fail(MPJ_EINVAL, "the tag is %d, but a send's must be 0 or more", tag);
    if (LIKELY(dest != MPJDEV_NO_RANK)) {
        if (comm_check_rank(comm, dest, "destination"))
            return MPJ_EINVAL;

        struct match_key key = {comm->context, comm_to_world(comm, dest), tag};
        progress_enter();
        trace_begin(mode == SYNCHRONOUS ? (handle ? "issend" : "ssend")
                                        : (handle ? "isend" : "send"),
                    comm, key.source, tag, body_size(message.size));
        if (UNLIKELY(mode == SYNCHRONOUS ||
                     (buf && pool_can_lend(message.body.bytes, message.size)) ||
                     !send_at_once(key, &message)))
            return send_slowly(&(struct send_call){comm, key, message, buf, mode}, handle);
        trace_end();
        progress_leave();
    }
    if (handle)
        *handle = REQUEST_ALREADY_DONE;
    return MPJ_OK;
}

ALWAYS_INLINE int send_buffer(mpjdev_comm_t comm, const mpjbuf_t *buf, int dest, int tag,
                              enum send_mode mode, mpjdev_request_t *handle)
{
    struct outgoing message;
    int result = outgoing_of_buffer(buf, &message);

    return result ? result : send_message(comm, message, buf, dest, tag, mode, handle);
}

ALWAYS_INLINE int send_array(mpjdev_comm_t comm, const void *data, size_t count, mpjbuf_type_t type,
                             int dest, int tag, enum send_mode mode, mpjdev_request_t *handle)
{
    struct outgoing message;
    int result = array_as_message(data, count, type, &message);

    return result ? result : send_message(comm, message, NULL, dest, tag, mode, handle);
}

int mpjdev_send(mpjdev_comm_t comm, const mpjbuf_t *buf, int dest, int tag)
{
    return send_buffer(comm, buf, dest, tag, STANDARD, NULL);
}

int mpjdev_send_array(mpjdev_comm_t comm, const void *data, size_t count, mpjbuf_type_t type,
                      int dest, int tag)
{
    return send_array(comm, data, count, type, dest, tag, STANDARD, NULL);
}

int mpjdev_isend(mpjdev_comm_t comm, const mpjbuf_t *buf, int dest, int tag,
                 mpjdev_request_t *request)
{
    return clear_request(request) ? MPJ_EINVAL
                                  : send_buffer(comm, buf, dest, tag, STANDARD, request);
}

int mpjdev_isend_array(mpjdev_comm_t comm, const void *data, size_t count, mpjbuf_type_t type,
                       int dest, int tag, mpjdev_request_t *request)
{
    return clear_request(request)
               ? MPJ_EINVAL
               : send_array(comm, data, count, type, dest, tag, STANDARD, request);
}

int mpjdev_ssend(mpjdev_comm_t comm, const mpjbuf_t *buf, int dest, int tag)
{
    return send_buffer(comm, buf, dest, tag, SYNCHRONOUS, NULL);
}

int mpjdev_ssend_array(mpjdev_comm_t comm, const void *data, size_t count, mpjbuf_type_t type,
                       int dest, int tag)
{
    return send_array(comm, data, count, type, dest, tag, SYNCHRONOUS, NULL);
}

int mpjdev_issend(mpjdev_comm_t comm, const mpjbuf_t *buf, int dest, int tag,
                  mpjdev_request_t *request)
{
    return clear_request(request) ? MPJ_EINVAL
                                  : send_buffer(comm, buf, dest, tag, SYNCHRONOUS, request);
}

int mpjdev_issend_array(mpjdev_comm_t comm, const void *data, size_t count, mpjbuf_type_t type,
                        int dest, int tag, mpjdev_request_t *request)
{
    return clear_request(request)
               ? MPJ_EINVAL
               : send_array(comm, data, count, type, dest, tag, SYNCHRONOUS, request);
}

int mpjdev_buffer_new(size_t capacity_hint, mpjbuf_t **buf)
{
    return check_running() ? MPJ_ESTATE : mpjbuf_new_with(&pool_allocator, capacity_hint, buf);
}
