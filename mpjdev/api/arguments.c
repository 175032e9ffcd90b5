#include "api/arguments.h"

#include "p2p/peer.h"

_Static_assert(sizeof(mpjdev_status_t) == 64, "a status has a fixed size");

int refuse_array(const void *data, size_t count, mpjbuf_type_t type)
{
    if (type == MPJBUF_BLOB)
        return mpj_fail(MPJ_ETYPE, "an array cannot hold blobs; put them in a buffer");
    if (!mpjbuf_element_size(type))
        return mpj_fail(MPJ_EINVAL, "%p is not a type", (void *)type);
    if (!data)
        return mpj_fail(MPJ_EINVAL, "the array of %zu %s is NULL", count, mpjbuf_type_name(type));
    return mpj_fail(MPJ_EINVAL, "%zu %s are more than a section can count", count,
                    mpjbuf_type_name(type));
}

void status_of_request(const struct mpjdev_request *request, mpjdev_status_t *status)
{
    status_of_nothing(status, MPJ_OK);
    if (request->is_receive)
        status_of_message(status, MPJDEV_NO_RANK, request->entry.key.tag, request->message.head,
                          request->message.size);
    if (request->is_receive || request->error == MPJ_EPEER)
        status->source = comm_from_world(request->comm, request->peer->rank);
    status->error = request->error;
}
