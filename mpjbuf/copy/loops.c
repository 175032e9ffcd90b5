/* Checks a strided region, reduces it to the fewest loops, and runs them.
 * Invariant: every block of a plan lies in the array, at an offset that fits a ptrdiff_t. */
#include "copy/kernels.h"
#include "copy/processor.h"

enum {
    /* So few are moved in less time than it takes to choose a mechanism. */
    FEW_ELEMENTS = 32
};

static bool is_empty(const mpjbuf_dim_t *dims, size_t ndims)
{
    for (size_t i = 0; i < ndims; i++)
        if (dims[i].extent == 0)
            return true;
    return false;
}

/* The lowest and highest elements of a region, and how many it names. */
struct reach {
    ptrdiff_t lowest;
    ptrdiff_t highest;
    size_t count;
};

/* False on overflow. */
SPECIALISED bool extend(struct reach *reach, mpjbuf_dim_t dim)
{
    ptrdiff_t span;

    if (__builtin_mul_overflow(reach->count, dim.extent, &reach->count) ||
        __builtin_mul_overflow(dim.extent - 1, dim.stride, &span))
        return false;
    if (span < 0)
        return !__builtin_add_overflow(reach->lowest, span, &reach->lowest);
    return !__builtin_add_overflow(reach->highest, span, &reach->highest);
}

/* For a region that could not be planned: only an empty one is not at fault. */
__attribute__((cold, noinline)) static int explain_region(size_t element_size, size_t length,
                                                          size_t offset, const mpjbuf_dim_t *dims,
                                                          size_t ndims)
{
    struct reach reach = {(ptrdiff_t)offset, (ptrdiff_t)offset, 1};

    if (!dims && ndims)
        return mpj_fail(MPJ_EINVAL, "the list of %zu dimensions is NULL", ndims);
    if (is_empty(dims, ndims))
        return MPJ_OK;
    if (!copy_is_inside(offset, length, element_size))
        return mpj_fail(MPJ_EBOUNDS, "the region starts at element %zu, outside an array of %zu",
                        offset, length);
    for (size_t i = 0; i < ndims; i++)
        if (!extend(&reach, dims[i]))
            return mpj_fail(MPJ_EBOUNDS,
                            "the region overflows at dimension %zu, of extent %zu and stride %td",
                            i, dims[i].extent, dims[i].stride);
    return mpj_fail(MPJ_EBOUNDS, "the region reaches element %td, outside an array of %zu",
                    reach.lowest < 0 ? reach.lowest : reach.highest, length);
}

/* The product could wrap around to `stride` only in a region too wide to pass the check. */
static bool continues(struct copy_loop inner, ptrdiff_t stride)
{
    return inner.count * (size_t)inner.stride == (size_t)stride;
}

/* Puts a loop of two or more turns around the others, merging it if it only continues them. */
SPECIALISED void enclose(struct copy_loops *loops, struct copy_loop outer)
{
    if (loops->depth == 0 && outer.stride == (ptrdiff_t)loops->block.size)
        loops->block.size *= outer.count;
    else if (loops->depth > 0 && continues(loops->loop[loops->depth - 1], outer.stride))
        loops->loop[loops->depth - 1].count *= outer.count;
    else
        loops->loop[loops->depth++] = outer;
}

/* Checks and reduces in one pass. Until the check at the end, sizes in bytes may wrap around. */
SPECIALISED bool reduce(size_t element_size, size_t length, size_t offset, const mpjbuf_dim_t *dims,
                        size_t ndims, struct copy_loops *loops)
{
    struct reach reach = {(ptrdiff_t)offset, (ptrdiff_t)offset, 1};

    for (size_t i = ndims; i-- > 0;) {
        mpjbuf_dim_t dim = dims[i];

        if (dim.extent == 0 || !extend(&reach, dim))
            return false;
        if (dim.extent > 1)
            enclose(loops,
                    (struct copy_loop){dim.extent, (ptrdiff_t)((size_t)dim.stride * element_size)});
    }
    if (reach.lowest < 0 || !copy_is_inside((size_t)reach.highest, length, element_size))
        return false;
    loops->count = reach.count;
    return true;
}

int mpjb_copy_plan_region(struct copy_block element, size_t length, size_t offset,
                          const mpjbuf_dim_t *dims, size_t ndims, struct copy_loops *loops)
{
    loops->block = element;
    loops->count = 0;
    loops->offset = offset * element.size;
    loops->depth = 0;
    if ((dims || !ndims) && reduce(element.size, length, offset, dims, ndims, loops))
        return MPJ_OK;
    loops->depth = 0;
    return explain_region(element.size, length, offset, dims, ndims);
}

/* A kernel does the two innermost loops, and this walks any others. */
struct walk {
    struct copy_plane plane;
    plane_kernel *kernel;
    unsigned char *packed;
};

static void walk_planes(struct walk *walk, const struct copy_loop *loop, size_t depth,
                        unsigned char *array)
{
    if (depth == 2) {
        walk->kernel(&walk->plane, walk->packed, array);
        walk->packed += walk->plane.block.size * walk->plane.inner.count * walk->plane.outer.count;
        return;
    }
    for (size_t i = 0; i < loop[depth - 1].count; i++)
        walk_planes(walk, loop, depth - 1, array + (ptrdiff_t)i * loop[depth - 1].stride);
}

/* Field by field: a wide load of what planning has just stored in parts would have to wait for
 * those stores to reach the cache. */
SPECIALISED struct copy_plane innermost_plane(const struct copy_loops *loops)
{
    const volatile struct copy_loops *parts = loops;
    struct copy_plane plane = {{parts->block.size, parts->block.swap}, {1, 0}, {1, 0}};

    if (loops->depth > 0)
        plane.inner = (struct copy_loop){parts->loop[0].count, parts->loop[0].stride};
    if (loops->depth > 1)
        plane.outer = (struct copy_loop){parts->loop[1].count, parts->loop[1].stride};
    return plane;
}

__attribute__((noinline)) static void run_many(const struct copy_loops *loops,
                                               enum copy_direction direction, unsigned char *packed,
                                               unsigned char *first)
{
    struct walk walk = {.plane = innermost_plane(loops), .packed = packed};

    walk.kernel = mpjb_kernel_for_plane(&walk.plane, direction);
    if (loops->depth <= 2)
        walk.kernel(&walk.plane, packed, first);
    else
        walk_planes(&walk, loops->loop, loops->depth, first);
}

void mpjb_copy_run_loops(const struct copy_loops *loops, enum copy_direction direction,
                         const void *packed, const void *array)
{
    if (loops->count == 0)
        return;

    unsigned char *first = (unsigned char *)array + loops->offset;
    if (loops->count > FEW_ELEMENTS || loops->depth > 2) {
        run_many(loops, direction, (unsigned char *)packed, first);
        return;
    }

    struct copy_plane plane = innermost_plane(loops);
    mpjb_kernels_for_block(loops->block)->plane[direction](&plane, (unsigned char *)packed, first);
}
