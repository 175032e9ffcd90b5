/* Copies numbers into the other byte order. Neither side need be aligned. */
#include "copy/copy.h"

#include <string.h>

#define DEFINE_SWAP(bits)                                                              \
    static void swap_##bits(unsigned char *to, const unsigned char *from, size_t size) \
    {                                                                                  \
        uint##bits##_t number;                                                         \
                                                                                       \
        for (size_t at = 0; at < size; at += sizeof number) {                          \
            memcpy(&number, from + at, sizeof number);                                 \
            number = __builtin_bswap##bits(number);                                    \
            memcpy(to + at, &number, sizeof number);                                   \
        }                                                                              \
    }

DEFINE_SWAP(16)
DEFINE_SWAP(32)
DEFINE_SWAP(64)

void mpjb_copy_swapped(void *to, const void *from, size_t size, size_t width)
{
    if (width == 8)
        swap_64(to, from, size);
    else if (width == 4)
        swap_32(to, from, size);
    else if (width == 2)
        swap_16(to, from, size);
    else if (size)
        memmove(to, from, size);
}
