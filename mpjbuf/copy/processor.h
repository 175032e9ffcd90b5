/* What the copy engine may use of this processor and this build. */
#ifndef MPJBUF_PROCESSOR_H
#define MPJBUF_PROCESSOR_H

#include <stdbool.h>

/* For a loop that is written once and compiled for each constant that it is given. */
#define SPECIALISED static inline __attribute__((always_inline))

enum {
    CACHE_LINE = 64
};

/* Set only by tests, to reach the kernels that other processors run. */
extern __attribute__((visibility("hidden"))) bool mpjb_copy_portable_only;

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

static inline bool copy_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && !mpjb_copy_portable_only;
}

/* The shuffle that changes nothing, from which others are worked out. */
static inline __m128i copy_byte_numbers(void)
{
    return _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}
#endif

/* A gather may load the bytes between nearby blocks and drop them. A sanitizer would report that
 * when they are poisoned or another thread's, so its builds load the blocks alone. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define MAY_READ_GAPS false
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define MAY_READ_GAPS false
#endif
#endif
#ifndef MAY_READ_GAPS
#define MAY_READ_GAPS true
#endif

#endif
