/* Where a message lies in this rank's memory, on its way out or in. */
#ifndef MPJDEV_BODY_H
#define MPJDEV_BODY_H

#include "hints.h"

#include <mpjbuf_ext.h>
#include <sys/param.h>

struct body {
    uint8_t *bytes;       /* its first byte; or with a layout, the items' address */
    mpjbuf_type_t layout; /* NULL if it is one run of bytes */
};

/* A message about to be sent. */
struct outgoing {
    uint64_t head;
    size_t size;
    struct body body;
};

/* What a receive may fill. */
struct target {
    mpjbuf_t *buf; /* or else an array: */
    struct body body;
    size_t capacity;     /* in bytes */
    mpjbuf_type_t type;  /* of its elements */
    unsigned size_shift; /* they have 1 << size_shift bytes */
};

static inline bool elements_agree(mpjbuf_type_t a, mpjbuf_type_t b)
{
    return a == b || a == MPJBUF_PACKED || b == MPJBUF_PACKED;
}

/* For items that have been checked. */
static inline struct target target_of_items(const void *data, size_t count, mpjbuf_type_t type,
                                            const mpjbuf_layout_t *layout)
{
    struct target array = {.body = {(uint8_t *)data, type},
                           .capacity = count * layout->size,
                           .type = layout->element,
                           .size_shift =
                               (unsigned)__builtin_ctzl(mpjbuf_element_size(layout->element))};

    if (!array.capacity)
        array.body = (struct body){0};
    else if (layout->contiguous && (count == 1 || layout->extent == (ptrdiff_t)layout->size))
        array.body =
            (struct body){.bytes = (uint8_t *)((uintptr_t)data + (uintptr_t)layout->first_byte)};
    return array;
}

ALWAYS_INLINE struct outgoing outgoing_of_array(const struct target *array)
{
    return (struct outgoing){
        mpjbuf_header_encode(array->type, array->capacity >> array->size_shift),
        MPJBUF_HEADER_SIZE + array->capacity, array->body};
}

ALWAYS_INLINE struct outgoing outgoing_of_bytes(const void *bytes, size_t size)
{
    struct outgoing message = {.size = size};

    if (size) {
        memcpy(&message.head, bytes, MPJBUF_HEADER_SIZE);
        message.body.bytes = (uint8_t *)bytes + MPJBUF_HEADER_SIZE;
    }
    return message;
}

ALWAYS_INLINE int outgoing_of_buffer(const mpjbuf_t *buf, struct outgoing *message)
{
    const void *bytes;
    size_t size;
    int result = mpjbuf_bytes(buf, &bytes, &size);

    *message = result ? (struct outgoing){0} : outgoing_of_bytes(bytes, size);
    return result;
}

ALWAYS_INLINE void body_read(const struct body *body, size_t offset, void *to, size_t size)
{
    if (UNLIKELY(body->layout))
        mpjbuf_pack(body->layout, body->bytes, offset, to, size);
    else if (size)
        mpjbuf_copy_across(to, body->bytes + offset, size);
}

ALWAYS_INLINE void body_write(const struct body *body, size_t offset, const void *from, size_t size)
{
    if (UNLIKELY(body->layout))
        mpjbuf_unpack(body->layout, body->bytes, offset, from, size);
    else if (size)
        mpjbuf_copy_across(body->bytes + offset, from, size);
}

/* Within this rank's own memory. */
static inline void body_copy(const struct body *from, size_t from_offset, const struct body *to,
                             size_t to_offset, size_t size)
{
    uint8_t piece[4096];

    if (size && !from->layout && !to->layout) {
        mpjbuf_copy_bytes(to->bytes + to_offset, from->bytes + from_offset, size);
    } else if (size && !from->layout) {
        body_write(to, to_offset, from->bytes + from_offset, size);
    } else if (size && !to->layout) {
        body_read(from, from_offset, to->bytes + to_offset, size);
    } else {
        for (size_t done = 0; done < size; done += sizeof piece) {
            body_read(from, from_offset + done, piece, MIN(size - done, sizeof piece));
            body_write(to, to_offset + done, piece, MIN(size - done, sizeof piece));
        }
    }
}

#endif
