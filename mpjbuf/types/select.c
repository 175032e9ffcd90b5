/* Checks which items of an array a buffer call names, and makes them one shape without allocating.
 * The copy engine does the checking, on an array in which each item is one byte. */
#include "types/datatype.h"

static const struct copy_block one_item = {1, 0};

/* A length that no real array could have must not let an offset overflow. */
static size_t real_length(mpjbuf_type_t type, size_t length)
{
    return length < type->most_items ? length : type->most_items;
}

static int begin_selection(mpjbuf_type_t type, size_t count, struct selection *selection)
{
    selection->items = (struct items){0};
    selection->elements = count * type->elements;
    return type_check_count(type, count);
}

int mpjb_select_region(mpjbuf_type_t type, size_t length, size_t offset, const mpjbuf_dim_t *dims,
                       size_t ndims, struct selection *selection)
{
    struct copy_loops loops;
    struct shape *shape = &selection->items.shape;
    ptrdiff_t extent = type->items.extent;
    int error =
        mpjb_copy_plan_region(one_item, real_length(type, length), offset, dims, ndims, &loops);

    if (!error)
        error = begin_selection(type, loops.count, selection);
    if (error || selection->elements == 0)
        return error;
    *shape = type->items.shape;
    shape->offset += (ptrdiff_t)offset * extent;
    mpjb_shape_repeat_in(shape, loops.block.size, extent, &selection->nodes[0]);
    for (size_t i = 0; i < loops.depth; i++)
        mpjb_shape_repeat_in(shape, loops.loop[i].count, loops.loop[i].stride * extent,
                             &selection->nodes[i + 1]);
    return MPJ_OK;
}

/* Whether the indexes lie between the lowest and highest bytes of `length` items, not none. */
static bool lies_among(struct copy_list list, mpjbuf_type_t type, const void *array, size_t length)
{
    ptrdiff_t last = (ptrdiff_t)(length - 1) * type->items.extent;
    struct shape reach = {type->form.data.lower + (last < 0 ? last : 0),
                          (size_t)range_length(type->form.data) + magnitude(last), NULL};

    return mpjb_copy_list_lies_in(&list, shape_start(&reach, array), reach.size);
}

int mpjb_select_list(mpjbuf_type_t type, size_t length, const void *indexes, size_t count,
                     mpjbuf_type_t index_type, const void *scattered_to,
                     struct selection *selection)
{
    struct copy_list list;
    struct shape item = type->items.shape;
    int error =
        mpjb_copy_plan_list(one_item, real_length(type, length), indexes, count, index_type, &list);

    if (!error)
        error = begin_selection(type, count, selection);
    if (error || selection->elements == 0)
        return error;
    if (scattered_to && lies_among(list, type, scattered_to, real_length(type, length)))
        return mpjb_indexes_in_the_way(count);
    selection->nodes[0] = (struct node){.kind = NODE_LIST,
                                        .wide = list.wide,
                                        .count = count,
                                        .stride = type->items.extent,
                                        .body = {0, item.size, item.node},
                                        .indexes = indexes,
                                        .span = SIZE_MAX};
    selection->items.shape = (struct shape){item.offset, count * item.size, selection->nodes};
    return MPJ_OK;
}

int mpjb_type_check_in_place(mpjbuf_type_t type, size_t count, const void *address)
{
    struct items items = type->items;

    if (items.shape.node || items.shape.offset ||
        (count > 1 && items.extent != (ptrdiff_t)items.shape.size))
        return mpj_fail(MPJ_ETYPE,
                        "items of size %zu and extent %td do not lie in memory as they are packed: "
                        "copy them with a read or a write",
                        items.shape.size, items.extent);
    if ((uintptr_t)address % type->form.alignment)
        return mpj_fail(
            MPJ_ESTATE,
            "the items at %p are not aligned to %zu bytes: copy them with a read or a write",
            address, type->form.alignment);
    return type_check_count(type, count);
}
