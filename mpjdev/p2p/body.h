/* Where a message's body lies in this rank's memory. */
#ifndef MPJDEV_BODY_H
#define MPJDEV_BODY_H

#include <mpjbuf_ext.h>

struct body {
    uint8_t *bytes;
};

static inline void body_read(const struct body *body, size_t offset, void *to, size_t size)
{
    if (size)
        mpjbuf_copy_bytes(to, body->bytes + offset, size);
}

static inline void body_write(const struct body *body, size_t offset, const void *from, size_t size)
{
    if (size)
        mpjbuf_copy_bytes(body->bytes + offset, from, size);
}

#endif
