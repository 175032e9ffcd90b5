/* What the copy engine may use of this processor and this build. */
#ifndef MPJBUF_PROCESSOR_H
#define MPJBUF_PROCESSOR_H

#include <stdbool.h>

/* For a loop that is written once and compiled for each constant that it is given. */
#define SPECIALISED static inline __attribute__((always_inline))

enum {
    CACHE_LINE = 64
};

enum copy_level {
    COPY_PORTABLE,
    COPY_AVX2,
    COPY_AVX512,
    COPY_LEVELS
};

/* Lowered only by tests, to reach the kernels that other processors run. */
extern __attribute__((visibility("hidden"))) enum copy_level mpjb_copy_highest_level;

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define AVX512 __attribute__((target("avx512bw,avx512vbmi,avx512vbmi2,bmi2")))

static inline bool copy_has_avx2(void)
{
    return __builtin_cpu_supports("avx2") && mpjb_copy_highest_level >= COPY_AVX2;
}

/* VBMI2 comes with all the rest, and rules out the early processors that slow down for AVX-512. */
static inline bool copy_has_avx512(void)
{
    return __builtin_cpu_supports("avx512vbmi2") && mpjb_copy_highest_level >= COPY_AVX512;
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
