/* Buffers of typed sections. Put a section header, write elements, and repeat; commit; then read
 * the sections back in the same order.
 *
 * Rules for every call here:
 * - It returns MPJ_OK or a negative code, and mpj_last_error() then gives the actual values. A
 *   NULL buffer, or a NULL pointer that would be used, is MPJ_EINVAL.
 * - A buffer belongs to one thread at a time. No call keeps a pointer that it is given, unless
 *   its comment says so.
 * - A failed write adds nothing, and the first one is remembered: mpjbuf_commit and mpjbuf_bytes
 *   return it until the buffer is cleared. So a run of writes needs one check.
 * - A failed read changes neither the buffer nor the caller's array.
 * - A type may be a derived datatype (see mpjbuf_type.h), which stands for its element type in a
 *   section. Counts, lengths, indexes and strides passed in are then whole items of it, and counts
 *   reported are still elements. A reserve or a view needs items without gaps (MPJ_ETYPE).
 *
 * C programs use the macros at the end, which find the element type from the pointer. Other
 * languages call the `_as` functions. */
#ifndef MPJBUF_H
#define MPJBUF_H

#include <mpj_error.h>
#include <mpjbuf_type.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mpjbuf mpjbuf_t;

/* ---- Element types ---- */

/* X(NAME, name, code in a section header, bytes in an element, bytes in each of its numbers).
 * The codes are part of the stored format. */
#define MPJBUF_ELEMENT_TYPES(X)                    \
    X(BYTE, "byte", 0, 1, 1)                       \
    X(UINT16, "uint16", 1, 2, 2)                   \
    X(INT16, "int16", 2, 2, 2)                     \
    X(BOOL, "bool", 3, 1, 1)                       \
    X(INT32, "int32", 4, 4, 4)                     \
    X(INT64, "int64", 5, 8, 8)                     \
    X(FLOAT, "float", 6, 4, 4)                     \
    X(DOUBLE, "double", 7, 8, 8)                   \
    X(INT8, "int8", 32, 1, 1)                      \
    X(UINT32, "uint32", 33, 4, 4)                  \
    X(UINT64, "uint64", 34, 8, 8)                  \
    X(FLOAT_COMPLEX, "float complex", 35, 8, 4)    \
    X(DOUBLE_COMPLEX, "double complex", 36, 16, 8) \
    X(BLOB, "blob", 37, 0, 0)                      \
    X(PACKED, "packed", 38, 1, 1)

#define MPJBUF_AS_CODE(id, name, code, size, width) MPJBUF_CODE_##id = (code),
enum {
    MPJBUF_ELEMENT_TYPES(MPJBUF_AS_CODE)
};
#undef MPJBUF_AS_CODE

/* An element type's handle is its code plus one, which leaves NULL free. */
#define MPJBUF_TYPE_WITH_CODE(code) ((mpjbuf_type_t)((uintptr_t)(code) + 1))

#define MPJBUF_BYTE MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_BYTE)
#define MPJBUF_BOOL MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_BOOL)
#define MPJBUF_INT8 MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_INT8)
#define MPJBUF_INT16 MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_INT16)
#define MPJBUF_INT32 MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_INT32)
#define MPJBUF_INT64 MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_INT64)
#define MPJBUF_UINT8 MPJBUF_BYTE
#define MPJBUF_UINT16 MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_UINT16)
#define MPJBUF_UINT32 MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_UINT32)
#define MPJBUF_UINT64 MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_UINT64)
#define MPJBUF_FLOAT MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_FLOAT)
#define MPJBUF_DOUBLE MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_DOUBLE)
#define MPJBUF_FLOAT_COMPLEX MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_FLOAT_COMPLEX)
#define MPJBUF_DOUBLE_COMPLEX MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_DOUBLE_COMPLEX)
/* Each element is a byte string of its own length. */
#define MPJBUF_BLOB MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_BLOB)
/* Bytes in the writer's layout, which no reader converts. */
#define MPJBUF_PACKED MPJBUF_TYPE_WITH_CODE(MPJBUF_CODE_PACKED)

/* "int32", "float" and so on; for a derived datatype, its element type's name; "no type" for NULL,
 * and "an unknown type" for a small number that names none. The text is static. Any thread. */
MPJ_API const char *mpjbuf_type_name(mpjbuf_type_t type);

/* One dimension of a strided region, in elements. With the dimensions listed outermost first,
 * element (i, j, ...) is array[offset + i * dims[0].stride + j * dims[1].stride + ...], and the
 * last index runs fastest. No dimensions mean one element, and a zero extent means none. */
typedef struct {
    size_t extent;
    ptrdiff_t stride; /* may be zero or negative */
} mpjbuf_dim_t;

typedef enum {
    MPJBUF_BIG_ENDIAN,
    MPJBUF_LITTLE_ENDIAN
} mpjbuf_byte_order_t;

/* ---- Making and freeing. The caller owns *buf, which is NULL after a failure. ---- */

/* An empty buffer that grows as needed. Errors: MPJ_ENOMEM. */
MPJ_API MPJ_MUST_USE int mpjbuf_new(size_t capacity_hint, mpjbuf_t **buf);

/* An empty buffer that writes into `memory`, which stays the caller's and must outlast it. It
 * never grows. Reserve and view need the memory aligned for their elements. Errors: MPJ_ENOMEM. */
MPJ_API MPJ_MUST_USE int mpjbuf_wrap(void *memory, size_t capacity, mpjbuf_t **buf);

/* A frozen buffer that reads `bytes` in place, after checking them: they need not be trusted.
 * They stay the caller's, and must not change until the buffer is cleared or freed.
 * Errors: MPJ_EFORMAT, MPJ_ENOMEM. */
MPJ_API MPJ_MUST_USE int mpjbuf_open(const void *bytes, size_t size, mpjbuf_t **buf);

/* NULL is ignored. */
MPJ_API void mpjbuf_free(mpjbuf_t *buf);

/* ---- Writing ----
 * Errors: MPJ_ESTATE if the buffer is frozen or no section has begun; MPJ_ETYPE if the section
 * holds another type; MPJ_ENOMEM; MPJ_EOVERFLOW if wrapped memory is full, or a section would
 * pass its limit (2^56 - 1 elements, or 2^31 - 1 when big-endian). */

/* Sets the order of the sections begun from now on, also after a clear. It starts as the host's. */
MPJ_API int mpjbuf_set_byte_order(mpjbuf_t *buf, mpjbuf_byte_order_t order);

/* Ends the current section, if any, and begins one of `type`. */
MPJ_API int mpjbuf_put_section_header(mpjbuf_t *buf, mpjbuf_type_t type);

/* Adds src[0] to src[count - 1] to the section. */
MPJ_API int mpjbuf_write_as(mpjbuf_t *buf, const void *src, size_t count, mpjbuf_type_t type);

/* Adds src[indexes[0]] to src[indexes[count - 1]]. `index_type` is MPJBUF_INT32, _UINT32, _INT64
 * or _UINT64. Also MPJ_EBOUNDS, if an index is negative or not below `src_len`. */
MPJ_API int mpjbuf_gather_as(mpjbuf_t *buf, const void *src, size_t src_len, const void *indexes,
                             size_t count, mpjbuf_type_t index_type, mpjbuf_type_t type);

/* Adds a strided region of `src`. Also MPJ_EBOUNDS, if it leaves the `src_len` elements. */
MPJ_API int mpjbuf_str_gather_as(mpjbuf_t *buf, const void *src, size_t src_len, size_t offset,
                                 const mpjbuf_dim_t *dims, size_t ndims, mpjbuf_type_t type);

/* Adds `count` elements and points *space at them, or at NULL after a failure. They belong to
 * `buf`: fill them before the next call on it. Also MPJ_ESTATE, if they would be misaligned or
 * are not in the host's byte order. */
MPJ_API int mpjbuf_reserve_as(mpjbuf_t *buf, size_t count, mpjbuf_type_t type, void **space);

/* A section header and a write in one call. More may be written to the section afterwards. */
MPJ_API int mpjbuf_write_section_as(mpjbuf_t *buf, const void *src, size_t count,
                                    mpjbuf_type_t type);

/* ---- Changing mode ---- */

/* Freezes the buffer, to be read from the start; a frozen one is rewound.
 * Errors, which change nothing: that of the first failed write. */
MPJ_API MPJ_MUST_USE int mpjbuf_commit(mpjbuf_t *buf);

/* Goes back to before the first section. Errors: MPJ_ESTATE if not frozen. */
MPJ_API int mpjbuf_rewind(mpjbuf_t *buf);

/* Makes the buffer empty and writable, and forgets a failed write. It keeps its capacity. An
 * opened buffer lets go of the caller's bytes, and is then like a new one. Fails only on NULL. */
MPJ_API int mpjbuf_clear(mpjbuf_t *buf);

/* Shows the whole message, to be stored or sent. The bytes belong to `buf`, and last until it is
 * cleared, freed or received into. Errors: that of the first failed write, or else MPJ_ESTATE if
 * not frozen. */
MPJ_API MPJ_MUST_USE int mpjbuf_bytes(const mpjbuf_t *buf, const void **bytes, size_t *size);

/* ---- Reading ----
 * Errors: MPJ_ESTATE if the buffer is not frozen or no section has been entered; MPJ_ETYPE if the
 * section holds another type; MPJ_EUNDERFLOW past the end of the section or the message. */

/* Whether nothing is left to read, neither elements nor sections. True unless frozen. */
MPJ_API bool mpjbuf_at_end(const mpjbuf_t *buf);

/* Describes the section after the current one, without moving. Either output may be NULL. */
MPJ_API MPJ_MUST_USE int mpjbuf_peek_section(const mpjbuf_t *buf, mpjbuf_type_t *type,
                                             size_t *count);

/* Enters the next section, and gives its number of elements unless `count` is NULL.
 * Also MPJ_ESTATE, if the current section has unread elements. */
MPJ_API MPJ_MUST_USE int mpjbuf_get_section_header(mpjbuf_t *buf, mpjbuf_type_t expected,
                                                   size_t *count);

/* Passes over the current section's unread elements or, if it has none, the whole next section. */
MPJ_API MPJ_MUST_USE int mpjbuf_skip_section(mpjbuf_t *buf);

/* Copies the next `count` elements to `dst`, in the host's byte order. */
MPJ_API MPJ_MUST_USE int mpjbuf_read_as(mpjbuf_t *buf, void *dst, size_t count, mpjbuf_type_t type);

/* The reverse of mpjbuf_gather_as. Where an index is repeated, the last wins. Also MPJ_EBOUNDS,
 * and MPJ_EINVAL if the indexes lie inside `dst`. */
MPJ_API MPJ_MUST_USE int mpjbuf_scatter_as(mpjbuf_t *buf, void *dst, size_t dst_len,
                                           const void *indexes, size_t count,
                                           mpjbuf_type_t index_type, mpjbuf_type_t type);

/* The reverse of mpjbuf_str_gather_as. Where a place is named twice, the last wins. The gaps are
 * not touched. Also MPJ_EBOUNDS. */
MPJ_API MPJ_MUST_USE int mpjbuf_str_scatter_as(mpjbuf_t *buf, void *dst, size_t dst_len,
                                               size_t offset, const mpjbuf_dim_t *dims,
                                               size_t ndims, mpjbuf_type_t type);

/* Points *data at the next `count` elements, without copying. They belong to `buf`, and last
 * until it is cleared, freed or received into. Also MPJ_ESTATE, if they are misaligned or not in
 * the host's byte order. */
MPJ_API MPJ_MUST_USE int mpjbuf_view_as(mpjbuf_t *buf, size_t count, mpjbuf_type_t type,
                                        const void **data);

/* Enters the next section and reads all of it. `count` may be NULL. Also MPJ_ETRUNCATE, if it
 * has more than `capacity` elements. */
MPJ_API MPJ_MUST_USE int mpjbuf_read_section_as(mpjbuf_t *buf, void *dst, size_t capacity,
                                                mpjbuf_type_t type, size_t *count);

/* ---- Blobs and strings, in a section of MPJBUF_BLOB ----
 * Errors: those of writing and reading. */

/* Adds a copy of `size` bytes as one element. */
MPJ_API int mpjbuf_write_blob(mpjbuf_t *buf, const void *bytes, size_t size);

/* Points *bytes at the next blob, without copying. It belongs to `buf`, and lasts until that is
 * cleared, freed or received into. */
MPJ_API MPJ_MUST_USE int mpjbuf_view_blob(mpjbuf_t *buf, const void **bytes, size_t *size);

/* Adds a string, with its NUL, as one blob. */
MPJ_API int mpjbuf_write_string(mpjbuf_t *buf, const char *string);

/* mpjbuf_view_blob for a string. Also MPJ_EFORMAT, unless the blob's only NUL is its last byte. */
MPJ_API MPJ_MUST_USE int mpjbuf_view_string(mpjbuf_t *buf, const char **string);

#ifdef __cplusplus
}
#else

/* ---- The same calls, with the type taken from the pointer ----
 * Each argument is evaluated once, and may be a compound literal. Only the array of a gather, a
 * scatter or mpjbuf_read_section needs parentheses around a literal that has commas. */

/* clang-format off */
#define MPJBUF_TYPE_OF(...)                                                \
    _Generic(*(__VA_ARGS__),                                               \
        bool: MPJBUF_BOOL,                                                 \
        char: MPJBUF_BYTE,                                                 \
        signed char: MPJBUF_INT8,                                          \
        unsigned char: MPJBUF_BYTE,                                        \
        short: MPJBUF_INT16,                                               \
        unsigned short: MPJBUF_UINT16,                                     \
        int: MPJBUF_INT32,                                                 \
        unsigned: MPJBUF_UINT32,                                           \
        long: sizeof(long) == 8 ? MPJBUF_INT64 : MPJBUF_INT32,             \
        unsigned long: sizeof(long) == 8 ? MPJBUF_UINT64 : MPJBUF_UINT32,  \
        long long: MPJBUF_INT64,                                           \
        unsigned long long: MPJBUF_UINT64,                                 \
        float: MPJBUF_FLOAT,                                               \
        double: MPJBUF_DOUBLE,                                             \
        float _Complex: MPJBUF_FLOAT_COMPLEX,                              \
        double _Complex: MPJBUF_DOUBLE_COMPLEX)
/* clang-format on */

/* Given "pointer, count", the pointer's type. The compiler splits the two, because the
 * preprocessor would also split a compound literal at its commas. */
#define MPJBUF_TYPE_OF_FIRST(...) MPJBUF_TYPE_OF(__builtin_choose_expr(1, __VA_ARGS__))

/* (buf, const T *src, count) */
#define mpjbuf_write(buf, ...) mpjbuf_write_as(buf, __VA_ARGS__, MPJBUF_TYPE_OF_FIRST(__VA_ARGS__))
#define mpjbuf_write_section(buf, ...) \
    mpjbuf_write_section_as(buf, __VA_ARGS__, MPJBUF_TYPE_OF_FIRST(__VA_ARGS__))

/* (buf, T *dst, count) */
#define mpjbuf_read(buf, ...) mpjbuf_read_as(buf, __VA_ARGS__, MPJBUF_TYPE_OF_FIRST(__VA_ARGS__))

/* (buf, T *dst, capacity, size_t *count) */
#define mpjbuf_read_section(buf, dst, capacity, count) \
    mpjbuf_read_section_as(buf, dst, capacity, MPJBUF_TYPE_OF(dst), count)

/* (buf, T *array, length, indexes, count), with indexes of any 32- or 64-bit integer type */
#define mpjbuf_gather(buf, src, src_len, ...)                                           \
    mpjbuf_gather_as(buf, src, src_len, __VA_ARGS__, MPJBUF_TYPE_OF_FIRST(__VA_ARGS__), \
                     MPJBUF_TYPE_OF(src))
#define mpjbuf_scatter(buf, dst, dst_len, ...)                                           \
    mpjbuf_scatter_as(buf, dst, dst_len, __VA_ARGS__, MPJBUF_TYPE_OF_FIRST(__VA_ARGS__), \
                      MPJBUF_TYPE_OF(dst))

/* (buf, T *array, length, offset, const mpjbuf_dim_t *dims, ndims) */
#define mpjbuf_str_gather(buf, src, ...) \
    mpjbuf_str_gather_as(buf, src, __VA_ARGS__, MPJBUF_TYPE_OF(src))
#define mpjbuf_str_scatter(buf, dst, ...) \
    mpjbuf_str_scatter_as(buf, dst, __VA_ARGS__, MPJBUF_TYPE_OF(dst))

/* (buf, count, T **space) */
#define mpjbuf_reserve(buf, count, space) \
    mpjbuf_reserve_as(buf, count, MPJBUF_TYPE_OF(*(space)), (void **)(space))

/* (buf, count, const T **data) */
#define mpjbuf_view(buf, count, data) \
    mpjbuf_view_as(buf, count, MPJBUF_TYPE_OF(*(data)), (const void **)(data))

#endif
#endif
