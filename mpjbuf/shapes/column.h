/* Columns: equal runs that no kernel of the copy engine takes, because their packed side has gaps
 * too, or their indexes do not count whole runs. */
#ifndef MPJBUF_COLUMN_H
#define MPJBUF_COLUMN_H

#include "copy/copy.h"

struct column {
    enum copy_direction direction;
    size_t count;
    size_t packed_stride;
    ptrdiff_t stride;
    const uint32_t *indexes; /* run i lies this many strides on; i of them, if NULL */
};

/* Moves the runs, of `size` bytes each, in order. */
void mpjb_column_move(const struct column *column, size_t size, unsigned char *packed,
                      unsigned char *place);

#endif
