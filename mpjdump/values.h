/* Prints a section's elements. */
#ifndef MPJDUMP_VALUES_H
#define MPJDUMP_VALUES_H

#include <mpjbuf.h>

/* Enters the next section and lists its elements on standard output, or only the first few of a
 * long one unless `all`. Errors: those of reading. */
int values_print(mpjbuf_t *buf, mpjbuf_type_t type, bool all);

#endif
