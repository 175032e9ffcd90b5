/* What every libFuzzer target here shares. `.ci/run fuzz` builds and runs them all.
 * With FUZZ_SEEDS=FOLDER a target first writes its own seeds there. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <count_of.h>
#include <require.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each target defines these two. An input must leak neither memory nor a descriptor. */
void write_seeds(void);
void try_input(const uint8_t *bytes, size_t size);

void write_seed(const void *bytes, size_t size);
void write_text_seed(const char *text);

/* Each is for `free`, and has its exact size, so that a sanitizer sees a stray access. */
void *allocate_exactly(size_t size);
char *text_of(const void *bytes, size_t size);

/* What is left of an input. Past its end it gives zeros, or fewer bytes than were asked for. */
struct input {
    const uint8_t *bytes;
    size_t size;
};

uint8_t take_byte(struct input *input);
struct input take_bytes(struct input *input, size_t size);

#endif
