/* A program's own MPI_ functions stand in front of the library's, and see only its own calls. */
#include "cases.h"

static int sends, receives, waits, allreduces, size_queries;

#define COUNTING(counter, name, parameters, ...) \
    int name parameters                          \
    {                                            \
        (counter)++;                             \
        return P##name(__VA_ARGS__);             \
    }

COUNTING(sends, MPI_Isend,
         (const void *buf, int count, MPI_Datatype datatype, int dest, int tag, MPI_Comm comm,
          MPI_Request *request),
         buf, count, datatype, dest, tag, comm, request)
COUNTING(receives, MPI_Recv,
         (void *buf, int count, MPI_Datatype datatype, int source, int tag, MPI_Comm comm,
          MPI_Status *status),
         buf, count, datatype, source, tag, comm, status)
COUNTING(waits, MPI_Wait, (MPI_Request * request, MPI_Status *status), request, status)
COUNTING(allreduces, MPI_Allreduce,
         (const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
          MPI_Comm comm),
         sendbuf, recvbuf, count, datatype, op, comm)
COUNTING(size_queries, MPI_Comm_size, (MPI_Comm comm, int *size), comm, size)

CASE(wrappers_count_exactly_the_calls_of_the_program)
{
    MPI_Request request;
    MPI_Comm part;
    int got;

    MPI_Isend(&me, 1, MPI_INT, next, 0, WORLD, &request);
    MPI_Recv(&got, 1, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQ(got, previous);
    MPI_Allreduce(&me, &got, 1, MPI_INT, MPI_MAX, WORLD);
    CHECK_EQ(got, ranks - 1);

    /* Calls that a library might well build from the ones above. */
    MPI_Sendrecv_replace(&got, 1, MPI_INT, next, 0, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Allreduce_c(&me, &got, 1, MPI_INT, MPI_MAX, WORLD);
    MPI_Cart_create(WORLD, 1, &ranks, (int[]){1}, 0, &part);
    MPI_Neighbor_allgather(&me, 1, MPI_INT, untouched(2), 1, MPI_INT, part);
    MPI_Comm_free(&part);
    CHECK_EQ(MPI_Pcontrol(1), MPI_SUCCESS);
    CHECK_INTS(((int[]){sends, receives, waits, allreduces, size_queries}), 1, 1, 1, 1, 1);
}
