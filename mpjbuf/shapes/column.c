/* Moves a column, with one loop that is compiled for each direction, kind of place and width of
 * move. No move leaves its run. */
#include "shapes/column.h"

#include "copy/processor.h"

#include <mpjbuf_ext.h>

/* A width of 0 takes any size. */
SPECIALISED void move_runs(struct column column, size_t size, size_t width, unsigned char *packed,
                           unsigned char *place)
{
#pragma GCC unroll 4
    for (size_t i = 0; i < column.count; i++) {
        size_t index = column.indexes ? column.indexes[i] : i;
        unsigned char *run = place + (ptrdiff_t)index * column.stride;
        unsigned char *slot = packed + i * column.packed_stride;
        unsigned char *to = column.direction == COPY_GATHER ? slot : run;
        const unsigned char *from = column.direction == COPY_GATHER ? run : slot;

        if (width)
            mpjbuf_copy_ends(to, from, size, width);
        else
            memcpy(to, from, size);
    }
}

SPECIALISED void move_by_size(struct column column, size_t size, unsigned char *packed,
                              unsigned char *place)
{
    if (size == 1)
        move_runs(column, 1, 1, packed, place);
    else if (size < 4)
        move_runs(column, size, 2, packed, place);
    else if (size == 4)
        move_runs(column, 4, 4, packed, place);
    else if (size < 8)
        move_runs(column, size, 4, packed, place);
    else if (size == 8)
        move_runs(column, 8, 8, packed, place);
    else if (size <= 16)
        move_runs(column, size, 8, packed, place);
    else if (size <= 32)
        move_runs(column, size, 16, packed, place);
    else if (size <= 64)
        move_runs(column, size, 32, packed, place);
    else
        move_runs(column, size, 0, packed, place);
}

SPECIALISED void move_by_places(struct column column, enum copy_direction direction, size_t size,
                                unsigned char *packed, unsigned char *place)
{
    column.direction = direction;
    if (column.indexes)
        move_by_size(column, size, packed, place);
    else
        move_by_size(
            (struct column){direction, column.count, column.packed_stride, column.stride, NULL},
            size, packed, place);
}

void mpjb_column_move(const struct column *column, size_t size, unsigned char *packed,
                      unsigned char *place)
{
    if (column->direction == COPY_GATHER)
        move_by_places(*column, COPY_GATHER, size, packed, place);
    else
        move_by_places(*column, COPY_SCATTER, size, packed, place);
}
