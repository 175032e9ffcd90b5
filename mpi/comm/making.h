/* What the calls that make a communicator share. */
#ifndef MPI_MAKING_H
#define MPI_MAKING_H

#include "core/communicator.h"

enum comm_kind {
    ANY_COMM,
    INTRACOMM,
    INTERCOMM
};

/* Like comm_find, with MPI_ERR_COMM for one of the other kind. */
int comm_find_kind(MPI_Comm handle, enum comm_kind kind, comm_t **comm);

/* The same for a parent. It also checks `made`, and leaves MPI_COMM_NULL there. */
int parent_find(MPI_Comm handle, enum comm_kind kind, MPI_Comm *made, comm_t **parent);

/* Hands out what a call of mpjdev's made, if its result is good and it made anything. */
int comm_give(int result, const comm_t *parent, const mpjdev_comm_t *dev, MPI_Comm *made);

/* Hints change nothing here, so an info is only checked. It may be MPI_INFO_NULL. */
int check_hints(MPI_Info info);

#endif
