/* Envelope and contents give back each constructor's arguments, in its plain and its _c form. */
#include "cases.h"

#include <stdio.h>

enum {
    MOST = 16
};

static void append(char *text, size_t room, char kind, long long value)
{
    size_t used = strlen(text);

    snprintf(text + used, room - used, "%s%c%lld", used ? " " : "", kind, value);
}

/* Each argument after a letter: i for an integer, a for an address and c for a large count. Types
 * come last, as t and their size. The type is freed. */
static const char *contents_of(MPI_Datatype type, int expected_combiner)
{
    static char text[256];
    MPI_Count lengths[4], counts[MOST];
    MPI_Datatype types[MOST];
    MPI_Aint addresses[MOST];
    int integers[MOST], combiner, size;

    MPI_Type_get_envelope_c(type, &lengths[0], &lengths[1], &lengths[2], &lengths[3], &combiner);
    CHECK_EQ(combiner, expected_combiner);
    MPI_Type_get_contents_c(type, MOST, MOST, MOST, lengths[3], integers, addresses, counts, types);
    if (lengths[2] == 0) {
        int plain[3];

        MPI_Type_get_envelope(type, &plain[0], &plain[1], &plain[2], &combiner);
        CHECK_INTS(plain, (int)lengths[0], (int)lengths[1], (int)lengths[3]);
        memset(integers, 0, sizeof integers);
        memset(addresses, 0, sizeof addresses);
        MPI_Type_get_contents(type, plain[0], plain[1], plain[2], integers, addresses, types);
    }
    text[0] = '\0';
    for (int i = 0; i < lengths[0]; i++)
        append(text, sizeof text, 'i', integers[i]);
    for (int i = 0; i < lengths[1]; i++)
        append(text, sizeof text, 'a', addresses[i]);
    for (int i = 0; i < lengths[2]; i++)
        append(text, sizeof text, 'c', counts[i]);
    for (int i = 0; i < lengths[3]; i++) {
        MPI_Type_size(types[i], &size);
        append(text, sizeof text, 't', size);
    }
    MPI_Type_free(&type);
    return text;
}

static MPI_Datatype made;
#define CHECK_CONTENTS(combiner, expected, constructor, ...) \
    (constructor(__VA_ARGS__, &made),                        \
     CHECK_TEXT(contents_of(made, MPI_COMBINER_##combiner), expected))

static const MPI_Datatype members[] = {MPI_SHORT, MPI_DOUBLE};

CASE(plain_constructors_give_integers_and_addresses)
{
    const int lengths[] = {1, 0}, at[] = {7, 3};
    const MPI_Aint bytes[] = {32, 8};

    CHECK_CONTENTS(DUP, "t4", MPI_Type_dup, MPI_INT);
    CHECK_CONTENTS(CONTIGUOUS, "i1 t4", MPI_Type_contiguous, 1, MPI_INT);
    CHECK_CONTENTS(CONTIGUOUS, "i0 t12", MPI_Type_contiguous, 0, MPI_DOUBLE_INT);
    CHECK_CONTENTS(VECTOR, "i3 i2 i2 t4", MPI_Type_vector, 3, 2, 2, MPI_INT);
    CHECK_CONTENTS(HVECTOR, "i3 i2 a-40 t4", MPI_Type_create_hvector, 3, 2, -40, MPI_INT);
    CHECK_CONTENTS(INDEXED, "i2 i1 i0 i7 i3 t4", MPI_Type_indexed, 2, lengths, at, MPI_INT);
    CHECK_CONTENTS(HINDEXED, "i2 i1 i0 a32 a8 t4", MPI_Type_create_hindexed, 2, lengths, bytes,
                   MPI_INT);
    CHECK_CONTENTS(INDEXED_BLOCK, "i2 i4 i7 i3 t4", MPI_Type_create_indexed_block, 2, 4, at,
                   MPI_INT);
    CHECK_CONTENTS(HINDEXED_BLOCK, "i2 i4 a32 a8 t4", MPI_Type_create_hindexed_block, 2, 4, bytes,
                   MPI_INT);
    CHECK_CONTENTS(STRUCT, "i2 i1 i0 a32 a8 t2 t8", MPI_Type_create_struct, 2, lengths, bytes,
                   members);
    CHECK_CONTENTS(RESIZED, "a-4 a12 t4", MPI_Type_create_resized, MPI_INT, -4, 12);
}

CASE(large_constructors_give_large_counts)
{
    const MPI_Count lengths[] = {1, 0}, at[] = {32, 8};

    CHECK_CONTENTS(CONTIGUOUS, "c5000000000 t4", MPI_Type_contiguous_c, 5000000000, MPI_INT);
    CHECK_CONTENTS(VECTOR, "c3 c2 c5 t4", MPI_Type_vector_c, 3, 2, 5, MPI_INT);
    CHECK_CONTENTS(HVECTOR, "c3 c2 c-40 t4", MPI_Type_create_hvector_c, 3, 2, -40, MPI_INT);
    CHECK_CONTENTS(INDEXED, "c2 c1 c0 c32 c8 t4", MPI_Type_indexed_c, 2, lengths, at, MPI_INT);
    CHECK_CONTENTS(HINDEXED, "c2 c1 c0 c32 c8 t4", MPI_Type_create_hindexed_c, 2, lengths, at,
                   MPI_INT);
    CHECK_CONTENTS(INDEXED_BLOCK, "c2 c4 c32 c8 t4", MPI_Type_create_indexed_block_c, 2, 4, at,
                   MPI_INT);
    CHECK_CONTENTS(HINDEXED_BLOCK, "c2 c4 c32 c8 t4", MPI_Type_create_hindexed_block_c, 2, 4, at,
                   MPI_INT);
    CHECK_CONTENTS(STRUCT, "c2 c1 c0 c32 c8 t2 t8", MPI_Type_create_struct_c, 2, lengths, at,
                   members);
    CHECK_CONTENTS(RESIZED, "c-4 c12 t4", MPI_Type_create_resized_c, MPI_INT, -4, 12);
}

static const char *with_order(const char *before, const char *after)
{
    static char text[128];

    snprintf(text, sizeof text, "%s i%d %s", before, MPI_ORDER_C, after);
    return text;
}

CASE(array_constructors_give_their_shapes)
{
    const int way = MPI_DISTRIBUTE_CYCLIC, block = 3, grid = 2;
    char dealing[64];

    CHECK_CONTENTS(SUBARRAY, with_order("i1 i9 i4 i2", "t4"), MPI_Type_create_subarray, 1,
                   (int[]){9}, (int[]){4}, (int[]){2}, MPI_ORDER_C, MPI_INT);
    CHECK_CONTENTS(SUBARRAY, with_order("i1", "c9 c4 c2 t4"), MPI_Type_create_subarray_c, 1,
                   (MPI_Count[]){9}, (MPI_Count[]){4}, (MPI_Count[]){2}, MPI_ORDER_C, MPI_INT);
    snprintf(dealing, sizeof dealing, "i2 i0 i1 i9 i%d i3 i2", way);
    CHECK_CONTENTS(DARRAY, with_order(dealing, "t4"), MPI_Type_create_darray, 2, 0, 1, (int[]){9},
                   &way, &block, &grid, MPI_ORDER_C, MPI_INT);
    snprintf(dealing, sizeof dealing, "i2 i0 i1 i%d i3 i2", way);
    CHECK_CONTENTS(DARRAY, with_order(dealing, "c9 t4"), MPI_Type_create_darray_c, 2, 0, 1,
                   (MPI_Count[]){9}, &way, &block, &grid, MPI_ORDER_C, MPI_INT);
}

CASE(a_predefined_type_is_named_and_has_no_contents)
{
    int envelope[4];

    MPI_Type_get_envelope(MPI_DOUBLE_INT, &envelope[0], &envelope[1], &envelope[2], &envelope[3]);
    CHECK_INTS(envelope, 0, 0, 0, MPI_COMBINER_NAMED);
    let_errors_return();
    CHECK(MPI_Type_get_contents(MPI_INT, 1, 1, 1, envelope, (MPI_Aint[1]){0}, &made) !=
          MPI_SUCCESS);
}

CASE(a_derived_part_comes_back_for_the_caller_to_free)
{
    MPI_Datatype inner, outer, part;
    int count;

    MPI_Type_vector(3, 1, 2, MPI_LONG_LONG, &inner);
    MPI_Type_contiguous(2, inner, &outer);
    MPI_Type_free(&inner);
    MPI_Type_get_contents(outer, 1, 0, 1, &count, NULL, &part);
    MPI_Type_free(&outer);
    CHECK_TEXT(contents_of(part, MPI_COMBINER_VECTOR), "i3 i1 i2 t8");
}

CASE(a_size_past_an_int_is_undefined_in_the_plain_form)
{
    MPI_Count large;
    int size;

    MPI_Type_contiguous(1 << 30, MPI_INT, &made);
    MPI_Type_size(made, &size);
    MPI_Type_size_c(made, &large);
    CHECK_EQ(size, MPI_UNDEFINED);
    CHECK_EQ(large, 1LL << 32);
    MPI_Type_free(&made);
}
