/* A communicator: one of mpjdev's, and what MPI hangs on it.
 * Invariant: `dev` is set exactly while messages can be sent on it, so finding a communicator also
 * checks that the job is running. */
#ifndef MPI_COMMUNICATOR_H
#define MPI_COMMUNICATOR_H

#include "core/attributes.h"

#include <stdatomic.h>

/* What MPI_Buffer_attach was given. */
struct attached_buffer {
    bool is_attached;
    void *address;
    MPI_Count size;
};

struct MPI_ABI_Comm {
    mpjdev_comm_t dev;
    int rank, size; /* in its own group */
    int peers;      /* how many ranks a send can name: `size`, or that of the remote group */
    bool is_inter;

    MPI_Comm handle;
    MPI_Errhandler handler; /* see core/handlers.h */
    struct attributes attributes;
    struct topology *topology; /* NULL, or one block from malloc, which is freed with it */
    struct attached_buffer buffer;
    char name[MPI_MAX_OBJECT_NAME];

    atomic_size_t references;
    struct MPI_ABI_Comm *next, **link; /* among all that were made */
};
typedef struct MPI_ABI_Comm comm_t;

extern HIDDEN comm_t comm_world, comm_self;

void comms_start(void);
void comms_stop(void);

/* The object behind a handle, running or not; NULL if there is none. */
ALWAYS_INLINE comm_t *comm_object(MPI_Comm handle)
{
    if (LIKELY(handle == MPI_COMM_WORLD))
        return &comm_world;
    if (handle_is_address(handle))
        return handle;
    return handle == MPI_COMM_SELF ? &comm_self : NULL;
}

COLD void comm_explain(MPI_Comm handle);

/* Errors: MPI_ERR_COMM, and MPI_ERR_OTHER outside the job. */
ALWAYS_INLINE int comm_find(MPI_Comm handle, comm_t **comm)
{
    *comm = comm_object(handle);
    if (LIKELY(*comm && (*comm)->dev))
        return MPI_SUCCESS;
    comm_explain(handle);
    return comm_world.dev ? MPI_ERR_COMM : MPI_ERR_OTHER;
}

/* Makes a communicator with the error handler of `parent`. Its address is its handle. It takes
 * `dev`, even if it fails. */
int comm_new(const comm_t *parent, mpjdev_comm_t dev, MPI_Comm *made);

/* Deletes the attributes and, unless a callback fails, drops the user's reference. */
int comm_destroy(comm_t *comm);

/* For what must outlive the user's handle, such as a persistent request. */
void comm_retain(comm_t *comm);
void comm_release(comm_t *comm);

/* The communicator that has `dev`, which the caller releases; or NULL. It searches them all. */
comm_t *comm_with(mpjdev_comm_t dev);

#endif
