/* Packs and unpacks for transports, which treat element types and derived datatypes alike. */
#include "types/datatype.h"

static int element_layout(mpjbuf_type_t type, size_t count, mpjbuf_layout_t *layout)
{
    size_t size = mpjbuf_element_size(type);
    ptrdiff_t total;

    if (!size)
        return mpjb_element_check_fixed(type);
    if (__builtin_mul_overflow(count, size, &total))
        return mpj_fail(MPJ_EINVAL, "%zu %s overflow", count, mpjbuf_type_name(type));
    *layout = (mpjbuf_layout_t){type, size, (ptrdiff_t)size, 0, true};
    return MPJ_OK;
}

int mpjbuf_type_layout(mpjbuf_type_t type, size_t count, mpjbuf_layout_t *layout)
{
    if (!layout)
        return mpj_fail(MPJ_EINVAL, "the place for the layout is NULL");
    if (!type_is_derived(type))
        return element_layout(type, count, layout);

    const struct shape *shape = &type->items.shape;
    *layout = (mpjbuf_layout_t){type->form.element, shape->size, type->items.extent, shape->offset,
                                !shape->node};
    return type_check_count(type, count);
}

void mpjbuf_pack(mpjbuf_type_t type, const void *items, size_t offset, void *to, size_t size)
{
    if (type_is_derived(type))
        items_move(&type->items, COPY_GATHER, items, offset, to, size);
    else if (size)
        mpjbuf_copy_bytes(to, (const char *)items + offset, size);
}

void mpjbuf_unpack(mpjbuf_type_t type, void *items, size_t offset, const void *from, size_t size)
{
    if (type_is_derived(type))
        items_move(&type->items, COPY_SCATTER, items, offset, from, size);
    else if (size)
        mpjbuf_copy_bytes((char *)items + offset, from, size);
}
