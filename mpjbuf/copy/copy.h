/* The copy engine: moves blocks between their places in an array and a packed run of bytes.
 * A layout is checked and reduced to a plan first; running a plan cannot fail. It writes only
 * the blocks, and the last of two scatters to one place wins. A gather may load, and drop, the
 * short gaps between blocks, but nothing before the first block or past the last.
 * The engine knows sizes in bytes, and nothing of buffers or sections. */
#ifndef MPJBUF_COPY_H
#define MPJBUF_COPY_H

#include <mpjbuf.h>

enum copy_direction {
    COPY_GATHER, /* only reads the array */
    COPY_SCATTER /* only reads the packed bytes */
};

/* What moves as one piece. */
struct copy_block {
    size_t size;
    size_t swap; /* the bytes in each number, if they are to be reversed; otherwise 0 */
};

struct copy_loop {
    size_t count;
    ptrdiff_t stride; /* in bytes */
};

enum {
    /* Each loop at least doubles a number of elements that fits a size_t. */
    COPY_MAX_DEPTH = 64
};

/* Nested loops around one block. No loop runs once, and none continues the one inside it. */
struct copy_loops {
    struct copy_block block;
    size_t count;  /* of elements in all */
    size_t offset; /* of the first block, in bytes */
    size_t depth;
    struct copy_loop loop[COPY_MAX_DEPTH]; /* innermost first */
};

/* One block at each of a list of indexes, all inside the array. */
struct copy_list {
    struct copy_block block;
    size_t count;
    const void *indexes;
    bool wide; /* 64 bits each, not 32 */
};

/* A `length` that no real array could have must not let an offset in bytes overflow. */
static inline bool copy_is_inside(uint64_t index, size_t length, size_t element_size)
{
    ptrdiff_t end;

    return index < length && !__builtin_mul_overflow(index + 1, element_size, &end);
}

/* Each plans a copy to or from an array of `length` elements.
 * Errors: MPJ_EINVAL, MPJ_EBOUNDS. */
int mpjb_copy_plan_region(struct copy_block element, size_t length, size_t offset,
                          const mpjbuf_dim_t *dims, size_t ndims, struct copy_loops *loops);
int mpjb_copy_plan_list(struct copy_block element, size_t length, const void *indexes, size_t count,
                        mpjbuf_type_t index_type, struct copy_list *list);

/* Whether a scatter to `array` could overwrite the list's own indexes after they were checked. */
bool mpjb_copy_list_lies_in(const struct copy_list *list, const void *array, size_t length);

/* With a count of 0 the pointers may be NULL. */
void mpjb_copy_run_loops(const struct copy_loops *loops, enum copy_direction direction,
                         const void *packed, const void *array);
void mpjb_copy_run_list(const struct copy_list *list, enum copy_direction direction,
                        const void *packed, const void *array);

/* Copies `size` bytes, reversing each `width` of them. `to` may be `from`. */
void mpjb_copy_swapped(void *to, const void *from, size_t size, size_t width);

#endif
