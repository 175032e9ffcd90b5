/* Writes the fuzzer's first inputs into the current folder: for each type and byte order, a section
 * of that type and then one of blobs. */
#include <mpjbuf.h>

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

static void write_seed(mpjbuf_type_t type, mpjbuf_byte_order_t order)
{
    static const unsigned char values[5 * 16] = {1, 0, 1, 1, 0, 2, 3, 4, 5, 6, 7, 8, 9};
    mpjbuf_t *buf;
    const void *bytes;
    size_t size;
    char name[64];

    if (mpjbuf_new(0, &buf) != MPJ_OK)
        errx(EXIT_FAILURE, "%s", mpj_last_error());
    mpjbuf_set_byte_order(buf, order);
    mpjbuf_put_section_header(buf, type);
    if (type != MPJBUF_BLOB)
        mpjbuf_write_as(buf, values, 5, type);
    mpjbuf_put_section_header(buf, MPJBUF_BLOB);
    mpjbuf_write_string(buf, "seed");
    mpjbuf_write_blob(buf, values, 9);
    if (mpjbuf_commit(buf) != MPJ_OK || mpjbuf_bytes(buf, &bytes, &size) != MPJ_OK)
        errx(EXIT_FAILURE, "%s", mpj_last_error());

    snprintf(name, sizeof name, "%s %d", mpjbuf_type_name(type), (int)order);
    FILE *file = fopen(name, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0)
        err(EXIT_FAILURE, "%s", name);
    mpjbuf_free(buf);
}

int main(void)
{
#define AS_SEEDS(id, name, code, size, width)   \
    write_seed(MPJBUF_##id, MPJBUF_BIG_ENDIAN); \
    write_seed(MPJBUF_##id, MPJBUF_LITTLE_ENDIAN);

    MPJBUF_ELEMENT_TYPES(AS_SEEDS)
    return EXIT_SUCCESS;
}
