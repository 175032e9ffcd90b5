/* Each operation is one expression, and each kernel a plain loop that the compiler vectorises.
 * Invariant: a kernel gives the same bits at every position and on every processor, so this file
 * is built without fused multiply-add. */
#include "op/kernels.h"

/* Signed integers wrap like unsigned ones, and so share their kernels. `1U *` keeps narrow ones
 * from being promoted to int, which could overflow. */
#define SUM(a, b) ((a) + (b))
#define PROD(a, b) (1U * (a) * (b))
#define REAL_PROD(a, b) ((a) * (b))
#define MIN(a, b) ((b) < (a) ? (b) : (a))
#define MAX(a, b) ((b) > (a) ? (b) : (a))
#define LAND(a, b) (!!(a) & !!(b))
#define LOR(a, b) (!!(a) | !!(b))
#define LXOR(a, b) (!!(a) ^ !!(b))
#define BAND(a, b) ((a) & (b))
#define BOR(a, b) ((a) | (b))
#define BXOR(a, b) ((a) ^ (b))

/* Lists of X(operation, expression, element, C type). */
#define LOGICAL(X, ...) \
    X(LAND, LAND, __VA_ARGS__) X(LOR, LOR, __VA_ARGS__) X(LXOR, LXOR, __VA_ARGS__)
#define BITWISE(X, ...) \
    X(BAND, BAND, __VA_ARGS__) X(BOR, BOR, __VA_ARGS__) X(BXOR, BXOR, __VA_ARGS__)
#define WRAPPING(X, ...)     \
    X(SUM, SUM, __VA_ARGS__) \
    X(PROD, PROD, __VA_ARGS__) LOGICAL(X, __VA_ARGS__) BITWISE(X, __VA_ARGS__)
#define ORDERED(X, ...) X(MIN, MIN, __VA_ARGS__) X(MAX, MAX, __VA_ARGS__)
#define FIELD(X, ...) X(SUM, SUM, __VA_ARGS__) X(PROD, REAL_PROD, __VA_ARGS__)
#define LOCATED(X, ...) X(MINLOC, <, __VA_ARGS__) X(MAXLOC, >, __VA_ARGS__)

/* clang-format off */
#define UNSIGNED_TYPES(LIST, X) \
    LIST(X, BYTE, uint8_t) LIST(X, UINT16, uint16_t) LIST(X, UINT32, uint32_t) LIST(X, UINT64, uint64_t)
#define SIGNED_TYPES(LIST, X) \
    LIST(X, INT8, int8_t) LIST(X, INT16, int16_t) LIST(X, INT32, int32_t) LIST(X, INT64, int64_t)
#define REAL_TYPES(LIST, X) LIST(X, FLOAT, float) LIST(X, DOUBLE, double)
#define COMPLEX_TYPES(LIST, X) \
    LIST(X, FLOAT_COMPLEX, float _Complex) LIST(X, DOUBLE_COMPLEX, double _Complex)
#define ORDERED_TYPES(LIST, X) UNSIGNED_TYPES(LIST, X) SIGNED_TYPES(LIST, X) REAL_TYPES(LIST, X)

#define PLAIN_KERNELS(X) \
    UNSIGNED_TYPES(WRAPPING, X) ORDERED_TYPES(ORDERED, X) REAL_TYPES(FIELD, X) COMPLEX_TYPES(FIELD, X)
/* clang-format on */

/* ---- The kernels ---- */

#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#pragma clang diagnostic ignored "-Wpass-failed" /* complex products, and sanitized builds */
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and operators */
#define DEFINE_LOOP(name, expression, ctype)                                        \
    static void name(const void *lower, const void *upper, void *out, size_t count) \
    {                                                                               \
        INDEPENDENT                                                                 \
        for (size_t i = 0; i < count; i++) {                                        \
            ctype a = ((const ctype *)lower)[i], b = ((const ctype *)upper)[i];     \
            ((ctype *)out)[i] = (ctype)expression(a, b);                            \
        }                                                                           \
    }

/* Field by field, so that the padding is left alone. Of equal values the lower index wins. */
#define DEFINE_LOCATED(op, beats, element, ctype)                                                 \
    static void op##_##element(const void *lower, const void *upper, void *out, size_t count)     \
    {                                                                                             \
        typedef MPJDEV_LOCATED(ctype) pair;                                                       \
        for (size_t i = 0; i < count; i++) {                                                      \
            const pair *a = (const pair *)lower + i, *b = (const pair *)upper + i;                \
            const pair *best =                                                                    \
                b->value beats a->value || (b->value == a->value && b->index < a->index) ? b : a; \
            ((pair *)out)[i].value = best->value;                                                 \
            ((pair *)out)[i].index = best->index;                                                 \
        }                                                                                         \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define DEFINE_PLAIN(op, expression, element, ctype) DEFINE_LOOP(op##_##element, expression, ctype)
#define AS_ENTRY(op, expression, element, ctype) [MPJBUF_CODE_##element][OP_##op] = op##_##element,

PLAIN_KERNELS(DEFINE_PLAIN)
ORDERED_TYPES(LOCATED, DEFINE_LOCATED)

static op_kernel *const portable[MPJBUF_CODE_PACKED + 1][OP_CODES] = {
    PLAIN_KERNELS(AS_ENTRY) ORDERED_TYPES(LOCATED, AS_ENTRY)};

#ifdef __x86_64__
#define DEFINE_WIDE(op, expression, element, ctype) \
    __attribute__((target("avx2"))) DEFINE_LOOP(op##_##element##_avx2, expression, ctype)
#define AS_WIDE_ENTRY(op, expression, element, ctype) \
    [MPJBUF_CODE_##element][OP_##op] = op##_##element##_avx2,

PLAIN_KERNELS(DEFINE_WIDE)

static op_kernel *const wide[MPJBUF_CODE_PACKED + 1][OP_CODES] = {PLAIN_KERNELS(AS_WIDE_ENTRY)};
#endif

/* ---- Choosing ---- */

/* The type whose kernel serves. */
static mpjbuf_type_t stand_in(enum op_code code, mpjbuf_type_t element)
{
    if (code == OP_MIN || code == OP_MAX || code >= OP_MINLOC)
        return element;
    if (element == MPJBUF_INT8 || (element == MPJBUF_BOOL && code >= OP_LAND))
        return MPJBUF_BYTE;
    if (element == MPJBUF_INT16)
        return MPJBUF_UINT16;
    if (element == MPJBUF_INT32)
        return MPJBUF_UINT32;
    return element == MPJBUF_INT64 ? MPJBUF_UINT64 : element;
}

op_kernel *op_kernel_for(enum op_code code, mpjbuf_type_t element)
{
    size_t row = (uintptr_t)stand_in(code, element) - (uintptr_t)MPJBUF_TYPE_WITH_CODE(0);

#ifdef __x86_64__
    if (wide[row][code] && __builtin_cpu_supports("avx2"))
        return wide[row][code];
#endif
    return portable[row][code];
}
