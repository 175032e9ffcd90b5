/* One collective on the world, through the public calls, beside a naive model of what it must leave
 * in every word of its arrays: gaps, guards and inputs included. */
#ifndef TESTS_TRIAL_H
#define TESTS_TRIAL_H

#include "traffic.h"

enum {
    MOST_RANKS = 17
};

/* Those before BCAST have a v form, and those before REDUCE_SCATTER a type for each part too. */
enum kind {
    GATHER,
    SCATTER,
    ALLGATHER,
    ALLTOALL,
    REDUCE_SCATTER,
    BCAST,
    REDUCE,
    ALLREDUCE,
    SCAN,
    EXSCAN,
    KIND_COUNT
};

enum form {
    UNIFORM,
    UNEVEN,
    UNEVEN_WITH_TYPES,
    FORM_COUNT
};

/* An item is one uint32, two together, or two with a gap between and a lower bound of 4 bytes. */
enum shape {
    WORD,
    PAIR,
    GAPPED,
    SHAPE_COUNT
};

/* The same on every rank. A choice that does not apply to the kind is ignored. */
struct choices {
    enum kind kind;
    enum form form;
    enum shape shape;
    size_t count;
    int root;
    bool in_place, nonblocking;
    bool user_op; /* one that does not commute, and asserts its thread, in place of the sum */
    uint32_t seed;
};

struct choices choices_at_random(enum kind kind, size_t count, uint64_t *state);

/* Makes the call, and frees its datatypes and operation at once. */
struct trial *trial_begin(struct choices choices);

/* Waits for the call, which must succeed and agree with the model. */
void trial_end(struct trial *trial);

void trial_run(struct choices choices);

#endif
