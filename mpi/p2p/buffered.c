/* Buffered sends. The copy goes into an mpjbuf, which mpjdev keeps for as long as it needs it. So
 * an attached buffer only sets the largest message, and is never in use. */
#include "p2p/transfer.h"

struct attached_buffer process_buffer;

int buffer_attach(struct attached_buffer *buffer, void *address, MPI_Count size)
{
    if (buffer->is_attached)
        return mpj_fail(MPI_ERR_BUFFER, "a buffer is attached already");
    if (address == MPI_BUFFER_AUTOMATIC)
        size = 0;
    if (size < 0 || (size && !address))
        return mpj_fail(size < 0 ? MPI_ERR_ARG : MPI_ERR_BUFFER, "the buffer is %lld bytes at %p",
                        (long long)size, address);
    *buffer = (struct attached_buffer){true, address, size};
    return MPI_SUCCESS;
}

static int check_room(const comm_t *comm, size_t size)
{
    const struct attached_buffer *buffer =
        comm->buffer.is_attached ? &comm->buffer : &process_buffer;

    if (!buffer->is_attached)
        return mpj_fail(MPI_ERR_BUFFER, "no buffer is attached for a message of %zu bytes", size);
    if (buffer->address != MPI_BUFFER_AUTOMATIC && size > (size_t)buffer->size)
        return mpj_fail(MPI_ERR_BUFFER,
                        "a message of %zu bytes does not fit the attached buffer of %lld", size,
                        (long long)buffer->size);
    return MPI_SUCCESS;
}

static int pack(const struct array *array, size_t size, mpjbuf_t *copy)
{
    void *space;

    mpjbuf_put_section_header(copy, MPJBUF_PACKED);
    if (size && !mpjbuf_reserve_as(copy, size, MPJBUF_PACKED, &space))
        mpjbuf_pack(array->type, array->data, 0, space, size);
    return mpjbuf_commit(copy);
}

static int send_copy(const struct transfer *transfer)
{
    mpjbuf_layout_t item;
    mpjbuf_t *copy;
    mpjdev_request_t send;
    int result = mpjbuf_type_layout(transfer->array.type, transfer->array.count, &item);

    if (result)
        return result;

    size_t size = transfer->array.count * item.size;
    if ((transfer->mode == BUFFERED && (result = check_room(transfer->comm, size))) ||
        (result = mpjbuf_new(MPJBUF_HEADER_SIZE + size, &copy)))
        return result;
    if (!(result = pack(&transfer->array, size, copy)) &&
        !(result = mpjdev_isend(transfer->comm->dev, copy, transfer->peer, transfer->tag, &send)))
        result = mpjdev_request_free(&send);
    mpjbuf_free(copy);
    return result;
}

static int start_nothing(mpjdev_request_t *request)
{
    return mpjdev_isend_array(MPJDEV_SELF, NULL, 0, MPJBUF_BYTE, MPJDEV_NO_RANK, 0, request);
}

int transfer_copy(struct transfer transfer, mpjdev_request_t *request)
{
    int result = transfer.peer == MPI_PROC_NULL ? MPI_SUCCESS : send_copy(&transfer);

    return result ? result : start_nothing(request);
}

/* ---- Flushing, which finds nothing in the buffer to wait for ---- */

static int start_flush(MPI_Comm comm, MPI_Request *request)
{
    mpjdev_request_t started;
    int result;

    if ((result = comm_find(comm, &(comm_t *){NULL})) ||
        (result = check_pointer(request, "request")))
        return result;
    return request_give(start_nothing(&started), &started, request);
}

CALL(MPI_Buffer_flush, void)
{
    return PLAIN_OUTCOME(check_running());
}

CALL(MPI_Buffer_iflush, MPI_Request *request)
{
    return PLAIN_OUTCOME(start_flush(MPI_COMM_SELF, request));
}

CALL(MPI_Comm_flush_buffer, MPI_Comm comm)
{
    return OUTCOME(comm, comm_find(comm, &(comm_t *){NULL}));
}

CALL(MPI_Comm_iflush_buffer, MPI_Comm comm, MPI_Request *request)
{
    return OUTCOME(comm, start_flush(comm, request));
}
