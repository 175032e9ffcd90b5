/* Opens any bytes, and reads whatever opens once with each reading call. Every way must give the
 * same elements, and every array has its exact size, so that a sanitizer sees a stray access. */
#include "fuzz.h"

#include <mpjbuf_scan.h>
#include <stdlib.h>

struct section {
    mpjbuf_type_t type;
    size_t count;
    size_t size; /* of its elements */
};

/* Reads the next section, which has elements of a fixed size, into `out`. */
typedef void reading_fn(mpjbuf_t *buf, struct section section, unsigned char *out);

static void enter(mpjbuf_t *buf, struct section section)
{
    size_t count;

    REQUIRE(mpjbuf_get_section_header(buf, section.type, &count) == MPJ_OK);
    REQUIRE(count == section.count);
}

static void read_whole(mpjbuf_t *buf, struct section s, unsigned char *out)
{
    if (s.count)
        REQUIRE(mpjbuf_read_section_as(buf, out, s.count - 1, s.type, NULL) == MPJ_ETRUNCATE);
    REQUIRE(mpjbuf_read_section_as(buf, out, s.count, s.type, NULL) == MPJ_OK);
}

static void read_in_halves(mpjbuf_t *buf, struct section s, unsigned char *out)
{
    size_t half = s.count / 2;

    enter(buf, s);
    REQUIRE(mpjbuf_read_as(buf, out, s.count + 1, s.type) == MPJ_EUNDERFLOW);
    REQUIRE(mpjbuf_read_as(buf, out, half, s.type) == MPJ_OK);
    out += half * mpjbuf_element_size(s.type);
    REQUIRE(mpjbuf_read_as(buf, out, s.count - half, s.type) == MPJ_OK);
}

static void read_in_place(mpjbuf_t *buf, struct section s, unsigned char *out)
{
    const void *data;

    enter(buf, s);
    int error = mpjbuf_view_as(buf, s.count, s.type, &data);
    if (error)
        REQUIRE(error == MPJ_ESTATE && mpjbuf_read_as(buf, out, s.count, s.type) == MPJ_OK);
    else
        memcpy(out, data, s.size);
}

static void read_by_indexes(mpjbuf_t *buf, struct section s, unsigned char *out)
{
    uint32_t *indexes = allocate_exactly(s.count * sizeof *indexes);

    for (uint32_t i = 0; i < s.count; i++)
        indexes[i] = i;
    enter(buf, s);
    REQUIRE(mpjbuf_scatter_as(buf, out, s.count, indexes, s.count, MPJBUF_UINT32, s.type) ==
            MPJ_OK);
    free(indexes);
}

static void read_with_gaps(mpjbuf_t *buf, struct section s, unsigned char *out)
{
    size_t width = mpjbuf_element_size(s.type), length = s.count ? 2 * s.count - 1 : 0;
    unsigned char *spread = allocate_exactly(length * width);
    mpjbuf_dim_t every_other = {.extent = s.count, .stride = 2};

    enter(buf, s);
    REQUIRE(mpjbuf_str_scatter_as(buf, spread, length, 0, &every_other, 1, s.type) == MPJ_OK);
    for (size_t i = 0; i < s.count; i++)
        memcpy(out + i * width, spread + 2 * i * width, width);
    free(spread);
}

/* Puts the blobs one after another in `out`, and gives their size. */
static size_t read_blobs(mpjbuf_t *buf, struct section s, unsigned char *out)
{
    size_t total = 0;

    enter(buf, s);
    for (size_t i = 0, size; i < s.count; i++, total += size) {
        const char *string;
        const void *bytes;
        int error = mpjbuf_view_string(buf, &string);

        if (error) {
            REQUIRE(error == MPJ_EFORMAT);
            REQUIRE(mpjbuf_view_blob(buf, &bytes, &size) == MPJ_OK);
        } else {
            bytes = string;
            size = strlen(string) + 1;
        }
        memcpy(out + total, bytes, size);
    }
    return total;
}

/* Puts all the message's elements one after another in `out`, and gives their size. */
static size_t read_message(mpjbuf_t *buf, reading_fn *reading, unsigned char *out)
{
    struct section section;
    size_t total = 0;

    REQUIRE(mpjbuf_rewind(buf) == MPJ_OK);
    while (!mpjbuf_at_end(buf)) {
        REQUIRE(mpjbuf_peek_section(buf, &section.type, &section.count) == MPJ_OK);
        section.size = section.count * mpjbuf_element_size(section.type);
        if (section.type == MPJBUF_BLOB) {
            total += read_blobs(buf, section, out + total);
            continue;
        }

        unsigned char *exact = allocate_exactly(section.size);
        reading(buf, section, exact);
        for (size_t i = 0; section.type == MPJBUF_BOOL && i < section.size; i++)
            REQUIRE(exact[i] <= 1);
        memcpy(out + total, exact, section.size);
        total += section.size;
        free(exact);
    }
    REQUIRE(mpjbuf_peek_section(buf, NULL, NULL) == MPJ_EUNDERFLOW);
    return total;
}

static void read_every_way(const uint8_t *bytes, mpjbuf_scan_t sound)
{
    static reading_fn *const others[] = {read_in_halves, read_in_place, read_by_indexes,
                                         read_with_gaps};
    unsigned char *first = allocate_exactly(sound.end), *again = allocate_exactly(sound.end);
    mpjbuf_t *buf;

    REQUIRE(mpjbuf_open(bytes, sound.end, &buf) == MPJ_OK);
    for (size_t i = 0; i < sound.sections; i++)
        REQUIRE(mpjbuf_skip_section(buf) == MPJ_OK);
    REQUIRE(mpjbuf_at_end(buf));

    size_t total = read_message(buf, read_whole, first);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        REQUIRE(read_message(buf, others[i], again) == total && !memcmp(first, again, total));
    mpjbuf_free(buf);
    free(first);
    free(again);
}

void try_input(const uint8_t *bytes, size_t size)
{
    mpjbuf_scan_t sound = {0};
    mpjbuf_t *buf;

    while (mpjbuf_scan_section(bytes, size, &sound) == MPJ_OK)
        continue;
    REQUIRE(mpjbuf_open(bytes, size, &buf) == (sound.end == size ? MPJ_OK : MPJ_EFORMAT));
    mpjbuf_free(buf);

    /* The sound part, at an aligned address and at an odd one. */
    for (size_t shift = 0; shift < 2; shift++) {
        uint8_t *copy = allocate_exactly(shift + sound.end);

        memcpy(copy + shift, bytes, sound.end);
        read_every_way(copy + shift, sound);
        free(copy);
    }
}

/* A section of that type, and then one of blobs. */
static void write_seed_of(mpjbuf_type_t type, mpjbuf_byte_order_t order)
{
    static const unsigned char values[5 * 16] = {1, 0, 1, 1, 0, 2, 3, 4, 5, 6, 7, 8, 9};
    mpjbuf_t *buf;
    const void *bytes;
    size_t size;

    REQUIRE(mpjbuf_new(0, &buf) == MPJ_OK);
    mpjbuf_set_byte_order(buf, order);
    mpjbuf_put_section_header(buf, type);
    if (type != MPJBUF_BLOB)
        mpjbuf_write_as(buf, values, 5, type);
    mpjbuf_put_section_header(buf, MPJBUF_BLOB);
    mpjbuf_write_string(buf, "seed");
    mpjbuf_write_blob(buf, values, 9);
    REQUIRE(mpjbuf_commit(buf) == MPJ_OK && mpjbuf_bytes(buf, &bytes, &size) == MPJ_OK);
    write_seed(bytes, size);
    mpjbuf_free(buf);
}

void write_seeds(void)
{
#define AS_SEEDS(id, name, code, size, width)      \
    write_seed_of(MPJBUF_##id, MPJBUF_BIG_ENDIAN); \
    write_seed_of(MPJBUF_##id, MPJBUF_LITTLE_ENDIAN);

    MPJBUF_ELEMENT_TYPES(AS_SEEDS)
}
