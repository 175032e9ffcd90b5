/* Derived datatypes: layouts in memory, with MPI's rules for size, bounds and extent. One item of
 * a datatype is a list of elements at offsets from the item's address, and the next item's address
 * is one extent further on. <mpjbuf.h> includes this.
 *
 * Rules for every constructor:
 * - The caller owns *type, which is ready to use, or NULL after a failure. The arrays are copied,
 *   and the old types may be freed at once.
 * - Errors: MPJ_EINVAL for a bad argument, for a size or an offset that overflows a ptrdiff_t, or
 *   for nesting past MPJBUF_MAX_NESTING; MPJ_ETYPE for MPJBUF_BLOB; MPJ_ENOMEM.
 * - A datatype never changes, so any threads may make any of these calls at once. */
#ifndef MPJBUF_TYPE_H
#define MPJBUF_TYPE_H

#include <mpj_error.h>

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Names an element type or a derived datatype; NULL names none. Any thread may use one. */
typedef struct mpjbuf_type *mpjbuf_type_t;

enum {
    MPJBUF_MAX_NESTING = 128, /* constructors inside one another */
    MPJBUF_MAX_DIMS = 32      /* of a subarray or a distributed array */
};

/* ---- Constructors. A block is that many items of the old type in a row. Strides and
 * displacements count extents of the old type, or bytes in the `h` forms and in a struct. ---- */

MPJ_API MPJ_MUST_USE int mpjbuf_type_contiguous(size_t count, mpjbuf_type_t old,
                                                mpjbuf_type_t *type);

/* `count` blocks, each a stride after the last. It may be zero or negative. */
MPJ_API MPJ_MUST_USE int mpjbuf_type_vector(size_t count, size_t block, ptrdiff_t stride,
                                            mpjbuf_type_t old, mpjbuf_type_t *type);
MPJ_API MPJ_MUST_USE int mpjbuf_type_hvector(size_t count, size_t block, ptrdiff_t stride_bytes,
                                             mpjbuf_type_t old, mpjbuf_type_t *type);

/* `count` blocks, each with a length and a place of its own. */
MPJ_API MPJ_MUST_USE int mpjbuf_type_indexed(size_t count, const size_t *blocks,
                                             const ptrdiff_t *displacements, mpjbuf_type_t old,
                                             mpjbuf_type_t *type);
MPJ_API MPJ_MUST_USE int mpjbuf_type_hindexed(size_t count, const size_t *blocks,
                                              const ptrdiff_t *displacements, mpjbuf_type_t old,
                                              mpjbuf_type_t *type);

/* The same, with one length for all. */
MPJ_API MPJ_MUST_USE int mpjbuf_type_indexed_block(size_t count, size_t block,
                                                   const ptrdiff_t *displacements,
                                                   mpjbuf_type_t old, mpjbuf_type_t *type);
MPJ_API MPJ_MUST_USE int mpjbuf_type_hindexed_block(size_t count, size_t block,
                                                    const ptrdiff_t *displacements,
                                                    mpjbuf_type_t old, mpjbuf_type_t *type);

/* Each block has a type of its own too. If the types differ, the extent is padded as a C struct's
 * size is, unless a block's bounds were set, as by mpjbuf_type_resized. */
MPJ_API MPJ_MUST_USE int mpjbuf_type_struct(size_t count, const size_t *blocks,
                                            const ptrdiff_t *displacements,
                                            const mpjbuf_type_t *types, mpjbuf_type_t *type);

typedef enum {
    MPJBUF_ORDER_C,      /* the last index runs fastest */
    MPJBUF_ORDER_FORTRAN /* the first does */
} mpjbuf_order_t;

/* A box of `subsizes` at `starts`, in an array of `sizes`. Its bounds are the whole array's. */
MPJ_API MPJ_MUST_USE int mpjbuf_type_subarray(size_t ndims, const size_t *sizes,
                                              const size_t *subsizes, const size_t *starts,
                                              mpjbuf_order_t order, mpjbuf_type_t old,
                                              mpjbuf_type_t *type);

typedef enum {
    MPJBUF_DISTRIBUTE_NONE,  /* not divided: the grid has one process in this dimension */
    MPJBUF_DISTRIBUTE_BLOCK, /* one block each; by default the shortest that cover the array */
    MPJBUF_DISTRIBUTE_CYCLIC /* blocks dealt out in turn; by default of one item */
} mpjbuf_distribution_t;

/* What process `rank` of `processes` holds of an array of `sizes` that is divided over a `grid` of
 * them, numbered in C order. A block of 0 is the default. Its bounds are the whole array's. */
MPJ_API MPJ_MUST_USE int mpjbuf_type_darray(size_t processes, size_t rank, size_t ndims,
                                            const size_t *sizes,
                                            const mpjbuf_distribution_t *distributions,
                                            const size_t *blocks, const size_t *grid,
                                            mpjbuf_order_t order, mpjbuf_type_t old,
                                            mpjbuf_type_t *type);

/* The same elements with other bounds, in bytes, which types made from this one keep to. */
MPJ_API MPJ_MUST_USE int mpjbuf_type_resized(mpjbuf_type_t old, ptrdiff_t lower_bound,
                                             ptrdiff_t extent, mpjbuf_type_t *type);

/* A new handle for the same layout. */
MPJ_API MPJ_MUST_USE int mpjbuf_type_dup(mpjbuf_type_t old, mpjbuf_type_t *type);

/* The same layout, with each item one value that has no element type, such as a long double. Its
 * elements are MPJBUF_PACKED. A struct is padded for `alignment`, which is a power of two, or 0 for
 * that of `old`. */
MPJ_API MPJ_MUST_USE int mpjbuf_type_opaque(mpjbuf_type_t old, size_t alignment,
                                            mpjbuf_type_t *type);

/* Gives up the handle. Transfers that use the type, and types made from it, are not affected.
 * NULL and element types are ignored. */
MPJ_API void mpjbuf_type_free(mpjbuf_type_t type);

/* ---- Queries, for element types too. They answer in bytes, and any output may be NULL.
 * Errors: MPJ_EINVAL; MPJ_ETYPE for MPJBUF_BLOB. ---- */

/* Of one item's elements, without the gaps. */
MPJ_API int mpjbuf_type_size(mpjbuf_type_t type, size_t *size);

MPJ_API int mpjbuf_type_bounds(mpjbuf_type_t type, ptrdiff_t *lower_bound, ptrdiff_t *extent);

/* From the lowest byte that an item uses to the highest, whatever its bounds; 0 and 0 if none. */
MPJ_API int mpjbuf_type_true_bounds(mpjbuf_type_t type, ptrdiff_t *lower_bound, ptrdiff_t *extent);

/* How many whole values lie in the first `size` bytes of packed items, and the bytes left over. A
 * value is an element of the type that a constructor was given for it, or an opaque item. */
MPJ_API int mpjbuf_type_values(mpjbuf_type_t type, size_t size, size_t *values, size_t *left_over);

typedef enum {
    MPJBUF_MADE_NAMED, /* an element type */
    MPJBUF_MADE_CONTIGUOUS,
    MPJBUF_MADE_VECTOR,
    MPJBUF_MADE_HVECTOR,
    MPJBUF_MADE_INDEXED,
    MPJBUF_MADE_HINDEXED,
    MPJBUF_MADE_INDEXED_BLOCK,
    MPJBUF_MADE_HINDEXED_BLOCK,
    MPJBUF_MADE_STRUCT,
    MPJBUF_MADE_SUBARRAY,
    MPJBUF_MADE_DARRAY,
    MPJBUF_MADE_RESIZED,
    MPJBUF_MADE_DUP,
    MPJBUF_MADE_OPAQUE
} mpjbuf_constructor_t;

/* A constructor, and how many arguments of each kind it was given. Arrays count in full. */
typedef struct {
    mpjbuf_constructor_t constructor;
    size_t numbers; /* size_t and enumerations */
    size_t offsets; /* ptrdiff_t */
    size_t types;
} mpjbuf_envelope_t;

/* How the type was made. MPJBUF_BLOB is named, like any element type. */
MPJ_API int mpjbuf_type_envelope(mpjbuf_type_t type, mpjbuf_envelope_t *envelope);

/* The arguments of each kind, in the constructor's order, into arrays as long as the envelope
 * says. The caller frees each of `types`. Also MPJ_EINVAL for an element type. */
MPJ_API int mpjbuf_type_contents(mpjbuf_type_t type, size_t *numbers, ptrdiff_t *offsets,
                                 mpjbuf_type_t *types);

#ifdef __cplusplus
}
#endif
#endif
