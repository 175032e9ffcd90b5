/* The predefined operations on the datatypes that mpjdev cannot combine: those of long double,
 * which differs from one processor to the next and so is no element type, and Fortran's pairs. */
#ifndef MPI_KERNELS_H
#define MPI_KERNELS_H

#include "core/call.h"

/* NULL if there is none here. */
mpjdev_op_fn *kernel_for(MPI_Op op, MPI_Datatype type);

#endif
