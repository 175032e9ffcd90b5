/* Describes the element types, from the one list in mpjbuf.h. */
#include "types/element.h"

#include "copy/copy.h"
#include "types/datatype.h"

const char *mpjbuf_type_name(mpjbuf_type_t type)
{
#define AS_CASE(id, name, code, size, width) \
    case (code) + 1:                         \
        return name;

    switch ((uintptr_t)type_element(type)) {
        MPJBUF_ELEMENT_TYPES(AS_CASE)
    default:
        return type ? "an unknown type" : "no type";
    }
}

int mpjb_element_check(mpjbuf_type_t type)
{
    if (!type)
        return mpj_fail(MPJ_EINVAL, "the type is NULL");
    if (!mpjbuf_is_element(type))
        return mpj_fail(MPJ_EINVAL, "the handle %p names no type", (void *)type);
    return MPJ_OK;
}

int mpjb_element_check_fixed(mpjbuf_type_t type)
{
    if (type == MPJBUF_BLOB)
        return mpj_fail(MPJ_ETYPE, "blobs have no fixed size, so they cannot be used as an array");
    return mpjb_element_check(type);
}

void mpjbuf_copy_swapped(void *to, const void *from, size_t count, mpjbuf_type_t element)
{
    mpjb_copy_swapped(to, from, count * mpjbuf_element_size(element), element_width(element));
}
