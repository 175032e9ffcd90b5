/* Finds mpjdev's operation for one of MPI's on a datatype. Most are predefined in both. For the
 * rest, one is made for the call, and ends with it. */
#ifndef MPI_OPERATIONS_H
#define MPI_OPERATIONS_H

#include "coll/collective.h"

/* The standard's groups of datatypes, for those that mpjdev can combine. */
enum family {
    FAMILY_INTEGER = 1,
    FAMILY_REAL = 2,
    FAMILY_COMPLEX = 4,
    FAMILY_LOGICAL = 8,
    FAMILY_BYTE = 16,
    FAMILY_PAIR = 32
};

enum {
    FIRST_PREDEFINED_OP = 0x20,
    PREDEFINED_OPS = 0x20
};

struct predefined_op {
    mpjdev_op_t dev;
    unsigned families;
    const char *name;
};

/* By handle. */
extern struct predefined_op predefined_ops[PREDEFINED_OPS];
extern uint8_t type_families[PREDEFINED_TYPES];

struct operation {
    mpjdev_op_t dev;
    mpjbuf_type_t type;
    struct special *made; /* owns `dev`, unless that is predefined */
};

int operation_make(MPI_Op op, type_t *type, struct operation *operation);

/* For a datatype that has been checked. After a success, operation_end is due. */
ALWAYS_INLINE int operation_begin(MPI_Op op, MPI_Datatype datatype, struct operation *operation)
{
    uintptr_t index = (uintptr_t)op - FIRST_PREDEFINED_OP;
    uintptr_t type_index = (uintptr_t)datatype - FIRST_PREDEFINED_TYPE;

    if (UNLIKELY(index >= PREDEFINED_OPS || type_index >= PREDEFINED_TYPES ||
                 !(predefined_ops[index].families & type_families[type_index])))
        return operation_make(op, type_object(datatype), operation);
    *operation =
        (struct operation){predefined_ops[index].dev, predefined_types[type_index].layout, NULL};
    return MPI_SUCCESS;
}

/* Takes the result of mpjdev's call, and passes it on. */
ALWAYS_INLINE int operation_end(const struct operation *operation, struct start *start, int result)
{
    if (LIKELY(!operation->made))
        return result;
    if (result || start->request == MPJDEV_BLOCKING)
        operation->made->kind->destroy(operation->made);
    else
        start->keeper = operation->made;
    return result;
}

#endif
