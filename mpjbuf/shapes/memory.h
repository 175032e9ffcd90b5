/* malloc and free, for datatypes' lists. A program that makes and frees a long list in a loop gets
 * the same memory back, where the C library would return it to the kernel and fault it in anew,
 * which takes three times as long as making the list. Any thread. */
#ifndef MPJBUF_MEMORY_H
#define MPJBUF_MEMORY_H

#include <stdlib.h>

enum {
    LEAST_KEPT = 32 << 10
};

void *mpjb_memory_take_large(size_t size);
void mpjb_memory_keep_large(void *memory, size_t size);

static inline void *memory_take(size_t size)
{
    return size < LEAST_KEPT ? malloc(size) : mpjb_memory_take_large(size);
}

/* `size` is what was asked for. */
static inline void memory_give_back(void *memory, size_t size)
{
    if (size < LEAST_KEPT)
        free(memory);
    else
        mpjb_memory_keep_large(memory, size);
}

#endif
