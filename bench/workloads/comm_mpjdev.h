/* comm.h over mpjdev, through its public calls alone. */
#ifndef BENCH_COMM_MPJDEV_H
#define BENCH_COMM_MPJDEV_H

#include <err.h>
#include <mpjbuf_type.h>
#include <mpjdev.h>
#include <stdint.h>
#include <stdlib.h>

typedef mpjdev_request_t comm_request_t;
typedef mpjbuf_type_t comm_type_t;

enum {
    COMM_ANY_SOURCE = MPJDEV_ANY_SOURCE
};

struct comm_buffer {
    mpjbuf_t *buf;
};

static inline void comm_must(int result)
{
    if (result != MPJ_OK)
        errx(EXIT_FAILURE, "%s", mpj_last_error());
}

static inline void comm_init(void)
{
    comm_must(mpjdev_init());
}

static inline void comm_finish(void)
{
    comm_must(mpjdev_finish());
}

static inline int comm_rank(void)
{
    return mpjdev_id(MPJDEV_WORLD);
}

static inline int comm_size(void)
{
    return mpjdev_size(MPJDEV_WORLD);
}

static inline void comm_barrier(void)
{
    comm_must(mpjdev_barrier(MPJDEV_WORLD));
}

static inline void comm_bcast(void *data, size_t size, int root)
{
    comm_must(mpjdev_bcast_array(MPJDEV_WORLD, data, size, MPJBUF_BYTE, root));
}

static inline void comm_sum(const void *terms, void *sums, size_t count)
{
    comm_must(mpjdev_allreduce(MPJDEV_WORLD, terms, sums, count, MPJBUF_DOUBLE, MPJDEV_SUM));
}

static inline void comm_alltoall(const void *sent, void *received, size_t part_size)
{
    comm_must(mpjdev_alltoall(MPJDEV_WORLD, sent, received, part_size, MPJBUF_BYTE));
}

static inline void comm_send(const void *data, size_t size, int dest, int tag)
{
    comm_must(mpjdev_send_array(MPJDEV_WORLD, data, size, MPJBUF_BYTE, dest, tag));
}

static inline void comm_recv(void *data, size_t size, int source, int tag)
{
    comm_must(mpjdev_recv_array(MPJDEV_WORLD, data, size, MPJBUF_BYTE, source, tag, NULL));
}

static inline void comm_isend(const void *data, size_t size, int dest, int tag,
                              comm_request_t *request)
{
    comm_must(mpjdev_isend_array(MPJDEV_WORLD, data, size, MPJBUF_BYTE, dest, tag, request));
}

static inline void comm_irecv(void *data, size_t size, int source, int tag, comm_request_t *request)
{
    comm_must(mpjdev_irecv_array(MPJDEV_WORLD, data, size, MPJBUF_BYTE, source, tag, request));
}

static inline void comm_wait_all(comm_request_t *requests, size_t count)
{
    comm_must(mpjdev_wait_all(requests, count, NULL));
}

/* ---- Datatypes ---- */

/* A column of a row-major matrix of doubles. */
static inline comm_type_t comm_column_new(size_t rows, size_t row_length)
{
    mpjbuf_type_t type;

    comm_must(mpjbuf_type_vector(rows, 1, (ptrdiff_t)row_length, MPJBUF_DOUBLE, &type));
    return type;
}

static inline void comm_type_free(comm_type_t type)
{
    mpjbuf_type_free(type);
}

static inline void comm_isend_item(const void *data, comm_type_t type, int dest, int tag,
                                   comm_request_t *request)
{
    comm_must(mpjdev_isend_array(MPJDEV_WORLD, data, 1, type, dest, tag, request));
}

static inline void comm_irecv_item(void *data, comm_type_t type, int source, int tag,
                                   comm_request_t *request)
{
    comm_must(mpjdev_irecv_array(MPJDEV_WORLD, data, 1, type, source, tag, request));
}

/* ---- Buffers ---- */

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

#endif
