/* What a status keeps in its private part, and how one of mpjdev's becomes one of MPI's. */
#ifndef MPI_STATUS_H
#define MPI_STATUS_H

#include "core/call.h"

#include <mpjbuf_ext.h>

/* Places in MPI_internal. */
enum {
    STATUS_BYTES = 0, /* and the next */
    STATUS_IS_CANCELLED = 2
};

_Static_assert(MPI_ANY_SOURCE == (int)MPJDEV_ANY_SOURCE && MPI_ANY_TAG == (int)MPJDEV_ANY_TAG &&
                   MPI_PROC_NULL == (int)MPJDEV_NO_RANK,
               "ranks and tags pass unchanged");

static inline size_t status_bytes(const MPI_Status *status)
{
    size_t bytes;

    memcpy(&bytes, &status->MPI_internal[STATUS_BYTES], sizeof bytes);
    return bytes;
}

static inline void status_set_bytes(MPI_Status *status, size_t bytes)
{
    memcpy(&status->MPI_internal[STATUS_BYTES], &bytes, sizeof bytes);
}

/* Each takes MPI_STATUS_IGNORE too. The first leaves MPI_ERROR alone, as the standard asks. */
ALWAYS_INLINE void status_fill(MPI_Status *status, const mpjdev_status_t *from)
{
    if (!status)
        return;
    status->MPI_SOURCE = from->source;
    status->MPI_TAG = from->tag;
    status_set_bytes(status, from->bytes && !from->error ? from->bytes - MPJBUF_HEADER_SIZE : 0);
    status->MPI_internal[STATUS_IS_CANCELLED] = from->error == MPJ_ECANCELED;
}

static inline void status_make_empty(MPI_Status *status)
{
    if (status)
        *status = (MPI_Status){.MPI_SOURCE = MPI_ANY_SOURCE, .MPI_TAG = MPI_ANY_TAG};
}

/* Gives mpjdev a status to fill only if the program wants one. A call that mpjdev refuses does not
 * fill it, so it starts as one of nothing. */
ALWAYS_INLINE mpjdev_status_t *status_if_wanted(const MPI_Status *status, mpjdev_status_t *room)
{
    if (!status)
        return NULL;
    room->source = MPI_ANY_SOURCE;
    room->tag = MPI_ANY_TAG;
    room->error = MPJ_OK;
    room->bytes = 0;
    return room;
}

#endif
