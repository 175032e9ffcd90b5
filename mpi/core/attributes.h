/* The values that a program caches on a communicator or a datatype. Any thread may use these, and
 * no lock is held while a callback runs. */
#ifndef MPI_ATTRIBUTES_H
#define MPI_ATTRIBUTES_H

#include "core/call.h"

enum owner_kind {
    OWNER_COMM,
    OWNER_TYPE
};

struct attributes {
    enum owner_kind kind;
    void *owner; /* the handle that callbacks are given */
    struct attribute *newest;
};

/* Each callback is of the type that goes with `kind`, or is one of the standard's constants. */
typedef void any_function(void);
int key_create(enum owner_kind kind, any_function *copy, any_function *delete, void *state,
               int *key);
int key_free(enum owner_kind kind, int *key);

int attributes_set(struct attributes *attributes, int key, void *value);
int attributes_get(struct attributes *attributes, int key, void *value, int *found);
int attributes_delete(struct attributes *attributes, int key);

/* Runs the copy callbacks, for a duplicate. After a failure `to` has those that came before it. */
int attributes_copy(struct attributes *from, struct attributes *to);

/* Runs the delete callbacks, newest first, and stops at one that fails. */
int attributes_clear(struct attributes *attributes);

#endif
