/* Bytes of format version 1, which every release must read and write. They follow from
 * docs/format.md, not from the library. Add to them, and never change them. */
#include "sections.h"

#include <mpjbuf_scan.h>

#include <sys/mman.h>
#include <unistd.h>

static const struct values values[] = {
    {MPJBUF_BYTE, 2, (const uint8_t[]){1, 0xfe}},
    {MPJBUF_UINT16, 2, (const uint16_t[]){0x102, 0xfffe}},
    {MPJBUF_INT16, 2, (const int16_t[]){0x102, -2}},
    {MPJBUF_BOOL, 2, (const bool[]){1, 0}},
    {MPJBUF_INT32, 2, (const int32_t[]){0x1020304, -2}},
    {MPJBUF_INT64, 2, (const int64_t[]){0x102030405060708, -2}},
    {MPJBUF_FLOAT, 2, (const float[]){1.5F, -0.1F}},
    {MPJBUF_DOUBLE, 2, (const double[]){1.5, -0.1}},
    {MPJBUF_INT8, 2, (const int8_t[]){1, -2}},
    {MPJBUF_UINT32, 2, (const uint32_t[]){0x1020304, 0xfffffffe}},
    {MPJBUF_UINT64, 2, (const uint64_t[]){0x102030405060708, 0xfffffffffffffffe}},
    {MPJBUF_FLOAT_COMPLEX, 1, (const float[]){1.5F, -0.1F}},
    {MPJBUF_DOUBLE_COMPLEX, 1, (const double[]){1.5, -0.1}},
    {MPJBUF_PACKED, 3, (const uint8_t[]){1, 2, 3}},
};

/* clang-format off */
static const unsigned char numbers[2][251] = {
    [MPJBUF_BIG_ENDIAN] =
        "\x00\x00\x00\x00\x00\x00\x00\x02\x01\xfe\x00\x00\x00\x00\x00\x00" /* byte */
        "\x01\x00\x00\x00\x00\x00\x00\x02\x01\x02\xff\xfe\x00\x00\x00\x00" /* uint16 */
        "\x02\x00\x00\x00\x00\x00\x00\x02\x01\x02\xff\xfe\x00\x00\x00\x00" /* int16 */
        "\x03\x00\x00\x00\x00\x00\x00\x02\x01\x00\x00\x00\x00\x00\x00\x00" /* bool */
        "\x04\x00\x00\x00\x00\x00\x00\x02\x01\x02\x03\x04\xff\xff\xff\xfe" /* int32 */
        "\x05\x00\x00\x00\x00\x00\x00\x02\x01\x02\x03\x04\x05\x06\x07\x08" /* int64 */
        "\xff\xff\xff\xff\xff\xff\xff\xfe"
        "\x06\x00\x00\x00\x00\x00\x00\x02\x3f\xc0\x00\x00\xbd\xcc\xcc\xcd" /* float */
        "\x07\x00\x00\x00\x00\x00\x00\x02\x3f\xf8\x00\x00\x00\x00\x00\x00" /* double */
        "\xbf\xb9\x99\x99\x99\x99\x99\x9a"
        "\x20\x00\x00\x00\x00\x00\x00\x02\x01\xfe\x00\x00\x00\x00\x00\x00" /* int8 */
        "\x21\x00\x00\x00\x00\x00\x00\x02\x01\x02\x03\x04\xff\xff\xff\xfe" /* uint32 */
        "\x22\x00\x00\x00\x00\x00\x00\x02\x01\x02\x03\x04\x05\x06\x07\x08" /* uint64 */
        "\xff\xff\xff\xff\xff\xff\xff\xfe"
        "\x23\x00\x00\x00\x00\x00\x00\x01\x3f\xc0\x00\x00\xbd\xcc\xcc\xcd" /* float complex */
        "\x24\x00\x00\x00\x00\x00\x00\x01\x3f\xf8\x00\x00\x00\x00\x00\x00" /* double complex */
        "\xbf\xb9\x99\x99\x99\x99\x99\x9a"
        "\x26\x00\x00\x00\x00\x00\x00\x03\x01\x02\x03", /* packed */
    [MPJBUF_LITTLE_ENDIAN] =
        "\x80\x02\x00\x00\x00\x00\x00\x00\x01\xfe\x00\x00\x00\x00\x00\x00" /* byte */
        "\x81\x02\x00\x00\x00\x00\x00\x00\x02\x01\xfe\xff\x00\x00\x00\x00" /* uint16 */
        "\x82\x02\x00\x00\x00\x00\x00\x00\x02\x01\xfe\xff\x00\x00\x00\x00" /* int16 */
        "\x83\x02\x00\x00\x00\x00\x00\x00\x01\x00\x00\x00\x00\x00\x00\x00" /* bool */
        "\x84\x02\x00\x00\x00\x00\x00\x00\x04\x03\x02\x01\xfe\xff\xff\xff" /* int32 */
        "\x85\x02\x00\x00\x00\x00\x00\x00\x08\x07\x06\x05\x04\x03\x02\x01" /* int64 */
        "\xfe\xff\xff\xff\xff\xff\xff\xff"
        "\x86\x02\x00\x00\x00\x00\x00\x00\x00\x00\xc0\x3f\xcd\xcc\xcc\xbd" /* float */
        "\x87\x02\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xf8\x3f" /* double */
        "\x9a\x99\x99\x99\x99\x99\xb9\xbf"
        "\xa0\x02\x00\x00\x00\x00\x00\x00\x01\xfe\x00\x00\x00\x00\x00\x00" /* int8 */
        "\xa1\x02\x00\x00\x00\x00\x00\x00\x04\x03\x02\x01\xfe\xff\xff\xff" /* uint32 */
        "\xa2\x02\x00\x00\x00\x00\x00\x00\x08\x07\x06\x05\x04\x03\x02\x01" /* uint64 */
        "\xfe\xff\xff\xff\xff\xff\xff\xff"
        "\xa3\x01\x00\x00\x00\x00\x00\x00\x00\x00\xc0\x3f\xcd\xcc\xcc\xbd" /* float complex */
        "\xa4\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xf8\x3f" /* double complex */
        "\x9a\x99\x99\x99\x99\x99\xb9\xbf"
        "\xa6\x03\x00\x00\x00\x00\x00\x00\x01\x02\x03", /* packed */
};

/* The blob 1 2 3, an empty blob and the string "hi". */
static const unsigned char blobs[2][43] = {
    [MPJBUF_BIG_ENDIAN] =
        "\x25\0\0\0\0\0\0\3"
        "\0\0\0\0\0\0\0\3" "\1\2\3\0\0\0\0\0"
        "\0\0\0\0\0\0\0\0"
        "\0\0\0\0\0\0\0\3" "hi\0",
    [MPJBUF_LITTLE_ENDIAN] =
        "\xa5\3\0\0\0\0\0\0"
        "\3\0\0\0\0\0\0\0" "\1\2\3\0\0\0\0\0"
        "\0\0\0\0\0\0\0\0"
        "\3\0\0\0\0\0\0\0" "hi\0",
};
/* clang-format on */

LOOP_TEST(every_type_of_number_keeps_its_bytes, 2)
{
    assert_reads_as(numbers[_i], sizeof *numbers, values, COUNT_OF(values));
    assert_written_as(numbers[_i], sizeof *numbers, values, COUNT_OF(values),
                      (mpjbuf_byte_order_t)_i);
}

LOOP_TEST(blobs_and_strings_keep_their_bytes, 2)
{
    unsigned char memory[sizeof *blobs];
    const char *string;
    const void *bytes;
    size_t size;
    mpjbuf_t *buf;

    ASSERT_OK(mpjbuf_open(blobs[_i], sizeof *blobs, &buf));
    ck_assert_uint_eq(turn_to_reading(buf, MPJBUF_BLOB), 3);
    ASSERT_OK(mpjbuf_view_blob(buf, &bytes, &size));
    ck_assert(bytes == blobs[_i] + 16 && size == 3);
    ASSERT_OK(mpjbuf_view_blob(buf, &bytes, &size));
    ck_assert_uint_eq(size, 0);
    ASSERT_OK(mpjbuf_view_string(buf, &string));
    ck_assert_str_eq(string, "hi");
    mpjbuf_free(buf);

    memset(memory, 0xff, sizeof memory);
    ASSERT_OK(mpjbuf_wrap(memory, sizeof memory, &buf));
    mpjbuf_set_byte_order(buf, (mpjbuf_byte_order_t)_i);
    mpjbuf_put_section_header(buf, MPJBUF_BLOB);
    mpjbuf_write_blob(buf, "\1\2\3", 3);
    mpjbuf_write_blob(buf, NULL, 0);
    mpjbuf_write_string(buf, "hi");
    ASSERT_OK(mpjbuf_commit(buf));
    assert_bytes(buf, blobs[_i], sizeof *blobs);
    mpjbuf_free(buf);
}

LOOP_TEST(a_scan_finds_the_sections_that_a_cut_has_left_whole, 2)
{
    size_t whole = 0, end = 0;

    for (size_t size = 0; size <= sizeof *numbers; size++) {
        size_t next_start = (end + 7) / 8 * 8;
        mpjbuf_scan_t scan = {0};
        int error;

        if (size ==
            next_start + 8 + values[whole].count * mpjbuf_element_size(values[whole].type)) {
            whole++;
            end = size;
        }
        do
            error = mpjbuf_scan_section(numbers[_i], size, &scan);
        while (!error);
        ck_assert_int_eq(error, size == end ? MPJ_EUNDERFLOW : MPJ_EFORMAT);
        ck_assert_uint_eq(scan.sections, whole);
        ck_assert_uint_eq(scan.end, end);
    }
    ck_assert_uint_eq(whole, COUNT_OF(values));
}

TEST(huge_counts_and_lengths_are_refused)
{
    static const char *const claims[] = {
        "\xa4\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0\0",   /* 2^56 - 1 double complex */
        "\xa5\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0\0",   /* as many blobs */
        "\x03\0\0\0\x7f\xff\xff\xff\0\0\0\0\0\0\0\0",         /* 2^31 - 1 bool */
        "\xa5\1\0\0\0\0\0\0\xf0\xff\xff\xff\xff\xff\xff\xff", /* a blob that wraps round to 0 */
    };
    mpjbuf_t *buf;

    for (size_t i = 0; i < COUNT_OF(claims); i++)
        ASSERT_FAILS(mpjbuf_open(claims[i], 16, &buf), MPJ_EFORMAT, "section 0, at byte 0, claims");
}

TEST(only_the_listed_codes_open)
{
    for (int first = 0; first <= UINT8_MAX; first++) {
        int code = first & 0x7f;
        bool listed = code <= 7 || (code >= 32 && code <= 38);
        mpjbuf_t *buf;

        ck_assert_int_eq(mpjbuf_open((unsigned char[8]){(unsigned char)first}, 8, &buf),
                         listed ? MPJ_OK : MPJ_EFORMAT);
        mpjbuf_free(buf);
    }
}

LOOP_TEST(opening_touches_neither_numbers_nor_the_bytes_of_blobs, 2)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), size = 16 * page;
    unsigned char *memory =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    const uint64_t doubles[2] = {mpjbuf_header_encode(MPJBUF_DOUBLE, size / 8 - 1)};
    const uint64_t blob[2] = {mpjbuf_header_encode(MPJBUF_BLOB, 1), size - 16};
    mpjbuf_t *buf;

    ck_assert(memory != MAP_FAILED);
    memcpy(memory, _i ? blob : doubles, sizeof blob);
    ck_assert_int_eq(mprotect(memory + page, size - page, PROT_NONE), 0);
    ASSERT_OK(mpjbuf_open(memory, size, &buf));
    mpjbuf_free(buf);
    munmap(memory, size);
}
