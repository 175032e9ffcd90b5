/* Sizes that do not fit 31 or 32 bits arrive whole and are counted exactly. */
#include "observe.h"

#include <stdlib.h>
#include <sys/mman.h>

#define GIB (1024 * MIB)

static const char *lack_of_memory(void)
{
    if (SANITIZED)
        return "too large for a sanitizer";
    return available_memory() / GIB < 10 ? "it needs 10 GiB of free memory" : NULL;
}

static size_t piece_at(size_t offset, size_t size)
{
    return size - offset < MIB ? size - offset : MIB;
}

static uint8_t *pages_new(size_t size)
{
    uint8_t *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    ck_assert_ptr_ne(bytes, MAP_FAILED);
    madvise(bytes, size, MADV_HUGEPAGE); /* only to be quick */
    return bytes;
}

/* Every MiB differs, so an offset that wraps shows. */
static void assert_arrived(const uint8_t *bytes, const mpjdev_status_t *status, size_t size)
{
    ASSERT_EQUAL(status->count, size);
    ASSERT_EQUAL(status->bytes, SECTION_HEADER_SIZE + size);
    for (size_t offset = 0; offset < size; offset += MIB)
        assert_payload(bytes + offset, piece_at(offset, size), offset / MIB);
}

static void receive_into_buffer(size_t size)
{
    struct parcel in = parcel_irecv(IN_PLAIN_BUFFER, 0, 0, TAG);
    mpjdev_status_t status = parcel_wait(&in);
    const uint8_t *bytes;
    size_t count;

    ASSERT_OK(mpjbuf_get_section_header(in.buf, MPJBUF_BYTE, &count));
    ASSERT_EQUAL(count, size);
    ASSERT_OK(mpjbuf_view(in.buf, count, &bytes));
    assert_arrived(bytes, &status, size);
    parcel_free(&in);
}

JOB_TEST(messages_of_just_over_2_and_4_gib_arrive, 2, .obstacle = lack_of_memory)
{
    const size_t smaller = 2 * GIB + 3, larger = 4 * GIB + 5;
    uint8_t *bytes = pages_new(larger);
    mpjdev_status_t status;

    if (rank == 0) {
        for (size_t offset = 0; offset < larger; offset += MIB)
            memcpy(bytes + offset, payload(MIB, offset / MIB), piece_at(offset, larger));
        ASSERT_OK(mpjdev_send_array(WORLD, bytes, smaller, MPJBUF_BYTE, 1, TAG));
        ASSERT_OK(mpjdev_send_array(WORLD, bytes, larger, MPJBUF_BYTE, 1, TAG));
    } else {
        receive_into_buffer(smaller);
        ASSERT_OK(mpjdev_recv_array(WORLD, bytes, larger, MPJBUF_BYTE, 0, TAG, &status));
        assert_arrived(bytes, &status, larger);
    }
    munmap(bytes, larger);
}
