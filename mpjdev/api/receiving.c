/* The public calls that receive. */
#include "api/arguments.h"
#include "p2p/receive.h"
#include "progress/wait.h"

static inline int check_wanted(const struct mpjdev_comm *comm, int source, int tag)
{
    if (tag < 0 && tag != MPJDEV_ANY_TAG)
        return mpj_fail(MPJ_EINVAL, "the tag is %d, but must be 0 or more, or MPJDEV_ANY_TAG", tag);
    if (source == MPJDEV_ANY_SOURCE || source == MPJDEV_NO_RANK)
        return MPJ_OK;
    return comm_check_rank(comm, source, "source");
}

static inline struct match_key wanted_key(const struct mpjdev_comm *comm, int source, int tag)
{
    return (struct match_key){
        comm->context, source == MPJDEV_ANY_SOURCE ? source : comm_to_world(comm, source), tag};
}

/* A buffer is left empty and frozen, so that no stale message is read as a new one. */
static int receive_nothing(mpjbuf_t *buf, mpjdev_request_t *handle, mpjdev_status_t *status)
{
    int result = buf ? mpjbuf_fill_begin(buf, 0, &(void *){NULL}) : MPJ_OK;

    if (buf && !result)
        result = mpjbuf_fill_end(buf, true);
    if (handle && !result)
        *handle = REQUEST_ALREADY_DONE;
    status_of_nothing(status, result);
    return result;
}

/* With no `handle`, it waits for the receive to end. */
static inline __attribute__((always_inline)) int receive_message(mpjdev_comm_t comm_handle,
                                                                 struct target target, int source,
                                                                 int tag, mpjdev_request_t *handle,
                                                                 mpjdev_status_t *status)
{
    const struct mpjdev_comm *comm = comm_find(comm_handle);

    if (!comm)
        return comm_refuse(comm_handle);
    if (check_wanted(comm, source, tag))
        return MPJ_EINVAL;
    if (source == MPJDEV_NO_RANK)
        return receive_nothing(target.buf, handle, status);

    progress_enter();
    struct mpjdev_request *request = request_new();
    int result = request ? MPJ_OK : MPJ_ENOMEM;
    if (request) {
        request->comm = comm;
        request->target = target;
        receive_post(request, wanted_key(comm, source, tag));
        if (handle) {
            *handle = request;
        } else {
            wait_for_request(request);
            result = conclude(request, status);
        }
    }
    progress_leave();
    return result;
}

static inline int buffer_as_target(mpjbuf_t *buf, struct target *target)
{
    *target = (struct target){.buf = buf};
    return buf ? MPJ_OK : mpj_fail(MPJ_EINVAL, "the buffer is NULL");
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

int mpjdev_irecv_array(mpjdev_comm_t comm, void *data, size_t capacity, mpjbuf_type_t type,
                       int source, int tag, mpjdev_request_t *request)
{
    struct target target;
    int result = clear_request(request);

    if (result || (result = array_as_target(data, capacity, type, &target)))
        return result;
    return receive_message(comm, target, source, tag, request, NULL);
}
