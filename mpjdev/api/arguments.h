/* Checks the arguments that several calls share, and puts them in the engine's terms. None of
 * these needs the lock. */
#ifndef MPJDEV_ARGUMENTS_H
#define MPJDEV_ARGUMENTS_H

#include "p2p/matching/unexpected.h"
#include "progress/wait.h"

/* What a matched probe of MPJDEV_NO_RANK gives. */
#define MESSAGE_FROM_NO_RANK ((mpjdev_message_t)1)

static inline int check_output(const void *output, const char *name)
{
    return output ? MPJ_OK : mpj_fail(MPJ_EINVAL, "the place for the %s is NULL", name);
}

static inline int clear_request(mpjdev_request_t *request)
{
    if (request)
        *request = MPJDEV_REQUEST_NULL;
    return check_output(request, "request");
}

int check_array(const void *data, size_t count, mpjbuf_type_t type, mpjbuf_layout_t *layout);
int describe_array_slowly(const void *data, size_t count, mpjbuf_type_t type, struct target *array);

/* Describes an array of elements as a target of just its size. False for anything else. */
ALWAYS_INLINE bool elements_as_target(const void *data, size_t count, mpjbuf_type_t type,
                                      struct target *target)
{
    size_t element_size = mpjbuf_element_size(type);

    if (UNLIKELY(!element_size || !data || count > mpjbuf_count_limit(MPJBUF_HOST_ORDER)))
        return false;
    *target = (struct target){.body.bytes = (uint8_t *)data,
                              .capacity = count * element_size,
                              .type = type,
                              .size_shift = (unsigned)__builtin_ctzl(element_size)};
    return true;
}

/* The same for any array, with its errors. */
ALWAYS_INLINE int array_as_target(const void *data, size_t count, mpjbuf_type_t type,
                                  struct target *target)
{
    if (elements_as_target(data, count, type, target))
        return MPJ_OK;

    /* Through a copy, so that the quick way's target can stay in registers. */
    struct target described = {0};
    int result = describe_array_slowly(data, count, type, &described);
    *target = described;
    return result;
}

ALWAYS_INLINE int array_as_message(const void *data, size_t count, mpjbuf_type_t type,
                                   struct outgoing *message)
{
    struct target array;
    int result = array_as_target(data, count, type, &array);

    *message = outgoing_of_array(&array);
    return result;
}

static inline int buffer_as_target(mpjbuf_t *buf, struct target *target)
{
    *target = (struct target){.buf = buf};
    return buf ? MPJ_OK : mpj_fail(MPJ_EINVAL, "the buffer is NULL");
}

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

static inline int check_running(void)
{
    return comm_find(MPJDEV_WORLD) ? MPJ_OK : comm_refuse(MPJDEV_WORLD);
}

/* With the lock. Catches a stale copy of a handle, unless its request has been given out again. */
static inline int check_still_held(mpjdev_request_t request)
{
    if (request->state != REQUEST_FREE && !request->then)
        return MPJ_OK;
    return mpj_fail(MPJ_EINVAL, "the request has already been ended, through a copy of its handle");
}

static inline void status_of_nothing(mpjdev_status_t *status, int error)
{
    if (status)
        *status =
            (mpjdev_status_t){.source = MPJDEV_NO_RANK, .tag = MPJDEV_ANY_TAG, .error = error};
}

static inline void status_of_message(mpjdev_status_t *status, int source, int tag, uint64_t head,
                                     size_t size)
{
    mpjbuf_header_t header = size ? mpjbuf_header_decode(head) : (mpjbuf_header_t){0};

    *status = (mpjdev_status_t){
        .source = source, .tag = tag, .bytes = size, .type = header.type, .count = header.count};
}

static inline void status_of_receipt(mpjdev_status_t *status, const struct mpjdev_comm *comm,
                                     struct receipt receipt)
{
    status_of_message(status, comm_from_world(comm, receipt.source), receipt.tag, receipt.head,
                      receipt.size);
}

void status_of_request(const struct mpjdev_request *request, mpjdev_status_t *status);

/* Makes the request's error and communicator this thread's last, and gives the code. */
int report_failure(const struct mpjdev_request *request) __attribute__((cold));

/* With the lock: frees a request that is done, and gives its result. */
static inline int conclude(struct mpjdev_request *request, mpjdev_status_t *status)
{
    int result = request->error ? report_failure(request) : MPJ_OK;

    if (status)
        status_of_request(request, status);
    request_free(request);
    return result;
}

/* Whether its message could take more than one frame, and so hold its sender up. */
ALWAYS_INLINE bool target_may_need_help(const struct target *target)
{
    return target->buf || target->capacity > 16 * 1024;
}

/* With the lock. With no `handle`, it waits for the request to end. */
ALWAYS_INLINE int hand_out_or_await(struct mpjdev_request *request, mpjdev_request_t *handle,
                                    mpjdev_status_t *status)
{
    if (handle) {
        *handle = request;
        if (!request->is_receive || target_may_need_help(&request->target))
            progress_alert_helper();
        return MPJ_OK;
    }
    wait_for_request(request);
    return conclude(request, status);
}

#endif
