/* The calls that send and receive. Compiled twice. */
#include "p2p/transfer.h"
#include "requests/ending.h"

ALWAYS_INLINE int run(enum mode mode, const void *data, count_t count, MPI_Datatype type, int peer,
                      int tag, MPI_Comm comm, MPI_Status *status)
{
    struct transfer transfer;
    int result = transfer_of(mode, data, count, type, peer, tag, comm, &transfer);

    return result ? result : transfer_run(transfer, status);
}

ALWAYS_INLINE int start(enum mode mode, const void *data, count_t count, MPI_Datatype type,
                        int peer, int tag, MPI_Comm comm, MPI_Request *request)
{
    struct transfer transfer;
    int result = transfer_of(mode, data, count, type, peer, tag, comm, &transfer);

    return result ? result : transfer_start_for(transfer, request);
}

static int keep(enum mode mode, const void *data, count_t count, MPI_Datatype type, int peer,
                int tag, MPI_Comm comm, MPI_Request *request)
{
    struct transfer transfer;
    int result = transfer_of(mode, data, count, type, peer, tag, comm, &transfer);

    return result ? result : transfer_keep(&transfer, type, request);
}

/* ---- Sending: each mode has a blocking, a nonblocking and a persistent call ---- */

#define SENDS(mode, blocking, nonblocking, persistent)                                            \
    COUNTED_CALL(blocking, const void *data, count_t count, MPI_Datatype type, int dest, int tag, \
                 MPI_Comm comm)                                                                   \
    {                                                                                             \
        return OUTCOME(comm, run(mode, data, count, type, dest, tag, comm, NULL));                \
    }                                                                                             \
    COUNTED_CALL(nonblocking, const void *data, count_t count, MPI_Datatype type, int dest,       \
                 int tag, MPI_Comm comm, MPI_Request *request)                                    \
    {                                                                                             \
        return OUTCOME(comm, start(mode, data, count, type, dest, tag, comm, request));           \
    }                                                                                             \
    COUNTED_CALL(persistent, const void *data, count_t count, MPI_Datatype type, int dest,        \
                 int tag, MPI_Comm comm, MPI_Request *request)                                    \
    {                                                                                             \
        return OUTCOME(comm, keep(mode, data, count, type, dest, tag, comm, request));            \
    }

SENDS(STANDARD, MPI_Send, MPI_Isend, MPI_Send_init)
SENDS(STANDARD, MPI_Rsend, MPI_Irsend, MPI_Rsend_init)
SENDS(SYNCHRONOUS, MPI_Ssend, MPI_Issend, MPI_Ssend_init)
SENDS(BUFFERED, MPI_Bsend, MPI_Ibsend, MPI_Bsend_init)

/* ---- Receiving ---- */

COUNTED_CALL(MPI_Recv, void *data, count_t count, MPI_Datatype type, int source, int tag,
             MPI_Comm comm, MPI_Status *status)
{
    return OUTCOME(comm, run(RECEIVE, data, count, type, source, tag, comm, status));
}

COUNTED_CALL(MPI_Irecv, void *data, count_t count, MPI_Datatype type, int source, int tag,
             MPI_Comm comm, MPI_Request *request)
{
    return OUTCOME(comm, start(RECEIVE, data, count, type, source, tag, comm, request));
}

COUNTED_CALL(MPI_Recv_init, void *data, count_t count, MPI_Datatype type, int source, int tag,
             MPI_Comm comm, MPI_Request *request)
{
    return OUTCOME(comm, keep(RECEIVE, data, count, type, source, tag, comm, request));
}

/* ---- Both at once. A bad argument starts neither. ---- */

COUNTED_CALL(MPI_Sendrecv, const void *out, count_t out_count, MPI_Datatype out_type, int dest,
             int send_tag, void *in, count_t in_count, MPI_Datatype in_type, int source,
             int receive_tag, MPI_Comm comm, MPI_Status *status)
{
    struct transfer send, receive;
    mpjdev_status_t from;
    int result;

    if ((result = transfer_of(STANDARD, out, out_count, out_type, dest, send_tag, comm, &send)) ||
        (result = transfer_of(RECEIVE, in, in_count, in_type, source, receive_tag, comm, &receive)))
        return OUTCOME(comm, result);
    result = mpjdev_sendrecv_array(send.comm->dev, out, send.array.count, send.array.type, dest,
                                   send_tag, in, receive.array.count, receive.array.type, source,
                                   receive_tag, status_if_wanted(status, &from));
    status_fill(status, &from);
    return OUTCOME(comm, result);
}

/* The other forms send a copy, and are then just the receive that this gives. */
static int send_ahead(const void *out, count_t out_count, MPI_Datatype out_type, int dest,
                      int send_tag, void *in, count_t in_count, MPI_Datatype in_type, int source,
                      int receive_tag, MPI_Comm comm, struct transfer *receive)
{
    int result = transfer_of(RECEIVE, in, in_count, in_type, source, receive_tag, comm, receive);

    return result ? result : run(COPIED, out, out_count, out_type, dest, send_tag, comm, NULL);
}

COUNTED_CALL(MPI_Sendrecv_replace, void *data, count_t count, MPI_Datatype type, int dest,
             int send_tag, int source, int receive_tag, MPI_Comm comm, MPI_Status *status)
{
    struct transfer receive;
    int result = send_ahead(data, count, type, dest, send_tag, data, count, type, source,
                            receive_tag, comm, &receive);

    return OUTCOME(comm, result ? result : transfer_run(receive, status));
}

COUNTED_CALL(MPI_Isendrecv, const void *out, count_t out_count, MPI_Datatype out_type, int dest,
             int send_tag, void *in, count_t in_count, MPI_Datatype in_type, int source,
             int receive_tag, MPI_Comm comm, MPI_Request *request)
{
    struct transfer receive;
    int result = check_pointer(request, "request");

    if (!result)
        result = send_ahead(out, out_count, out_type, dest, send_tag, in, in_count, in_type, source,
                            receive_tag, comm, &receive);
    return OUTCOME(comm, result ? result : transfer_start_for(receive, request));
}

COUNTED_CALL(MPI_Isendrecv_replace, void *data, count_t count, MPI_Datatype type, int dest,
             int send_tag, int source, int receive_tag, MPI_Comm comm, MPI_Request *request)
{
    struct transfer receive;
    int result = check_pointer(request, "request");

    if (!result)
        result = send_ahead(data, count, type, dest, send_tag, data, count, type, source,
                            receive_tag, comm, &receive);
    return OUTCOME(comm, result ? result : transfer_start_for(receive, request));
}

/* ---- After a matched probe ---- */

COUNTED_CALL(MPI_Mrecv, void *data, count_t count, MPI_Datatype type, MPI_Message *message,
             MPI_Status *status)
{
    MPI_Request request;
    int result = message_receive(data, count, type, message, &request);

    if (!result)
        result = request_wait(&request, status);
    return REQUEST_OUTCOME(result);
}

COUNTED_CALL(MPI_Imrecv, void *data, count_t count, MPI_Datatype type, MPI_Message *message,
             MPI_Request *request)
{
    return PLAIN_OUTCOME(message_receive(data, count, type, message, request));
}

/* ---- Room for buffered sends ---- */

static int detach(struct attached_buffer *buffer, void *address, count_t *size)
{
    if (check_pointer(address, "address") || ANSWER(size, count_or_undefined((size_t)buffer->size)))
        return MPI_ERR_ARG;
    *(void **)address = buffer->address;
    *buffer = (struct attached_buffer){0};
    return MPI_SUCCESS;
}

COUNTED_CALL(MPI_Buffer_attach, void *address, count_t size)
{
    int result = check_running();

    return PLAIN_OUTCOME(result ? result : buffer_attach(&process_buffer, address, size));
}

COUNTED_CALL(MPI_Buffer_detach, void *address, count_t *size)
{
    int result = check_running();

    return PLAIN_OUTCOME(result ? result : detach(&process_buffer, address, size));
}

COUNTED_CALL(MPI_Comm_attach_buffer, MPI_Comm handle, void *address, count_t size)
{
    comm_t *comm;
    int result = comm_find(handle, &comm);

    return OUTCOME(handle, result ? result : buffer_attach(&comm->buffer, address, size));
}

COUNTED_CALL(MPI_Comm_detach_buffer, MPI_Comm handle, void *address, count_t *size)
{
    comm_t *comm;
    int result = comm_find(handle, &comm);

    return OUTCOME(handle, result ? result : detach(&comm->buffer, address, size));
}
