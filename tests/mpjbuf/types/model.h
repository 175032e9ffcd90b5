/* Random datatypes, each with a naive model: the list of all its elements, as MPI defines it. */
#ifndef TESTS_MODEL_H
#define TESTS_MODEL_H

#include "../buffers.h"

enum {
    MOST_ENTRIES = 3000,
    MOST_ARGUMENTS = 40
};

struct entry {
    ptrdiff_t offset;
    mpjbuf_type_t element;
};

struct model {
    mpjbuf_type_t type;
    size_t size;
    ptrdiff_t lower, upper;
    ptrdiff_t true_lower, true_upper;
    bool resized;
    size_t count;
    struct entry entries[MOST_ENTRIES];
};

/* Draws a tree of up to `depth` constructors. Its leaves are `element`, or any if that is NULL.
 * Each constructor is checked to answer with the arguments that it was given. */
struct model *model_draw(uint64_t *seed, int depth, mpjbuf_type_t element);
void model_free(struct model *model);

/* The bytes in each number of an element. */
size_t width_of(mpjbuf_type_t element);

#endif
