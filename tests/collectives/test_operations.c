/* What the predefined operations compute, and the bits of a floating-point sum. */
#include "trial.h"

#include <complex.h>
#include <stdlib.h>

enum {
    LONGEST = 1031
};

static const size_t lengths[] = {1, 3, 17, 67, LONGEST};
static const mpjdev_op_t ops[] = {MPJDEV_SUM, MPJDEV_PROD, MPJDEV_MIN,  MPJDEV_MAX, MPJDEV_LAND,
                                  MPJDEV_LOR, MPJDEV_LXOR, MPJDEV_BAND, MPJDEV_BOR, MPJDEV_BXOR};

/* Often 0, and otherwise any 64 bits. */
static uint64_t bits_of(int rank, size_t i)
{
    uint64_t state = (uint64_t)rank * LONGEST + i;

    return random_below(&state, 4) ? random_below(&state, UINT64_MAX) : 0;
}

static double small_of(int rank, size_t i)
{
    return (double)(bits_of(rank, i) % 7) - 3;
}

static uint64_t wrapped_product(uint64_t a, uint64_t b)
{
    return a * b;
}

/* Each lists the results of `ops` in order, as far as they apply. */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define INTEGER_RESULTS(T, a, b)                                                                \
    (T)((uint64_t)(a) + (uint64_t)(b)), (T)wrapped_product((uint64_t)(a), (uint64_t)(b)),       \
        (T)LESSER(a, b), (T)GREATER(a, b), (T)((a) && (b)), (T)((a) || (b)), (T)(!(a) != !(b)), \
        (T)((a) & (b)), (T)((a) | (b)), (T)((a) ^ (b))
#define REAL_RESULTS(T, a, b) (a) + (b), (a) * (b), LESSER(a, b), GREATER(a, b)
#define COMPLEX_RESULTS(T, a, b) (a) + (b), (a) * (b)

#define INTEGER_VALUE(rank, i) bits_of(rank, i)
#define REAL_VALUE(rank, i) small_of(rank, i)
#define COMPLEX_VALUE(rank, i) (small_of(rank, i) + small_of((rank) + 9, i) * (double complex)I)

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
#define DEFINE_CHECK(name, T, FAMILY, first_op, end_op)                                          \
    static T name##_over(int ranks, size_t op, size_t i)                                         \
    {                                                                                            \
        T a = (T)FAMILY##_VALUE(0, i);                                                           \
        for (int rank = 1; rank < ranks; rank++) {                                               \
            T b = (T)FAMILY##_VALUE(rank, i);                                                    \
            a = (T[COUNT_OF(ops)]){FAMILY##_RESULTS(T, a, b)}[op];                               \
        }                                                                                        \
        return a;                                                                                \
    }                                                                                            \
    static void check_##name(int rank, int size, size_t op, size_t count)                        \
    {                                                                                            \
        static T in[LONGEST], out[LONGEST], first[LONGEST], second[LONGEST];                     \
        for (size_t i = 0; i < count; i++) {                                                     \
            in[i] = (T)FAMILY##_VALUE(rank, i);                                                  \
            first[i] = (T)FAMILY##_VALUE(0, i);                                                  \
            second[i] = (T)FAMILY##_VALUE(1, i);                                                 \
        }                                                                                        \
        int code = (int)op >= (first_op) && op < (end_op) ? MPJ_OK : MPJ_ETYPE;                  \
        ASSERT_EQUAL(mpjdev_allreduce(WORLD, in, out, count, MPJBUF_##name, ops[op]), code);     \
        ASSERT_EQUAL(mpjdev_reduce_local(first, second, count, MPJBUF_##name, ops[op]), code);   \
        for (size_t i = 0; i < count && code == MPJ_OK; i++)                                     \
            if (out[i] != name##_over(size, op, i) || second[i] != name##_over(2, op, i))        \
                ck_abort_msg("operation %zu on " #name " is wrong at %zu of %zu", op, i, count); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define TYPES(X)                                   \
    X(INT8, int8_t, INTEGER, 0, 10)                \
    X(UINT8, uint8_t, INTEGER, 0, 10)              \
    X(INT16, int16_t, INTEGER, 0, 10)              \
    X(UINT16, uint16_t, INTEGER, 0, 10)            \
    X(INT32, int32_t, INTEGER, 0, 10)              \
    X(UINT32, uint32_t, INTEGER, 0, 10)            \
    X(INT64, int64_t, INTEGER, 0, 10)              \
    X(UINT64, uint64_t, INTEGER, 0, 10)            \
    X(BOOL, bool, INTEGER, 4, 10)                  \
    X(FLOAT, float, REAL, 0, 4)                    \
    X(DOUBLE, double, REAL, 0, 4)                  \
    X(FLOAT_COMPLEX, float complex, COMPLEX, 0, 2) \
    X(DOUBLE_COMPLEX, double complex, COMPLEX, 0, 2)

TYPES(DEFINE_CHECK)

JOB_TEST(each_operation_works_on_the_types_that_it_fits_and_refuses_the_rest, 2, .up_to_ranks = 3)
{
#define AS_CALL(name, ...) check_##name(rank, size, op, lengths[i]);
    for (size_t op = 0; op < COUNT_OF(ops); op++) {
        for (size_t i = 0; i < COUNT_OF(lengths); i++) {
            TYPES(AS_CALL)
        }
    }
}

/* There are three values, so ties are common, and the indexes do not follow the ranks. */
static int located_value(int rank, size_t i)
{
    return (int)(bits_of(rank, i) % 3) - 1;
}

static int32_t located_index(int rank, size_t i)
{
    return (int32_t)(((size_t)rank * 3 + i) % 7) - 2;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type */
#define DEFINE_LOCATED_CHECK(name, T)                                                     \
    static void locate_##name(int rank, int size, mpjdev_op_t op, size_t count)           \
    {                                                                                     \
        static MPJDEV_LOCATED(T) in[LONGEST], out[LONGEST];                               \
        mpjbuf_type_t type;                                                               \
        for (size_t i = 0; i < count; i++) {                                              \
            in[i].value = (T)located_value(rank, i);                                      \
            in[i].index = located_index(rank, i);                                         \
        }                                                                                 \
        ASSERT_OK(mpjdev_type_located(MPJBUF_##name, &type));                             \
        ASSERT_OK(mpjdev_allreduce(WORLD, in, out, count, type, op));                     \
        mpjbuf_type_free(type);                                                           \
        for (size_t i = 0; i < count; i++) {                                              \
            int holders = 0;                                                              \
            for (int r = 0; r < size; r++) {                                              \
                T value = (T)located_value(r, i), best = out[i].value;                    \
                ASSERT_EQUAL(op == MPJDEV_MINLOC ? value < best : value > best, false);   \
                ASSERT_EQUAL(value == best && located_index(r, i) < out[i].index, false); \
                holders += value == best && located_index(r, i) == out[i].index;          \
            }                                                                             \
            ASSERT_EQUAL(holders, 1);                                                     \
        }                                                                                 \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define LOCATED_TYPES(X) \
    X(INT8, int8_t)      \
    X(UINT8, uint8_t)    \
    X(INT16, int16_t)    \
    X(UINT16, uint16_t)  \
    X(INT32, int32_t)    \
    X(UINT32, uint32_t) X(INT64, int64_t) X(UINT64, uint64_t) X(FLOAT, float) X(DOUBLE, double)

LOCATED_TYPES(DEFINE_LOCATED_CHECK)

JOB_TEST(of_equal_extremes_the_lowest_index_is_kept, 5)
{
#define AS_LOCATE(name, T) \
    locate_##name(rank, size, i % 2 ? MPJDEV_MINLOC : MPJDEV_MAXLOC, lengths[i / 2]);
    for (size_t i = 0; i < 2 * COUNT_OF(lengths); i++) {
        LOCATED_TYPES(AS_LOCATE)
    }
}

/* ---- Bracketing ---- */

static float term(int rank, size_t i)
{
    uint32_t bits = ((uint32_t)i * 31 + (uint32_t)rank + 1) * 2654435761U;

    bits = (bits ^ bits >> 15) * 2246822519U;
    return (float)((int32_t)(bits >> 8) - (1 << 23)) / (float)(1 << (bits >> 3) % 12);
}

static float bracketed(int first, int ranks, size_t i) /* NOLINT(misc-no-recursion): as defined */
{
    int p = 1;

    if (ranks == 1)
        return term(first, i);
    while (2 * p < ranks)
        p *= 2;
    return bracketed(first, p, i) + bracketed(first + p, ranks - p, i);
}

static void assert_sums(const char *call, const float *sums, int ranks, size_t start, size_t count)
{
    for (size_t i = 0; i < count && ranks; i++)
        if (sums[i] != bracketed(0, ranks, start + i))
            ck_abort_msg("%s over %d ranks has %a at %zu of %zu, not %a", call, ranks,
                         (double)sums[i], i, count, (double)bracketed(0, ranks, start + i));
}

static void sum_in_every_way(int rank, int size, size_t count)
{
    float *in = untouched_new(count * sizeof *in), *out = untouched_new(count * sizeof *out);
    size_t part = count / (size_t)size;
    int root = (int)(count % (size_t)size);

    for (size_t i = 0; i < count; i++)
        in[i] = term(rank, i);
    ASSERT_OK(mpjdev_allreduce(WORLD, in, out, count, MPJBUF_FLOAT, MPJDEV_SUM));
    assert_sums("allreduce", out, size, 0, count);
    ASSERT_OK(mpjdev_scan(WORLD, in, out, count, MPJBUF_FLOAT, MPJDEV_SUM));
    assert_sums("scan", out, rank + 1, 0, count);
    ASSERT_OK(mpjdev_exscan(WORLD, in, out, count, MPJBUF_FLOAT, MPJDEV_SUM));
    assert_sums("exscan", out, rank, 0, count);
    ASSERT_OK(mpjdev_reduce(WORLD, in, out, count, MPJBUF_FLOAT, MPJDEV_SUM, root));
    assert_sums("reduce", out, size, 0, rank == root ? count : 0);
    ASSERT_OK(mpjdev_reduce_scatter(WORLD, in, out, part, MPJBUF_FLOAT, MPJDEV_SUM));
    assert_sums("reduce-scatter", out, size, part * (size_t)rank, part);
    free(in);
    free(out);
}

JOB_TEST(float_sums_have_the_bits_of_the_fixed_bracketing, 3, .up_to_ranks = 9)
{
    for (size_t count = 1; count < (SANITIZED ? 40000 : 300000); count = count * 2 + count % 3)
        sum_in_every_way(rank, size, count);
}
