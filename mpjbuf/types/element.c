/* Describes the element types, from the one list in mpjbuf.h. */
#include "types/element.h"

#include "copy/copy.h"

struct element {
    const char *name;
    size_t width;
};

#define AS_ROW(id, name, code, size, width) [code] = {name, width},
static const struct element elements[] = {MPJBUF_ELEMENT_TYPES(AS_ROW)};

static const struct element *element_of(mpjbuf_type_t type)
{
    static const struct element none = {"no type", 0};
    static const struct element unknown = {"an unknown type", 0};

    if (mpjbuf_is_element(type))
        return &elements[(uintptr_t)type - 1];
    return type ? &unknown : &none;
}

const char *mpjbuf_type_name(mpjbuf_type_t type)
{
    return element_of(type)->name;
}

size_t mpjb_element_width(mpjbuf_type_t type)
{
    return element_of(type)->width;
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
