/* The innermost loops of the copy engine. Plans ask for a kernel here and nowhere else, so this is
 * where one is chosen for a block size, a stride or a processor. */
#ifndef MPJBUF_KERNELS_H
#define MPJBUF_KERNELS_H

#include "copy/copy.h"

/* Two loops, so that short rows do not each pay for a call. Both counts are at least 1. */
struct copy_plane {
    struct copy_block block;
    struct copy_loop inner;
    struct copy_loop outer;
};

/* Unsigned, since signed indexes that are not negative have the same bits. */
static inline uint64_t copy_index_at(const void *indexes, bool wide, size_t position)
{
    return wide ? ((const uint64_t *)indexes)[position] : ((const uint32_t *)indexes)[position];
}

typedef void plane_kernel(const struct copy_plane *plane, unsigned char *packed,
                          unsigned char *array);
typedef void list_kernel(const struct copy_list *list, unsigned char *packed, unsigned char *array);

/* A kernel serves any counts, given the block and strides that it was chosen for. */
plane_kernel *mpjb_kernel_for_plane(const struct copy_plane *plane, enum copy_direction direction);
list_kernel *mpjb_kernel_for_list(const struct copy_list *list, enum copy_direction direction);

/* ---- The mechanisms that those two choose from ---- */

struct block_kernels {
    plane_kernel *plane[2]; /* by direction */
    list_kernel *list[2];
};

const struct block_kernels *mpjb_kernels_for_block(struct copy_block block);

/* For blocks of up to 16 bytes that keep their byte order. Each gives NULL unless it suits. */
plane_kernel *mpjb_kernel_transposing(const struct copy_plane *plane,
                                      enum copy_direction direction);
plane_kernel *mpjb_kernel_permuting(const struct copy_plane *plane, enum copy_direction direction);
plane_kernel *mpjb_kernel_shuffling(const struct copy_plane *plane);
plane_kernel *mpjb_kernel_spreading(const struct copy_plane *plane);

/* What a mechanism does with counts too small for it. */
static inline void copy_block_by_block(const struct copy_plane *plane,
                                       enum copy_direction direction, unsigned char *packed,
                                       unsigned char *array)
{
    mpjb_kernels_for_block(plane->block)->plane[direction](plane, packed, array);
}

#endif
