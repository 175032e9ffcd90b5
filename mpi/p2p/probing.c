/* Probes. A matched message is mpjdev's own, under another type. */
#include "p2p/transfer.h"

enum patience {
    LOOKS,
    WAITS
};

static int ask(mpjdev_comm_t comm, int source, int tag, enum patience patience, bool *found,
               mpjdev_message_t *message, mpjdev_status_t *status)
{
    *found = true;
    if (!message)
        return patience == WAITS ? mpjdev_probe(comm, source, tag, status)
                                 : mpjdev_iprobe(comm, source, tag, found, status);

    int result =
        (patience == WAITS ? mpjdev_mprobe : mpjdev_improbe)(comm, source, tag, message, status);
    *found = *message != MPJDEV_MESSAGE_NULL;
    return result;
}

/* With `message`, it is a matched probe. */
static int probe(int source, int tag, MPI_Comm handle, enum patience patience, int *flag,
                 MPI_Message *message, MPI_Status *status)
{
    comm_t *comm;
    mpjdev_message_t matched;
    mpjdev_status_t from;
    bool found;
    int result;

    if ((result = comm_find(handle, &comm)) ||
        (result = check_envelope(RECEIVE, comm, source, tag)) || (result = ANSWER(flag, false)) ||
        (result = ask(comm->dev, source, tag, patience, &found, message ? &matched : NULL, &from)))
        return result;
    *flag = found;
    if (found)
        status_fill(status, &from);
    if (message && !found)
        *message = MPI_MESSAGE_NULL;
    else if (message)
        *message = source == MPI_PROC_NULL ? MPI_MESSAGE_NO_PROC : (MPI_Message)matched;
    return MPI_SUCCESS;
}

CALL(MPI_Probe, int source, int tag, MPI_Comm comm, MPI_Status *status)
{
    return OUTCOME(comm, probe(source, tag, comm, WAITS, &(int){0}, NULL, status));
}

CALL(MPI_Iprobe, int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status)
{
    return OUTCOME(comm, probe(source, tag, comm, LOOKS, flag, NULL, status));
}

CALL(MPI_Mprobe, int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status)
{
    int result = check_pointer(message, "message");

    return OUTCOME(comm,
                   result ? result : probe(source, tag, comm, WAITS, &(int){0}, message, status));
}

CALL(MPI_Improbe, int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message,
     MPI_Status *status)
{
    int result = check_pointer(message, "message");

    return OUTCOME(comm, result ? result : probe(source, tag, comm, LOOKS, flag, message, status));
}

int message_receive(void *data, MPI_Count count, MPI_Datatype type, MPI_Message *message,
                    MPI_Request *request)
{
    struct array array;
    mpjdev_request_t started;
    int result;

    if ((result = check_pointer(message, "message")) ||
        (result = check_pointer(request, "request")) ||
        (result = array_of(data, count, type, &array)))
        return result;
    if (*message == MPI_MESSAGE_NO_PROC)
        result = mpjdev_irecv_array(MPJDEV_SELF, NULL, 0, MPJBUF_BYTE, MPJDEV_NO_RANK, 0, &started);
    else if (handle_is_address(*message))
        result = mpjdev_imrecv_array(&(mpjdev_message_t){(mpjdev_message_t)*message}, data,
                                     array.count, array.type, &started);
    else
        return mpj_fail(MPI_ERR_REQUEST, "the message is none that a matched probe found");
    if (!result)
        *message = MPI_MESSAGE_NULL;
    return request_give(result, &started, request);
}
