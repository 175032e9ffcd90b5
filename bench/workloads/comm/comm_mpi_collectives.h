/* comm.h's collectives, reductions and communicators over an MPI. */
#ifndef BENCH_COMM_MPI_COLLECTIVES_H
#define BENCH_COMM_MPI_COLLECTIVES_H

#include "comm_mpi_messages.h"

typedef MPI_Op comm_op_t;
typedef MPI_Comm comm_team_t;

#define COMM_SUM MPI_SUM
#define COMM_MAX MPI_MAX
#define COMM_MINLOC MPI_MINLOC

struct comm_parts {
    comm_count_t counts[COMM_MAX_PARTS];
    comm_place_t places[COMM_MAX_PARTS];
    comm_type_t types[COMM_MAX_PARTS];
};

static inline void comm_parts_init(struct comm_parts *parts)
{
}

static inline void comm_ibarrier(comm_request_t *request)
{
    COMM_EITHER(MPI_Barrier, MPI_Ibarrier, MPI_COMM_WORLD);
}

static inline void comm_ibcast(void *data, size_t size, int root, comm_request_t *request)
{
    COMM_EITHER(MPI_Bcast, MPI_Ibcast, data, (int)size, MPI_BYTE, root, MPI_COMM_WORLD);
}

static inline void comm_igatherv(const void *in, size_t size, void *out,
                                 const struct comm_parts *parts, int root, comm_request_t *request)
{
    COMM_EITHER(MPI_Gatherv, MPI_Igatherv, in, (int)size, MPI_BYTE, out, parts->counts,
                parts->places, MPI_BYTE, root, MPI_COMM_WORLD);
}

static inline void comm_iscatterv(const void *in, const struct comm_parts *parts, void *out,
                                  size_t size, int root, comm_request_t *request)
{
    COMM_EITHER(MPI_Scatterv, MPI_Iscatterv, in, parts->counts, parts->places, MPI_BYTE, out,
                (int)size, MPI_BYTE, root, MPI_COMM_WORLD);
}

static inline void comm_iallgather(const void *in, void *out, size_t size, comm_request_t *request)
{
    COMM_EITHER(MPI_Allgather, MPI_Iallgather, in, (int)size, MPI_BYTE, out, (int)size, MPI_BYTE,
                MPI_COMM_WORLD);
}

static inline void comm_iallgatherv(const void *in, size_t size, void *out,
                                    const struct comm_parts *parts, comm_request_t *request)
{
    COMM_EITHER(MPI_Allgatherv, MPI_Iallgatherv, in, (int)size, MPI_BYTE, out, parts->counts,
                parts->places, MPI_BYTE, MPI_COMM_WORLD);
}

static inline void comm_ialltoall(const void *in, void *out, size_t size, comm_request_t *request)
{
    COMM_EITHER(MPI_Alltoall, MPI_Ialltoall, in, (int)size, MPI_BYTE, out, (int)size, MPI_BYTE,
                MPI_COMM_WORLD);
}

static inline void comm_ialltoallv(const void *in, const struct comm_parts *given, void *out,
                                   const struct comm_parts *taken, comm_request_t *request)
{
    COMM_EITHER(MPI_Alltoallv, MPI_Ialltoallv, in, given->counts, given->places, MPI_BYTE, out,
                taken->counts, taken->places, MPI_BYTE, MPI_COMM_WORLD);
}

static inline void comm_ialltoallw(const void *in, void *out, const struct comm_parts *parts,
                                   comm_request_t *request)
{
    COMM_EITHER(MPI_Alltoallw, MPI_Ialltoallw, in, parts->counts, parts->places, parts->types, out,
                parts->counts, parts->places, parts->types, MPI_COMM_WORLD);
}

static inline void comm_ireduce(const void *in, void *out, size_t count, comm_type_t type,
                                comm_op_t op, int root, comm_request_t *request)
{
    COMM_EITHER(MPI_Reduce, MPI_Ireduce, in, out, (int)count, type, op, root, MPI_COMM_WORLD);
}

static inline void comm_iallreduce(const void *in, void *out, size_t count, comm_type_t type,
                                   comm_op_t op, comm_request_t *request)
{
    COMM_EITHER(MPI_Allreduce, MPI_Iallreduce, in == out ? MPI_IN_PLACE : in, out, (int)count, type,
                op, MPI_COMM_WORLD);
}

static inline void comm_ireduce_scatter(const void *in, void *out, size_t count, comm_type_t type,
                                        comm_op_t op, comm_request_t *request)
{
    COMM_EITHER(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, in, out, (int)count, type, op,
                MPI_COMM_WORLD);
}

static inline void comm_ireduce_scatterv(const void *in, void *out, const comm_count_t *counts,
                                         comm_type_t type, comm_op_t op, comm_request_t *request)
{
    COMM_EITHER(MPI_Reduce_scatter, MPI_Ireduce_scatter, in, out, counts, type, op, MPI_COMM_WORLD);
}

static inline void comm_iscan(const void *in, void *out, size_t count, comm_type_t type,
                              comm_op_t op, comm_request_t *request)
{
    COMM_EITHER(MPI_Scan, MPI_Iscan, in, out, (int)count, type, op, MPI_COMM_WORLD);
}

static inline void comm_iexscan(const void *in, void *out, size_t count, comm_type_t type,
                                comm_op_t op, comm_request_t *request)
{
    COMM_EITHER(MPI_Exscan, MPI_Iexscan, in, out, (int)count, type, op, MPI_COMM_WORLD);
}

static inline void comm_reduce_local(const void *in, void *out, size_t count, comm_type_t type,
                                     comm_op_t op)
{
    MPI_Reduce_local(in, out, (int)count, type, op);
}

/* ---- Operations ---- */

#define COMM_DEFINE_OP(name, combine)                                       \
    static void name(void *in, void *inout, int *count, MPI_Datatype *type) \
    {                                                                       \
        combine(in, inout, (size_t)*count);                                 \
    }

static inline comm_op_t comm_op_new(MPI_User_function *fn, bool any_order)
{
    MPI_Op op;

    MPI_Op_create(fn, any_order, &op);
    return op;
}

static inline void comm_op_free(comm_op_t op)
{
    MPI_Op_free(&op);
}

static inline comm_type_t comm_located_new(void)
{
    return MPI_DOUBLE_INT;
}

static inline void comm_located_free(comm_type_t type)
{
}

/* ---- Teams ---- */

static inline comm_team_t comm_team_dup(void)
{
    MPI_Comm team;

    MPI_Comm_dup(MPI_COMM_WORLD, &team);
    return team;
}

static inline comm_team_t comm_team_split(int color, int key)
{
    MPI_Comm team;

    MPI_Comm_split(MPI_COMM_WORLD, color, key, &team);
    return team;
}

static inline comm_team_t comm_team_of(const int *ranks, size_t count)
{
    MPI_Group all, chosen;
    MPI_Comm team;

    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Group_incl(all, (int)count, ranks, &chosen);
    MPI_Comm_create(MPI_COMM_WORLD, chosen, &team);
    MPI_Group_free(&chosen);
    MPI_Group_free(&all);
    return team;
}

static inline int comm_team_rank(comm_team_t team)
{
    int rank;

    MPI_Comm_rank(team, &rank);
    return rank;
}

static inline double comm_team_sum(comm_team_t team, double term)
{
    double sum;

    MPI_Allreduce(&term, &sum, 1, MPI_DOUBLE, MPI_SUM, team);
    return sum;
}

static inline void comm_team_free(comm_team_t team)
{
    MPI_Comm_free(&team);
}

#endif
