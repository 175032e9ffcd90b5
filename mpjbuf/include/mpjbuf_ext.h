/* What authors of libraries need from mpjbuf beyond everyday use: section headers, allocators,
 * shared storage, and filling a buffer with bytes that come from elsewhere. */
#ifndef MPJBUF_EXT_H
#define MPJBUF_EXT_H

#include <mpjbuf.h>

#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Copying. For any thread. ---- */

/* The out-of-line halves of the two copies below. */
MPJ_API void mpjbuf_copy_long(void *to, const void *from, size_t size);
MPJ_API void mpjbuf_copy_long_across(void *to, const void *from, size_t size);

/* Inlined beside a small array, the branches for larger sizes look like overruns to GCC. */
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Warray-bounds"
#pragma GCC diagnostic ignored "-Wstringop-overflow"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/* Copies from `width` to twice `width` bytes as two moves, which may overlap each other. */
static inline __attribute__((always_inline)) void mpjbuf_copy_ends(void *to, const void *from,
                                                                   size_t size, size_t width)
{
    memcpy(to, from, width);
    memcpy((char *)to + size - width, (const char *)from + size - width, width);
}

/* memcpy, without the call for up to 64 bytes. With a size of 0 the pointers may be NULL. */
static inline __attribute__((always_inline)) void mpjbuf_copy_bytes(void *to, const void *from,
                                                                    size_t size)
{
    if (size <= 16) {
        if (size >= 8)
            mpjbuf_copy_ends(to, from, size, 8);
        else if (size >= 4)
            mpjbuf_copy_ends(to, from, size, 4);
        else if (size >= 2)
            mpjbuf_copy_ends(to, from, size, 2);
        else if (size == 1)
            memcpy(to, from, 1);
    } else if (size <= 32) {
        mpjbuf_copy_ends(to, from, size, 16);
    } else if (size <= 64) {
        mpjbuf_copy_ends(to, from, size, 32);
    } else {
        mpjbuf_copy_long(to, from, size);
    }
}
#pragma GCC diagnostic pop

/* mpjbuf_copy_bytes, for memory that another core has just written or is about to read. */
static inline __attribute__((always_inline)) void mpjbuf_copy_across(void *to, const void *from,
                                                                     size_t size)
{
    if (size <= 64)
        mpjbuf_copy_bytes(to, from, size);
    else
        mpjbuf_copy_long_across(to, from, size);
}

/* memcpy that writes through to memory where the processor can, and so is slower, unless a core
 * with another cache reads the bytes next. They are in place before any later store. */
MPJ_API void mpjbuf_copy_past_cache(void *to, const void *from, size_t size);

/* Copies `count` elements of a fixed-size element type into the other byte order. `to` may be
 * `from`, but they may not overlap otherwise. Any other type copies nothing. */
MPJ_API void mpjbuf_copy_swapped(void *to, const void *from, size_t count, mpjbuf_type_t element);

/* ---- Element types and section headers. Inline, pure, and for any thread. ---- */

enum {
    MPJBUF_HEADER_SIZE = 8,
    MPJBUF_LITTLE_ENDIAN_BIT = 0x80 /* of a header's first byte; the rest is the type's code */
};

#define MPJBUF_HOST_ORDER \
    (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? MPJBUF_BIG_ENDIAN : MPJBUF_LITTLE_ENDIAN)

/* The most elements that a header of this order can count. */
static inline uint64_t mpjbuf_count_limit(mpjbuf_byte_order_t order)
{
    return order == MPJBUF_BIG_ENDIAN ? INT32_MAX : UINT64_MAX >> 8;
}

/* Turns a number into 8 bytes in `order`, or such bytes back into the number. */
static inline uint64_t mpjbuf_in_order(uint64_t word, mpjbuf_byte_order_t order)
{
    return order == MPJBUF_HOST_ORDER ? word : __builtin_bswap64(word);
}

/* The bytes in one element of a fixed-size element type (MPJBUF_PACKED counts as 1). 0 for
 * anything else: MPJBUF_BLOB, a derived datatype, NULL or a number that names no type. */
static inline size_t mpjbuf_element_size(mpjbuf_type_t type)
{
#define MPJBUF_AS_CASE(id, name, code, size, width) \
    case (code) + 1:                                \
        return size;

    switch ((uintptr_t)type) {
        MPJBUF_ELEMENT_TYPES(MPJBUF_AS_CASE) /* NOLINT(bugprone-branch-clone): sizes repeat */
    default:
        return 0;
    }
#undef MPJBUF_AS_CASE
}

/* Whether a section can hold this type: it has a fixed size, or is MPJBUF_BLOB. */
static inline bool mpjbuf_is_element(mpjbuf_type_t type)
{
    return mpjbuf_element_size(type) != 0 || type == MPJBUF_BLOB;
}

typedef struct {
    mpjbuf_type_t type; /* NULL if the code names no element type */
    size_t count;
    bool foreign; /* the elements are not in this host's byte order */
} mpjbuf_header_t;

/* The 8 bytes, as they lie in memory, that head `count` elements of `element` in `order`. The
 * count is at most mpjbuf_count_limit(order). */
static inline uint64_t mpjbuf_header_encode_in(mpjbuf_type_t element, size_t count,
                                               mpjbuf_byte_order_t order)
{
    uint64_t code = (uintptr_t)element - 1;

    if (order == MPJBUF_BIG_ENDIAN)
        return mpjbuf_in_order(code << 56 | count, order);
    return mpjbuf_in_order((uint64_t)count << 8 | MPJBUF_LITTLE_ENDIAN_BIT | code, order);
}

/* The same in host order. */
static inline uint64_t mpjbuf_header_encode(mpjbuf_type_t element, size_t count)
{
    return mpjbuf_header_encode_in(element, count, MPJBUF_HOST_ORDER);
}

/* Takes apart any 8 bytes. It does not check the count against anything. */
static inline mpjbuf_header_t mpjbuf_header_decode(uint64_t header)
{
    uint64_t word = mpjbuf_in_order(header, MPJBUF_LITTLE_ENDIAN);
    bool little = (word & MPJBUF_LITTLE_ENDIAN_BIT) != 0;
    uint64_t count = little ? word >> 8 : (uint32_t)__builtin_bswap64(word);
    mpjbuf_type_t type = MPJBUF_TYPE_WITH_CODE(word & (MPJBUF_LITTLE_ENDIAN_BIT - 1));
    mpjbuf_header_t parts = {
        mpjbuf_is_element(type) ? type : NULL,
        count < SIZE_MAX ? (size_t)count : SIZE_MAX,
        little != (MPJBUF_HOST_ORDER == MPJBUF_LITTLE_ENDIAN),
    };

    return parts;
}

/* ---- Datatypes, and element types too, for transports. Any thread. ---- */

typedef struct {
    mpjbuf_type_t element; /* MPJBUF_PACKED if mixed */
    size_t size;           /* packed bytes of one item */
    ptrdiff_t extent;
    ptrdiff_t first_byte; /* offset of the run, if contiguous */
    bool contiguous;      /* one item is one run of bytes, in order; so are several if the extent
                           * is the size */
} mpjbuf_layout_t;

/* Describes the type, and checks that `count` items of it may be packed.
 * Errors: MPJ_EINVAL for a bad handle, or if the items' size or span overflows a ptrdiff_t;
 * MPJ_ETYPE for MPJBUF_BLOB. */
MPJ_API MPJ_MUST_USE int mpjbuf_type_layout(mpjbuf_type_t type, size_t count,
                                            mpjbuf_layout_t *layout);

/* Takes a reference, which mpjbuf_type_free drops. NULL and element types are ignored. */
MPJ_API void mpjbuf_type_retain(mpjbuf_type_t type);

/* Each copies bytes `offset` to `offset + size - 1` of the items' packed form, in host order. They
 * may start and stop at any byte, and must lie within a count that mpjbuf_type_layout passed.
 * Neither allocates or fails. `items` may be NULL, where displacements are addresses. */
MPJ_API void mpjbuf_pack(mpjbuf_type_t type, const void *items, size_t offset, void *to,
                         size_t size);
MPJ_API void mpjbuf_unpack(mpjbuf_type_t type, void *items, size_t offset, const void *from,
                           size_t size);

/* ---- Allocators ---- */

/* Where a buffer's storage comes from. Either function may be called from any thread, and after
 * the buffer has been freed, since storage can be shared. */
typedef struct {
    /* At least *capacity bytes, aligned to 8, or NULL. May raise *capacity to what it gave. */
    void *(*allocate)(void *context, size_t *capacity);
    void (*release)(void *context, void *memory, size_t capacity);
    void *context;
} mpjbuf_allocator_t;

/* mpjbuf_new with storage from `allocator`, which is copied. Free with mpjbuf_free.
 * Errors: MPJ_EINVAL, MPJ_ENOMEM. Any thread. */
MPJ_API MPJ_MUST_USE int mpjbuf_new_with(const mpjbuf_allocator_t *allocator, size_t capacity_hint,
                                         mpjbuf_t **buf);

/* ---- Shared storage ---- */

typedef struct mpjbuf_storage mpjbuf_storage_t;

/* Takes a reference to a frozen buffer's storage, so that what mpjbuf_bytes showed stays as it is
 * after the buffer is cleared, refilled or freed. NULL if the buffer is not frozen, or lies in
 * the caller's own memory (wrapped or opened); an empty one may have no storage either.
 * One thread per buffer. */
MPJ_API mpjbuf_storage_t *mpjbuf_storage_retain(const mpjbuf_t *buf);

/* Drops a reference; NULL is ignored. The last one releases the memory. Any thread. */
MPJ_API void mpjbuf_storage_release(mpjbuf_storage_t *storage);

/* ---- Filling a buffer from elsewhere ----
 * One thread per buffer. A NULL that would be used is MPJ_EINVAL. */

/* Discards the contents and gives room for `size` bytes in buffer format, to be filled before
 * mpjbuf_fill_end or abandoned with mpjbuf_clear. The room belongs to `buf`.
 * Errors, which change nothing: MPJ_ETRUNCATE if wrapped memory is too small, MPJ_ESTATE if the
 * buffer was opened on read-only bytes, MPJ_ENOMEM. */
MPJ_API MPJ_MUST_USE int mpjbuf_fill_begin(mpjbuf_t *buf, size_t size, void **room);

/* Freezes what was filled in, ready to read. The bytes are checked as by mpjbuf_open unless
 * `trusted` says that mpjbuf wrote them.
 * Errors: MPJ_ESTATE if it is not being filled; MPJ_EFORMAT, which leaves it cleared. */
MPJ_API MPJ_MUST_USE int mpjbuf_fill_end(mpjbuf_t *buf, bool trusted);

/* Both of the above in one call, with their errors, for bytes that are at hand to be copied. */
MPJ_API MPJ_MUST_USE int mpjbuf_fill(mpjbuf_t *buf, const void *bytes, size_t size, bool trusted);

/* Whether the buffer lies in the caller's own memory (wrapped or opened), and so cannot adopt. */
MPJ_API bool mpjbuf_is_fixed(const mpjbuf_t *buf);

/* Replaces the contents with `size` bytes that mpjbuf wrote, in place and frozen, in constant
 * time. They are only ever read. release(context) is called, from any thread, when neither the
 * buffer nor a reference needs them; a cleared buffer goes back to its own allocator.
 * Errors, which change and release nothing: MPJ_ESTATE if fixed, MPJ_ENOMEM. */
MPJ_API MPJ_MUST_USE int mpjbuf_adopt(mpjbuf_t *buf, const void *bytes, size_t size,
                                      void (*release)(void *context), void *context);

#ifdef __cplusplus
}
#endif
#endif
