/* What the mpjdev suites send, and how their ranks keep in step. */
#ifndef TESTS_TRAFFIC_H
#define TESTS_TRAFFIC_H

#include "job.h"

#include <time.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

enum {
    TAG = 7,
    SECTION_HEADER_SIZE = 8
};

/* `size` bytes of noise (at most 64 MiB) that depend on `seed`, and last as long as the process. */
const uint8_t *payload(size_t size, size_t seed);
void assert_payload(const void *bytes, size_t size, size_t seed);

/* Memory of the caller's to free, marked so that a write to it shows. */
void *untouched_new(size_t size);
void assert_untouched(const void *bytes, size_t size);

/* Where a message lies, at either end. */
enum holder {
    IN_ARRAY,
    IN_PLAIN_BUFFER,
    IN_WRAPPED_BUFFER,
    IN_SHARED_BUFFER,
    HOLDER_COUNT
};

/* A payload on its way out or in, as one section of bytes. */
struct parcel {
    uint8_t *memory;
    size_t memory_size;
    mpjbuf_t *buf;
    mpjdev_request_t request;
};

/* An empty holder for `capacity` bytes, and one with a committed payload. */
struct parcel parcel_empty(enum holder holder, size_t capacity);
struct parcel parcel_filled(enum holder holder, size_t size, size_t seed);
void parcel_free(struct parcel *parcel);

struct parcel parcel_isend(enum holder holder, size_t size, size_t seed, int dest, int tag);
struct parcel parcel_irecv(enum holder holder, size_t capacity, int source, int tag);

/* Waits for the request, which must succeed. */
mpjdev_status_t parcel_wait(struct parcel *parcel);

/* The parcel received that payload, and nothing was written past it. */
void parcel_assert(struct parcel *parcel, const mpjdev_status_t *status, size_t size, size_t seed);

/* Wait and free; the second also asserts what came. */
void parcel_end_send(struct parcel *parcel);
void parcel_end_receive(struct parcel *parcel, size_t size, size_t seed);

void send_payload(size_t size, size_t seed, int dest, int tag);
void receive_payload(size_t size, size_t seed, int source, int tag);

void send_int(int value, int dest, int tag);
int receive_int(int source, int tag);

/* Also spoils the status, so that the next call has to fill it again. */
void assert_no_message(mpjdev_status_t *status);

/* The inode of the memfd under a frozen buffer, or 0 if it lies in private memory. */
int memfd_under(const mpjbuf_t *buf);

/* A message with a tag of its own. Once it is in, so is all that its sender sent before it. */
void nudge(int dest);
void await_nudge(int source);

/* Seconds on a clock. CLOCK_MONOTONIC is the same for every rank. */
double seconds(clockid_t clock);

/* Stays out of the library for a while, to vary who comes first. No test's result rests on it. */
void dawdle(uint64_t microseconds);

#endif
