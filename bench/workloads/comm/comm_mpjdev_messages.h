/* comm.h's job, messages and datatypes over mpjdev, through its public calls alone. */
#ifndef BENCH_COMM_MPJDEV_MESSAGES_H
#define BENCH_COMM_MPJDEV_MESSAGES_H

#include <err.h>
#include <mpjbuf_type.h>
#include <mpjdev.h>
#include <stdint.h>
#include <stdlib.h>

typedef mpjdev_request_t comm_request_t;
typedef mpjdev_message_t comm_message_t;
typedef mpjbuf_type_t comm_type_t;
typedef size_t comm_count_t;
typedef ptrdiff_t comm_place_t;
typedef ptrdiff_t comm_offset_t; /* of a struct's field */

#define COMM_BYTE MPJBUF_BYTE
#define COMM_INT32 MPJBUF_INT32
#define COMM_INT64 MPJBUF_INT64
#define COMM_DOUBLE MPJBUF_DOUBLE

/* Calls mpjdev_NAME or mpjdev_iNAME on the whole job, as the variable `request` says. */
#define COMM_EITHER(name, ...)                                             \
    comm_must(request ? mpjdev_i##name(MPJDEV_WORLD, __VA_ARGS__, request) \
                      : mpjdev_##name(MPJDEV_WORLD, __VA_ARGS__))

enum {
    COMM_ANY_SOURCE = MPJDEV_ANY_SOURCE,
    COMM_ANY_TAG = MPJDEV_ANY_TAG,
    COMM_NO_RANK = MPJDEV_NO_RANK
};

static inline void comm_must(int result)
{
    if (result != MPJ_OK)
        errx(EXIT_FAILURE, "%s", mpj_last_error());
}

static inline void comm_init(bool threads)
{
    (void)threads; /* they are always allowed */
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

static inline void comm_wait(comm_request_t *request)
{
    comm_must(mpjdev_wait(request, NULL));
}

static inline bool comm_test(comm_request_t *request)
{
    bool done;

    comm_must(mpjdev_test(request, &done, NULL));
    return done;
}

static inline size_t comm_wait_any(comm_request_t *requests, size_t count)
{
    size_t index;

    comm_must(mpjdev_wait_any(requests, count, &index, NULL));
    return index;
}

/* Returns how many it ended. */
static inline size_t comm_wait_some(comm_request_t *requests, size_t count, comm_count_t *indexes)
{
    size_t ended;

    comm_must(mpjdev_wait_some(requests, count, &ended, indexes, NULL));
    return ended;
}

/* Ends the request too, and says whether it was withdrawn. */
static inline bool comm_cancel(comm_request_t *request)
{
    comm_must(mpjdev_cancel(*request));
    return mpjdev_wait(request, NULL) == MPJ_ECANCELED;
}

/* ---- Probes, which give the message's size; or 0 for none ---- */

static inline size_t comm_probe(int source, int tag)
{
    mpjdev_status_t status;

    comm_must(mpjdev_probe(MPJDEV_WORLD, source, tag, &status));
    return status.count;
}

static inline size_t comm_iprobe(int source, int tag)
{
    mpjdev_status_t status;
    bool found;

    comm_must(mpjdev_iprobe(MPJDEV_WORLD, source, tag, &found, &status));
    return found ? status.count : 0;
}

static inline size_t comm_mprobe(int source, int tag, comm_message_t *message)
{
    mpjdev_status_t status;

    comm_must(mpjdev_mprobe(MPJDEV_WORLD, source, tag, message, &status));
    return status.count;
}

/* ---- A persistent exchange. mpjdev has no such requests, and starts new ones each time. ---- */

struct comm_exchange {
    const void *out;
    void *in;
    size_t size;
    int dest, source;
};

static inline void comm_exchange_new(const void *out, int dest, void *in, int source, size_t size,
                                     struct comm_exchange *exchange)
{
    *exchange = (struct comm_exchange){out, in, size, dest, source};
}

static inline void comm_exchange_run(struct comm_exchange *exchange)
{
    comm_request_t requests[2];

    comm_irecv(exchange->in, exchange->size, exchange->source, 0, &requests[0]);
    comm_isend(exchange->out, exchange->size, exchange->dest, 0, &requests[1]);
    comm_wait_all(requests, 2);
}

static inline void comm_exchange_free(struct comm_exchange *exchange)
{
    (void)exchange;
}

/* ---- Datatypes. Vectors and indexed ones are of doubles. ---- */

static inline comm_type_t comm_vector_new(size_t count, size_t block, size_t stride)
{
    mpjbuf_type_t type;

    comm_must(mpjbuf_type_vector(count, block, (ptrdiff_t)stride, MPJBUF_DOUBLE, &type));
    return type;
}

static inline comm_type_t comm_indexed_new(size_t count, const comm_count_t *blocks,
                                           const comm_place_t *places)
{
    mpjbuf_type_t type;

    comm_must(mpjbuf_type_indexed(count, blocks, places, MPJBUF_DOUBLE, &type));
    return type;
}

static inline comm_type_t comm_struct_new(size_t count, const comm_count_t *blocks,
                                          const comm_offset_t *offsets, const comm_type_t *types)
{
    mpjbuf_type_t type;

    comm_must(mpjbuf_type_struct(count, blocks, offsets, types, &type));
    return type;
}

static inline size_t comm_type_size(comm_type_t type)
{
    size_t size;

    comm_must(mpjbuf_type_size(type, &size));
    return size;
}

static inline void comm_sendrecv_items(const void *out, int dest, void *in, int source,
                                       size_t count, comm_type_t type)
{
    comm_must(mpjdev_sendrecv_array(MPJDEV_WORLD, out, count, type, dest, 0, in, count, type,
                                    source, 0, NULL));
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

#endif
