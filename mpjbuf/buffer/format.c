/* Walks a message's sections. Once mpjb_format_check has passed it, every header names a type and
 * every element lies inside it, so readers check neither again. */
#include "buffer/format.h"

#include <mpjbuf_scan.h>

#include <inttypes.h>

enum {
    FIRST_JAVA_CODE = 8,
    LAST_JAVA_CODE = 17
};

struct walk {
    const unsigned char *bytes;
    size_t size;
    size_t offset; /* never past the size */
    size_t section;
    size_t section_offset;
};

#define MALFORMED(walk, text, ...)                                            \
    mpj_fail(MPJ_EFORMAT, "section %zu, at byte %zu, " text, (walk)->section, \
             (walk)->section_offset, __VA_ARGS__)

/* Passes the padding and the word after it. False if they are not all there. */
static bool take_word(struct walk *walk, uint64_t *word)
{
    size_t at = format_align(walk->offset);

    if (at + FORMAT_WORD > walk->size)
        return false;
    *word = format_load(walk->bytes + at);
    walk->offset = at + FORMAT_WORD;
    return true;
}

static int check_blobs(struct walk *walk, mpjbuf_header_t header)
{
    for (size_t i = 0; i < header.count; i++) {
        uint64_t length;

        if (!take_word(walk, &length))
            return MALFORMED(walk, "claims %zu blobs, but the bytes end after %zu", header.count,
                             i);
        length = mpjbuf_in_order(length, format_order(header.foreign));
        if (length > walk->size - walk->offset)
            return MALFORMED(
                walk, "claims %" PRIu64 " bytes for blob %zu (byte %zu), but only %zu follow",
                length, i, walk->offset - FORMAT_WORD, walk->size - walk->offset);
        walk->offset += (size_t)length;
    }
    return MPJ_OK;
}

/* Loading any other value as a bool is undefined, so these alone are looked at one by one. */
static int check_bools(const struct walk *walk, size_t count)
{
    const unsigned char *values = walk->bytes + walk->offset;
    unsigned char bits = 0;

    for (size_t i = 0; i < count; i++)
        bits |= values[i];
    for (size_t i = 0; bits > 1 && i < count; i++)
        if (values[i] > 1)
            return MALFORMED(walk, "has %d for bool %zu (byte %zu), not 0 or 1", values[i], i,
                             walk->offset + i);
    return MPJ_OK;
}

static int check_numbers(struct walk *walk, mpjbuf_header_t header)
{
    size_t left = walk->size - walk->offset;
    size_t size;

    if (__builtin_mul_overflow(header.count, mpjbuf_element_size(header.type), &size) ||
        size > left)
        return MALFORMED(walk, "claims %zu %s, but only %zu bytes follow", header.count,
                         mpjbuf_type_name(header.type), left);

    int error = header.type == MPJBUF_BOOL ? check_bools(walk, header.count) : MPJ_OK;
    walk->offset += size;
    return error;
}

static int refuse_code(const struct walk *walk)
{
    int code = walk->bytes[walk->section_offset] & ~MPJBUF_LITTLE_ENDIAN_BIT;

    if (code >= FIRST_JAVA_CODE && code <= LAST_JAVA_CODE)
        return MALFORMED(
            walk, "holds serialised Java data (type code %d), which is not in these bytes", code);
    return MALFORMED(walk, "has the unknown type code %d", code);
}

/* Inlined, since a message may be little else than headers. */
static inline __attribute__((always_inline)) int check_section(struct walk *walk)
{
    uint64_t word;

    walk->section_offset = format_align(walk->offset);
    if (!take_word(walk, &word))
        return MALFORMED(walk, "has no whole header: the bytes end at %zu", walk->size);

    mpjbuf_header_t header = mpjbuf_header_decode(word);
    if (!header.type)
        return refuse_code(walk);
    if (header.count > mpjbuf_count_limit(format_order(header.foreign)))
        return MALFORMED(walk, "claims %zu elements, more than a big-endian header may",
                         header.count);
    return header.type == MPJBUF_BLOB ? check_blobs(walk, header) : check_numbers(walk, header);
}

int mpjb_format_check(const unsigned char *bytes, size_t size)
{
    for (struct walk walk = {.bytes = bytes, .size = size}; walk.offset < size; walk.section++) {
        int error = check_section(&walk);

        if (error)
            return error;
    }
    return MPJ_OK;
}

int mpjbuf_scan_section(const void *bytes, size_t size, mpjbuf_scan_t *scan)
{
    if (!scan || (!bytes && size))
        return mpj_fail(MPJ_EINVAL, "%s is NULL", scan ? "the memory to scan" : "the scan");
    if (size > PTRDIFF_MAX)
        return mpj_fail(MPJ_EINVAL, "no memory can have %zu bytes", size);
    if (scan->end >= size)
        return mpj_fail(MPJ_EUNDERFLOW, "there is no section %zu: the bytes end at %zu",
                        scan->sections, size);

    struct walk walk = {
        .bytes = bytes, .size = size, .offset = scan->end, .section = scan->sections};
    int error = check_section(&walk);
    if (error)
        return error;
    scan->sections++;
    scan->start = walk.section_offset;
    scan->end = walk.offset;
    scan->header = mpjbuf_header_decode(format_load(walk.bytes + scan->start));
    return MPJ_OK;
}

size_t mpjb_format_end_of(const unsigned char *bytes, size_t offset, mpjbuf_header_t elements)
{
    if (elements.type != MPJBUF_BLOB)
        return offset + elements.count * mpjbuf_element_size(elements.type);
    for (size_t i = 0; i < elements.count; i++) {
        struct format_blob blob = format_blob_after(bytes, offset, elements.foreign);

        offset = blob.offset + blob.size;
    }
    return offset;
}
