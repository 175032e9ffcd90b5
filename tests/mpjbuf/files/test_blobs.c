/* Blobs and strings, in both byte orders. */
#include "../buffers.h"

#include <stdlib.h>

static void begin_blobs(mpjbuf_t *buf, int order)
{
    ASSERT_OK(mpjbuf_set_byte_order(buf, (mpjbuf_byte_order_t)order));
    ASSERT_OK(mpjbuf_put_section_header(buf, MPJBUF_BLOB));
}

static const void *assert_next_blob(mpjbuf_t *buf, const void *expected, size_t expected_size)
{
    const void *bytes;
    size_t size;

    ASSERT_OK(mpjbuf_view_blob(buf, &bytes, &size));
    ck_assert_uint_eq(size, expected_size);
    ck_assert_mem_eq(bytes, expected, size);
    return bytes;
}

LOOP_TEST(blobs_of_every_length_come_back_aligned, 2)
{
    unsigned char pattern[200];
    mpjbuf_t *buf;
    int32_t after;

    for (size_t i = 0; i < sizeof pattern; i++)
        pattern[i] = (unsigned char)(i + 1);
    ASSERT_OK(mpjbuf_new(0, &buf));
    begin_blobs(buf, _i);
    for (size_t size = 0; size < 100; size++)
        mpjbuf_write_blob(buf, pattern + size, size);
    mpjbuf_write_section(buf, &(int32_t){7}, 1);

    ck_assert_uint_eq(turn_to_reading(buf, MPJBUF_BLOB), 100);
    for (size_t size = 0; size < 100; size++)
        ck_assert_uint_eq((uintptr_t)assert_next_blob(buf, pattern + size, size) % 8, 0);
    ASSERT_OK(mpjbuf_read_section(buf, &after, 1, NULL));
    ck_assert_int_eq(after, 7);
    mpjbuf_free(buf);
}

TEST(an_empty_last_blob_is_still_to_be_read)
{
    mpjbuf_t *buf = writing(MPJBUF_BLOB);
    const char *string;

    ASSERT_OK(mpjbuf_write_blob(buf, NULL, 0));
    ck_assert_uint_eq(turn_to_reading(buf, MPJBUF_BLOB), 1);
    ck_assert(!mpjbuf_at_end(buf));
    assert_next_blob(buf, "", 0);
    ck_assert(mpjbuf_at_end(buf));
    ASSERT_FAILS(mpjbuf_view_string(buf, &string), MPJ_EUNDERFLOW, "section 0 has no blob left");
    mpjbuf_free(buf);
}

LOOP_TEST(unread_blobs_can_be_peeked_past_and_skipped, 2)
{
    mpjbuf_t *buf;
    size_t count;

    ASSERT_OK(mpjbuf_new(0, &buf));
    begin_blobs(buf, _i);
    mpjbuf_write_string(buf, "one");
    mpjbuf_write_string(buf, "two and three");
    mpjbuf_write_section(buf, "abc", 3);
    turn_to_reading(buf, MPJBUF_BLOB);
    assert_next_blob(buf, "one", 4);
    ASSERT_OK(mpjbuf_peek_section(buf, NULL, &count));
    ck_assert_uint_eq(count, 3);
    ASSERT_FAILS(mpjbuf_get_section_header(buf, MPJBUF_BYTE, NULL), MPJ_ESTATE, "1 blob unread");
    ASSERT_OK(mpjbuf_skip_section(buf));
    ASSERT_OK(mpjbuf_get_section_header(buf, MPJBUF_BYTE, NULL));
    mpjbuf_free(buf);
}

TEST(only_a_blob_whose_one_nul_is_last_is_a_string)
{
    mpjbuf_t *buf = writing(MPJBUF_BLOB);
    const char *string = NULL;

    mpjbuf_write_blob(buf, "ab", 2);
    mpjbuf_write_blob(buf, "a\0b", 4);
    mpjbuf_write_blob(buf, "", 0);
    mpjbuf_write_string(buf, "");
    turn_to_reading(buf, MPJBUF_BLOB);
    ASSERT_FAILS(mpjbuf_view_string(buf, &string), MPJ_EFORMAT, "none of its 2 bytes is NUL");
    assert_next_blob(buf, "ab", 2);
    ASSERT_FAILS(mpjbuf_view_string(buf, &string), MPJ_EFORMAT, "byte 1 of its 4 is NUL");
    assert_next_blob(buf, "a\0b", 4);
    ASSERT_FAILS(mpjbuf_view_string(buf, &string), MPJ_EFORMAT, "none of its 0 bytes");
    assert_next_blob(buf, "", 0);
    ck_assert_ptr_null(string);
    ASSERT_OK(mpjbuf_view_string(buf, &string));
    ck_assert_str_eq(string, "");
    mpjbuf_free(buf);
}

TEST(wrapped_memory_is_filled_to_its_last_byte_and_no_further)
{
    enum {
        NEEDED = 8 + 16 + 8 + 3
    };

    for (size_t capacity = 24; capacity <= NEEDED; capacity++) {
        unsigned char memory[1 + NEEDED + 1];
        int expected = capacity == NEEDED ? MPJ_OK : MPJ_EOVERFLOW;
        mpjbuf_t *buf;

        memset(memory, 0xff, sizeof memory);
        ASSERT_OK(mpjbuf_wrap(memory + 1, capacity, &buf));
        begin_blobs(buf, MPJBUF_BIG_ENDIAN);
        ASSERT_OK(mpjbuf_write_blob(buf, "a", 1));
        ck_assert_int_eq(mpjbuf_write_blob(buf, "bcd", 3), expected);
        ck_assert_int_eq(mpjbuf_commit(buf), expected);
        for (size_t i = expected ? 1 + 17 : 1 + NEEDED; i < sizeof memory; i++)
            ck_assert_int_eq(memory[i], 0xff);
        mpjbuf_free(buf);
    }
}

static void *allocate_small(void *context, size_t *capacity)
{
    (void)context;
    return *capacity <= 512 ? malloc(*capacity) : NULL;
}

/* Spoils the bytes, so that a later use of them shows without a sanitizer. */
static void spoil_and_release(void *context, void *memory, size_t capacity)
{
    (void)context;
    explicit_bzero(memory, capacity);
    free(memory);
}

static const mpjbuf_allocator_t small_allocator = {.allocate = allocate_small,
                                                   .release = spoil_and_release};

TEST(a_failed_allocation_is_remembered_and_leaves_the_buffer_usable)
{
    static const char large[1000];
    mpjbuf_t *buf;

    ASSERT_OK(mpjbuf_new_with(&small_allocator, 0, &buf));
    begin_blobs(buf, MPJBUF_HOST_ORDER);
    ASSERT_FAILS(mpjbuf_write_blob(buf, large, sizeof large), MPJ_ENOMEM, "1016 bytes");
    ASSERT_OK(mpjbuf_write_string(buf, "small"));
    ASSERT_FAILS(mpjbuf_commit(buf), MPJ_ENOMEM, "earlier write");

    mpjbuf_clear(buf);
    begin_blobs(buf, MPJBUF_HOST_ORDER);
    mpjbuf_write_string(buf, "again");
    ck_assert_uint_eq(turn_to_reading(buf, MPJBUF_BLOB), 1);
    assert_next_blob(buf, "again", 6);
    mpjbuf_free(buf);
}

TEST(a_blob_may_come_from_the_buffer_that_grows_to_take_it)
{
    static const char text[] = "enough text to make the storage grow";
    mpjbuf_t *buf;
    char *own;

    ASSERT_OK(mpjbuf_new_with(&small_allocator, 64, &buf));
    mpjbuf_put_section_header(buf, MPJBUF_BYTE);
    ASSERT_OK(mpjbuf_reserve(buf, sizeof text, &own));
    memcpy(own, text, sizeof text);
    mpjbuf_put_section_header(buf, MPJBUF_BLOB);
    mpjbuf_write_string(buf, own);

    ASSERT_OK(mpjbuf_commit(buf));
    ASSERT_OK(mpjbuf_skip_section(buf));
    ASSERT_OK(mpjbuf_get_section_header(buf, MPJBUF_BLOB, NULL));
    assert_next_blob(buf, text, sizeof text);
    mpjbuf_free(buf);
}

TEST(misuse_is_named)
{
    mpjbuf_t *numbers = writing(MPJBUF_INT32), *blobs = writing(MPJBUF_BLOB);
    const char *string;

    ASSERT_FAILS(mpjbuf_write_string(NULL, "a"), MPJ_EINVAL, "the buffer is NULL");
    ASSERT_FAILS(mpjbuf_view_string(NULL, &string), MPJ_EINVAL, "the buffer is NULL");
    ASSERT_FAILS(mpjbuf_view_string(blobs, &string), MPJ_ESTATE, "mpjbuf_commit");
    ASSERT_FAILS(mpjbuf_write_string(blobs, NULL), MPJ_EINVAL, "the string is NULL");
    ASSERT_FAILS(mpjbuf_write_blob(blobs, NULL, 3), MPJ_EINVAL, "3 bytes is NULL");
    ASSERT_FAILS(mpjbuf_write_blob(blobs, "a", SIZE_MAX), MPJ_EINVAL, "no blob can have");
    ASSERT_FAILS(mpjbuf_commit(blobs), MPJ_EINVAL, "the string is NULL");

    ASSERT_OK(mpjbuf_commit(numbers));
    ASSERT_FAILS(mpjbuf_view_string(numbers, &string), MPJ_ESTATE, "mpjbuf_get_section_header");
    ASSERT_OK(mpjbuf_get_section_header(numbers, MPJBUF_INT32, NULL));
    ASSERT_FAILS(mpjbuf_view_string(numbers, &string), MPJ_ETYPE, "int32, not blob");
    ASSERT_FAILS(mpjbuf_view_blob(numbers, NULL, NULL), MPJ_EINVAL, "is NULL");
    ASSERT_FAILS(mpjbuf_write_string(numbers, "a"), MPJ_ESTATE, "frozen");
    mpjbuf_clear(numbers);
    mpjbuf_put_section_header(numbers, MPJBUF_INT32);
    ASSERT_FAILS(mpjbuf_write_string(numbers, "a"), MPJ_ETYPE, "int32, not blob");
    mpjbuf_free(numbers);
    mpjbuf_free(blobs);
}
