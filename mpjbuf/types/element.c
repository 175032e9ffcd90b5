/* Describes the element types, from the one list in mpjbuf.h. */
#include "types/element.h"

#include "copy/copy.h"
#include "types/datatype.h"

struct element {
    const char *name;
    size_t width;
};

static struct element element_of(mpjbuf_type_t type)
{
#define AS_CASE(id, name, code, size, width) \
    case (code) + 1:                         \
        return (struct element){name, width};

    switch ((uintptr_t)type) {
        MPJBUF_ELEMENT_TYPES(AS_CASE)
    default:
        return (struct element){type ? "an unknown type" : "no type", 0};
    }
}

const char *mpjbuf_type_name(mpjbuf_type_t type)
{
    return element_of(type_element(type)).name;
}

size_t mpjb_element_width(mpjbuf_type_t type)
{
    return element_of(type).width;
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
    mpjb_copy_swapped(to, from, count * mpjbuf_element_size(element), mpjb_element_width(element));
}
