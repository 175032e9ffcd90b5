/* Copies one long run of bytes. From about 2 KiB the C library uses `rep movsb`, which on AMD Zen 3
 * fetches another core's lines at half the speed of a vector loop, and at some distances between
 * the two sides is over ten times slower. On Zen 5 it is the fastest way between cores. */
#include "copy/moves.h"

#include <mpjbuf_ext.h>

#ifdef __x86_64__
enum {
    STEP = 4 * sizeof(vector),
    LOOKAHEAD = 2048,
    SHORTEST = 1024,
    STRINGS_PAY_FROM = 10 * 1024, /* between cores */
    /* Zen 3's second cache. From there the C library has a vector loop too, up to a tenth faster.
     */
    OUTER_CACHE = 512 * 1024
};

static bool suits_vectors(size_t size)
{
    return size >= SHORTEST && size <= LONGEST_BY_VECTORS && copy_has_avx2();
}

/* Zen 4 has AVX-512, but is of Zen 3's family. */
static bool strings_cross_quickly(void)
{
    return copy_has_avx512() && !__builtin_cpu_is("amdfam19h");
}

AVX2 static void copy_by_vectors(void *to, const void *from, size_t size)
{
    move_vectors(sizeof(vector), to, from, size);
}

AVX512 static void copy_by_wide_vectors(void *to, const void *from, size_t size)
{
    move_vectors(sizeof(wide_vector), to, from, size);
}

/* Into the outer caches, which can have more misses under way. */
static inline void fetch_ahead(const unsigned char *line)
{
    __builtin_prefetch(line, 0, 1);
}

/* The first and last steps overlap their neighbours, so that the stores between are aligned. */
AVX2 static void copy_fetching_ahead(unsigned char *to, const unsigned char *from, size_t size)
{
    for (size_t i = 0; i < LOOKAHEAD && i < size; i += CACHE_LINE)
        fetch_ahead(from + i);
    move_fixed(sizeof(vector), to, from, STEP);
    for (size_t done = STEP - (uintptr_t)to % sizeof(vector); done < size - STEP; done += STEP) {
        if (done + LOOKAHEAD < size) {
            fetch_ahead(from + done + LOOKAHEAD - CACHE_LINE);
            fetch_ahead(from + done + LOOKAHEAD);
        }
        move_fixed(sizeof(vector), to + done, from + done, STEP);
    }
    move_fixed(sizeof(vector), to + size - STEP, from + size - STEP, STEP);
}
#endif

void mpjbuf_copy_long(void *to, const void *from, size_t size)
{
#ifdef __x86_64__
    if (suits_vectors(size) && size < OUTER_CACHE) {
        (copy_has_avx512() ? copy_by_wide_vectors : copy_by_vectors)(to, from, size);
        return;
    }
#endif
    memcpy(to, from, size);
}

void mpjbuf_copy_long_across(void *to, const void *from, size_t size)
{
#ifdef __x86_64__
    if (suits_vectors(size) && !strings_cross_quickly()) {
        copy_fetching_ahead(to, from, size);
        return;
    }
    if (suits_vectors(size) && size < STRINGS_PAY_FROM) {
        copy_by_wide_vectors(to, from, size);
        return;
    }
#endif
    memcpy(to, from, size);
}

void mpjbuf_copy_past_cache(void *to, const void *from, size_t size)
{
    size_t done = 0;

#ifdef __x86_64__
    size_t lead = -(uintptr_t)to % CACHE_LINE;

    if (size >= lead + CACHE_LINE) {
        size_t end = size - (size - lead) % CACHE_LINE;

        for (done = lead; done < end; done += sizeof(__m128i))
            _mm_stream_si128((void *)((char *)to + done),
                             _mm_loadu_si128((const void *)((const char *)from + done)));
        memcpy(to, from, lead);
    }
#endif
    memcpy((char *)to + done, (const char *)from + done, size - done);
#ifdef __x86_64__
    _mm_sfence();
#endif
}
