/* comm.h's job, messages and datatypes over an MPI, whose default error handler ends the job.
 * It asks for thread support only when it must, since MPI is fastest without. */
#ifndef BENCH_COMM_MPI_MESSAGES_H
#define BENCH_COMM_MPI_MESSAGES_H

#include <err.h>
#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

typedef MPI_Request comm_request_t;
typedef MPI_Message comm_message_t;
typedef MPI_Datatype comm_type_t;
typedef int comm_count_t;
typedef int comm_place_t;
typedef MPI_Aint comm_offset_t;

#define COMM_BYTE MPI_BYTE
#define COMM_INT32 MPI_INT32_T
#define COMM_INT64 MPI_INT64_T
#define COMM_DOUBLE MPI_DOUBLE

/* Calls one of a pair of functions, as the variable `request` says. */
#define COMM_EITHER(blocking, nonblocking, ...) \
    (request ? nonblocking(__VA_ARGS__, request) : blocking(__VA_ARGS__))

enum {
    COMM_ANY_SOURCE = MPI_ANY_SOURCE,
    COMM_ANY_TAG = MPI_ANY_TAG,
    COMM_NO_RANK = MPI_PROC_NULL
};

static inline void comm_init(bool threads)
{
    int wanted = threads ? MPI_THREAD_MULTIPLE : MPI_THREAD_SINGLE, given;

    MPI_Init_thread(NULL, NULL, wanted, &given);
    if (given < wanted)
        errx(EXIT_FAILURE, "this MPI gives thread level %d, not %d", given, wanted);
}

static inline void comm_finish(void)
{
    MPI_Finalize();
}

static inline int comm_rank(void)
{
    int rank;

    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    return rank;
}

static inline int comm_size(void)
{
    int size;

    MPI_Comm_size(MPI_COMM_WORLD, &size);
    return size;
}

static inline void comm_send(const void *data, size_t size, int dest, int tag)
{
    MPI_Send(data, (int)size, MPI_BYTE, dest, tag, MPI_COMM_WORLD);
}

static inline void comm_recv(void *data, size_t size, int source, int tag)
{
    MPI_Recv(data, (int)size, MPI_BYTE, source, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static inline void comm_isend(const void *data, size_t size, int dest, int tag,
                              comm_request_t *request)
{
    MPI_Isend(data, (int)size, MPI_BYTE, dest, tag, MPI_COMM_WORLD, request);
}

static inline void comm_irecv(void *data, size_t size, int source, int tag, comm_request_t *request)
{
    MPI_Irecv(data, (int)size, MPI_BYTE, source, tag, MPI_COMM_WORLD, request);
}

static inline void comm_wait_all(comm_request_t *requests, size_t count)
{
    MPI_Waitall((int)count, requests, MPI_STATUSES_IGNORE);
}

static inline void comm_wait(comm_request_t *request)
{
    MPI_Wait(request, MPI_STATUS_IGNORE);
}

static inline bool comm_test(comm_request_t *request)
{
    int done;

    MPI_Test(request, &done, MPI_STATUS_IGNORE);
    return done;
}

static inline size_t comm_wait_any(comm_request_t *requests, size_t count)
{
    int index;

    MPI_Waitany((int)count, requests, &index, MPI_STATUS_IGNORE);
    return (size_t)index;
}

static inline size_t comm_wait_some(comm_request_t *requests, size_t count, comm_count_t *indexes)
{
    int ended;

    MPI_Waitsome((int)count, requests, &ended, indexes, MPI_STATUSES_IGNORE);
    return (size_t)ended;
}

static inline bool comm_cancel(comm_request_t *request)
{
    MPI_Status status;
    int canceled;

    MPI_Cancel(request);
    MPI_Wait(request, &status);
    MPI_Test_cancelled(&status, &canceled);
    return canceled;
}

/* ---- Probes ---- */

static inline size_t comm_size_in(const MPI_Status *status)
{
    int size;

    MPI_Get_count(status, MPI_BYTE, &size);
    return (size_t)size;
}

static inline size_t comm_probe(int source, int tag)
{
    MPI_Status status;

    MPI_Probe(source, tag, MPI_COMM_WORLD, &status);
    return comm_size_in(&status);
}

static inline size_t comm_iprobe(int source, int tag)
{
    MPI_Status status;
    int found;

    MPI_Iprobe(source, tag, MPI_COMM_WORLD, &found, &status);
    return found ? comm_size_in(&status) : 0;
}

static inline size_t comm_mprobe(int source, int tag, comm_message_t *message)
{
    MPI_Status status;

    MPI_Mprobe(source, tag, MPI_COMM_WORLD, message, &status);
    return comm_size_in(&status);
}

/* ---- A persistent exchange ---- */

struct comm_exchange {
    MPI_Request requests[2];
};

static inline void comm_exchange_new(const void *out, int dest, void *in, int source, size_t size,
                                     struct comm_exchange *exchange)
{
    MPI_Recv_init(in, (int)size, MPI_BYTE, source, 0, MPI_COMM_WORLD, &exchange->requests[0]);
    MPI_Send_init(out, (int)size, MPI_BYTE, dest, 0, MPI_COMM_WORLD, &exchange->requests[1]);
}

static inline void comm_exchange_run(struct comm_exchange *exchange)
{
    MPI_Startall(2, exchange->requests);
    comm_wait_all(exchange->requests, 2);
}

static inline void comm_exchange_free(struct comm_exchange *exchange)
{
    MPI_Request_free(&exchange->requests[0]);
    MPI_Request_free(&exchange->requests[1]);
}

/* ---- Datatypes ---- */

static inline comm_type_t comm_vector_new(size_t count, size_t block, size_t stride)
{
    MPI_Datatype type;

    MPI_Type_vector((int)count, (int)block, (int)stride, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

static inline comm_type_t comm_indexed_new(size_t count, const comm_count_t *blocks,
                                           const comm_place_t *places)
{
    MPI_Datatype type;

    MPI_Type_indexed((int)count, blocks, places, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
}

static inline comm_type_t comm_struct_new(size_t count, const comm_count_t *blocks,
                                          const comm_offset_t *offsets, const comm_type_t *types)
{
    MPI_Datatype type;

    MPI_Type_create_struct((int)count, blocks, offsets, types, &type);
    MPI_Type_commit(&type);
    return type;
}

static inline size_t comm_type_size(comm_type_t type)
{
    int size;

    MPI_Type_size(type, &size);
    return (size_t)size;
}

static inline void comm_sendrecv_items(const void *out, int dest, void *in, int source,
                                       size_t count, comm_type_t type)
{
    MPI_Sendrecv(out, (int)count, type, dest, 0, in, (int)count, type, source, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
}

static inline void comm_type_free(comm_type_t type)
{
    MPI_Type_free(&type);
}

static inline void comm_isend_item(const void *data, comm_type_t type, int dest, int tag,
                                   comm_request_t *request)
{
    MPI_Isend(data, 1, type, dest, tag, MPI_COMM_WORLD, request);
}

static inline void comm_irecv_item(void *data, comm_type_t type, int source, int tag,
                                   comm_request_t *request)
{
    MPI_Irecv(data, 1, type, source, tag, MPI_COMM_WORLD, request);
}

#endif
