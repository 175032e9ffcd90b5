/* Checks a constructor's arguments, and writes them down as a recipe. This is inline, so that each
 * constructor is compiled for the kinds and counts that it has. */
#ifndef MPI_CONSTRUCTION_H
#define MPI_CONSTRUCTION_H

#include "types/recipe.h"

#include <stdlib.h>

struct argument {
    enum number_kind kind;
    const void *numbers;
    MPI_Count count;
    int if_negative; /* the error class, or MPI_SUCCESS if that is allowed */
};

/* A constructor's arguments, in their order, as the caller gave them. */
struct construction {
    int combiner;
    const MPI_Datatype *types;
    MPI_Count type_count;
    const struct argument *arguments;
    size_t argument_count;
};

ALWAYS_INLINE MPI_Count argument_at(struct argument argument, MPI_Count i)
{
    if (argument.kind == INTEGERS)
        return ((const int *)argument.numbers)[i];
    if (argument.kind == ADDRESSES)
        return ((const MPI_Aint *)argument.numbers)[i];
    return ((const MPI_Count *)argument.numbers)[i];
}

/* With no early exit, so that it is a vector loop. */
ALWAYS_INLINE bool argument_has_negative(struct argument argument)
{
    MPI_Count bits = 0;

    for (MPI_Count i = 0; i < argument.count; i++)
        bits |= argument_at(argument, i);
    return bits < 0;
}

ALWAYS_INLINE int argument_check(struct argument argument, size_t position)
{
    MPI_Count i = 0;

    if (argument.count && !argument.numbers)
        return mpj_fail(MPI_ERR_ARG, "argument %zu is NULL", position);
    if (!argument.if_negative || !argument_has_negative(argument))
        return MPI_SUCCESS;
    while (argument_at(argument, i) >= 0)
        i++;
    return mpj_fail(argument.if_negative, "argument %zu has %lld, but must not be negative",
                    position, (long long)argument_at(argument, i));
}

/* In order, since an array's length is an argument before it. */
ALWAYS_INLINE int construction_check(const struct construction *construction)
{
    int result = check_running();

#pragma GCC unroll 8
    for (size_t i = 0; i < construction->argument_count; i++)
        result = result ? result : argument_check(construction->arguments[i], i + 1);
    if (!result && construction->type_count)
        result = check_pointer(construction->types, "datatypes");
    for (MPI_Count i = 0; i < construction->type_count && !result; i++)
        result = type_find(construction->types[i], &(type_t *){NULL});
    return result;
}

ALWAYS_INLINE size_t construction_recipe_size(const struct construction *construction)
{
    size_t size = sizeof(struct recipe) + (size_t)construction->type_count * sizeof(MPI_Datatype);

#pragma GCC unroll 8
    for (size_t i = 0; i < construction->argument_count; i++)
        size += (size_t)construction->arguments[i].count * sizeof(ptrdiff_t);
    return size;
}

ALWAYS_INLINE void construction_record(const struct construction *construction,
                                       struct recipe *recipe)
{
    ptrdiff_t *next = (ptrdiff_t *)(recipe + 1);

#pragma GCC unroll 8
    for (size_t i = 0; i < construction->argument_count; i++) {
        struct argument argument = construction->arguments[i];

        recipe->arguments[i] = (struct ingredient){argument.kind, next, (size_t)argument.count};
        for (MPI_Count j = 0; j < argument.count; j++)
            *next++ = (ptrdiff_t)argument_at(argument, j);
    }
    recipe->argument_count = construction->argument_count;
    recipe->combiner = construction->combiner;
    recipe->types = (MPI_Datatype *)next;
    recipe->type_count = (size_t)construction->type_count;
    for (MPI_Count i = 0; i < construction->type_count; i++)
        type_retain(type_object(recipe->types[i] = construction->types[i]));
}

ALWAYS_INLINE int type_make(const struct construction *construction, MPI_Datatype *made)
{
    int result = check_pointer(made, "new datatype");

    if (result || (result = construction_check(construction)))
        return result;

    type_t *type = malloc(sizeof *type + construction_recipe_size(construction));
    if (!type)
        return fail_for_memory("a datatype");
    construction_record(construction, (struct recipe *)(type + 1));
    return type_build(type, made);
}

#endif
