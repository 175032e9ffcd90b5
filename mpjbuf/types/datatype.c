/* A datatype's life: allocating it, answering for it, and freeing it. */
#include "shapes/memory.h"
#include "types/recipe.h"

/* ---- Making and freeing ---- */

static size_t most_items(const struct form *form)
{
    ptrdiff_t extent = range_length(form->bounds);
    /* Further items move one end of the data, and lengthen it. */
    ptrdiff_t end = extent < 0 ? ~form->data.lower : form->data.upper;
    ptrdiff_t used = end > range_length(form->data) ? end : range_length(form->data);
    size_t by_span = extent ? (size_t)(PTRDIFF_MAX - used) / magnitude(extent) + 1 : SIZE_MAX;
    size_t size;

    if (!__builtin_mul_overflow(by_span, form->shape.size, &size) && size <= PTRDIFF_MAX)
        return by_span;
    return PTRDIFF_MAX / form->shape.size;
}

static void set_form(mpjbuf_type_t type, const struct form *form)
{
    size_t element_size = mpjbuf_element_size(form->element); /* a power of two */

    type->elements = element_size ? form->shape.size >> __builtin_ctzll(element_size) : 0;
    type->most_items = most_items(form);
    type->form = *form;
    type->items = (struct items){form->shape, range_length(form->bounds)};
}

static size_t allocation_size(const mpjbuf_envelope_t *envelope)
{
    return sizeof(struct mpjbuf_type) + envelope->numbers * sizeof(size_t) +
           envelope->offsets * sizeof(ptrdiff_t) + envelope->types * sizeof(mpjbuf_type_t);
}

static mpjbuf_type_t allocate(struct builder *builder, const mpjbuf_envelope_t *envelope)
{
    size_t size = allocation_size(envelope);
    mpjbuf_type_t type = memory_take(size);

    if (!type) {
        builder_fail(builder, MPJ_ENOMEM, "no memory for a datatype of %zu bytes", size);
        return NULL;
    }
    type->nodes = builder->nodes;
    type->envelope = *envelope;
    type->numbers = (size_t *)(type + 1);
    type->offsets = (ptrdiff_t *)(type->numbers + envelope->numbers);
    type->types = (mpjbuf_type_t *)(type->offsets + envelope->offsets);
    atomic_init(&type->references, 1);
    return type;
}

void mpjb_type_new(struct builder *builder, const mpjbuf_envelope_t *envelope,
                   const struct form *form, mpjbuf_type_t *type)
{
    if (!type)
        builder_fail(builder, MPJ_EINVAL, "the place for the new datatype is NULL");
    else if ((*type = builder->error ? NULL : allocate(builder, envelope)))
        set_form(*type, form);
    if (builder->error)
        mpjb_nodes_free(builder->nodes);
}

void mpjbuf_type_retain(mpjbuf_type_t type)
{
    type_retain(type);
}

/* Pairs with itself in other threads: the last one sees that their uses are over. A sole holder
 * needs no decrement, since nobody else could take a reference. */
static bool drop_was_last(mpjbuf_type_t type)
{
    return atomic_load_explicit(&type->references, memory_order_acquire) == 1 ||
           atomic_fetch_sub_explicit(&type->references, 1, memory_order_acq_rel) == 1;
}

void mpjbuf_type_free(mpjbuf_type_t type)
{
    if (!type_is_derived(type) || !drop_was_last(type))
        return;
    for (size_t i = 0; i < type->envelope.types; i++)
        if (type_is_derived(type->types[i]))
            mpjbuf_type_free(type->types[i]);
    mpjb_nodes_free(type->nodes);
    memory_give_back(type, allocation_size(&type->envelope));
}

/* ---- Queries ---- */

int mpjbuf_type_size(mpjbuf_type_t type, size_t *size)
{
    int error = type_check(type);

    if (!error && size)
        *size = type_form(type).shape.size;
    return error;
}

static int report(mpjbuf_type_t type, struct range range, ptrdiff_t *lower_bound, ptrdiff_t *extent)
{
    int error = type_check(type);

    if (!error && lower_bound)
        *lower_bound = range.lower;
    if (!error && extent)
        *extent = range_length(range);
    return error;
}

int mpjbuf_type_bounds(mpjbuf_type_t type, ptrdiff_t *lower_bound, ptrdiff_t *extent)
{
    return report(type, type_form(type).bounds, lower_bound, extent);
}

int mpjbuf_type_true_bounds(mpjbuf_type_t type, ptrdiff_t *lower_bound, ptrdiff_t *extent)
{
    return report(type, type_form(type).data, lower_bound, extent);
}

int mpjbuf_type_envelope(mpjbuf_type_t type, mpjbuf_envelope_t *envelope)
{
    int error = mpjb_element_check(type_element(type));

    if (!error && envelope)
        *envelope = type_is_derived(type) ? type->envelope
                                          : (mpjbuf_envelope_t){.constructor = MPJBUF_MADE_NAMED};
    return error;
}

int mpjbuf_type_contents(mpjbuf_type_t type, size_t *numbers, ptrdiff_t *offsets,
                         mpjbuf_type_t *types)
{
    if (!type_is_derived(type))
        return mpj_fail(MPJ_EINVAL, "%s was not made by a constructor", mpjbuf_type_name(type));
    if (numbers)
        mpjbuf_copy_bytes(numbers, type->numbers, type->envelope.numbers * sizeof *numbers);
    if (offsets)
        mpjbuf_copy_bytes(offsets, type->offsets, type->envelope.offsets * sizeof *offsets);
    for (size_t i = 0; types && i < type->envelope.types; i++)
        mpjbuf_type_retain(types[i] = type->types[i]);
    return MPJ_OK;
}
