/* What the mpjdev suites send. Nothing here makes a system call for an assertion that holds. */
#include "traffic.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    NUDGE_TAG = 1000000,
    UNTOUCHED = 0xA5,
    GUARD_SIZE = 64,
    SEED_COUNT = 65521
};

/* A payload is a window on one run of noise, which is made only as far as it is needed. */
const uint8_t *payload(size_t size, size_t seed)
{
    static uint64_t noise[(64 * MIB + SEED_COUNT) / sizeof(uint64_t) + 1], state;
    static size_t made;
    size_t start = seed % SEED_COUNT;

    if (start + size > sizeof noise)
        ck_abort_msg("a payload of %zu bytes is too large", size);
    while (made * sizeof *noise < start + size)
        noise[made++] = random_below(&state, UINT64_MAX);
    return (const uint8_t *)noise + start;
}

void assert_payload(const void *bytes, size_t size, size_t seed)
{
    const uint8_t *found = bytes, *expected = payload(size, seed);
    size_t i = 0;

    if (size == 0 || memcmp(found, expected, size) == 0)
        return;
    while (found[i] == expected[i])
        i++;
    ck_abort_msg("byte %zu of %zu (seed %zu) is %d, not %d", i, size, seed, found[i], expected[i]);
}

void *untouched_new(size_t size)
{
    void *bytes = malloc(size);

    if (!bytes)
        ck_abort_msg("no memory for %zu bytes", size);
    return memset(bytes, UNTOUCHED, size);
}

void assert_untouched(const void *bytes, size_t size)
{
    const uint8_t *first = bytes;

    if (size && (*first != UNTOUCHED || memcmp(first, first + 1, size - 1) != 0))
        ck_abort_msg("some of %zu bytes that should be untouched were written", size);
}

struct parcel parcel_empty(enum holder holder, size_t capacity)
{
    struct parcel parcel = {0};

    if (holder == IN_PLAIN_BUFFER) {
        ASSERT_OK(mpjbuf_new(0, &parcel.buf));
    } else if (holder == IN_SHARED_BUFFER) {
        ASSERT_OK(mpjdev_buffer_new(0, &parcel.buf));
    } else {
        parcel.memory_size = capacity + (holder == IN_WRAPPED_BUFFER ? SECTION_HEADER_SIZE : 0);
        parcel.memory = untouched_new(parcel.memory_size + GUARD_SIZE);
        if (holder == IN_WRAPPED_BUFFER)
            ASSERT_OK(mpjbuf_wrap(parcel.memory, parcel.memory_size, &parcel.buf));
    }
    return parcel;
}

struct parcel parcel_filled(enum holder holder, size_t size, size_t seed)
{
    struct parcel parcel = parcel_empty(holder, size);

    if (holder == IN_ARRAY) {
        memcpy(parcel.memory, payload(size, seed), size);
    } else {
        mpjbuf_write_section(parcel.buf, payload(size, seed), size);
        ASSERT_OK(mpjbuf_commit(parcel.buf));
    }
    return parcel;
}

void parcel_free(struct parcel *parcel)
{
    if (parcel->buf)
        mpjbuf_free(parcel->buf);
    free(parcel->memory);
}

struct parcel parcel_isend(enum holder holder, size_t size, size_t seed, int dest, int tag)
{
    struct parcel parcel = parcel_filled(holder, size, seed);
    mpjdev_request_t request;

    if (parcel.buf)
        ASSERT_OK(mpjdev_isend(WORLD, parcel.buf, dest, tag, &request));
    else
        ASSERT_OK(mpjdev_isend_array(WORLD, parcel.memory, size, MPJBUF_BYTE, dest, tag, &request));
    parcel.request = request;
    return parcel;
}

struct parcel parcel_irecv(enum holder holder, size_t capacity, int source, int tag)
{
    struct parcel parcel = parcel_empty(holder, capacity);
    mpjdev_request_t request;

    if (parcel.buf)
        ASSERT_OK(mpjdev_irecv(WORLD, parcel.buf, source, tag, &request));
    else
        ASSERT_OK(
            mpjdev_irecv_array(WORLD, parcel.memory, capacity, MPJBUF_BYTE, source, tag, &request));
    parcel.request = request;
    return parcel;
}

mpjdev_status_t parcel_wait(struct parcel *parcel)
{
    mpjdev_status_t status;

    ASSERT_OK(mpjdev_wait(&parcel->request, &status));
    return status;
}

static const uint8_t *only_section(mpjbuf_t *buf, size_t size)
{
    const uint8_t *bytes;
    size_t count;

    ASSERT_OK(mpjbuf_get_section_header(buf, MPJBUF_BYTE, &count));
    ASSERT_EQUAL(count, size);
    ASSERT_OK(mpjbuf_view(buf, count, &bytes));
    ASSERT_EQUAL(mpjbuf_at_end(buf), true);
    return bytes;
}

void parcel_assert(struct parcel *parcel, const mpjdev_status_t *status, size_t size, size_t seed)
{
    ASSERT_EQUAL(status->count, size);
    ASSERT_EQUAL(status->bytes, SECTION_HEADER_SIZE + size);
    assert_payload(parcel->buf ? only_section(parcel->buf, size) : parcel->memory, size, seed);
    if (parcel->memory)
        assert_untouched(parcel->memory + (parcel->buf ? parcel->memory_size : size), GUARD_SIZE);
}

void parcel_end_send(struct parcel *parcel)
{
    parcel_wait(parcel);
    parcel_free(parcel);
}

void parcel_end_receive(struct parcel *parcel, size_t size, size_t seed)
{
    mpjdev_status_t status = parcel_wait(parcel);

    parcel_assert(parcel, &status, size, seed);
    parcel_free(parcel);
}

void send_payload(size_t size, size_t seed, int dest, int tag)
{
    ASSERT_OK(mpjdev_send_array(WORLD, payload(size, seed), size, MPJBUF_BYTE, dest, tag));
}

void receive_payload(size_t size, size_t seed, int source, int tag)
{
    struct parcel parcel = parcel_empty(IN_ARRAY, size);
    mpjdev_status_t status;

    ASSERT_OK(mpjdev_recv_array(WORLD, parcel.memory, size, MPJBUF_BYTE, source, tag, &status));
    parcel_assert(&parcel, &status, size, seed);
    parcel_free(&parcel);
}

void send_int(int value, int dest, int tag)
{
    ASSERT_OK(mpjdev_send_array(WORLD, &value, 1, MPJBUF_INT32, dest, tag));
}

int receive_int(int source, int tag)
{
    int value = -1;

    ASSERT_OK(mpjdev_recv_array(WORLD, &value, 1, MPJBUF_INT32, source, tag, NULL));
    return value;
}

void assert_no_message(mpjdev_status_t *status)
{
    ASSERT_EQUAL(status->source, MPJDEV_NO_RANK);
    ASSERT_EQUAL(status->tag, MPJDEV_ANY_TAG);
    ASSERT_EQUAL(status->error || status->bytes || status->type || status->count, false);
    memset(status, 1, sizeof *status);
}

int memfd_under(const mpjbuf_t *buf)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    unsigned long start, end, inode;
    const void *bytes;
    size_t size;
    char line[512];
    int found = 0;

    if (!maps)
        ck_abort_msg("cannot read /proc/self/maps");
    ASSERT_OK(mpjbuf_bytes(buf, &bytes, &size));
    while (fgets(line, sizeof line, maps))
        if (strstr(line, "/memfd:") &&
            sscanf(line, "%lx-%lx %*s %*s %*s %lu", &start, &end, &inode) == 3 &&
            (uintptr_t)bytes - start < end - start)
            found = (int)inode;
    fclose(maps);
    return found;
}

void nudge(int dest)
{
    send_int(0, dest, NUDGE_TAG);
}

void await_nudge(int source)
{
    receive_int(source, NUDGE_TAG);
}

double seconds(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void dawdle(uint64_t microseconds)
{
    nanosleep(&(struct timespec){.tv_sec = (time_t)(microseconds / 1000000),
                                 .tv_nsec = (long)(microseconds % 1000000 * 1000)},
              NULL);
}
