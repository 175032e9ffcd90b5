/* Invariant: every count and datatype is checked before mpjdev sees any of them. */
#include "coll/parts.h"

#include <stdlib.h>

struct lists {
    size_t *counts;
    ptrdiff_t *places;
    mpjbuf_type_t *types;
};

static int make_room(struct parts *parts, int count, struct lists *lists)
{
    *lists = (struct lists){parts->counts, parts->places, parts->types};
    if (count <= FEW_PARTS)
        return MPI_SUCCESS;
    parts->allocated =
        calloc((size_t)count, sizeof(size_t) + sizeof(ptrdiff_t) + sizeof(mpjbuf_type_t));
    if (!parts->allocated)
        return fail_for_memory("the counts of a collective");
    lists->counts = parts->allocated;
    lists->places = (ptrdiff_t *)(lists->counts + count);
    lists->types = (mpjbuf_type_t *)(lists->places + count);
    return MPI_SUCCESS;
}

void parts_free(struct parts *parts)
{
    free(parts->allocated);
}

static int number_at(struct numbers numbers, int index, const char *name, MPI_Count *number)
{
    if (!numbers.width)
        *number = (MPI_Count)((uint64_t)numbers.first + (uint64_t)index * (uint64_t)numbers.step);
    else if (!numbers.list)
        return check_pointer(numbers.list, name);
    else if (numbers.width == sizeof(int))
        *number = ((const int *)numbers.list)[index];
    else
        *number = ((const MPI_Count *)numbers.list)[index];
    return MPI_SUCCESS;
}

static int read_part(const struct given_parts *given, int index, struct array *array,
                     ptrdiff_t *place)
{
    MPI_Datatype type = given->types ? given->types[index] : given->type;
    MPI_Count count = 0, offset = 0;
    int result;

    if ((result = number_at(given->counts, index, "counts", &count)) ||
        (result = number_at(given->places, index, "displacements", &offset)))
        return result;
    /* Programs leave the type of an empty part unset. */
    if (given->types && !count)
        type = MPI_BYTE;
    /* With a displacement in bytes, a part at MPI_BOTTOM can be of any type. */
    if ((result = buffer_of(given->types && !given->data ? (void *)offset : given->data, count,
                            type, array)))
        return result;
    if (__builtin_mul_overflow(offset, given->types ? 1 : type_object(type)->unit, place))
        return mpj_fail(MPI_ERR_ARG, "the displacement %lld overflows", (long long)offset);
    return MPI_SUCCESS;
}

int parts_flipped(const struct given_parts *given, int count, int flip, struct parts *parts)
{
    struct array array = NO_ARRAY;
    struct lists lists;
    int result = make_room(parts, count, &lists);

    for (int i = 0; i < count && !result; i++) {
        result = read_part(given, i ^ flip, &array, &lists.places[i]);
        lists.counts[i] = array.count;
        lists.types[i] = array.type;
    }
    parts->dev =
        (mpjdev_parts_t){lists.counts, lists.places, array.type, given->types ? lists.types : NULL};
    return result;
}

int parts_counted(struct numbers counts, int count, struct parts *parts, MPI_Count *total)
{
    struct lists lists;
    int result = make_room(parts, count, &lists);

    *total = 0;
    for (int i = 0; i < count && !result; i++) {
        MPI_Count items = 0;

        if (!(result = number_at(counts, i, "counts", &items)) && !(result = check_count(items)) &&
            __builtin_add_overflow(*total, items, total))
            result = mpj_fail(MPI_ERR_COUNT, "the count %lld makes the total overflow",
                              (long long)items);
        lists.counts[i] = (size_t)items;
    }
    parts->dev.counts = lists.counts;
    return result;
}
