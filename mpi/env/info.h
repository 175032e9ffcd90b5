/* Info objects, for the calls that make one. */
#ifndef MPI_INFO_H
#define MPI_INFO_H

#include "core/call.h"

struct hint {
    const char *key, *value;
};

/* Copies the hints. The caller frees *made. */
int info_new(const struct hint *hints, size_t count, MPI_Info *made);

#endif
