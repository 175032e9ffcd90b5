/* The one collective that has no count, and so no _c form. */
#include "coll/collective.h"

COLLECTIVE_BY(CALL, MPI_Barrier, MPI_Ibarrier, (handle), MPI_Comm handle)
{
    comm_t *comm;
    int result = comm_find(handle, &comm);

    return result ? result : mpjdev_ibarrier(comm->dev, start->request);
}
