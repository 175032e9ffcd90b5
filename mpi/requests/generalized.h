/* Requests that the program itself completes. */
#ifndef MPI_GENERALIZED_H
#define MPI_GENERALIZED_H

/* For MPI_Init. mpjdev_finish frees what it makes. */
int generalized_start(void);

#endif
