/* The calls that a workload may make, mapped to mpjdev or, with BENCH_MPI, to an MPI.
 * Invariant: both mappings have the same names, and a call that fails ends the job.
 *
 * Messages are bytes unless a datatype is given, and go over the whole job. A call that takes a
 * `request` and has a blocking form takes that form when `request` is NULL.
 * A `struct comm_buffer` is mpjdev's buffer; MPI has none, so there the same calls take the array
 * form, its fastest. */
#ifndef BENCH_COMM_H
#define BENCH_COMM_H

enum {
    COMM_MAX_PARTS = 64 /* in a `struct comm_parts`, or in a gather or scatter of parcels */
};

#ifdef BENCH_MPI
#include "comm_mpi_collectives.h"
#include "comm_mpi_messages.h"
#include "comm_mpi_parcels.h"
#else
#include "comm_mpjdev_collectives.h"
#include "comm_mpjdev_messages.h"
#include "comm_mpjdev_parcels.h"
#endif

static inline void comm_barrier(void)
{
    comm_ibarrier(NULL);
}

static inline void comm_bcast(void *data, size_t size, int root)
{
    comm_ibcast(data, size, root, NULL);
}

static inline void comm_sum(const void *terms, void *sums, size_t count)
{
    comm_iallreduce(terms, sums, count, COMM_DOUBLE, COMM_SUM, NULL);
}

static inline void comm_alltoall(const void *sent, void *received, size_t part_size)
{
    comm_ialltoall(sent, received, part_size, NULL);
}

/* A column of a row-major matrix of doubles. */
static inline comm_type_t comm_column_new(size_t rows, size_t row_length)
{
    return comm_vector_new(rows, 1, row_length);
}

#endif
