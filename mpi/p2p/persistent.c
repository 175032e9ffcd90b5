/* Persistent requests: a checked transfer, kept to be started any number of times. */
#include "p2p/transfer.h"
#include "requests/ending.h"

#include <stdlib.h>

struct persistent {
    struct special special;
    struct transfer transfer;
    type_t *type;
};

static int start(struct special *special)
{
    return transfer_start(((struct persistent *)special)->transfer, &special->dev);
}

static int destroy(struct special *special)
{
    struct persistent *request = (struct persistent *)special;
    int result = type_release(request->type);

    comm_release(request->transfer.comm);
    free(request);
    return result;
}

static const struct special_kind persistent_kind = {.start = start, .destroy = destroy};

int transfer_keep(const struct transfer *transfer, MPI_Datatype type, MPI_Request *handle)
{
    if (check_pointer(handle, "request"))
        return MPI_ERR_ARG;

    struct persistent *request = malloc(sizeof *request);
    if (!request)
        return fail_for_memory("a persistent request");
    *request = (struct persistent){{&persistent_kind, NULL}, *transfer, type_object(type)};
    comm_retain(transfer->comm);
    type_retain(request->type);
    *handle = request_of_special(&request->special);
    return MPI_SUCCESS; /* NOLINT(clang-analyzer-unix.Malloc): the handle has it */
}

/* Sets *comm to where a failure is to be raised. */
static int start_one(MPI_Request handle, MPI_Comm *comm)
{
    struct special *special = special_of(handle);

    *comm = MPI_COMM_NULL;
    if (!special || special->kind != &persistent_kind)
        return mpj_fail(MPI_ERR_REQUEST, "the request is not a persistent one");
    *comm = ((struct persistent *)special)->transfer.comm->handle;
    if (special->dev)
        return mpj_fail(MPI_ERR_REQUEST, "the request has been started, and has not ended");
    return start(special);
}

static int start_all(int count, const MPI_Request *requests, const char *function)
{
    MPI_Comm comm = MPI_COMM_NULL;
    int result = check_requests(requests, count);

    for (int i = 0; i < count && !result; i++)
        result = start_one(requests[i], &comm);
    return outcome_of(comm, result, function);
}

CALL(MPI_Start, MPI_Request *request)
{
    return start_all(1, request, __func__);
}

CALL(MPI_Startall, int count, MPI_Request requests[])
{
    return start_all(count, requests, __func__);
}
