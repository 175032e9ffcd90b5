/* Every predefined operation on every type that the standard allows it, against a model that works
 * on long double complex numbers, which hold every value of every such type exactly. */
#include "cases.h"

#include <complex.h>

typedef long double complex number;

enum {
    COUNT = 37
};
enum family {
    ORDER = 1,
    ARITHMETIC = 2,
    BITS = 4,
    LOGIC = 8,
    INTEGER = 15
};

#define TYPES(X)                                                    \
    X(MPI_SIGNED_CHAR, signed char, INTEGER)                        \
    X(MPI_UNSIGNED_CHAR, unsigned char, INTEGER)                    \
    X(MPI_SHORT, short, INTEGER)                                    \
    X(MPI_UNSIGNED_SHORT, unsigned short, INTEGER)                  \
    X(MPI_INT, int, INTEGER)                                        \
    X(MPI_UNSIGNED, unsigned, INTEGER)                              \
    X(MPI_LONG, long, INTEGER)                                      \
    X(MPI_UNSIGNED_LONG, unsigned long, INTEGER)                    \
    X(MPI_LONG_LONG, long long, INTEGER)                            \
    X(MPI_UNSIGNED_LONG_LONG, unsigned long long, INTEGER)          \
    X(MPI_INT8_T, int8_t, INTEGER)                                  \
    X(MPI_UINT8_T, uint8_t, INTEGER)                                \
    X(MPI_INT16_T, int16_t, INTEGER)                                \
    X(MPI_UINT16_T, uint16_t, INTEGER)                              \
    X(MPI_INT32_T, int32_t, INTEGER)                                \
    X(MPI_UINT32_T, uint32_t, INTEGER)                              \
    X(MPI_INT64_T, int64_t, INTEGER)                                \
    X(MPI_UINT64_T, uint64_t, INTEGER)                              \
    X(MPI_AINT, MPI_Aint, ORDER | ARITHMETIC | BITS)                \
    X(MPI_COUNT, MPI_Count, ORDER | ARITHMETIC | BITS)              \
    X(MPI_OFFSET, MPI_Offset, ORDER | ARITHMETIC | BITS)            \
    X(MPI_FLOAT, float, ORDER | ARITHMETIC)                         \
    X(MPI_DOUBLE, double, ORDER | ARITHMETIC)                       \
    X(MPI_LONG_DOUBLE, long double, ORDER | ARITHMETIC)             \
    X(MPI_C_FLOAT_COMPLEX, float complex, ARITHMETIC)               \
    X(MPI_C_DOUBLE_COMPLEX, double complex, ARITHMETIC)             \
    X(MPI_C_LONG_DOUBLE_COMPLEX, long double complex, ARITHMETIC)   \
    X(MPI_CXX_FLOAT_COMPLEX, float complex, ARITHMETIC)             \
    X(MPI_CXX_DOUBLE_COMPLEX, double complex, ARITHMETIC)           \
    X(MPI_CXX_LONG_DOUBLE_COMPLEX, long double complex, ARITHMETIC) \
    X(MPI_C_BOOL, bool, LOGIC)                                      \
    X(MPI_CXX_BOOL, bool, LOGIC)                                    \
    X(MPI_BYTE, unsigned char, BITS)

/* An integer goes in by way of long long, so that a negative one wraps round in an unsigned type.
 */
#define AS_ACCESSORS(handle, type, families)                                         \
    static void put_##handle(void *array, int index, number value)                   \
    {                                                                                \
        ((type *)array)[index] =                                                     \
            (families) == ARITHMETIC ? (type)value : (type)(long long)creall(value); \
    }                                                                                \
    static number get_##handle(const void *array, int index)                         \
    {                                                                                \
        return ((const type *)array)[index];                                         \
    }
TYPES(AS_ACCESSORS)

#define AS_ROW(handle, type, families) {handle, #handle, families, put_##handle, get_##handle},
static const struct type {
    MPI_Datatype handle;
    const char *name;
    int families;
    void (*put)(void *array, int index, number value);
    number (*get)(const void *array, int index);
} types[] = {TYPES(AS_ROW)};

static const struct {
    MPI_Op handle;
    enum family family;
} ops[] = {{MPI_MIN, ORDER}, {MPI_MAX, ORDER}, {MPI_SUM, ARITHMETIC}, {MPI_PROD, ARITHMETIC},
           {MPI_BAND, BITS}, {MPI_BOR, BITS},  {MPI_BXOR, BITS},      {MPI_LAND, LOGIC},
           {MPI_LOR, LOGIC}, {MPI_LXOR, LOGIC}};

/* From -1 to 2, so that zeros, ties and negative numbers come up and no product overflows. */
static int small(int rank, int index)
{
    return (index / (3 * rank + 1) + rank) % 4 - 1;
}

static number operand(const struct type *type, int rank, int index)
{
    long double imaginary = type->families == ARITHMETIC ? small(rank, index + 1) : 0;

    return small(rank, index) + imaginary * I;
}

static number as_held_by(const struct type *type, number value)
{
    number held[1];

    type->put(held, 0, value);
    return type->get(held, 0);
}

static number apply(const struct type *type, MPI_Op op, number a, number b)
{
    long long x = (long long)creall(a), y = (long long)creall(b);
    bool less = creall(as_held_by(type, a)) < creall(as_held_by(type, b));

    if (op == MPI_MIN || op == MPI_MAX)
        return less == (op == MPI_MIN) ? a : b;
    if (op == MPI_SUM || op == MPI_PROD)
        return op == MPI_SUM ? a + b : a * b;
    if (op == MPI_BAND || op == MPI_BOR || op == MPI_BXOR)
        return op == MPI_BAND ? x & y : op == MPI_BOR ? x | y : x ^ y;
    return op == MPI_LAND ? x && y : op == MPI_LOR ? x || y : !x != !y;
}

static int wrong_results(const struct type *type, MPI_Op op)
{
    void *in = zeroed(COUNT * sizeof(number)), *out = zeroed(COUNT * sizeof(number));
    int wrong = 0;

    for (int i = 0; i < COUNT; i++)
        type->put(in, i, operand(type, me, i));
    MPI_Allreduce(in, out, COUNT, type->handle, op, WORLD);
    for (int i = 0; i < COUNT; i++) {
        number expected = operand(type, 0, i);

        for (int rank = 1; rank < ranks; rank++)
            expected = apply(type, op, expected, operand(type, rank, i));
        wrong += type->get(out, i) != as_held_by(type, expected);
    }
    return wrong;
}

CASE(every_operation_is_right_on_every_type_that_allows_it)
{
    for (const struct type *type = types; type < types + LENGTH(types); type++) {
        int wrong[LENGTH(ops)] = {0};

        for (int i = 0; i < LENGTH(ops); i++)
            if (type->families & (int)ops[i].family)
                wrong[i] = wrong_results(type, ops[i].handle);
        check_ints(wrong, ints(LENGTH(ops), 0, 0), LENGTH(ops), type->name, __FILE__, __LINE__);
    }
}

/* The rank with the extreme value; of several, the last, since indices fall as ranks rise. */
static int winner(int index, int sign)
{
    int best = 0;

    for (int rank = 1; rank < ranks; rank++)
        best = sign * small(rank, index) >= sign * small(best, index) ? rank : best;
    return best;
}

#define LOCATION_CASE(name, handle, type)                                                     \
    CASE(name)                                                                                \
    {                                                                                         \
        struct {                                                                              \
            type value;                                                                       \
            int index;                                                                        \
        } in[COUNT] = {0}, out[COUNT];                                                        \
        for (int i = 0; i < COUNT; i++)                                                       \
            in[i].value = (type)small(me, i), in[i].index = -me;                              \
        for (int sign = -1; sign <= 1; sign += 2) {                                           \
            MPI_Allreduce(in, out, COUNT, handle, sign < 0 ? MPI_MINLOC : MPI_MAXLOC, WORLD); \
            for (int i = 0; i < COUNT; i++) {                                                 \
                CHECK_EQ(out[i].value, small(winner(i, sign), i));                            \
                CHECK_EQ(out[i].index, -winner(i, sign));                                     \
            }                                                                                 \
        }                                                                                     \
    }

LOCATION_CASE(the_extreme_short_has_the_lowest_index_of_its_ties, MPI_SHORT_INT, short)
LOCATION_CASE(the_extreme_int_has_the_lowest_index_of_its_ties, MPI_2INT, int)
LOCATION_CASE(the_extreme_long_has_the_lowest_index_of_its_ties, MPI_LONG_INT, long)
LOCATION_CASE(the_extreme_float_has_the_lowest_index_of_its_ties, MPI_FLOAT_INT, float)
LOCATION_CASE(the_extreme_double_has_the_lowest_index_of_its_ties, MPI_DOUBLE_INT, double)
LOCATION_CASE(the_extreme_long_double_has_the_lowest_index_of_its_ties, MPI_LONG_DOUBLE_INT,
              long double)

CASE(every_rank_gets_the_same_rounding)
{
    double value = me % 2 ? 1e16 : 1.0 / (me + 3), sum, sums[MOST_RANKS];

    MPI_Allreduce(&value, &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    MPI_Allgather(&sum, 1, MPI_DOUBLE, sums, 1, MPI_DOUBLE, WORLD);
    CHECK(sums[next] == sum);
}
