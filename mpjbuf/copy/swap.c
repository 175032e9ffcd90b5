/* Copies numbers into the other byte order. Neither side need be aligned. No two moves overlap,
 * so the copy may be in place. */
#include "copy/moves.h"

SPECIALISED void swap_each(unsigned char *to, const unsigned char *from, size_t size, size_t width)
{
    for (size_t at = 0; at < size; at += width)
        move_reversed(to + at, from + at, width);
}

#ifdef __x86_64__
/* Does the whole vectors, and says how many bytes those are. */
AVX2 static size_t swap_vectors(unsigned char *to, const unsigned char *from, size_t size,
                                size_t width)
{
    __m256i picks = _mm256_broadcastsi128_si256(
        _mm_xor_si128(copy_byte_numbers(), _mm_set1_epi8((char)(width - 1))));
    size_t whole = size - size % sizeof picks;

#pragma GCC unroll 4
    for (size_t at = 0; at < whole; at += sizeof picks)
        _mm256_storeu_si256(
            (void *)(to + at),
            _mm256_shuffle_epi8(_mm256_loadu_si256((const void *)(from + at)), picks));
    return whole;
}
#endif

void mpjb_copy_swapped(void *to, const void *from, size_t size, size_t width)
{
#ifdef __x86_64__
    if (width > 1 && size >= sizeof(__m256i) && copy_has_avx2()) {
        size_t done = swap_vectors(to, from, size, width);

        to = (unsigned char *)to + done;
        from = (const unsigned char *)from + done;
        size -= done;
    }
#endif
    if (width == 8)
        swap_each(to, from, size, 8);
    else if (width == 4)
        swap_each(to, from, size, 4);
    else if (width == 2)
        swap_each(to, from, size, 2);
    else if (size)
        memmove(to, from, size);
}
