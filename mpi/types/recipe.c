/* Records a constructor's arguments, and gives them back. */
#include "types/recipe.h"

static MPI_Count number_at(const struct argument *argument, MPI_Count i)
{
    if (argument->kind == INTEGERS)
        return ((const int *)argument->numbers)[i];
    if (argument->kind == ADDRESSES)
        return ((const MPI_Aint *)argument->numbers)[i];
    return ((const MPI_Count *)argument->numbers)[i];
}

/* With no early exit, so that it is a vector loop. */
static bool has_negative(const struct argument *argument)
{
    MPI_Count bits = 0;

    if (argument->count == 1)
        return number_at(argument, 0) < 0;
    for (MPI_Count i = 0; i < argument->count; i++)
        bits |= number_at(argument, i);
    return bits < 0;
}

static int check_argument(const struct argument *argument, size_t position)
{
    MPI_Count i = 0;

    if (argument->count && !argument->numbers)
        return mpj_fail(MPI_ERR_ARG, "argument %zu is NULL", position);
    if (!argument->if_negative || !has_negative(argument))
        return MPI_SUCCESS;
    while (number_at(argument, i) >= 0)
        i++;
    return mpj_fail(argument->if_negative, "argument %zu has %lld, but must not be negative",
                    position, (long long)number_at(argument, i));
}

/* In order, since an array's length is an argument before it. */
int construction_check(const struct construction *construction)
{
    int result = check_running();

    for (size_t i = 0; i < construction->argument_count && !result; i++)
        result = check_argument(&construction->arguments[i], i + 1);
    if (!result && construction->type_count)
        result = check_pointer(construction->types, "datatypes");
    for (MPI_Count i = 0; i < construction->type_count && !result; i++)
        result = type_find(construction->types[i], &(type_t *){NULL});
    return result;
}

size_t recipe_size(const struct construction *construction)
{
    size_t size = sizeof(struct recipe) + (size_t)construction->type_count * sizeof(MPI_Datatype);

    for (size_t i = 0; i < construction->argument_count; i++)
        size += (size_t)construction->arguments[i].count * sizeof(ptrdiff_t);
    return size;
}

static void widen(struct argument argument, ptrdiff_t *numbers)
{
    if (argument.count == 1) /* most are, and a vector loop is slow to start */
        *numbers = (ptrdiff_t)number_at(&argument, 0);
    else
        for (MPI_Count i = 0; i < argument.count; i++)
            numbers[i] = (ptrdiff_t)number_at(&argument, i);
}

void recipe_record(const struct construction *construction, struct recipe *recipe)
{
    ptrdiff_t *next = (ptrdiff_t *)(recipe + 1);

    for (size_t i = 0; i < construction->argument_count; i++) {
        const struct argument argument = construction->arguments[i];

        recipe->arguments[i] = (struct ingredient){argument.kind, next, (size_t)argument.count};
        widen(argument, next);
        next += argument.count;
    }
    recipe->argument_count = construction->argument_count;
    recipe->combiner = construction->combiner;
    recipe->types = (MPI_Datatype *)next;
    recipe->type_count = (size_t)construction->type_count;
    for (size_t i = 0; i < recipe->type_count; i++)
        type_retain(type_object(recipe->types[i] = construction->types[i]));
}

void recipe_release(const struct recipe *recipe)
{
    for (size_t i = 0; i < recipe->type_count; i++)
        if (type_object(recipe->types[i])->recipe)
            type_release(type_object(recipe->types[i]));
}

/* ---- Decoding ---- */

struct envelope {
    int combiner;
    MPI_Count numbers[NUMBER_KINDS], types;
    const struct recipe *recipe;
};

static int envelope_of(MPI_Datatype handle, bool is_large, struct envelope *envelope)
{
    type_t *type;
    int result = type_find(handle, &type);
    const struct recipe *recipe = type->recipe;

    *envelope = (struct envelope){.combiner = MPI_COMBINER_NAMED};
    if (result || !recipe)
        return result;
    *envelope = (struct envelope){recipe->combiner, {0}, (MPI_Count)recipe->type_count, recipe};
    for (size_t i = 0; i < recipe->argument_count; i++)
        envelope->numbers[recipe->arguments[i].kind] += (MPI_Count)recipe->arguments[i].count;
    if (envelope->numbers[LARGE_NUMBERS] && !is_large)
        return mpj_fail(MPI_ERR_TYPE, "a _c call made the datatype, so only one can decode it");
    return MPI_SUCCESS;
}

static int check_room(MPI_Count needed, MPI_Count room, const void *array, const char *name)
{
    if (room < needed)
        return mpj_fail(MPI_ERR_ARG, "the datatype has %lld %s, but there is room for %lld",
                        (long long)needed, name, (long long)room);
    return needed ? check_pointer(array, name) : MPI_SUCCESS;
}

static void give_contents(const struct recipe *recipe, int *integers, MPI_Aint *addresses,
                          MPI_Count *counts, MPI_Datatype *types)
{
    for (const struct ingredient *next = recipe->arguments;
         next < recipe->arguments + recipe->argument_count; next++) {
        for (size_t i = 0; i < next->count; i++) {
            if (next->kind == INTEGERS)
                *integers++ = (int)next->numbers[i];
            else if (next->kind == ADDRESSES)
                *addresses++ = next->numbers[i];
            else
                *counts++ = next->numbers[i]; /* NOLINT(clang-analyzer-core.NullDereference) */
        }
    }
    for (size_t i = 0; i < recipe->type_count; i++)
        type_retain(type_object(types[i] = recipe->types[i]));
}

/* `room` has the arrays' lengths. */
static int contents(MPI_Datatype handle, bool is_large, struct envelope room, int *integers,
                    MPI_Aint *addresses, MPI_Count *counts, MPI_Datatype *types)
{
    struct envelope has;
    int result = envelope_of(handle, is_large, &has);

    if (result)
        return result;
    if (!has.recipe)
        return mpj_fail(MPI_ERR_TYPE, "a predefined datatype has no contents");
    if (check_room(has.numbers[INTEGERS], room.numbers[INTEGERS], integers, "integers") ||
        check_room(has.numbers[ADDRESSES], room.numbers[ADDRESSES], addresses, "addresses") ||
        check_room(has.numbers[LARGE_NUMBERS], room.numbers[LARGE_NUMBERS], counts,
                   "large counts") ||
        check_room(has.types, room.types, types, "datatypes"))
        return MPI_ERR_ARG;
    give_contents(has.recipe, integers, addresses, counts, types);
    return MPI_SUCCESS;
}

CALL(MPI_Type_get_envelope, MPI_Datatype type, int *integers, int *addresses, int *types,
     int *combiner)
{
    struct envelope has;
    int result = envelope_of(type, false, &has);

    if (!result && (ANSWER(integers, (int)has.numbers[INTEGERS]) ||
                    ANSWER(addresses, (int)has.numbers[ADDRESSES]) ||
                    ANSWER(types, (int)has.types) || ANSWER(combiner, has.combiner)))
        result = MPI_ERR_ARG;
    return PLAIN_OUTCOME(result);
}

CALL(MPI_Type_get_envelope_c, MPI_Datatype type, MPI_Count *integers, MPI_Count *addresses,
     MPI_Count *counts, MPI_Count *types, int *combiner)
{
    struct envelope has;
    int result = envelope_of(type, true, &has);

    if (!result &&
        (ANSWER(integers, has.numbers[INTEGERS]) || ANSWER(addresses, has.numbers[ADDRESSES]) ||
         ANSWER(counts, has.numbers[LARGE_NUMBERS]) || ANSWER(types, has.types) ||
         ANSWER(combiner, has.combiner)))
        result = MPI_ERR_ARG;
    return PLAIN_OUTCOME(result);
}

CALL(MPI_Type_get_contents, MPI_Datatype type, int most_integers, int most_addresses,
     int most_types, int integers[], MPI_Aint addresses[], MPI_Datatype types[])
{
    struct envelope room = {.numbers = {most_integers, most_addresses}, .types = most_types};

    return PLAIN_OUTCOME(contents(type, false, room, integers, addresses, NULL, types));
}

CALL(MPI_Type_get_contents_c, MPI_Datatype type, MPI_Count most_integers, MPI_Count most_addresses,
     MPI_Count most_counts, MPI_Count most_types, int integers[], MPI_Aint addresses[],
     MPI_Count counts[], MPI_Datatype types[])
{
    struct envelope room = {.numbers = {most_integers, most_addresses, most_counts},
                            .types = most_types};

    return PLAIN_OUTCOME(contents(type, true, room, integers, addresses, counts, types));
}
