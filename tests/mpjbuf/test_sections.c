/* Writing and reading sections, and what each misuse is told. */
#include "buffers.h"

TEST(the_macros_find_each_c_type)
{
    ck_assert(MPJBUF_TYPE_OF("text") == MPJBUF_BYTE);
    ck_assert(MPJBUF_TYPE_OF((const signed char *)0) == MPJBUF_INT8);
    ck_assert(MPJBUF_TYPE_OF((bool[]){true, false}) == MPJBUF_BOOL);
    ck_assert(MPJBUF_TYPE_OF((long long *)0) == MPJBUF_INT64);
    ck_assert(MPJBUF_TYPE_OF((double _Complex *)0) == MPJBUF_DOUBLE_COMPLEX);
    ck_assert_uint_eq(mpjbuf_element_size(MPJBUF_TYPE_OF((long *)0)), sizeof(long));
    ck_assert_uint_eq(mpjbuf_element_size(MPJBUF_TYPE_OF((size_t *)0)), sizeof(size_t));
}

TEST(sections_come_back_in_order_and_again_after_a_rewind)
{
    mpjbuf_t *buf = writing(MPJBUF_INT16);
    mpjbuf_type_t type;
    double *space;
    const double *seen;
    int16_t shorts[3];
    size_t count;

    mpjbuf_write(buf, (int16_t[]){1, 2, 3}, 3);
    mpjbuf_put_section_header(buf, MPJBUF_DOUBLE);
    ASSERT_OK(mpjbuf_reserve(buf, 1, &space));
    *space = 2.5;
    ck_assert_uint_eq(turn_to_reading(buf, MPJBUF_INT16), 3);
    ASSERT_OK(mpjbuf_peek_section(buf, &type, &count));
    ck_assert(type == MPJBUF_DOUBLE && count == 1);
    ASSERT_FAILS(mpjbuf_get_section_header(buf, type, NULL), MPJ_ESTATE, "3 int16 unread");
    ASSERT_OK(mpjbuf_skip_section(buf));
    ASSERT_OK(mpjbuf_get_section_header(buf, type, NULL));
    ck_assert(!mpjbuf_at_end(buf));
    ASSERT_OK(mpjbuf_view(buf, 1, &seen));
    ck_assert(*seen == 2.5 && mpjbuf_at_end(buf));
    ASSERT_FAILS(mpjbuf_get_section_header(buf, type, NULL), MPJ_EUNDERFLOW, "no section 2");
    ASSERT_OK(mpjbuf_rewind(buf));
    ASSERT_FAILS(mpjbuf_read_section(buf, shorts, 2, &count), MPJ_ETRUNCATE, "room for 2");
    ASSERT_OK(mpjbuf_read_section(buf, shorts, 3, &count));
    ck_assert(count == 3 && shorts[0] == 1 && shorts[2] == 3);
    mpjbuf_free(buf);
}

TEST(a_failed_read_changes_nothing)
{
    mpjbuf_t *buf = writing(MPJBUF_INT32);
    int32_t out[3] = {0};
    float other;

    mpjbuf_write(buf, (int32_t[]){7, 8}, 2);
    ASSERT_FAILS(mpjbuf_read(buf, out, 1), MPJ_ESTATE, "mpjbuf_commit");
    ASSERT_OK(mpjbuf_commit(buf));
    ASSERT_FAILS(mpjbuf_read(buf, out, 1), MPJ_ESTATE, "mpjbuf_get_section_header");
    ASSERT_FAILS(mpjbuf_get_section_header(buf, MPJBUF_FLOAT, NULL), MPJ_ETYPE,
                 "section 0 holds 2 int32, not float");
    turn_to_reading(buf, MPJBUF_INT32);
    ASSERT_FAILS(mpjbuf_read(buf, &other, 1), MPJ_ETYPE, "int32, not float");
    ASSERT_FAILS(mpjbuf_read(buf, out, 3), MPJ_EUNDERFLOW, "section 0 has 2 int32 left, not 3");
    ASSERT_FAILS(mpjbuf_read(buf, (int32_t *)NULL, 1), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjbuf_scatter(buf, out, 3, (int[]){0, 3}, 2), MPJ_EBOUNDS, "indexes[1] is 3");
    ASSERT_FAILS(mpjbuf_scatter(buf, out, 3, out + 1, 2), MPJ_EINVAL, "inside the array");
    ck_assert(!out[0] && !out[1] && !out[2]);
    ASSERT_OK(mpjbuf_read(buf, out, 2));
    ck_assert(out[0] == 7 && out[1] == 8);
    mpjbuf_free(buf);
}

TEST(the_first_failed_write_is_remembered_until_a_clear)
{
    mpjbuf_t *buf = writing(MPJBUF_INT32);
    const void *bytes;
    size_t size;

    ASSERT_FAILS(mpjbuf_bytes(buf, &bytes, &size), MPJ_ESTATE, "mpjbuf_commit");
    ASSERT_FAILS(mpjbuf_write(buf, &(float){1}, 1), MPJ_ETYPE, "int32, not float");
    ASSERT_FAILS(mpjbuf_write(buf, &(int){1}, SIZE_MAX), MPJ_EOVERFLOW, "the limit is");
    ASSERT_FAILS(mpjbuf_put_section_header(buf, NULL), MPJ_EINVAL, "NULL");
    ASSERT_OK(mpjbuf_write(buf, &(int){1}, 1));
    ASSERT_FAILS(mpjbuf_commit(buf), MPJ_ETYPE, "int32, not float");
    mpjbuf_clear(buf);
    ASSERT_FAILS(mpjbuf_write(buf, "a", 1), MPJ_ESTATE, "mpjbuf_put_section_header");
    mpjbuf_clear(buf);
    ASSERT_OK(mpjbuf_commit(buf));
    ASSERT_FAILS(mpjbuf_write_section(buf, "a", 1), MPJ_ESTATE, "frozen");
    ASSERT_FAILS(mpjbuf_bytes(buf, &bytes, &size), MPJ_ESTATE, "earlier write");
    ASSERT_FAILS(mpjbuf_write(NULL, "a", 1), MPJ_EINVAL, "NULL");
    mpjbuf_free(buf);
}

TEST(wrapped_memory_fills_exactly_and_may_be_misaligned)
{
    uint64_t memory[3] = {0};
    mpjbuf_t *buf;
    double value = 1.5;
    const double *seen;

    ASSERT_OK(mpjbuf_wrap((char *)memory + 1, 16, &buf));
    ASSERT_OK(mpjbuf_write_section(buf, &value, 1));
    turn_to_reading(buf, MPJBUF_DOUBLE);
    ASSERT_FAILS(mpjbuf_view(buf, 1, &seen), MPJ_ESTATE, "not aligned to 8");
    value = 0;
    ASSERT_OK(mpjbuf_read(buf, &value, 1));
    ck_assert(value == 1.5);
    mpjbuf_clear(buf);
    ASSERT_FAILS(mpjbuf_write_section(buf, (double[]){1, 2}, 2), MPJ_EOVERFLOW, "8 of 16 left");
    mpjbuf_free(buf);
}
