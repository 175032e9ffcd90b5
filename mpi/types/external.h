/* The standard's portable representation, "external32". */
#ifndef MPI_EXTERNAL_H
#define MPI_EXTERNAL_H

#include "types/datatype.h"

/* The bytes that `count` items take in it.
 * Errors: MPI_ERR_UNSUPPORTED_DATAREP; MPI_ERR_CONVERSION for a value that mpjbuf has no type for.
 */
int external_size(const char *representation, const type_t *type, size_t count, size_t *size);

/* Converts `count` items, which external_size has passed, from their packed form or to it. */
void external_write(const type_t *type, size_t count, const void *packed, void *external);
void external_read(const type_t *type, size_t count, const void *external, void *packed);

#endif
