/* Counts the references to a shared mapping. */
#include "xdev.h"

#include <stdlib.h>
#include <sys/mman.h>

struct xdev_mapping *xdev_mapping_new(int fd, size_t size, int protection)
{
    struct xdev_mapping *mapping = malloc(sizeof *mapping);

    if (!mapping)
        return NULL;
    mapping->bytes = mmap(NULL, size, protection, MAP_SHARED, fd, 0);
    if (mapping->bytes == MAP_FAILED) {
        free(mapping);
        return NULL;
    }
    /* Most of it is never touched, and a core dump would make every page real. */
    madvise(mapping->bytes, size, MADV_DONTDUMP);
    mapping->size = size;
    atomic_init(&mapping->references, 1);
    return mapping;
}

void xdev_mapping_retain(struct xdev_mapping *mapping)
{
    atomic_fetch_add_explicit(&mapping->references, 1, memory_order_relaxed);
}

void xdev_mapping_release(struct xdev_mapping *mapping)
{
    /* Acquire and release: pairs with itself, so every holder's reads come before the unmapping. */
    if (atomic_fetch_sub_explicit(&mapping->references, 1, memory_order_acq_rel) > 1)
        return;
    munmap(mapping->bytes, mapping->size);
    free(mapping);
}
