/* mpjdump, run as a user runs it, on files that the library wrote. */
#include "process.h"
#include "suite.h"

#include <mpjbuf_ext.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static mpjbuf_t *new_buffer(mpjbuf_byte_order_t order)
{
    mpjbuf_t *buf;

    ASSERT_OK(mpjbuf_new(0, &buf));
    ASSERT_OK(mpjbuf_set_byte_order(buf, order));
    return buf;
}

/* Saves and frees the buffer, then runs a script with mpjdump as $0 and the file as $1. */
static struct run_result run_on(mpjbuf_t *buf, const char *script)
{
    int fd = memfd_create("saved", 0);
    const void *bytes;
    size_t size;
    char path[32];

    ASSERT_OK(mpjbuf_commit(buf));
    ASSERT_OK(mpjbuf_bytes(buf, &bytes, &size));
    ck_assert_int_eq(write(fd, bytes, size), (ssize_t)size);
    mpjbuf_free(buf);
    snprintf(path, sizeof path, "/dev/fd/%d", fd);

    struct run_result result =
        run_program((const char *[]){"sh", "-c", script, MPJDUMP, path, NULL},
                    (const char *[]){"LC_ALL=C", NULL}, NULL, 60);
    close(fd);
    return result;
}

static void expect(mpjbuf_t *buf, const char *script, int status, const char *out, const char *err)
{
    struct run_result result = run_on(buf, script);

    ck_assert_str_eq(result.err, err);
    ck_assert_str_eq(result.out, out);
    ck_assert_int_eq(result.status, status);
    run_result_free(&result);
}

static mpjbuf_t *two_sections(void)
{
    mpjbuf_t *buf = new_buffer(MPJBUF_BIG_ENDIAN);

    mpjbuf_write_section(buf, (int32_t[]){7, -8, 9}, 3);
    mpjbuf_set_byte_order(buf, MPJBUF_LITTLE_ENDIAN);
    mpjbuf_write_section(buf, (bool[]){true, false}, 2);
    return buf;
}

#define FIRST_SECTION "section 0 at byte 0: 3 int32, big-endian\n  7 -8 9\n"

LOOP_TEST(a_file_or_standard_input_is_listed, 3)
{
    const char *scripts[] = {"\"$0\" $1", "\"$0\" - <$1", "cat $1 | \"$0\" -"};

    expect(two_sections(), scripts[_i], 0,
           FIRST_SECTION "section 1 at byte 24: 2 bool, little-endian\n  true false\n"
                         "2 sections, 34 bytes\n",
           "");
}

TEST(an_empty_file_has_no_sections)
{
    expect(new_buffer(MPJBUF_BIG_ENDIAN), "\"$0\" $1", 0, "0 sections, 0 bytes\n", "");
}

LOOP_TEST(every_type_shows_its_values, 2)
{
    mpjbuf_t *buf = new_buffer((mpjbuf_byte_order_t)_i);

    mpjbuf_write_section(buf, "\33\377", 2);
    mpjbuf_write_section(buf, &(int8_t){INT8_MIN}, 1);
    mpjbuf_write_section(buf, &(int16_t){INT16_MIN}, 1);
    mpjbuf_write_section(buf, &(int64_t){INT64_MIN}, 1);
    mpjbuf_write_section(buf, &(uint16_t){UINT16_MAX - 1}, 1);
    mpjbuf_write_section(buf, &(uint32_t){UINT32_MAX - 1}, 1);
    mpjbuf_write_section(buf, &(uint64_t){UINT64_MAX - 1}, 1);
    mpjbuf_write_section(buf, (float[]){0.1F, -0.0F, INFINITY, NAN}, 4);
    mpjbuf_write_section_as(buf, &(uint32_t){0xff800001}, 1, MPJBUF_FLOAT);
    mpjbuf_write_section(buf, (double[]){0.1, 0.30000000000000004}, 2);
    mpjbuf_write_section_as(buf, (float[]){1, -2.5F}, 1, MPJBUF_FLOAT_COMPLEX);
    mpjbuf_write_section_as(buf, (double[]){-1, 0.1}, 1, MPJBUF_DOUBLE_COMPLEX);
    mpjbuf_write_section_as(buf, "ab", 2, MPJBUF_PACKED);
    expect(buf, "\"$0\" $1 | grep -v section", 0,
           "  1b ff\n  -128\n  -32768\n  -9223372036854775808\n  65534\n  4294967294\n"
           "  18446744073709551614\n  0.1 -0 inf nan\n  -nan(0x1)\n  0.1 0.30000000000000004\n"
           "  1-2.5i\n  -1+0.1i\n  61 62\n",
           "");
}

TEST(floats_and_doubles_read_back_exactly)
{
    enum {
        COUNT = 5000
    };
    static union {
        float values[COUNT];
        uint32_t bits[COUNT];
    } floats;
    static union {
        double values[COUNT];
        uint64_t bits[COUNT];
    } doubles;
    mpjbuf_t *buf = new_buffer(MPJBUF_BIG_ENDIAN);
    uint64_t seed = 1;

    for (size_t i = 0; i < COUNT; i++) { /* any finite positive number */
        floats.bits[i] = (uint32_t)random_below(&seed, 0x7f800000);
        doubles.bits[i] = random_below(&seed, 0x7ff0000000000000);
    }
    mpjbuf_write_section(buf, floats.values, COUNT);
    mpjbuf_write_section(buf, doubles.values, COUNT);

    struct run_result result = run_on(buf, "\"$0\" --all $1 | grep -v section");
    char *text = result.out;
    for (size_t i = 0; i < COUNT; i++)
        ck_assert(strtof(text, &text) == floats.values[i]);
    for (size_t i = 0; i < COUNT; i++)
        ck_assert(strtod(text, &text) == doubles.values[i]);
    run_result_free(&result);
}

TEST(blobs_never_show_control_characters)
{
    mpjbuf_t *buf = new_buffer(MPJBUF_BIG_ENDIAN);

    mpjbuf_put_section_header(buf, MPJBUF_BLOB);
    mpjbuf_write_string(buf, "\"a\\\n\33[2J\177\233");
    mpjbuf_write_blob(buf, "a\0b", 4);
    mpjbuf_write_blob(buf, NULL, 0);
    expect(buf, "\"$0\" $1 | grep -v section", 0,
           "  string \"\\\"a\\\\\\x0a\\x1b[2J\\x7f\\x9b\"\n  4 bytes \"a\\x00b\\x00\"\n  0 bytes "
           "\"\"\n",
           "");
}

LOOP_TEST(long_sections_and_blobs_are_cut_short_unless_all_is_asked_for, 2)
{
    static char text[100000];
    mpjbuf_t *buf = new_buffer(MPJBUF_BIG_ENDIAN);

    memset(text, 'z', sizeof text);
    mpjbuf_write_section(buf, text, sizeof text);
    mpjbuf_put_section_header(buf, MPJBUF_BLOB);
    mpjbuf_write_blob(buf, text, sizeof text);
    if (_i)
        expect(buf, "cat $1 | \"$0\" --all - | grep -oE '7a|z|more' | wc -l", 0, "200000\n", "");
    else
        expect(buf, "\"$0\" $1 | grep -oE '[0-9]+ more'", 0, "99968 more\n99936 more\n", "");
}

TEST(a_damaged_file_shows_its_sound_part_and_where_it_goes_wrong)
{
    expect(
        two_sections(), "head -c 33 $1 | \"$0\" -", 1, FIRST_SECTION,
        "mpjdump: standard input: section 1, at byte 24, claims 2 bool, but only 1 bytes follow\n"
        "mpjdump: 20 of its 33 bytes are sound\n");
    expect(
        two_sections(), "(head -c 33 $1; printf A) | \"$0\" -", 1, FIRST_SECTION,
        "mpjdump: standard input: section 1, at byte 24, has 65 for bool 1 (byte 33), not 0 or 1\n"
        "mpjdump: 20 of its 34 bytes are sound\n");
}

TEST(other_trouble_is_named_and_has_its_own_status)
{
    expect(two_sections(), "\"$0\" ./absent", 2, "",
           "mpjdump: ./absent: No such file or directory\n");
    expect(two_sections(), "\"$0\" .", 2, "", "mpjdump: .: Is a directory\n");
    expect(two_sections(), "\"$0\" $1 >/dev/full", 2, "",
           "mpjdump: standard output: No space left on device\n");
    expect(two_sections(), "\"$0\"", 2, "",
           "mpjdump: name one file, not 0; usage: mpjdump [--all] FILE\n");
    expect(two_sections(), "\"$0\" --bogus $1 2>/dev/null", 2, "", "");
}

TEST(it_gives_its_usage_and_version)
{
    expect(two_sections(), "\"$0\" --help | head -n 1; \"$0\" --version", 0,
           "Usage: mpjdump [--all] FILE\nmpjdump " MPJ_VERSION "\n", "");
}
