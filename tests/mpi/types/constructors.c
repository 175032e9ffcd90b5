/* What each constructor selects, and the bounds that it gives. */
#include "cases.h"

enum {
    INT = sizeof(int),
    REACH = 128
};

/* Lower bound, extent, true lower bound, true extent and size, in bytes. */
static int *bounds_of(MPI_Datatype type)
{
    int *found = untouched(5);
    MPI_Count wide[5];
    bytes_t bounds[4];
    count_t size;

    MPI_Type_get_extent(type, &bounds[0], &bounds[1]);
    MPI_Type_get_true_extent(type, &bounds[2], &bounds[3]);
    MPI_Type_size(type, &size);
    MPI_Type_get_extent_x(type, &wide[0], &wide[1]);
    MPI_Type_get_true_extent_x(type, &wide[2], &wide[3]);
    MPI_Type_size_x(type, &wide[4]);
    for (int i = 0; i < 5; i++) {
        found[i] = (int)(i < 4 ? bounds[i] : size);
        CHECK_EQ(wide[i], found[i]);
    }
    return found;
}

/* The indices of the ints that `count` items select, and then UNTOUCHED. Receiving them with the
 * same type must put them back, and write nothing else. */
static int *selected_by(int count, MPI_Datatype type)
{
    int *indices = ints(2 * REACH, -REACH, 1) + REACH, *back = ints(2 * REACH, REACH, 0) + REACH;
    int *selected = untouched(REACH), length, written = 0;
    MPI_Status status;

    MPI_Sendrecv(indices, count, type, next, 0, selected, REACH, MPI_INT, previous, 0, WORLD,
                 &status);
    length = count_of(&status, MPI_INT);
    MPI_Sendrecv(selected, length, MPI_INT, next, 0, back, count, type, previous, 0, WORLD,
                 &status);
    for (int i = -REACH; i < REACH; i++) {
        CHECK(back[i] == i || back[i] == REACH);
        written += back[i] == i;
    }
    CHECK_EQ(written, length);
    return selected;
}

#define CHECK_BOUNDS(type, ...) CHECK_INTS(bounds_of(type), __VA_ARGS__)
#define CHECK_SELECTS(count, type, ...) CHECK_INTS(selected_by(count, type), __VA_ARGS__, UNTOUCHED)

static MPI_Datatype made;
#define MAKE(constructor, ...) (constructor(__VA_ARGS__, &made), made = committed(made))

CASE(contiguous_and_vector_step_by_the_extent)
{
    MAKE(MPI_Type_contiguous, 3, spaced_int());
    CHECK_BOUNDS(made, 0, 24, 0, 20, 12);
    CHECK_SELECTS(2, made, 0, 2, 4, 6, 8, 10);
    MAKE(MPI_Type_vector, 2, 2, 3, MPI_INT);
    CHECK_BOUNDS(made, 0, 20, 0, 20, 16);
    CHECK_SELECTS(2, made, 0, 1, 3, 4, 5, 6, 8, 9);
    MAKE(MPI_Type_vector, 2, 1, 2, made);
    CHECK_SELECTS(1, made, 0, 1, 3, 4, 10, 11, 13, 14);
}

CASE(a_stride_may_be_negative)
{
    MAKE(MPI_Type_vector, 3, 1, -2, MPI_INT);
    CHECK_BOUNDS(made, -16, 20, -16, 20, 12);
    CHECK_SELECTS(2, made, 0, -2, -4, 5, 3, 1);
    MAKE(MPI_Type_create_hvector, 2, 2, -3 * INT, MPI_INT);
    CHECK_BOUNDS(made, -12, 20, -12, 20, 16);
    CHECK_SELECTS(1, made, 0, 1, -3, -2);
}

CASE(indexed_blocks_keep_their_order_and_empty_ones_do_not_count)
{
    const count_t lengths[] = {2, 0, 1}, at[] = {5, 40, 1};
    const bytes_t bytes[] = {5 * INT, 40 * INT, INT};

    MAKE(MPI_Type_indexed, 3, lengths, at, MPI_INT);
    CHECK_BOUNDS(made, 4, 24, 4, 24, 12);
    CHECK_SELECTS(2, made, 5, 6, 1, 11, 12, 7);
    MAKE(MPI_Type_create_hindexed, 3, lengths, bytes, spaced_int());
    CHECK_BOUNDS(made, 4, 32, 4, 28, 12);
    CHECK_SELECTS(1, made, 5, 7, 1);
    MAKE(MPI_Type_create_indexed_block, 3, 2, at, spaced_int());
    CHECK_SELECTS(1, made, 10, 12, 80, 82, 2, 4);
    MAKE(MPI_Type_create_hindexed_block, 3, 2, bytes, MPI_INT);
    CHECK_SELECTS(1, made, 5, 6, 40, 41, 1, 2);
}

CASE(a_struct_is_padded_to_its_alignment_unless_a_bound_was_set)
{
    const count_t ones[] = {1, 1};
    MPI_Datatype tight;

    MAKE(MPI_Type_create_struct, 2, ones, (bytes_t[]){0, 8},
         (MPI_Datatype[]){MPI_DOUBLE, MPI_CHAR});
    CHECK_BOUNDS(made, 0, 16, 0, 9, 9);
    tight = MAKE(MPI_Type_create_resized, made, 0, 9);
    MAKE(MPI_Type_contiguous, 3, tight);
    CHECK_BOUNDS(made, 0, 27, 0, 27, 27);
    EXCEPT_ON_MPICH("it forgets that a bound was set") {
        MAKE(MPI_Type_create_struct, 2, ones, (bytes_t[]){0, 40}, (MPI_Datatype[]){tight, MPI_INT});
        CHECK_BOUNDS(made, 0, 9, 0, 44, 13);
    }
    MAKE(MPI_Type_create_struct, 2, (count_t[]){2, 1}, (bytes_t[]){2 * INT, -INT},
         (MPI_Datatype[]){MPI_INT, MPI_2INT});
    CHECK_SELECTS(2, made, 2, 3, -1, 0, 7, 8, 4, 5);
}

CASE(resizing_moves_the_bounds_and_not_the_data)
{
    MAKE(MPI_Type_create_resized, MPI_INT, -INT, 3 * INT);
    CHECK_BOUNDS(made, -4, 12, 0, 4, 4);
    MAKE(MPI_Type_contiguous, 2, made);
    CHECK_BOUNDS(made, -4, 24, 0, 16, 8);
    CHECK_SELECTS(2, made, 0, 3, 6, 9);
    MAKE(MPI_Type_create_resized, MPI_INT, 0, -2 * INT);
    CHECK_BOUNDS(made, 0, -8, 0, 4, 4);
    CHECK_SELECTS(3, made, 0, -2, -4);
}

CASE(narrowed_columns_transpose_a_matrix)
{
    MAKE(MPI_Type_vector, 2, 1, 3, MPI_INT);
    MAKE(MPI_Type_create_resized, made, 0, INT);
    CHECK_SELECTS(3, made, 0, 3, 1, 4, 2, 5);
}

CASE(an_empty_type_has_no_extent)
{
    CHECK_BOUNDS(MAKE(MPI_Type_contiguous, 0, MPI_INT), 0, 0, 0, 0, 0);
    CHECK_BOUNDS(MAKE(MPI_Type_vector, 0, 2, 3, MPI_INT), 0, 0, 0, 0, 0);
    CHECK_BOUNDS(MAKE(MPI_Type_indexed, 0, NULL, NULL, MPI_INT), 0, 0, 0, 0, 0);
    CHECK_EQ(selected_by(3, made)[0], UNTOUCHED);
}

CASE(a_subarray_has_the_extent_of_the_whole_array)
{
    const count_t sizes[] = {3, 4}, parts[] = {2, 2}, starts[] = {1, 2};

    MAKE(MPI_Type_create_subarray, 2, sizes, parts, starts, MPI_ORDER_C, MPI_INT);
    CHECK_BOUNDS(made, 0, 48, 24, 24, 16);
    CHECK_SELECTS(2, made, 6, 7, 10, 11, 18, 19, 22, 23);
    MAKE(MPI_Type_create_subarray, 2, sizes, parts, starts, MPI_ORDER_FORTRAN, spaced_int());
    CHECK_SELECTS(1, made, 14, 16, 20, 22);
}

CASE(a_distributed_array_deals_blocks_and_cycles)
{
    const int ways[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC}, grid[] = {2, 2};
    const int blocks[] = {MPI_DISTRIBUTE_DFLT_DARG, 2};
    const count_t sizes[] = {3, 5};

    MAKE(MPI_Type_create_darray, 4, 0, 2, sizes, ways, blocks, grid, MPI_ORDER_C, MPI_INT);
    CHECK_BOUNDS(made, 0, 60, 0, 40, 24);
    CHECK_SELECTS(1, made, 0, 1, 4, 5, 6, 9);
    MAKE(MPI_Type_create_darray, 4, 3, 2, sizes, ways, blocks, grid, MPI_ORDER_C, MPI_INT);
    CHECK_SELECTS(1, made, 12, 13);
    MAKE(MPI_Type_create_darray, 4, 1, 2, sizes, ways, blocks, grid, MPI_ORDER_FORTRAN, MPI_INT);
    CHECK_SELECTS(1, made, 6, 7, 9, 10);
    MAKE(MPI_Type_create_darray, 2, 1, 2, sizes,
         (int[]){MPI_DISTRIBUTE_NONE, MPI_DISTRIBUTE_CYCLIC},
         (int[]){MPI_DISTRIBUTE_DFLT_DARG, MPI_DISTRIBUTE_DFLT_DARG}, (int[]){1, 2}, MPI_ORDER_C,
         MPI_INT);
    CHECK_SELECTS(1, made, 1, 3, 6, 8, 11, 13);
}

CASE(a_type_outlives_its_parts_and_its_duplicate_is_committed)
{
    MPI_Datatype inner, outer, copy;

    MPI_Type_vector(2, 1, 2, MPI_INT, &inner);
    MPI_Type_contiguous(2, inner, &outer);
    MPI_Type_free(&inner);
    CHECK_EQ(inner, MPI_DATATYPE_NULL);
    MPI_Type_commit(&outer);
    MPI_Type_commit(&outer);
    MPI_Type_dup(outer, &copy);
    MPI_Type_free(&outer);
    CHECK_SELECTS(1, copy, 0, 2, 3, 5);
    MPI_Type_free(&copy);
}

CASE(a_sent_type_may_name_an_element_twice)
{
    int got[3];

    MAKE(MPI_Type_vector, 3, 1, 0, MPI_INT);
    MPI_Sendrecv(&me, 1, made, next, 0, got, 3, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK_INTS(got, previous, previous, previous);
}
