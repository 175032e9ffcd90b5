/* Hints to the compiler, for the path of a short message, where each nanosecond is a percent. */
#ifndef MPJDEV_HINTS_H
#define MPJDEV_HINTS_H

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE static __attribute__((noinline))
#define HIDDEN __attribute__((visibility("hidden"))) /* on a declaration, saves a load */
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#endif
