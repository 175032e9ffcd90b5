/* Chooses the mechanism for a copy, from its block and strides and never from its counts. */
#include "copy/kernels.h"
#include "copy/processor.h"

enum copy_level mpjb_copy_highest_level = COPY_AVX512;

static plane_kernel *for_short_blocks(const struct copy_plane *plane, enum copy_direction direction)
{
    plane_kernel *kernel = mpjb_kernel_transposing(plane, direction);

    if (kernel || (kernel = mpjb_kernel_permuting(plane, direction)))
        return kernel;
    return direction == COPY_GATHER ? mpjb_kernel_shuffling(plane) : mpjb_kernel_spreading(plane);
}

plane_kernel *mpjb_kernel_for_plane(const struct copy_plane *plane, enum copy_direction direction)
{
    bool is_short = plane->block.size <= 16 && plane->block.swap <= 1;
    plane_kernel *kernel = is_short ? for_short_blocks(plane, direction) : NULL;

    return kernel ? kernel : mpjb_kernels_for_block(plane->block)->plane[direction];
}

list_kernel *mpjb_kernel_for_list(const struct copy_list *list, enum copy_direction direction)
{
    return mpjb_kernels_for_block(list->block)->list[direction];
}
