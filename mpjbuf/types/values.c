/* Counts the values in packed items. A shape has forgotten where one value ends and the next
 * begins, so this follows the constructors' arguments, down one path. */
#include "types/datatype.h"

static size_t size_of(mpjbuf_type_t type)
{
    return type_is_derived(type) ? type->items.shape.size : mpjbuf_element_size(type);
}

static size_t values_of(mpjbuf_type_t type)
{
    return type_is_derived(type) ? type->values : 1;
}

static bool is_one_value(mpjbuf_type_t type)
{
    return !type_is_derived(type) || type->envelope.constructor == MPJBUF_MADE_OPAQUE;
}

/* How many items of its old type `i` an item holds. It must not be empty. */
static size_t items_of_part(mpjbuf_type_t type, size_t i)
{
    if (type->envelope.constructor == MPJBUF_MADE_STRUCT)
        return type->numbers[1 + i];
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): nor, then, is its only old type empty */
    return size_of(type) / size_of(type->types[0]);
}

size_t mpjb_type_count_values(mpjbuf_type_t type)
{
    size_t values = 0;

    if (!size_of(type) || is_one_value(type))
        return size_of(type) ? 1 : 0;
    if (type->envelope.types == 1 && !type_is_derived(type->types[0]))
        return type->elements;
    for (size_t i = 0; i < type->envelope.types; i++)
        values += items_of_part(type, i) * values_of(type->types[i]);
    return values;
}

/* Takes whole values off *size, and gives their number. */
static size_t take_values(mpjbuf_type_t type, size_t *size)
{
    if (!size_of(type))
        return 0;

    size_t values = *size / size_of(type) * values_of(type);
    *size %= size_of(type);
    for (size_t i = 0; *size && !is_one_value(type); i++) {
        mpjbuf_type_t part = type->types[i];
        size_t items = items_of_part(type, i);

        if (*size < items * size_of(part))
            return values + take_values(part, size);
        *size -= items * size_of(part);
        values += items * values_of(part);
    }
    return values;
}

int mpjbuf_type_values(mpjbuf_type_t type, size_t size, size_t *values, size_t *left_over)
{
    int error = mpjbuf_type_size(type, NULL);

    if (error)
        return error;

    size_t taken = take_values(type, &size);
    if (values)
        *values = taken;
    if (left_over)
        *left_over = size;
    return MPJ_OK;
}
