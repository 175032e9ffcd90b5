/* A datatype's life: checking and recording how it was made, answering for it, and freeing it. */
#include "types/datatype.h"

#include <stdlib.h>

static int check_datatype(mpjbuf_type_t type)
{
    return type_is_derived(type) ? MPJ_OK : mpjb_element_check_fixed(type);
}

struct form mpjb_type_form(mpjbuf_type_t type)
{
    if (type_is_derived(type))
        return type->form;

    size_t size = mpjbuf_element_size(type);
    struct range range = {0, (ptrdiff_t)size};
    return (struct form){.shape = {0, size, NULL},
                         .data = range,
                         .bounds = range,
                         .alignment = size ? mpjb_element_width(type) : 1,
                         .element = type};
}

/* ---- Making and freeing ---- */

static void check_array(struct builder *builder, const void *array, size_t count)
{
    if (!array && count)
        builder_fail(builder, MPJ_EINVAL, "an array of %zu for the datatype is NULL", count);
}

static size_t nesting_of(const struct recipe *recipe)
{
    size_t deepest = 0;

    for (size_t i = 0; i < recipe->type_count; i++)
        if (type_is_derived(recipe->types[i]) && recipe->types[i]->nesting > deepest)
            deepest = recipe->types[i]->nesting;
    return deepest + 1;
}

struct builder mpjb_type_begin(const struct recipe *recipe)
{
    struct builder builder = {0};

    for (size_t i = 0; i < MOST_NUMBER_LISTS; i++)
        check_array(&builder, recipe->numbers[i].values, recipe->numbers[i].count);
    check_array(&builder, recipe->offsets, recipe->offset_count);
    check_array(&builder, recipe->types, recipe->type_count);
    for (size_t i = 0; i < recipe->type_count && !builder.error; i++)
        builder.error = check_datatype(recipe->types[i]);
    if (!builder.error && nesting_of(recipe) > MPJBUF_MAX_NESTING)
        builder_fail(&builder, MPJ_EINVAL, "the datatype nests %zu deep, past the limit of %d",
                     nesting_of(recipe), MPJBUF_MAX_NESTING);
    return builder;
}

static mpjbuf_envelope_t envelope_of(const struct recipe *recipe)
{
    mpjbuf_envelope_t envelope = {recipe->constructor, 0, recipe->offset_count, recipe->type_count};

    for (size_t i = 0; i < MOST_NUMBER_LISTS; i++)
        envelope.numbers += recipe->numbers[i].count;
    return envelope;
}

/* Returns the end of the copy. */
static inline void *put(void *to, const void *from, size_t size)
{
    mpjbuf_copy_bytes(to, from, size);
    return (char *)to + size;
}

static void record(struct mpjbuf_type *type, const struct recipe *recipe)
{
    void *end = type->numbers = (size_t *)(type + 1);

    for (size_t i = 0; i < MOST_NUMBER_LISTS; i++)
        end = put(end, recipe->numbers[i].values, recipe->numbers[i].count * sizeof(size_t));
    type->offsets = end;
    type->types = put(end, recipe->offsets, recipe->offset_count * sizeof(ptrdiff_t));
    for (size_t i = 0; i < recipe->type_count; i++)
        mpjbuf_type_retain(type->types[i] = recipe->types[i]);
}

static size_t most_items(const struct form *form)
{
    ptrdiff_t extent = range_length(form->bounds);
    /* Further items move one end of the data, and lengthen it. */
    ptrdiff_t end = extent < 0 ? ~form->data.lower : form->data.upper;
    ptrdiff_t used = end > range_length(form->data) ? end : range_length(form->data);
    size_t by_span = extent ? (size_t)(PTRDIFF_MAX - used) / magnitude(extent) + 1 : SIZE_MAX;
    size_t by_size = form->shape.size ? PTRDIFF_MAX / form->shape.size : SIZE_MAX;

    return by_span < by_size ? by_span : by_size;
}

static int type_new(struct node *nodes, const struct recipe *recipe, const struct form *form,
                    mpjbuf_type_t *type)
{
    mpjbuf_envelope_t envelope = envelope_of(recipe);
    size_t size = sizeof **type + envelope.numbers * sizeof(size_t) +
                  envelope.offsets * sizeof(ptrdiff_t) + envelope.types * sizeof(mpjbuf_type_t);
    size_t element_size = mpjbuf_element_size(form->element);

    *type = malloc(size);
    if (!*type)
        return mpj_fail(MPJ_ENOMEM, "no memory for a datatype of %zu bytes", size);
    (*type)->items = (struct items){form->shape, range_length(form->bounds)};
    (*type)->elements = element_size ? form->shape.size / element_size : 0;
    (*type)->most_items = most_items(form);
    (*type)->form = *form;
    (*type)->nodes = nodes;
    (*type)->nesting = nesting_of(recipe);
    (*type)->envelope = envelope;
    atomic_init(&(*type)->references, 1);
    record(*type, recipe);
    (*type)->values = mpjb_type_count_values(*type);
    return MPJ_OK;
}

int mpjb_type_finish(struct builder *builder, const struct recipe *recipe, const struct form *form,
                     mpjbuf_type_t *type)
{
    mpjbuf_type_t made = NULL;

    if (!type)
        builder_fail(builder, MPJ_EINVAL, "the place for the new datatype is NULL");
    if (!builder->error)
        builder->error = type_new(builder->nodes, recipe, form, &made);
    if (builder->error)
        mpjb_nodes_free(builder->nodes);
    if (type)
        *type = made;
    return builder->error;
}

void mpjbuf_type_retain(mpjbuf_type_t type)
{
    /* Relaxed: the caller's own reference keeps the type alive meanwhile. */
    if (type_is_derived(type))
        atomic_fetch_add_explicit(&type->references, 1, memory_order_relaxed);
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
        mpjbuf_type_free(type->types[i]);
    mpjb_nodes_free(type->nodes);
    free(type);
}

/* ---- Queries ---- */

int mpjbuf_type_size(mpjbuf_type_t type, size_t *size)
{
    int error = check_datatype(type);

    if (!error && size)
        *size = mpjb_type_form(type).shape.size;
    return error;
}

static int report(mpjbuf_type_t type, struct range range, ptrdiff_t *lower_bound, ptrdiff_t *extent)
{
    int error = check_datatype(type);

    if (!error && lower_bound)
        *lower_bound = range.lower;
    if (!error && extent)
        *extent = range_length(range);
    return error;
}

int mpjbuf_type_bounds(mpjbuf_type_t type, ptrdiff_t *lower_bound, ptrdiff_t *extent)
{
    return report(type, mpjb_type_form(type).bounds, lower_bound, extent);
}

int mpjbuf_type_true_bounds(mpjbuf_type_t type, ptrdiff_t *lower_bound, ptrdiff_t *extent)
{
    return report(type, mpjb_type_form(type).data, lower_bound, extent);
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
        put(numbers, type->numbers, type->envelope.numbers * sizeof *numbers);
    if (offsets)
        put(offsets, type->offsets, type->envelope.offsets * sizeof *offsets);
    for (size_t i = 0; types && i < type->envelope.types; i++)
        mpjbuf_type_retain(types[i] = type->types[i]);
    return MPJ_OK;
}
