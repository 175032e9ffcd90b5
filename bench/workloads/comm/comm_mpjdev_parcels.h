/* comm.h's buffers and parcels over mpjdev. */
#ifndef BENCH_COMM_MPJDEV_PARCELS_H
#define BENCH_COMM_MPJDEV_PARCELS_H

#include "comm_mpjdev_collectives.h"

struct comm_buffer {
    mpjbuf_t *buf;
};

static inline void comm_buffer_new(size_t size, struct comm_buffer *buffer)
{
    comm_must(mpjbuf_new(size, &buffer->buf));
}

static inline void comm_buffer_new_lendable(size_t size, struct comm_buffer *buffer)
{
    comm_must(mpjdev_buffer_new(size, &buffer->buf));
}

static inline void comm_buffer_free(struct comm_buffer *buffer)
{
    mpjbuf_free(buffer->buf);
}

static inline void comm_begin_section(struct comm_buffer *buffer)
{
    mpjbuf_clear(buffer->buf);
    mpjbuf_put_section_header(buffer->buf, MPJBUF_BYTE);
}

static inline void comm_recv_section(struct comm_buffer *buffer, int source, int tag)
{
    size_t count;

    comm_must(mpjdev_recv(MPJDEV_WORLD, buffer->buf, source, tag, NULL));
    comm_must(mpjbuf_get_section_header(buffer->buf, MPJBUF_BYTE, &count));
}

/* Gives space to fill before comm_send_reserved. `array` is the space where there is no buffer. */
static inline uint8_t *comm_reserve(struct comm_buffer *buffer, uint8_t *array, size_t size)
{
    comm_begin_section(buffer);
    comm_must(mpjbuf_reserve(buffer->buf, size, &array));
    return array;
}

static inline void comm_send_reserved(struct comm_buffer *buffer, const uint8_t *space, size_t size,
                                      int dest, int tag)
{
    (void)space;
    (void)size;
    comm_must(mpjbuf_commit(buffer->buf));
    comm_must(mpjdev_send(MPJDEV_WORLD, buffer->buf, dest, tag));
}

/* Gives the received bytes where they lie: in `array` only where there is no buffer. */
static inline const uint8_t *comm_recv_view(struct comm_buffer *buffer, uint8_t *array, size_t size,
                                            int source, int tag)
{
    const uint8_t *data = array;

    comm_recv_section(buffer, source, tag);
    comm_must(mpjbuf_view(buffer->buf, size, &data));
    return data;
}

static inline void comm_write_and_send(struct comm_buffer *buffer, const uint8_t *data, size_t size,
                                       int dest, int tag)
{
    comm_begin_section(buffer);
    mpjbuf_write(buffer->buf, data, size);
    comm_send_reserved(buffer, data, size, dest, tag);
}

static inline void comm_recv_and_read(struct comm_buffer *buffer, uint8_t *data, size_t size,
                                      int source, int tag)
{
    comm_recv_section(buffer, source, tag);
    comm_must(mpjbuf_read(buffer->buf, data, size));
}

/* ---- Parcels ---- */

/* One message's bytes. They lie in `buffer` if that has been made, and otherwise in `array`, so one
 * workload serves both interfaces. Either way they are written and read where they lie. */
struct comm_parcel {
    uint8_t *array;
    size_t size;
    struct comm_buffer buffer;
};

/* Gives space to fill before comm_parcel_seal. */
static inline uint8_t *comm_parcel_space(struct comm_parcel *parcel)
{
    return parcel->buffer.buf ? comm_reserve(&parcel->buffer, NULL, parcel->size) : parcel->array;
}

static inline void comm_parcel_seal(struct comm_parcel *parcel)
{
    if (parcel->buffer.buf)
        comm_must(mpjbuf_commit(parcel->buffer.buf));
}

/* Gives what was received, once. */
static inline const uint8_t *comm_parcel_data(struct comm_parcel *parcel)
{
    const uint8_t *data = parcel->array;
    size_t count;

    if (parcel->buffer.buf) {
        comm_must(mpjbuf_get_section_header(parcel->buffer.buf, MPJBUF_BYTE, &count));
        comm_must(mpjbuf_view(parcel->buffer.buf, parcel->size, &data));
    }
    return data;
}

static inline void comm_parcel_send(struct comm_parcel *parcel, int dest, int tag,
                                    comm_request_t *request)
{
    if (parcel->buffer.buf)
        COMM_EITHER(send, parcel->buffer.buf, dest, tag);
    else
        COMM_EITHER(send_array, parcel->array, parcel->size, MPJBUF_BYTE, dest, tag);
}

static inline void comm_parcel_ssend(struct comm_parcel *parcel, int dest, int tag,
                                     comm_request_t *request)
{
    if (parcel->buffer.buf)
        COMM_EITHER(ssend, parcel->buffer.buf, dest, tag);
    else
        COMM_EITHER(ssend_array, parcel->array, parcel->size, MPJBUF_BYTE, dest, tag);
}

static inline void comm_parcel_take(struct comm_parcel *parcel, int source, int tag,
                                    mpjdev_status_t *status)
{
    if (parcel->buffer.buf)
        comm_must(mpjdev_recv(MPJDEV_WORLD, parcel->buffer.buf, source, tag, status));
    else
        comm_must(mpjdev_recv_array(MPJDEV_WORLD, parcel->array, parcel->size, MPJBUF_BYTE, source,
                                    tag, status));
}

static inline void comm_parcel_recv(struct comm_parcel *parcel, int source, int tag,
                                    comm_request_t *request)
{
    if (!request)
        comm_parcel_take(parcel, source, tag, NULL);
    else if (parcel->buffer.buf)
        comm_must(mpjdev_irecv(MPJDEV_WORLD, parcel->buffer.buf, source, tag, request));
    else
        comm_irecv(parcel->array, parcel->size, source, tag, request);
}

/* Replaces wildcards by what they met. */
static inline void comm_parcel_recv_any(struct comm_parcel *parcel, int *source, int *tag)
{
    mpjdev_status_t status;

    comm_parcel_take(parcel, *source, *tag, &status);
    *source = status.source;
    *tag = status.tag;
}

static inline void comm_parcel_mrecv(struct comm_parcel *parcel, comm_message_t *message)
{
    if (parcel->buffer.buf)
        comm_must(mpjdev_mrecv(message, parcel->buffer.buf, NULL));
    else
        comm_must(mpjdev_mrecv_array(message, parcel->array, parcel->size, MPJBUF_BYTE, NULL));
}

static inline void comm_parcel_sendrecv(struct comm_parcel *out, int dest, struct comm_parcel *in,
                                        int source)
{
    if (out->buffer.buf)
        comm_must(mpjdev_sendrecv(MPJDEV_WORLD, out->buffer.buf, dest, 0, in->buffer.buf, source, 0,
                                  NULL));
    else
        comm_sendrecv_items(out->array, dest, in->array, source, out->size, MPJBUF_BYTE);
}

static inline void comm_parcel_bcast(struct comm_parcel *parcel, int root, comm_request_t *request)
{
    if (parcel->buffer.buf)
        COMM_EITHER(bcast, parcel->buffer.buf, root);
    else
        comm_ibcast(parcel->array, parcel->size, root, request);
}

/* The list outlasts a nonblocking call, of which there is one at a time. */
static inline mpjbuf_t **comm_buffers_of(struct comm_parcel *parts)
{
    static mpjbuf_t *list[COMM_MAX_PARTS];

    for (int rank = comm_size(); rank-- > 0;)
        list[rank] = parts[rank].buffer.buf;
    return list;
}

/* In these two, `parts` has a parcel for each rank, and their arrays lie end to end. */
static inline void comm_parcel_gather(struct comm_parcel *own, struct comm_parcel *parts, int root,
                                      comm_request_t *request)
{
    if (own->buffer.buf)
        COMM_EITHER(gather, own->buffer.buf, comm_buffers_of(parts), root);
    else
        COMM_EITHER(gather_array, own->array, parts->array, own->size, MPJBUF_BYTE, root);
}

static inline void comm_parcel_scatter(struct comm_parcel *parts, struct comm_parcel *own, int root,
                                       comm_request_t *request)
{
    if (own->buffer.buf)
        COMM_EITHER(scatter, comm_buffers_of(parts), own->buffer.buf, root);
    else
        COMM_EITHER(scatter_array, parts->array, own->array, own->size, MPJBUF_BYTE, root);
}

#endif
