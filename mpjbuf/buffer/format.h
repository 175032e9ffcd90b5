/* The layout of a message. Sections follow each other, each at a multiple of 8 bytes, with no
 * padding after the last. A section is an 8-byte header (see mpjbuf_ext.h) and its elements. A
 * blob is an 8-byte length in its section's byte order, then its bytes, and the next blob starts
 * at a multiple of 8. */
#ifndef MPJBUF_FORMAT_H
#define MPJBUF_FORMAT_H

#include <mpjbuf_ext.h>

enum {
    FORMAT_WORD = 8
};

static inline size_t format_align(size_t offset)
{
    return (offset + FORMAT_WORD - 1) & ~(size_t)(FORMAT_WORD - 1);
}

/* Wrapped and opened memory may lie at any address. */
static inline uint64_t format_load(const unsigned char *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
    return word;
}

static inline void format_store(unsigned char *at, uint64_t word)
{
    memcpy(at, &word, sizeof word);
}

static inline mpjbuf_byte_order_t format_order(bool foreign)
{
    return (MPJBUF_HOST_ORDER == MPJBUF_BIG_ENDIAN) != foreign ? MPJBUF_BIG_ENDIAN
                                                               : MPJBUF_LITTLE_ENDIAN;
}

/* Where a blob's own bytes lie. */
struct format_blob {
    size_t offset;
    size_t size;
};

/* The blob that follows the byte before `offset` of a sound message. */
static inline struct format_blob format_blob_after(const unsigned char *bytes, size_t offset,
                                                   bool foreign)
{
    size_t at = format_align(offset);
    uint64_t length = mpjbuf_in_order(format_load(bytes + at), format_order(foreign));

    return (struct format_blob){at + FORMAT_WORD, (size_t)length};
}

/* Whether untrusted bytes are a message. Errors: MPJ_EFORMAT. */
int mpjb_format_check(const unsigned char *bytes, size_t size);

/* Where `elements`, which start at `offset` of a sound message, end. */
size_t mpjb_format_end_of(const unsigned char *bytes, size_t offset, mpjbuf_header_t elements);

#endif
