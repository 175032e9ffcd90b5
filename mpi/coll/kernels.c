/* One function for each operation and datatype, from one list. */
#include "coll/kernels.h"

#define PAIR_OF(value_type, index_type) \
    struct {                            \
        value_type value;               \
        index_type index;               \
    }

typedef long double real_t;
typedef long double _Complex complex_t;
typedef PAIR_OF(long double, int) real_and_int_t;
typedef PAIR_OF(int, int) two_ints_t;
typedef PAIR_OF(float, float) two_floats_t;
typedef PAIR_OF(double, double) two_doubles_t;

/* Each makes `b` the result. Pairs go field by field, since their padding is not theirs. */
#define SUM(a, b) ((b) = (a) + (b))
#define PROD(a, b) ((b) = (a) * (b))
#define MIN(a, b) ((b) = (b) < (a) ? (b) : (a))
#define MAX(a, b) ((b) = (b) > (a) ? (b) : (a))
#define MINLOC(a, b) TAKE_IF((a).value < (b).value, a, b)
#define MAXLOC(a, b) TAKE_IF((a).value > (b).value, a, b)
#define TAKE_IF(is_better, a, b)                                          \
    if ((is_better) || ((a).value == (b).value && (a).index < (b).index)) \
    (b).value = (a).value, (b).index = (a).index

/* X(operation, datatype, C type) */
#define FIELD(X, ...) X(SUM, __VA_ARGS__) X(PROD, __VA_ARGS__)
#define ORDERED(X, ...) X(MIN, __VA_ARGS__) X(MAX, __VA_ARGS__)
#define LOCATED(X, ...) X(MINLOC, __VA_ARGS__) X(MAXLOC, __VA_ARGS__)
#define KERNELS(X)                               \
    FIELD(X, LONG_DOUBLE, real_t)                \
    ORDERED(X, LONG_DOUBLE, real_t)              \
    FIELD(X, C_LONG_DOUBLE_COMPLEX, complex_t)   \
    FIELD(X, CXX_LONG_DOUBLE_COMPLEX, complex_t) \
    LOCATED(X, LONG_DOUBLE_INT, real_and_int_t)  \
    LOCATED(X, 2INTEGER, two_ints_t)             \
    LOCATED(X, 2REAL, two_floats_t)              \
    LOCATED(X, 2DOUBLE_PRECISION, two_doubles_t)

#define AS_FUNCTION(op, type, ctype)                                                         \
    static void op##_##type(const void *in, void *inout, size_t count, mpjbuf_type_t layout, \
                            void *context)                                                   \
    {                                                                                        \
        (void)layout, (void)context;                                                         \
        for (size_t i = 0; i < count; i++)                                                   \
            op(((const ctype *)in)[i], ((ctype *)inout)[i]);                                 \
    }
KERNELS(AS_FUNCTION)

#define AS_ROW(op, type, ctype) {MPI_##op, MPI_##type, op##_##type},
static const struct {
    MPI_Op op;
    MPI_Datatype type;
    mpjdev_op_fn *function;
} kernels[] = {KERNELS(AS_ROW)};

mpjdev_op_fn *kernel_for(MPI_Op op, MPI_Datatype type)
{
    for (size_t i = 0; i < sizeof kernels / sizeof *kernels; i++)
        if (kernels[i].op == op && kernels[i].type == type)
            return kernels[i].function;
    return NULL;
}
