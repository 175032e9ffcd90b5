/* Buffers that MPJ Express 0.44 wrote, from the folder that EXPRESS_SAMPLES names. */
#include "sections.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static struct {
    unsigned char bytes[1024];
    size_t size;
} sample;

/* False if the test has been skipped. */
static bool load_sample(const char *name)
{
    const char *folder = getenv("EXPRESS_SAMPLES");
    char path[PATH_MAX];

    if (!folder || !*folder) {
        suite_skip("EXPRESS_SAMPLES does not name a folder of buffers that MPJ Express wrote");
        return false;
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);

    FILE *file = fopen(path, "rb");
    ck_assert_msg(file, "cannot open %s", path);
    sample.size = fread(sample.bytes, 1, sizeof sample.bytes, file);
    ck_assert(feof(file));
    fclose(file);
    return true;
}

TEST(every_java_type_is_read_and_written_alike)
{
    const struct values values[] = {
        {MPJBUF_BYTE, 3, (uint8_t[]){0x80, 0, 0x7f}},
        {MPJBUF_UINT16, 3, (uint16_t[]){0x41, 0xe9, 0x4e16}},
        {MPJBUF_INT16, 3, (int16_t[]){INT16_MIN, 258, INT16_MAX}},
        {MPJBUF_BOOL, 3, (bool[]){true, false, true}},
        {MPJBUF_INT32, 3, (int32_t[]){INT32_MIN, 0x01020304, INT32_MAX}},
        {MPJBUF_INT32, 0, ""},
        {MPJBUF_INT64, 3, (int64_t[]){INT64_MIN, 0x0102030405060708, INT64_MAX}},
        {MPJBUF_DOUBLE, 3, (double[]){-0.0, M_PI, INFINITY}},
        {MPJBUF_FLOAT, 3, (float[]){-1.5F, 0.1F, FLT_MAX}},
    };

    if (!load_sample("all-types.bin"))
        return;
    assert_reads_as(sample.bytes, sample.size, values, COUNT_OF(values));
    assert_written_as(sample.bytes, sample.size, values, COUNT_OF(values), MPJBUF_BIG_ENDIAN);
}

TEST(gathered_floats_are_read_and_written_alike)
{
    float array[50], all[110] = {[50] = 7, 9, 11, 17, 19, 21, 27, 29, 31, 37, 39, 41};
    int odd[24], even[24];
    mpjbuf_t *buf;

    if (!load_sample("sendrecv.bin"))
        return;
    for (int i = 0; i < 50; i++)
        all[i] = array[i] = (float)i;
    for (int i = 0; i < 24; i++) {
        all[62 + i] = (float)(odd[i] = 3 + 2 * i);
        all[86 + i] = (float)(even[i] = 2 + 2 * i);
    }
    assert_reads_as(sample.bytes, sample.size, &(struct values){MPJBUF_FLOAT, 110, all}, 1);

    ASSERT_OK(mpjbuf_new(0, &buf));
    mpjbuf_set_byte_order(buf, MPJBUF_BIG_ENDIAN);
    mpjbuf_write_section(buf, array, 50);
    mpjbuf_str_gather(buf, array, 50, 7, (mpjbuf_dim_t[]){{4, 10}, {3, 2}}, 2);
    mpjbuf_gather(buf, array, 50, odd, 24);
    mpjbuf_gather(buf, array, 50, even, 24);
    ASSERT_OK(mpjbuf_commit(buf));
    assert_bytes(buf, sample.bytes, sample.size);
    mpjbuf_free(buf);
}

TEST(junk_in_padding_and_spare_header_bytes_is_ignored)
{
    const struct values values[] = {{MPJBUF_BYTE, 3, "\1\2\3"},
                                    {MPJBUF_INT32, 2, (int32_t[]){7, 8}}};

    if (load_sample("reused.bin"))
        assert_reads_as(sample.bytes, sample.size, values, COUNT_OF(values));
}

TEST(a_serialised_object_is_refused_by_name)
{
    mpjbuf_t *buf;

    if (load_sample("object.bin"))
        ASSERT_FAILS(mpjbuf_open(sample.bytes, sample.size, &buf), MPJ_EFORMAT,
                     "section 1, at byte 16, holds serialised Java data");
}
