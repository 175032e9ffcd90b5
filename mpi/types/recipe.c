/* Gives a constructor's arguments back, and lets go of them. */
#include "types/recipe.h"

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
