/* Where a message's body lies in this rank's memory. */
#ifndef MPJDEV_BODY_H
#define MPJDEV_BODY_H

#include "hints.h"

#include <mpjbuf_ext.h>

struct body {
    uint8_t *bytes;       /* its first byte; or with a layout, the items' address */
    mpjbuf_type_t layout; /* NULL if it is one run of bytes */
};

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

#endif
