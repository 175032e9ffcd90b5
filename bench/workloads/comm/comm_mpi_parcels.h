/* comm.h's buffers and parcels over an MPI, where they are arrays. */
#ifndef BENCH_COMM_MPI_PARCELS_H
#define BENCH_COMM_MPI_PARCELS_H

#include "comm_mpi_collectives.h"

struct comm_buffer {
    char unused;
};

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

/* ---- Parcels ---- */

struct comm_parcel {
    uint8_t *array;
    size_t size;
    struct comm_buffer buffer;
};

static inline uint8_t *comm_parcel_space(struct comm_parcel *parcel)
{
    return parcel->array;
}

static inline void comm_parcel_seal(struct comm_parcel *parcel)
{
}

static inline const uint8_t *comm_parcel_data(struct comm_parcel *parcel)
{
    return parcel->array;
}

static inline void comm_parcel_send(struct comm_parcel *parcel, int dest, int tag,
                                    comm_request_t *request)
{
    COMM_EITHER(MPI_Send, MPI_Isend, parcel->array, (int)parcel->size, MPI_BYTE, dest, tag,
                MPI_COMM_WORLD);
}

static inline void comm_parcel_ssend(struct comm_parcel *parcel, int dest, int tag,
                                     comm_request_t *request)
{
    COMM_EITHER(MPI_Ssend, MPI_Issend, parcel->array, (int)parcel->size, MPI_BYTE, dest, tag,
                MPI_COMM_WORLD);
}

static inline void comm_parcel_recv(struct comm_parcel *parcel, int source, int tag,
                                    comm_request_t *request)
{
    if (request)
        comm_irecv(parcel->array, parcel->size, source, tag, request);
    else
        comm_recv(parcel->array, parcel->size, source, tag);
}

static inline void comm_parcel_recv_any(struct comm_parcel *parcel, int *source, int *tag)
{
    MPI_Status status;

    MPI_Recv(parcel->array, (int)parcel->size, MPI_BYTE, *source, *tag, MPI_COMM_WORLD, &status);
    *source = status.MPI_SOURCE;
    *tag = status.MPI_TAG;
}

static inline void comm_parcel_mrecv(struct comm_parcel *parcel, comm_message_t *message)
{
    MPI_Mrecv(parcel->array, (int)parcel->size, MPI_BYTE, message, MPI_STATUS_IGNORE);
}

static inline void comm_parcel_sendrecv(struct comm_parcel *out, int dest, struct comm_parcel *in,
                                        int source)
{
    comm_sendrecv_items(out->array, dest, in->array, source, out->size, MPI_BYTE);
}

static inline void comm_parcel_bcast(struct comm_parcel *parcel, int root, comm_request_t *request)
{
    comm_ibcast(parcel->array, parcel->size, root, request);
}

static inline void comm_parcel_gather(struct comm_parcel *own, struct comm_parcel *parts, int root,
                                      comm_request_t *request)
{
    COMM_EITHER(MPI_Gather, MPI_Igather, own->array, (int)own->size, MPI_BYTE, parts->array,
                (int)own->size, MPI_BYTE, root, MPI_COMM_WORLD);
}

static inline void comm_parcel_scatter(struct comm_parcel *parts, struct comm_parcel *own, int root,
                                       comm_request_t *request)
{
    COMM_EITHER(MPI_Scatter, MPI_Iscatter, parts->array, (int)own->size, MPI_BYTE, own->array,
                (int)own->size, MPI_BYTE, root, MPI_COMM_WORLD);
}

#endif
