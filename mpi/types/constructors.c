/* The constructors, and the queries of size and bounds. Compiled twice. */
#include "types/construction.h"

#ifdef LARGE_COUNTS
#define COUNT_KIND LARGE_NUMBERS
#define BYTES_KIND LARGE_NUMBERS
#else
#define COUNT_KIND INTEGERS
#define BYTES_KIND ADDRESSES
#endif

/* The arguments: a count of blocks; then arrays of lengths, of signed counts, of bytes, of ints
 * that are sizes, and of any ints. */
#define COUNT(count)                           \
    {                                          \
        COUNT_KIND, &(count), 1, MPI_ERR_COUNT \
    }
#define LENGTHS(numbers, count)                 \
    {                                           \
        COUNT_KIND, numbers, count, MPI_ERR_ARG \
    }
#define EXTENTS(numbers, count)                 \
    {                                           \
        COUNT_KIND, numbers, count, MPI_SUCCESS \
    }
#define BYTES(numbers, count)                   \
    {                                           \
        BYTES_KIND, numbers, count, MPI_SUCCESS \
    }
#define SIZES(numbers, count)                 \
    {                                         \
        INTEGERS, numbers, count, MPI_ERR_ARG \
    }
#define INTS(numbers, count)                  \
    {                                         \
        INTEGERS, numbers, count, MPI_SUCCESS \
    }

#define ARGUMENTS(...)                \
    (struct argument[]){__VA_ARGS__}, \
        sizeof((struct argument[]){__VA_ARGS__}) / sizeof(struct argument)
#define MAKE(made, combiner, types, type_count, ...) \
    PLAIN_OUTCOME(type_make(                         \
        &(struct construction){combiner, types, type_count, ARGUMENTS(__VA_ARGS__)}, made))

COUNTED_CALL(MPI_Type_contiguous, count_t count, MPI_Datatype old, MPI_Datatype *made)
{
    return MAKE(made, MPI_COMBINER_CONTIGUOUS, &old, 1, COUNT(count));
}

COUNTED_CALL(MPI_Type_vector, count_t count, count_t block, count_t stride, MPI_Datatype old,
             MPI_Datatype *made)
{
    return MAKE(made, MPI_COMBINER_VECTOR, &old, 1, COUNT(count), LENGTHS(&block, 1),
                EXTENTS(&stride, 1));
}

COUNTED_CALL(MPI_Type_create_hvector, count_t count, count_t block, bytes_t stride,
             MPI_Datatype old, MPI_Datatype *made)
{
    return MAKE(made, MPI_COMBINER_HVECTOR, &old, 1, COUNT(count), LENGTHS(&block, 1),
                BYTES(&stride, 1));
}

COUNTED_CALL(MPI_Type_indexed, count_t count, const count_t blocks[], const count_t places[],
             MPI_Datatype old, MPI_Datatype *made)
{
    return MAKE(made, MPI_COMBINER_INDEXED, &old, 1, COUNT(count), LENGTHS(blocks, count),
                EXTENTS(places, count));
}

COUNTED_CALL(MPI_Type_create_hindexed, count_t count, const count_t blocks[],
             const bytes_t places[], MPI_Datatype old, MPI_Datatype *made)
{
    return MAKE(made, MPI_COMBINER_HINDEXED, &old, 1, COUNT(count), LENGTHS(blocks, count),
                BYTES(places, count));
}

COUNTED_CALL(MPI_Type_create_indexed_block, count_t count, count_t block, const count_t places[],
             MPI_Datatype old, MPI_Datatype *made)
{
    return MAKE(made, MPI_COMBINER_INDEXED_BLOCK, &old, 1, COUNT(count), LENGTHS(&block, 1),
                EXTENTS(places, count));
}

COUNTED_CALL(MPI_Type_create_hindexed_block, count_t count, count_t block, const bytes_t places[],
             MPI_Datatype old, MPI_Datatype *made)
{
    return MAKE(made, MPI_COMBINER_HINDEXED_BLOCK, &old, 1, COUNT(count), LENGTHS(&block, 1),
                BYTES(places, count));
}

COUNTED_CALL(MPI_Type_create_struct, count_t count, const count_t blocks[], const bytes_t places[],
             const MPI_Datatype types[], MPI_Datatype *made)
{
    return MAKE(made, MPI_COMBINER_STRUCT, types, count, COUNT(count), LENGTHS(blocks, count),
                BYTES(places, count));
}

COUNTED_CALL(MPI_Type_create_subarray, int ndims, const count_t sizes[], const count_t subsizes[],
             const count_t starts[], int order, MPI_Datatype old, MPI_Datatype *made)
{
    return MAKE(made, MPI_COMBINER_SUBARRAY, &old, 1, SIZES(&ndims, 1), LENGTHS(sizes, ndims),
                LENGTHS(subsizes, ndims), LENGTHS(starts, ndims), INTS(&order, 1));
}

COUNTED_CALL(MPI_Type_create_darray, int size, int rank, int ndims, const count_t sizes[],
             const int distributions[], const int blocks[], const int grid[], int order,
             MPI_Datatype old, MPI_Datatype *made)
{
    return MAKE(made, MPI_COMBINER_DARRAY, &old, 1, SIZES(&size, 1), SIZES(&rank, 1),
                SIZES(&ndims, 1), LENGTHS(sizes, ndims), INTS(distributions, ndims),
                INTS(blocks, ndims), SIZES(grid, ndims), INTS(&order, 1));
}

COUNTED_CALL(MPI_Type_create_resized, MPI_Datatype old, bytes_t lower_bound, bytes_t extent,
             MPI_Datatype *made)
{
    return MAKE(made, MPI_COMBINER_RESIZED, &old, 1, BYTES(&lower_bound, 1), BYTES(&extent, 1));
}

/* ---- Queries ---- */

COUNTED_CALL(MPI_Type_size, MPI_Datatype handle, count_t *size)
{
    type_t *type;
    int result = type_find(handle, &type);

    return PLAIN_OUTCOME(result ? result : ANSWER(size, count_or_undefined(type->size)));
}

static int bounds(MPI_Datatype handle, int (*query)(mpjbuf_type_t, ptrdiff_t *, ptrdiff_t *),
                  bytes_t *lower_bound, bytes_t *extent)
{
    type_t *type;
    ptrdiff_t start, length;
    int result = type_find(handle, &type);

    if (result || (result = query(type->layout, &start, &length)) ||
        (result = ANSWER(lower_bound, start)))
        return result;
    return ANSWER(extent, length);
}

COUNTED_CALL(MPI_Type_get_extent, MPI_Datatype type, bytes_t *lower_bound, bytes_t *extent)
{
    return PLAIN_OUTCOME(bounds(type, mpjbuf_type_bounds, lower_bound, extent));
}

COUNTED_CALL(MPI_Type_get_true_extent, MPI_Datatype type, bytes_t *lower_bound, bytes_t *extent)
{
    return PLAIN_OUTCOME(bounds(type, mpjbuf_type_true_bounds, lower_bound, extent));
}

#ifdef LARGE_COUNTS /* their names in MPI 3 */
SAME_CALL(MPI_Type_size_x, MPI_Type_size_c);
SAME_CALL(MPI_Type_get_extent_x, MPI_Type_get_extent_c);
SAME_CALL(MPI_Type_get_true_extent_x, MPI_Type_get_true_extent_c);
#endif
