/* Error handlers. A communicator holds a reference to its own, which any thread may replace. */
#ifndef MPI_HANDLERS_H
#define MPI_HANDLERS_H

#include "core/communicator.h"

/* Gives the caller a reference. */
MPI_Errhandler handler_of(const comm_t *comm);
void handler_release(MPI_Errhandler handler);

#endif
