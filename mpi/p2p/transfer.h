/* One send or receive: its arguments checked, and the ways to start it. All that a short message
 * passes through is inline, and has no lock, atomic or allocation. */
#ifndef MPI_TRANSFER_H
#define MPI_TRANSFER_H

#include "core/communicator.h"
#include "requests/request.h"
#include "requests/status.h"
#include "types/datatype.h"

enum mode {
    STANDARD, /* a ready send is one too */
    SYNCHRONOUS,
    BUFFERED,
    COPIED, /* like BUFFERED, but needs no attached buffer */
    RECEIVE
};

struct transfer {
    enum mode mode;
    comm_t *comm;
    struct array array;
    int peer, tag;
};

ALWAYS_INLINE int check_envelope(enum mode mode, const comm_t *comm, int peer, int tag)
{
    if (UNLIKELY((unsigned)peer >= (unsigned)comm->peers) && peer != MPI_PROC_NULL &&
        (mode != RECEIVE || peer != MPI_ANY_SOURCE))
        return mpj_fail(MPI_ERR_RANK, "the %s is rank %d, but the communicator has ranks 0 to %d",
                        mode == RECEIVE ? "source" : "destination", peer, comm->peers - 1);
    if (UNLIKELY(tag < 0) && (mode != RECEIVE || tag != MPI_ANY_TAG))
        return check_tag(tag);
    return MPI_SUCCESS;
}

ALWAYS_INLINE int transfer_of(enum mode mode, const void *data, MPI_Count count, MPI_Datatype type,
                              int peer, int tag, MPI_Comm comm, struct transfer *transfer)
{
    int result;

    *transfer = (struct transfer){.mode = mode, .peer = peer, .tag = tag};
    if ((result = comm_find(comm, &transfer->comm)) ||
        (result = array_of(data, count, type, &transfer->array)))
        return result;
    return check_envelope(mode, transfer->comm, peer, tag);
}

/* Sends a copy, which nobody waits for. The request is done at once. */
int transfer_copy(struct transfer transfer, mpjdev_request_t *request);

ALWAYS_INLINE int transfer_start(struct transfer t, mpjdev_request_t *request)
{
    switch (t.mode) {
    case STANDARD:
        return mpjdev_isend_array(t.comm->dev, t.array.data, t.array.count, t.array.type, t.peer,
                                  t.tag, request);
    case SYNCHRONOUS:
        return mpjdev_issend_array(t.comm->dev, t.array.data, t.array.count, t.array.type, t.peer,
                                   t.tag, request);
    case RECEIVE:
        return mpjdev_irecv_array(t.comm->dev, t.array.data, t.array.count, t.array.type, t.peer,
                                  t.tag, request);
    case BUFFERED:
    case COPIED:
        break;
    }
    return transfer_copy(t, request);
}

/* The same, for the program's own handle. */
ALWAYS_INLINE int transfer_start_for(struct transfer transfer, MPI_Request *handle)
{
    if (check_pointer(handle, "request"))
        return MPI_ERR_ARG;

    int result = transfer_start(transfer, (mpjdev_request_t *)handle);
    if (UNLIKELY(result))
        *handle = MPI_REQUEST_NULL;
    return result;
}

/* Runs it to its end. Only a receive uses `status`. */
ALWAYS_INLINE int transfer_run(struct transfer t, MPI_Status *status)
{
    mpjdev_status_t from;
    int result;

    switch (t.mode) {
    case STANDARD:
        return mpjdev_send_array(t.comm->dev, t.array.data, t.array.count, t.array.type, t.peer,
                                 t.tag);
    case SYNCHRONOUS:
        return mpjdev_ssend_array(t.comm->dev, t.array.data, t.array.count, t.array.type, t.peer,
                                  t.tag);
    case RECEIVE:
        result = mpjdev_recv_array(t.comm->dev, t.array.data, t.array.count, t.array.type, t.peer,
                                   t.tag, status_if_wanted(status, &from));
        status_fill(status, &from);
        return result;
    case BUFFERED:
    case COPIED:
        break;
    }
    return transfer_copy(t, &(mpjdev_request_t){NULL});
}

/* Makes a persistent request, which keeps the communicator and `type`. */
int transfer_keep(const struct transfer *transfer, MPI_Datatype type, MPI_Request *handle);

/* Starts the receive of what a matched probe found. */
int message_receive(void *data, MPI_Count count, MPI_Datatype type, MPI_Message *message,
                    MPI_Request *request);

/* It serves the communicators that have none of their own. */
extern struct attached_buffer process_buffer;

int buffer_attach(struct attached_buffer *buffer, void *address, MPI_Count size);

#endif
