/* The stored bytes, in both orders, and the refusal of damaged ones. */
#include "buffers.h"

#include <stdlib.h>

/* Bytes 1 2 3, then the int32 0x01020304. */
static const unsigned char stored[2][28] = {
    [MPJBUF_BIG_ENDIAN] = "\0\0\0\0\0\0\0\3\1\2\3\0\0\0\0\0\4\0\0\0\0\0\0\1\1\2\3\4",
    [MPJBUF_LITTLE_ENDIAN] = "\200\3\0\0\0\0\0\0\1\2\3\0\0\0\0\0\204\1\0\0\0\0\0\0\4\3\2\1",
};

/* Two big-endian blobs, "a" and "bc", then the bool 1. */
static const unsigned char blobs[49] = "\45\0\0\0\0\0\0\2\0\0\0\0\0\0\0\1a\0\0\0\0\0\0\0"
                                       "\0\0\0\0\0\0\0\2bc\0\0\0\0\0\0\3\0\0\0\0\0\0\1\1";

LOOP_TEST(each_order_is_written_with_zero_padding_and_read, 2)
{
    unsigned char memory[sizeof stored[0]];
    mpjbuf_t *buf;
    int32_t value;

    memset(memory, 0xff, sizeof memory);
    ASSERT_OK(mpjbuf_wrap(memory, sizeof memory, &buf));
    mpjbuf_set_byte_order(buf, (mpjbuf_byte_order_t)_i);
    mpjbuf_write_section(buf, "\1\2\3", 3);
    mpjbuf_write_section(buf, &(int32_t){0x01020304}, 1);
    ASSERT_OK(mpjbuf_commit(buf));
    assert_bytes(buf, stored[_i], sizeof memory);
    mpjbuf_free(buf);

    ASSERT_OK(mpjbuf_open(stored[_i], sizeof memory, &buf));
    ASSERT_OK(mpjbuf_skip_section(buf));
    ASSERT_OK(mpjbuf_read_section(buf, &value, 1, NULL));
    ck_assert_int_eq(value, 0x01020304);
    mpjbuf_clear(buf);
    ASSERT_OK(mpjbuf_write_section(buf, &value, 1));
    mpjbuf_free(buf);
}

TEST(a_complex_number_is_swapped_part_by_part)
{
    unsigned char bytes[8] = {1, 2, 3, 4, 5, 6, 7, 8};

    mpjbuf_copy_swapped(bytes, bytes, 1, MPJBUF_FLOAT_COMPLEX);
    ck_assert_mem_eq(bytes, "\4\3\2\1\10\7\6\5", 8);
}

TEST(damage_is_refused_with_its_cause)
{
    static const struct {
        size_t at;
        unsigned char value;
        const char *words;
    } cases[] = {
        {0, 9, "Java"},
        {0, 99, "unknown type code 99"},
        {4, 0x80, "more than a big-endian"},
        {31, 200, "200 bytes for blob 1"},
        {47, 2, "claims 2 bool"},
        {48, 2, "2 for bool 0"},
    };
    unsigned char bytes[sizeof blobs];
    mpjbuf_t *buf;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        memcpy(bytes, blobs, sizeof bytes);
        bytes[cases[i].at] = cases[i].value;
        ASSERT_FAILS(mpjbuf_open(bytes, sizeof bytes, &buf), MPJ_EFORMAT, cases[i].words);
    }
    for (size_t size = 0; size <= sizeof blobs; size++) {
        bool ends_a_section = size == 0 || size == 34 || size == sizeof blobs;

        ck_assert_int_eq(mpjbuf_open(blobs, size, &buf), ends_a_section ? MPJ_OK : MPJ_EFORMAT);
        mpjbuf_free(buf);
    }
}

TEST(whatever_opens_can_be_walked_to_its_end)
{
    uint64_t seed = 1;
    size_t opened = 0;

    for (int round = 0; round < 20000; round++) {
        size_t size = random_below(&seed, 2) ? sizeof blobs : 1 + random_below(&seed, sizeof blobs);
        unsigned char *bytes = malloc(size);
        mpjbuf_t *buf;

        memcpy(bytes, blobs, size);
        for (int i = 0; i < 2; i++)
            bytes[random_below(&seed, size)] ^= (unsigned char)(1U << random_below(&seed, 8));
        opened += mpjbuf_open(bytes, size, &buf) == MPJ_OK;
        while (!mpjbuf_at_end(buf))
            ASSERT_OK(mpjbuf_skip_section(buf));
        mpjbuf_free(buf);
        free(bytes);
    }
    ck_assert_uint_gt(opened, 100);
}
