/* Checks a list of indexes, and runs it. Invariant: every index of a plan lies in the array. */
#include "copy/kernels.h"
#include "copy/processor.h"

#include <inttypes.h>

/* These two have no branch and no comparison, so that any vector unit can run them. With `last`
 * below the top bit, an index is past it exactly if it, or `last` minus it, has that bit set. */
SPECIALISED bool all_within_32(const uint32_t *indexes, size_t count, uint32_t last)
{
    uint32_t bits = 0;

#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        bits |= indexes[i] | (last - indexes[i]);
    return bits <= INT32_MAX;
}

SPECIALISED bool all_within_64(const uint64_t *indexes, size_t count, uint64_t last)
{
    uint64_t bits = 0;

#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++)
        bits |= indexes[i] | (last - indexes[i]);
    return bits <= INT64_MAX;
}

SPECIALISED bool all_within(const struct copy_list *list, size_t last)
{
    if (list->wide)
        return all_within_64(list->indexes, list->count, last);
    return all_within_32(list->indexes, list->count, last < INT32_MAX ? (uint32_t)last : INT32_MAX);
}

#ifdef __x86_64__
AVX2 static bool all_within_by_avx2(const struct copy_list *list, size_t last)
{
    return all_within(list, last);
}

AVX512 static bool all_within_by_avx512(const struct copy_list *list, size_t last)
{
    return all_within(list, last);
}
#endif

/* False means only that each index needs a look. */
static bool is_surely_inside(const struct copy_list *list, size_t length)
{
    size_t last = length - 1;

    if (!copy_is_inside(last, length, list->block.size))
        return false;
#ifdef __x86_64__
    if (copy_has_avx2())
        return (copy_has_avx512() ? all_within_by_avx512 : all_within_by_avx2)(list, last);
#endif
    return all_within(list, last);
}

static int check_each(const struct copy_list *list, size_t length, bool is_signed)
{
    for (size_t i = 0; i < list->count; i++) {
        uint64_t index = copy_index_at(list->indexes, list->wide, i);
        int64_t with_sign = list->wide ? (int64_t)index : (int32_t)index;
        bool negative = is_signed && with_sign < 0;

        if (negative || !copy_is_inside(index, length, list->block.size))
            return mpj_fail(MPJ_EBOUNDS, "indexes[%zu] is %s%" PRIu64 ", outside an array of %zu",
                            i, negative ? "-" : "", negative ? -(uint64_t)with_sign : index,
                            length);
    }
    return MPJ_OK;
}

int mpjb_copy_plan_list(struct copy_block element, size_t length, const void *indexes, size_t count,
                        mpjbuf_type_t index_type, struct copy_list *list)
{
    bool wide = index_type == MPJBUF_INT64 || index_type == MPJBUF_UINT64;
    bool is_signed = index_type == MPJBUF_INT32 || index_type == MPJBUF_INT64;

    *list = (struct copy_list){element, count, indexes, wide};
    if (!wide && !is_signed && index_type != MPJBUF_UINT32)
        return mpj_fail(MPJ_EINVAL, "indexes are 32- or 64-bit integers, not %s",
                        mpjbuf_type_name(index_type));
    if (!indexes && count)
        return mpj_fail(MPJ_EINVAL, "the list of %zu indexes is NULL", count);
    return is_surely_inside(list, length) ? MPJ_OK : check_each(list, length, is_signed);
}

bool mpjb_copy_list_lies_in(const struct copy_list *list, const void *array, size_t length)
{
    uintptr_t indexes = (uintptr_t)list->indexes;
    uintptr_t start = (uintptr_t)array;
    size_t array_size;

    if (indexes < start)
        return start - indexes < list->count * (list->wide ? sizeof(uint64_t) : sizeof(uint32_t));
    return list->count && (__builtin_mul_overflow(length, list->block.size, &array_size) ||
                           indexes - start < array_size);
}

void mpjb_copy_run_list(const struct copy_list *list, enum copy_direction direction,
                        const void *packed, const void *array)
{
    mpjb_kernel_for_list(list, direction)(list, (unsigned char *)packed, (unsigned char *)array);
}
