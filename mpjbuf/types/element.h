/* What the library knows of an element type beyond its size. */
#ifndef MPJBUF_ELEMENT_H
#define MPJBUF_ELEMENT_H

#include <mpjbuf_ext.h>

/* The bytes in each number of an element, which a complex has two of. It is both the unit of a
 * byte swap and the alignment. 0 where mpjbuf_element_size is. */
static inline size_t element_width(mpjbuf_type_t type)
{
#define AS_WIDTH(id, name, code, size, width) [(code) + 1] = (width),
    static const unsigned char widths[] = {MPJBUF_ELEMENT_TYPES(AS_WIDTH)};
#undef AS_WIDTH

    return (uintptr_t)type < sizeof widths ? widths[(uintptr_t)type] : 0;
}

/* MPJ_OK if a section can hold `type`, or else MPJ_EINVAL. */
int mpjb_element_check(mpjbuf_type_t type);

/* The same, and MPJ_ETYPE if its elements have no fixed size. */
int mpjb_element_check_fixed(mpjbuf_type_t type);

#endif
