#include "api/arguments.h"

#include "p2p/peer.h"

_Static_assert(sizeof(mpjdev_status_t) == 64, "a status has a fixed size");

/* Whether its items can lie at address 0, since nothing is ever mapped in the first page. */
static bool holds_addresses(mpjbuf_type_t type)
{
    ptrdiff_t lowest;

    return !mpjbuf_type_true_bounds(type, &lowest, NULL) && lowest >= 4096;
}

int check_array(const void *data, size_t count, mpjbuf_type_t type, mpjbuf_layout_t *layout)
{
    if (type == MPJBUF_BLOB)
        return mpj_fail(MPJ_ETYPE, "an array cannot hold blobs; put them in a buffer");

    int result = mpjbuf_type_layout(type, count, layout);
    if (result)
        return result;

    size_t elements = count * layout->size >> __builtin_ctzl(mpjbuf_element_size(layout->element));
    if (!data && elements && !holds_addresses(type))
        return mpj_fail(MPJ_EINVAL, "the array of %zu %s is NULL", elements,
                        mpjbuf_type_name(layout->element));
    if (elements > mpjbuf_count_limit(MPJBUF_HOST_ORDER))
        return mpj_fail(MPJ_EINVAL, "%zu %s are more than a section can count", elements,
                        mpjbuf_type_name(layout->element));
    return MPJ_OK;
}

int describe_array_slowly(const void *data, size_t count, mpjbuf_type_t type, struct target *array)
{
    mpjbuf_layout_t layout;
    int result = check_array(data, count, type, &layout);

    if (!result)
        *array = target_of_items(data, count, type, &layout);
    return result;
}

void status_of_request(const struct mpjdev_request *request, mpjdev_status_t *status)
{
    status_of_nothing(status, MPJ_OK);
    if (request->error == MPJ_ECANCELED) {
        status->error = MPJ_ECANCELED;
        return;
    }
    if (request->is_receive)
        status_of_message(status, MPJDEV_NO_RANK, request->entry.key.tag, request->message.head,
                          request->message.size);
    if (request->is_receive || (request->error == MPJ_EPEER && request->peer))
        status->source = comm_from_world(request->comm, request->peer->rank);
    status->error = request->error;
}

static _Thread_local mpjdev_comm_t last_error_comm;

int report_failure(const struct mpjdev_request *request)
{
    if (request->comm == &comms.world)
        last_error_comm = MPJDEV_WORLD;
    else if (request->comm->inter)
        last_error_comm = request->comm->inter;
    else
        last_error_comm = request->comm == &comms.self ? MPJDEV_SELF : request->comm;
    return request_report_error(request);
}

mpjdev_comm_t mpjdev_last_error_comm(void)
{
    return last_error_comm;
}
