/* Hints to the compiler, for the path of a short message, where each nanosecond is a percent. */
#ifndef MPJDEV_HINTS_H
#define MPJDEV_HINTS_H

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Tells the compiler that a code is an error, so that the good path need not allow for its return.
 */
static inline int known_error(int code)
{
    if (!code)
        __builtin_unreachable();
    return code;
}

#endif
