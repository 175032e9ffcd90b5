/* Writes and checks every byte of a message.
 * Invariant: the bytes depend on both the message's serial number and their place in it, so stale
 * or misplaced data fails the check. */
#ifndef BENCH_PAYLOAD_H
#define BENCH_PAYLOAD_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

void payload_fill_any(uint8_t *data, size_t size, uint64_t serial);

/* Ends the job unless `data` is what payload_fill wrote for `serial`. */
void payload_check_any(const uint8_t *data, size_t size, uint64_t serial);

/* The same for the first 8 bytes of each of `rows` rows of `row_size` bytes. */
void payload_fill_column(uint8_t *matrix, size_t rows, size_t row_size, uint64_t serial);
void payload_check_column(const uint8_t *matrix, size_t rows, size_t row_size, uint64_t serial);

/* The same for doubles that are first, first + step, and so on. */
void payload_fill_ramp(double *values, size_t count, double first, double step);
void payload_check_ramp(const double *values, size_t count, double first, double step);

/* sums[i] += terms[i], for a user's operation. */
void payload_add(const double *terms, double *sums, size_t count);

/* Numbers that are the same for every contender. */
static inline uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

/* One word is handled inline: a call would be a tenth of the shortest times measured. */
static inline void payload_fill(uint8_t *data, size_t size, uint64_t serial)
{
    if (size == sizeof serial)
        memcpy(data, &serial, sizeof serial);
    else
        payload_fill_any(data, size, serial);
}

static inline void payload_check(const uint8_t *data, size_t size, uint64_t serial)
{
    if (size != sizeof serial || memcmp(data, &serial, sizeof serial) != 0)
        payload_check_any(data, size, serial);
}

#endif
