/* Checks the arguments that several calls share, and puts them in the engine's terms. None of
 * these needs the lock. */
#ifndef MPJDEV_ARGUMENTS_H
#define MPJDEV_ARGUMENTS_H

#include "p2p/request.h"

/* The handle of every send that ended as it started, and of every call on MPJDEV_NO_RANK. */
#define REQUEST_ALREADY_DONE ((mpjdev_request_t)1)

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

int describe_array_slowly(const void *data, size_t count, mpjbuf_type_t type, struct target *array);

/* Checks an array, and describes it as a target of just its size. */
ALWAYS_INLINE int array_as_target(const void *data, size_t count, mpjbuf_type_t type,
                                  struct target *target)
{
    size_t element_size = mpjbuf_element_size(type);

    if (LIKELY(element_size && data && count <= mpjbuf_count_limit(MPJBUF_HOST_ORDER))) {
        *target = (struct target){.body.bytes = (uint8_t *)data,
                                  .capacity = count * element_size,
                                  .type = type,
                                  .size_shift = (unsigned)__builtin_ctzl(element_size)};
        return MPJ_OK;
    }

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

    *message =
        (struct outgoing){mpjbuf_header_encode(array.type, array.capacity >> array.size_shift),
                          MPJBUF_HEADER_SIZE + array.capacity, array.body};
    return result;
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

void status_of_request(const struct mpjdev_request *request, mpjdev_status_t *status);

/* With the lock: frees a request that is done, and gives its result. */
static inline int conclude(struct mpjdev_request *request, mpjdev_status_t *status)
{
    int result = request->error ? request_report_error(request) : MPJ_OK;

    if (status)
        status_of_request(request, status);
    request_free(request);
    return result;
}

#endif
