/* MPI's collectives and operations; <mpi.h> includes this. */
#include "mpi.h" /* before the guard, so that this file also compiles alone */

#ifndef MPJ_MPI_COLLECTIVES_H
#define MPJ_MPI_COLLECTIVES_H

/* ---- Moving data ---- */

MPJ_MPI(int, MPI_Barrier, (MPI_Comm comm));
MPJ_MPI(int, MPI_Ibarrier, (MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Bcast, (void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm));
MPJ_MPI(int, MPI_Bcast_c,
        (void *buffer, MPI_Count count, MPI_Datatype type, int root, MPI_Comm comm));
MPJ_MPI(int, MPI_Ibcast,
        (void *buffer, int count, MPI_Datatype type, int root, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Ibcast_c,
        (void *buffer, MPI_Count count, MPI_Datatype type, int root, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Gather,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
         MPI_Datatype out_type, int root, MPI_Comm comm));
MPJ_MPI(int, MPI_Gather_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out, MPI_Count out_count,
         MPI_Datatype out_type, int root, MPI_Comm comm));
MPJ_MPI(int, MPI_Igather,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
         MPI_Datatype out_type, int root, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Igather_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out, MPI_Count out_count,
         MPI_Datatype out_type, int root, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Gatherv,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, const int out_counts[],
         const int places[], MPI_Datatype out_type, int root, MPI_Comm comm));
MPJ_MPI(int, MPI_Gatherv_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out,
         const MPI_Count out_counts[], const MPI_Aint places[], MPI_Datatype out_type, int root,
         MPI_Comm comm));
MPJ_MPI(int, MPI_Igatherv,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, const int out_counts[],
         const int places[], MPI_Datatype out_type, int root, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Igatherv_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out,
         const MPI_Count out_counts[], const MPI_Aint places[], MPI_Datatype out_type, int root,
         MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Scatter,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
         MPI_Datatype out_type, int root, MPI_Comm comm));
MPJ_MPI(int, MPI_Scatter_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out, MPI_Count out_count,
         MPI_Datatype out_type, int root, MPI_Comm comm));
MPJ_MPI(int, MPI_Iscatter,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
         MPI_Datatype out_type, int root, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Iscatter_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out, MPI_Count out_count,
         MPI_Datatype out_type, int root, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Scatterv,
        (const void *in, const int in_counts[], const int places[], MPI_Datatype in_type, void *out,
         int out_count, MPI_Datatype out_type, int root, MPI_Comm comm));
MPJ_MPI(int, MPI_Scatterv_c,
        (const void *in, const MPI_Count in_counts[], const MPI_Aint places[], MPI_Datatype in_type,
         void *out, MPI_Count out_count, MPI_Datatype out_type, int root, MPI_Comm comm));
MPJ_MPI(int, MPI_Iscatterv,
        (const void *in, const int in_counts[], const int places[], MPI_Datatype in_type, void *out,
         int out_count, MPI_Datatype out_type, int root, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Iscatterv_c,
        (const void *in, const MPI_Count in_counts[], const MPI_Aint places[], MPI_Datatype in_type,
         void *out, MPI_Count out_count, MPI_Datatype out_type, int root, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Allgather,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
         MPI_Datatype out_type, MPI_Comm comm));
MPJ_MPI(int, MPI_Allgather_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out, MPI_Count out_count,
         MPI_Datatype out_type, MPI_Comm comm));
MPJ_MPI(int, MPI_Iallgather,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
         MPI_Datatype out_type, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Iallgather_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out, MPI_Count out_count,
         MPI_Datatype out_type, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Allgatherv,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, const int out_counts[],
         const int places[], MPI_Datatype out_type, MPI_Comm comm));
MPJ_MPI(int, MPI_Allgatherv_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out,
         const MPI_Count out_counts[], const MPI_Aint places[], MPI_Datatype out_type,
         MPI_Comm comm));
MPJ_MPI(int, MPI_Iallgatherv,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, const int out_counts[],
         const int places[], MPI_Datatype out_type, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Iallgatherv_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out,
         const MPI_Count out_counts[], const MPI_Aint places[], MPI_Datatype out_type,
         MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Alltoall,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
         MPI_Datatype out_type, MPI_Comm comm));
MPJ_MPI(int, MPI_Alltoall_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out, MPI_Count out_count,
         MPI_Datatype out_type, MPI_Comm comm));
MPJ_MPI(int, MPI_Ialltoall,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
         MPI_Datatype out_type, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Ialltoall_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out, MPI_Count out_count,
         MPI_Datatype out_type, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Alltoallv,
        (const void *in, const int in_counts[], const int in_places[], MPI_Datatype in_type,
         void *out, const int out_counts[], const int out_places[], MPI_Datatype out_type,
         MPI_Comm comm));
MPJ_MPI(int, MPI_Alltoallv_c,
        (const void *in, const MPI_Count in_counts[], const MPI_Aint in_places[],
         MPI_Datatype in_type, void *out, const MPI_Count out_counts[], const MPI_Aint out_places[],
         MPI_Datatype out_type, MPI_Comm comm));
MPJ_MPI(int, MPI_Ialltoallv,
        (const void *in, const int in_counts[], const int in_places[], MPI_Datatype in_type,
         void *out, const int out_counts[], const int out_places[], MPI_Datatype out_type,
         MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Ialltoallv_c,
        (const void *in, const MPI_Count in_counts[], const MPI_Aint in_places[],
         MPI_Datatype in_type, void *out, const MPI_Count out_counts[], const MPI_Aint out_places[],
         MPI_Datatype out_type, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Alltoallw,
        (const void *in, const int in_counts[], const int in_places[],
         const MPI_Datatype in_types[], void *out, const int out_counts[], const int out_places[],
         const MPI_Datatype out_types[], MPI_Comm comm));
MPJ_MPI(int, MPI_Alltoallw_c,
        (const void *in, const MPI_Count in_counts[], const MPI_Aint in_places[],
         const MPI_Datatype in_types[], void *out, const MPI_Count out_counts[],
         const MPI_Aint out_places[], const MPI_Datatype out_types[], MPI_Comm comm));
MPJ_MPI(int, MPI_Ialltoallw,
        (const void *in, const int in_counts[], const int in_places[],
         const MPI_Datatype in_types[], void *out, const int out_counts[], const int out_places[],
         const MPI_Datatype out_types[], MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Ialltoallw_c,
        (const void *in, const MPI_Count in_counts[], const MPI_Aint in_places[],
         const MPI_Datatype in_types[], void *out, const MPI_Count out_counts[],
         const MPI_Aint out_places[], const MPI_Datatype out_types[], MPI_Comm comm,
         MPI_Request *request));

/* ---- Reductions ---- */

MPJ_MPI(int, MPI_Op_commutative, (MPI_Op op, int *commute));
MPJ_MPI(int, MPI_Op_create, (MPI_User_function * user_fn, int commute, MPI_Op *op));
MPJ_MPI(int, MPI_Op_create_c, (MPI_User_function_c * user_fn, int commute, MPI_Op *op));
MPJ_MPI(int, MPI_Op_free, (MPI_Op * op));
MPJ_MPI(int, MPI_Reduce_local,
        (const void *inbuf, void *inoutbuf, int count, MPI_Datatype type, MPI_Op op));
MPJ_MPI(int, MPI_Reduce_local_c,
        (const void *inbuf, void *inoutbuf, MPI_Count count, MPI_Datatype type, MPI_Op op));
MPJ_MPI(int, MPI_Reduce,
        (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
         MPI_Comm comm));
MPJ_MPI(int, MPI_Reduce_c,
        (const void *in, void *out, MPI_Count count, MPI_Datatype type, MPI_Op op, int root,
         MPI_Comm comm));
MPJ_MPI(int, MPI_Ireduce,
        (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, int root,
         MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Ireduce_c,
        (const void *in, void *out, MPI_Count count, MPI_Datatype type, MPI_Op op, int root,
         MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Allreduce,
        (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm));
MPJ_MPI(int, MPI_Allreduce_c,
        (const void *in, void *out, MPI_Count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm));
MPJ_MPI(int, MPI_Iallreduce,
        (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Iallreduce_c,
        (const void *in, void *out, MPI_Count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Reduce_scatter,
        (const void *in, void *out, const int out_counts[], MPI_Datatype type, MPI_Op op,
         MPI_Comm comm));
MPJ_MPI(int, MPI_Reduce_scatter_c,
        (const void *in, void *out, const MPI_Count out_counts[], MPI_Datatype type, MPI_Op op,
         MPI_Comm comm));
MPJ_MPI(int, MPI_Ireduce_scatter,
        (const void *in, void *out, const int out_counts[], MPI_Datatype type, MPI_Op op,
         MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Ireduce_scatter_c,
        (const void *in, void *out, const MPI_Count out_counts[], MPI_Datatype type, MPI_Op op,
         MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Reduce_scatter_block,
        (const void *in, void *out, int out_count, MPI_Datatype type, MPI_Op op, MPI_Comm comm));
MPJ_MPI(int, MPI_Reduce_scatter_block_c,
        (const void *in, void *out, MPI_Count out_count, MPI_Datatype type, MPI_Op op,
         MPI_Comm comm));
MPJ_MPI(int, MPI_Ireduce_scatter_block,
        (const void *in, void *out, int out_count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Ireduce_scatter_block_c,
        (const void *in, void *out, MPI_Count out_count, MPI_Datatype type, MPI_Op op,
         MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Scan,
        (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm));
MPJ_MPI(int, MPI_Scan_c,
        (const void *in, void *out, MPI_Count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm));
MPJ_MPI(int, MPI_Iscan,
        (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Iscan_c,
        (const void *in, void *out, MPI_Count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Exscan,
        (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm));
MPJ_MPI(int, MPI_Exscan_c,
        (const void *in, void *out, MPI_Count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm));
MPJ_MPI(int, MPI_Iexscan,
        (const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Iexscan_c,
        (const void *in, void *out, MPI_Count count, MPI_Datatype type, MPI_Op op, MPI_Comm comm,
         MPI_Request *request));

/* ---- Among the neighbours in a topology ---- */

MPJ_MPI(int, MPI_Neighbor_allgather,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
         MPI_Datatype out_type, MPI_Comm comm));
MPJ_MPI(int, MPI_Neighbor_allgather_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out, MPI_Count out_count,
         MPI_Datatype out_type, MPI_Comm comm));
MPJ_MPI(int, MPI_Neighbor_allgatherv,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, const int out_counts[],
         const int places[], MPI_Datatype out_type, MPI_Comm comm));
MPJ_MPI(int, MPI_Neighbor_allgatherv_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out,
         const MPI_Count out_counts[], const MPI_Aint places[], MPI_Datatype out_type,
         MPI_Comm comm));
MPJ_MPI(int, MPI_Ineighbor_allgather,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
         MPI_Datatype out_type, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Ineighbor_allgather_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out, MPI_Count out_count,
         MPI_Datatype out_type, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Ineighbor_allgatherv,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, const int out_counts[],
         const int places[], MPI_Datatype out_type, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Ineighbor_allgatherv_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out,
         const MPI_Count out_counts[], const MPI_Aint places[], MPI_Datatype out_type,
         MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Neighbor_alltoall,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
         MPI_Datatype out_type, MPI_Comm comm));
MPJ_MPI(int, MPI_Neighbor_alltoall_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out, MPI_Count out_count,
         MPI_Datatype out_type, MPI_Comm comm));
MPJ_MPI(int, MPI_Neighbor_alltoallv,
        (const void *in, const int in_counts[], const int in_places[], MPI_Datatype in_type,
         void *out, const int out_counts[], const int out_places[], MPI_Datatype out_type,
         MPI_Comm comm));
MPJ_MPI(int, MPI_Neighbor_alltoallv_c,
        (const void *in, const MPI_Count in_counts[], const MPI_Aint in_places[],
         MPI_Datatype in_type, void *out, const MPI_Count out_counts[], const MPI_Aint out_places[],
         MPI_Datatype out_type, MPI_Comm comm));
MPJ_MPI(int, MPI_Neighbor_alltoallw,
        (const void *in, const int in_counts[], const MPI_Aint in_places[],
         const MPI_Datatype in_types[], void *out, const int out_counts[],
         const MPI_Aint out_places[], const MPI_Datatype out_types[], MPI_Comm comm));
MPJ_MPI(int, MPI_Neighbor_alltoallw_c,
        (const void *in, const MPI_Count in_counts[], const MPI_Aint in_places[],
         const MPI_Datatype in_types[], void *out, const MPI_Count out_counts[],
         const MPI_Aint out_places[], const MPI_Datatype out_types[], MPI_Comm comm));
MPJ_MPI(int, MPI_Ineighbor_alltoall,
        (const void *in, int in_count, MPI_Datatype in_type, void *out, int out_count,
         MPI_Datatype out_type, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Ineighbor_alltoall_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, void *out, MPI_Count out_count,
         MPI_Datatype out_type, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Ineighbor_alltoallv,
        (const void *in, const int in_counts[], const int in_places[], MPI_Datatype in_type,
         void *out, const int out_counts[], const int out_places[], MPI_Datatype out_type,
         MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Ineighbor_alltoallv_c,
        (const void *in, const MPI_Count in_counts[], const MPI_Aint in_places[],
         MPI_Datatype in_type, void *out, const MPI_Count out_counts[], const MPI_Aint out_places[],
         MPI_Datatype out_type, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Ineighbor_alltoallw,
        (const void *in, const int in_counts[], const MPI_Aint in_places[],
         const MPI_Datatype in_types[], void *out, const int out_counts[],
         const MPI_Aint out_places[], const MPI_Datatype out_types[], MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Ineighbor_alltoallw_c,
        (const void *in, const MPI_Count in_counts[], const MPI_Aint in_places[],
         const MPI_Datatype in_types[], void *out, const MPI_Count out_counts[],
         const MPI_Aint out_places[], const MPI_Datatype out_types[], MPI_Comm comm,
         MPI_Request *request));

#endif
