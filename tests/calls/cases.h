/* Every pairing of a holder with a size, so that one loop takes a call down every path. */
#ifndef TESTS_CASES_H
#define TESTS_CASES_H

#include "traffic.h"

static const size_t case_sizes[] = {0, 9, 2000, 40 * KIB, 2 * MIB + 3};

#define CASE_COUNT (COUNT_OF(case_sizes) * HOLDER_COUNT)

/* A case's number is also the seed of its payload. */
static inline size_t size_of(size_t number)
{
    return case_sizes[number % COUNT_OF(case_sizes)];
}

static inline enum holder holder_of(size_t number)
{
    return (enum holder)(number / COUNT_OF(case_sizes) % HOLDER_COUNT);
}

static inline struct parcel case_isend(size_t number, int dest, int tag)
{
    return parcel_isend(holder_of(number), size_of(number), number, dest, tag);
}

static inline struct parcel case_issend(size_t number, int dest, int tag)
{
    struct parcel parcel = parcel_filled(holder_of(number), size_of(number), number);
    mpjdev_request_t request;

    if (parcel.buf)
        ASSERT_OK(mpjdev_issend(WORLD, parcel.buf, dest, tag, &request));
    else
        ASSERT_OK(mpjdev_issend_array(WORLD, parcel.memory, size_of(number), MPJBUF_BYTE, dest, tag,
                                      &request));
    parcel.request = request;
    return parcel;
}

static inline struct parcel case_irecv(size_t number, int source, int tag)
{
    return parcel_irecv(holder_of(number), size_of(number), source, tag);
}

static inline void case_end_receive(struct parcel *parcel, size_t number)
{
    parcel_end_receive(parcel, size_of(number), number);
}

static inline void case_receive(size_t number, int source, int tag)
{
    struct parcel parcel = case_irecv(number, source, tag);

    case_end_receive(&parcel, number);
}

/* Ends the request if it is done, which must be with success. */
static inline bool has_ended(mpjdev_request_t *request)
{
    bool done;

    ASSERT_OK(mpjdev_test(request, &done, NULL));
    return done;
}

static inline bool is_waiting(int source, int tag)
{
    bool found;

    ASSERT_OK(mpjdev_iprobe(WORLD, source, tag, &found, NULL));
    return found;
}

#endif
