/* The calls that a workload may make, mapped to mpjdev or, with BENCH_MPI, to a peer's MPI.
 * Invariant: both mappings have the same names, and a call that fails ends the job.
 *
 * Messages are bytes, or one item of a datatype, and sums are of doubles. All use the whole job.
 * A `struct comm_buffer` is mpjdev's buffer; MPI has none, so there the same calls take the array
 * form, its fastest. */
#ifndef BENCH_COMM_H
#define BENCH_COMM_H

#ifdef BENCH_MPI
#include "comm_mpi.h"
#else
#include "comm_mpjdev.h"
#endif

#endif
