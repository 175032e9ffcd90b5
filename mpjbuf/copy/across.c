/* Copies to or from memory whose cache lines another core holds. From about 2 KiB the C library
 * uses `rep movsb`, which on AMD Zen 3 fetches such lines at half the speed of a vector loop. */
#include "copy/processor.h"

#include <mpjbuf_ext.h>

#ifdef __x86_64__
enum {
    STEP = 4 * sizeof(__m256i),
    LOOKAHEAD = 2048,
    SHORTEST = 1024,
    LONGEST = 256 * 1024
};

AVX2 SPECIALISED void copy_step(char *to, const char *from)
{
    __m256i parts[4];

    for (size_t i = 0; i < 4; i++)
        parts[i] = _mm256_loadu_si256((const void *)(from + i * sizeof *parts));
    for (size_t i = 0; i < 4; i++)
        _mm256_storeu_si256((void *)(to + i * sizeof *parts), parts[i]);
}

/* Into the outer caches, which can have more misses under way. */
static inline void fetch_ahead(const char *line)
{
    __builtin_prefetch(line, 0, 1);
}

/* The first and last steps overlap their neighbours, so that the stores between are aligned. */
AVX2 static void copy_by_vectors(char *to, const char *from, size_t size)
{
    for (size_t i = 0; i < LOOKAHEAD && i < size; i += CACHE_LINE)
        fetch_ahead(from + i);
    copy_step(to, from);
    for (size_t done = STEP - (uintptr_t)to % sizeof(__m256i); done < size - STEP; done += STEP) {
        if (done + LOOKAHEAD < size) {
            fetch_ahead(from + done + LOOKAHEAD - CACHE_LINE);
            fetch_ahead(from + done + LOOKAHEAD);
        }
        copy_step(to + done, from + done);
    }
    copy_step(to + size - STEP, from + size - STEP);
}
#endif

void mpjbuf_copy_long_across(void *to, const void *from, size_t size)
{
#ifdef __x86_64__
    if (size >= SHORTEST && size <= LONGEST && copy_has_avx2()) {
        copy_by_vectors(to, from, size);
        return;
    }
#endif
    memcpy(to, from, size);
}
