/* Compares stored bytes with a table of the sections that they should hold. */
#ifndef TESTS_SECTIONS_H
#define TESTS_SECTIONS_H

#include "../buffers.h"

struct values {
    mpjbuf_type_t type;
    size_t count;
    const void *elements;
};

static inline void assert_reads_as(const void *bytes, size_t size, const struct values *sections,
                                   size_t section_count)
{
    mpjbuf_t *buf;

    ASSERT_OK(mpjbuf_open(bytes, size, &buf));
    for (const struct values *s = sections; s < sections + section_count; s++) {
        uint64_t elements[128];
        size_t element_size = mpjbuf_element_size(s->type), count;

        ck_assert_uint_le(s->count * element_size, sizeof elements);
        ASSERT_OK(mpjbuf_read_section_as(buf, elements, s->count, s->type, &count));
        ck_assert_uint_eq(count, s->count);
        ck_assert_mem_eq(elements, s->elements, count * element_size);
    }
    ck_assert(mpjbuf_at_end(buf));
    mpjbuf_free(buf);
}

static inline void assert_written_as(const void *bytes, size_t size, const struct values *sections,
                                     size_t section_count, mpjbuf_byte_order_t order)
{
    mpjbuf_t *buf;

    ASSERT_OK(mpjbuf_new(0, &buf));
    mpjbuf_set_byte_order(buf, order);
    for (const struct values *s = sections; s < sections + section_count; s++)
        mpjbuf_write_section_as(buf, s->elements, s->count, s->type);
    ASSERT_OK(mpjbuf_commit(buf));
    assert_bytes(buf, bytes, size);
    mpjbuf_free(buf);
}

#endif
