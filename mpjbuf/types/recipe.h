/* What every constructor does before and after it makes its form: checking its arguments, and
 * recording them in the new datatype. These are inline, so that each constructor is compiled for
 * the few arguments that it has. */
#ifndef MPJBUF_RECIPE_H
#define MPJBUF_RECIPE_H

#include "copy/processor.h"
#include "types/datatype.h"

enum {
    MOST_NUMBER_LISTS = 6
};

/* A constructor's arguments. */
struct recipe {
    mpjbuf_constructor_t constructor;
    struct {
        const size_t *values;
        size_t count;
    } numbers[MOST_NUMBER_LISTS];
    const ptrdiff_t *offsets;
    size_t offset_count;
    const mpjbuf_type_t *types;
    size_t type_count;
};

SPECIALISED void recipe_check_array(struct builder *builder, const void *array, size_t count)
{
    if (!array && count)
        builder_fail(builder, MPJ_EINVAL, "an array of %zu for the datatype is NULL", count);
}

SPECIALISED size_t recipe_nesting(const struct recipe *recipe)
{
    size_t deepest = 0;

    for (size_t i = 0; i < recipe->type_count; i++)
        if (type_is_derived(recipe->types[i]) && recipe->types[i]->nesting > deepest)
            deepest = recipe->types[i]->nesting;
    return deepest + 1;
}

/* A builder that has failed already if one of the recipe's arrays or types cannot be used. */
SPECIALISED struct builder recipe_begin(const struct recipe *recipe)
{
    struct builder builder = {0};

#pragma GCC unroll 6
    for (size_t i = 0; i < MOST_NUMBER_LISTS; i++)
        recipe_check_array(&builder, recipe->numbers[i].values, recipe->numbers[i].count);
    recipe_check_array(&builder, recipe->offsets, recipe->offset_count);
    recipe_check_array(&builder, recipe->types, recipe->type_count);
    for (size_t i = 0; i < recipe->type_count && !builder.error; i++)
        builder.error = type_check(recipe->types[i]);
    if (!builder.error && recipe_nesting(recipe) > MPJBUF_MAX_NESTING)
        builder_fail(&builder, MPJ_EINVAL, "the datatype nests %zu deep, past the limit of %d",
                     recipe_nesting(recipe), MPJBUF_MAX_NESTING);
    return builder;
}

SPECIALISED void recipe_record(const struct recipe *recipe, mpjbuf_type_t type)
{
    size_t *next = type->numbers;

#pragma GCC unroll 6
    for (size_t i = 0; i < MOST_NUMBER_LISTS; i++) {
        mpjbuf_copy_bytes(next, recipe->numbers[i].values, recipe->numbers[i].count * sizeof *next);
        next += recipe->numbers[i].count;
    }
    mpjbuf_copy_bytes(type->offsets, recipe->offsets, recipe->offset_count * sizeof(ptrdiff_t));
    for (size_t i = 0; i < recipe->type_count; i++)
        type_retain(type->types[i] = recipe->types[i]);
    type->nesting = recipe_nesting(recipe);
    type->values = mpjb_type_count_values(type);
}

/* Sets *type to a datatype whose arguments are still to be recorded, or fails the builder and frees
 * what it has. If it has failed already, `form` may be NULL (datatype.c). */
void mpjb_type_new(struct builder *builder, const mpjbuf_envelope_t *envelope,
                   const struct form *form, mpjbuf_type_t *type);

/* Makes the datatype, or returns the builder's failure. */
SPECIALISED int recipe_finish(struct builder *builder, const struct recipe *recipe,
                              const struct form *form, mpjbuf_type_t *type)
{
    mpjbuf_envelope_t envelope = {recipe->constructor, 0, recipe->offset_count, recipe->type_count};

#pragma GCC unroll 6
    for (size_t i = 0; i < MOST_NUMBER_LISTS; i++)
        envelope.numbers += recipe->numbers[i].count;
    mpjb_type_new(builder, &envelope, form, type);
    if (!builder->error)
        recipe_record(recipe, *type);
    return builder->error;
}

#endif
