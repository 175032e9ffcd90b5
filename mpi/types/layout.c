/* Has mpjbuf build the layout of a recipe. mpjbuf's constructors take the same arguments as MPI's,
 * in the same order; lengths are known not to be negative. */
#include "types/recipe.h"

#include <stdlib.h>

enum {
    FEW_FIELDS = 8
};

static const ptrdiff_t *offsets(const struct recipe *recipe, size_t argument)
{
    return recipe->arguments[argument].numbers;
}

static const size_t *lengths(const struct recipe *recipe, size_t argument)
{
    return (const size_t *)offsets(recipe, argument);
}

static mpjbuf_type_t old_layout(const struct recipe *recipe, size_t i)
{
    return type_object(recipe->types[i])->layout;
}

static int build_struct(const struct recipe *recipe, mpjbuf_type_t *layout)
{
    mpjbuf_type_t few[FEW_FIELDS] = {0};
    mpjbuf_type_t *fields = recipe->type_count <= FEW_FIELDS
                                ? few
                                : reallocarray(NULL, recipe->type_count, sizeof *fields);

    if (!fields)
        return fail_for_memory("a struct's fields");
    for (size_t i = 0; i < recipe->type_count; i++)
        fields[i] = old_layout(recipe, i);

    int result = mpjbuf_type_struct(recipe->type_count, lengths(recipe, 1), offsets(recipe, 2),
                                    fields, layout);
    if (fields != few)
        free(fields);
    return result;
}

static int order_of(ptrdiff_t given, mpjbuf_order_t *order)
{
    *order = given == MPI_ORDER_C ? MPJBUF_ORDER_C : MPJBUF_ORDER_FORTRAN;
    if (given == MPI_ORDER_C || given == MPI_ORDER_FORTRAN)
        return MPI_SUCCESS;
    return mpj_fail(MPI_ERR_ARG, "the order %td is neither MPI_ORDER_C nor MPI_ORDER_FORTRAN",
                    given);
}

static int build_subarray(const struct recipe *recipe, mpjbuf_type_t *layout)
{
    mpjbuf_order_t order;
    int result = order_of(*offsets(recipe, 4), &order);

    return result
               ? result
               : mpjbuf_type_subarray(*lengths(recipe, 0), lengths(recipe, 1), lengths(recipe, 2),
                                      lengths(recipe, 3), order, old_layout(recipe, 0), layout);
}

static int distribution_of(ptrdiff_t given, ptrdiff_t argument, mpjbuf_distribution_t *distribution,
                           size_t *block)
{
    bool has_block = given != MPI_DISTRIBUTE_NONE && argument != MPI_DISTRIBUTE_DFLT_DARG;

    if (given < MPI_DISTRIBUTE_NONE || given > MPI_DISTRIBUTE_CYCLIC || (has_block && argument < 1))
        return mpj_fail(MPI_ERR_ARG, "there is no distribution %td with blocks of %td", given,
                        argument);
    *distribution = (mpjbuf_distribution_t)(MPJBUF_DISTRIBUTE_NONE + given - MPI_DISTRIBUTE_NONE);
    *block = has_block ? (size_t)argument : 0;
    return MPI_SUCCESS;
}

static int build_darray(const struct recipe *recipe, mpjbuf_type_t *layout)
{
    size_t ndims = *lengths(recipe, 2), blocks[MPJBUF_MAX_DIMS];
    mpjbuf_distribution_t distributions[MPJBUF_MAX_DIMS];
    mpjbuf_order_t order;
    int result = order_of(*offsets(recipe, 7), &order);

    if (ndims > MPJBUF_MAX_DIMS)
        return mpj_fail(MPI_ERR_ARG, "%zu dimensions are more than %d", ndims, MPJBUF_MAX_DIMS);
    for (size_t i = 0; i < ndims && !result; i++)
        result = distribution_of(offsets(recipe, 4)[i], offsets(recipe, 5)[i], &distributions[i],
                                 &blocks[i]);
    return result ? result
                  : mpjbuf_type_darray(*lengths(recipe, 0), *lengths(recipe, 1), ndims,
                                       lengths(recipe, 3), distributions, blocks,
                                       lengths(recipe, 6), order, old_layout(recipe, 0), layout);
}

/* Those that take a count, block lengths, displacements and one old type. */
static int build_blocks(const struct recipe *recipe, mpjbuf_type_t *layout)
{
    const size_t count = *lengths(recipe, 0), *blocks = lengths(recipe, 1);
    const ptrdiff_t *places = offsets(recipe, 2);
    mpjbuf_type_t old = old_layout(recipe, 0);

    switch (recipe->combiner) {
    case MPI_COMBINER_VECTOR:
        return mpjbuf_type_vector(count, *blocks, *places, old, layout);
    case MPI_COMBINER_HVECTOR:
        return mpjbuf_type_hvector(count, *blocks, *places, old, layout);
    case MPI_COMBINER_INDEXED:
        return mpjbuf_type_indexed(count, blocks, places, old, layout);
    case MPI_COMBINER_HINDEXED:
        return mpjbuf_type_hindexed(count, blocks, places, old, layout);
    case MPI_COMBINER_INDEXED_BLOCK:
        return mpjbuf_type_indexed_block(count, *blocks, places, old, layout);
    default:
        return mpjbuf_type_hindexed_block(count, *blocks, places, old, layout);
    }
}

int recipe_build(const struct recipe *recipe, mpjbuf_type_t *layout)
{
    switch (recipe->combiner) {
    case MPI_COMBINER_DUP:
        mpjbuf_type_retain(*layout = old_layout(recipe, 0));
        return MPI_SUCCESS;
    case MPI_COMBINER_CONTIGUOUS:
        return mpjbuf_type_contiguous(*lengths(recipe, 0), old_layout(recipe, 0), layout);
    case MPI_COMBINER_RESIZED:
        return mpjbuf_type_resized(old_layout(recipe, 0), *offsets(recipe, 0), *offsets(recipe, 1),
                                   layout);
    case MPI_COMBINER_STRUCT:
        return build_struct(recipe, layout);
    case MPI_COMBINER_SUBARRAY:
        return build_subarray(recipe, layout);
    case MPI_COMBINER_DARRAY:
        return build_darray(recipe, layout);
    default:
        return build_blocks(recipe, layout);
    }
}
