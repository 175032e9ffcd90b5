/* Short ways to get a buffer into a known state, and memory that shows a stray access. */
#ifndef TESTS_BUFFERS_H
#define TESTS_BUFFERS_H

#include <mpjbuf_ext.h>
#include <suite.h>
#include <sys/mman.h>

/* Any access just outside it faults. `size` is a multiple of any page size. */
static inline unsigned char *guarded_room(size_t size)
{
    unsigned char *pages = mmap(NULL, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    ck_assert(pages != MAP_FAILED && mprotect(pages + size, size, PROT_READ | PROT_WRITE) == 0);
    return pages + size;
}

static inline mpjbuf_t *writing(mpjbuf_type_t type)
{
    mpjbuf_t *buf;

    ASSERT_OK(mpjbuf_new(0, &buf));
    ASSERT_OK(mpjbuf_put_section_header(buf, type));
    return buf;
}

/* Commits, enters the first section and gives its count. */
static inline size_t turn_to_reading(mpjbuf_t *buf, mpjbuf_type_t type)
{
    size_t count;

    ASSERT_OK(mpjbuf_commit(buf));
    ASSERT_OK(mpjbuf_get_section_header(buf, type, &count));
    return count;
}

static inline const void *assert_bytes(const mpjbuf_t *buf, const void *expected,
                                       size_t expected_size)
{
    const void *bytes;
    size_t size;

    ASSERT_OK(mpjbuf_bytes(buf, &bytes, &size));
    ck_assert_uint_eq(size, expected_size);
    ck_assert_mem_eq(bytes, expected, size);
    return bytes;
}

#endif
