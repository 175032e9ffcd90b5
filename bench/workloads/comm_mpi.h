/* comm.h over a peer's MPI, whose default error handler ends the job.
 * It asks for no thread support, which is MPI's fastest mode. */
#ifndef BENCH_COMM_MPI_H
#define BENCH_COMM_MPI_H

#include <mpi.h>
#include <stddef.h>
#include <stdint.h>

typedef MPI_Request comm_request_t;
typedef MPI_Datatype comm_type_t;

enum {
    COMM_ANY_SOURCE = MPI_ANY_SOURCE
};

struct comm_buffer {
    char unused;
};

static inline void comm_init(void)
{
    MPI_Init(NULL, NULL);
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

static inline void comm_barrier(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

static inline void comm_bcast(void *data, size_t size, int root)
{
    MPI_Bcast(data, (int)size, MPI_BYTE, root, MPI_COMM_WORLD);
}

static inline void comm_sum(const void *terms, void *sums, size_t count)
{
    MPI_Allreduce(terms, sums, (int)count, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
}

static inline void comm_alltoall(const void *sent, void *received, size_t part_size)
{
    MPI_Alltoall(sent, (int)part_size, MPI_BYTE, received, (int)part_size, MPI_BYTE,
                 MPI_COMM_WORLD);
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

/* ---- Datatypes ---- */

static inline comm_type_t comm_column_new(size_t rows, size_t row_length)
{
    MPI_Datatype type;

    MPI_Type_vector((int)rows, 1, (int)row_length, MPI_DOUBLE, &type);
    MPI_Type_commit(&type);
    return type;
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

/* ---- Buffers, in the array form ---- */

static inline void comm_buffer_new(size_t size, struct comm_buffer *buffer)
{
}

static inline void comm_buffer_new_lendable(size_t size, struct comm_buffer *buffer)
{
}

static inline void comm_buffer_free(struct comm_buffer *buffer)
{
}

static inline uint8_t *comm_reserve(struct comm_buffer *buffer, uint8_t *array, size_t size)
{
    return array;
}

static inline void comm_send_reserved(struct comm_buffer *buffer, const uint8_t *space, size_t size,
                                      int dest, int tag)
{
    comm_send(space, size, dest, tag);
}

static inline const uint8_t *comm_recv_view(struct comm_buffer *buffer, uint8_t *array, size_t size,
                                            int source, int tag)
{
    comm_recv(array, size, source, tag);
    return array;
}

static inline void comm_write_and_send(struct comm_buffer *buffer, const uint8_t *data, size_t size,
                                       int dest, int tag)
{
    comm_send(data, size, dest, tag);
}

static inline void comm_recv_and_read(struct comm_buffer *buffer, uint8_t *data, size_t size,
                                      int source, int tag)
{
    comm_recv(data, size, source, tag);
}

#endif
