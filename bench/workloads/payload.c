/* The loops behind payload.h. The race compiles them once and links that object into every
 * contender. Invariant: word i of a message is serial + i * STEP, the last one cut short. */
#include "payload.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

/* Odd, and changes every byte from one word to the next. */
#define STEP UINT64_C(0x9e3779b97f4a7c15)

VECTORISED static uint64_t fill_words(uint8_t *data, size_t count, uint64_t word)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++, word += STEP)
        memcpy(data + i * sizeof word, &word, sizeof word);
    return word;
}

VECTORISED static uint64_t wrong_bits_in_words(const uint8_t *data, size_t count, uint64_t word)
{
    uint64_t wrong = 0;

#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++, word += STEP) {
        uint64_t found;

        memcpy(&found, data + i * sizeof found, sizeof found);
        wrong |= found ^ word;
    }
    return wrong;
}

void payload_fill_any(uint8_t *data, size_t size, uint64_t serial)
{
    size_t tail = size % sizeof serial;
    uint64_t last = fill_words(data, size / sizeof serial, serial);

    memcpy(data + size - tail, &last, tail);
}

void payload_check_any(const uint8_t *data, size_t size, uint64_t serial)
{
    size_t words = size / sizeof serial;
    size_t tail = size % sizeof serial;
    uint64_t last = serial + words * STEP;

    if (wrong_bits_in_words(data, words, serial) || memcmp(data + size - tail, &last, tail) != 0)
        errx(EXIT_FAILURE, "message %" PRIu64 " of %zu bytes is not what was sent", serial, size);
}

void payload_fill_column(uint8_t *matrix, size_t rows, size_t row_size, uint64_t serial)
{
    uint64_t word = serial;

#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i++, word += STEP)
        memcpy(matrix + i * row_size, &word, sizeof word);
}

void payload_check_column(const uint8_t *matrix, size_t rows, size_t row_size, uint64_t serial)
{
    uint64_t word = serial;

#pragma GCC unroll 4
    for (size_t i = 0; i < rows; i++, word += STEP)
        if (memcmp(matrix + i * row_size, &word, sizeof word) != 0)
            errx(EXIT_FAILURE, "row %zu of column %" PRIu64 " is not what was sent", i, serial);
}

/* The ramps count in an int, which AVX2 can turn into doubles. */
VECTORISED static void fill_ramp(double *values, int count, double first, double step)
{
    for (int i = 0; i < count; i++)
        values[i] = first + i * step;
}

VECTORISED static uint64_t wrong_bits_in_ramp(const double *values, int count, double first,
                                              double step)
{
    uint64_t wrong = 0;

    for (int i = 0; i < count; i++) {
        double value = first + i * step;
        uint64_t wanted, found;

        memcpy(&wanted, &value, sizeof wanted);
        memcpy(&found, &values[i], sizeof found);
        wrong |= found ^ wanted;
    }
    return wrong;
}

VECTORISED static void add(const double *terms, double *sums, size_t count)
{
    for (size_t i = 0; i < count; i++)
        sums[i] += terms[i];
}

void payload_fill_ramp(double *values, size_t count, double first, double step)
{
    fill_ramp(values, (int)count, first, step);
}

void payload_check_ramp(const double *values, size_t count, double first, double step)
{
    if (wrong_bits_in_ramp(values, (int)count, first, step))
        errx(EXIT_FAILURE, "%zu doubles do not run from %g in steps of %g", count, first, step);
}

void payload_add(const double *terms, double *sums, size_t count)
{
    add(terms, sums, count);
}
