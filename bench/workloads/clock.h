/* Reads clocks in microseconds, the unit of every time here. */
#ifndef BENCH_CLOCK_H
#define BENCH_CLOCK_H

#include <time.h>

static inline double clock_us(clockid_t clock)
{
    struct timespec time;

    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e6 + (double)time.tv_nsec / 1e3;
}

static inline double now_us(void)
{
    return clock_us(CLOCK_MONOTONIC);
}

#endif
