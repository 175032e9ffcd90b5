/* The predefined types that are a value with its index. */
#ifndef MPI_PREDEFINED_H
#define MPI_PREDEFINED_H

#include "types/datatype.h"

struct pair {
    MPI_Datatype handle;
    const char *name;
    MPI_Datatype value, index;
};

/* NULL if it is no pair. */
const struct pair *pair_find(MPI_Datatype handle);

#endif
