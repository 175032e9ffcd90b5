/* Brings a whole file into memory. */
#ifndef MPJDUMP_INPUT_H
#define MPJDUMP_INPUT_H

#include <stdbool.h>
#include <stddef.h>

enum {
    STATUS_DAMAGED = 1,
    STATUS_TROUBLE = 2
};

struct input {
    const char *name; /* for messages */
    unsigned char *bytes;
    size_t size;
    bool mapped;
};

/* "-" is standard input. A failure ends the program with STATUS_TROUBLE, saying why. */
struct input input_load(const char *path);

void input_free(struct input *input);

#endif
