/* comm.h's collectives, reductions and communicators over mpjdev. */
#ifndef BENCH_COMM_MPJDEV_COLLECTIVES_H
#define BENCH_COMM_MPJDEV_COLLECTIVES_H

#include "comm_mpjdev_messages.h"

typedef mpjdev_op_t comm_op_t;
typedef mpjdev_comm_t comm_team_t;

#define COMM_SUM MPJDEV_SUM
#define COMM_MAX MPJDEV_MAX
#define COMM_MINLOC MPJDEV_MINLOC

/* Where each rank's part lies, in bytes. Only the w form uses `types`, and counts their items. */
struct comm_parts {
    comm_count_t counts[COMM_MAX_PARTS];
    comm_place_t places[COMM_MAX_PARTS];
    comm_type_t types[COMM_MAX_PARTS];
    mpjdev_parts_t view, typed_view;
};

/* `parts` may not move afterwards. */
static inline void comm_parts_init(struct comm_parts *parts)
{
    parts->view = (mpjdev_parts_t){parts->counts, parts->places, MPJBUF_BYTE, NULL};
    parts->typed_view = (mpjdev_parts_t){parts->counts, parts->places, NULL, parts->types};
}

static inline void comm_ibarrier(comm_request_t *request)
{
    comm_must(request ? mpjdev_ibarrier(MPJDEV_WORLD, request) : mpjdev_barrier(MPJDEV_WORLD));
}

static inline void comm_ibcast(void *data, size_t size, int root, comm_request_t *request)
{
    COMM_EITHER(bcast_array, data, size, MPJBUF_BYTE, root);
}

static inline void comm_igatherv(const void *in, size_t size, void *out,
                                 const struct comm_parts *parts, int root, comm_request_t *request)
{
    COMM_EITHER(gatherv, in, size, MPJBUF_BYTE, out, &parts->view, root);
}

static inline void comm_iscatterv(const void *in, const struct comm_parts *parts, void *out,
                                  size_t size, int root, comm_request_t *request)
{
    COMM_EITHER(scatterv, in, &parts->view, out, size, MPJBUF_BYTE, root);
}

static inline void comm_iallgather(const void *in, void *out, size_t size, comm_request_t *request)
{
    COMM_EITHER(allgather, in, out, size, MPJBUF_BYTE);
}

static inline void comm_iallgatherv(const void *in, size_t size, void *out,
                                    const struct comm_parts *parts, comm_request_t *request)
{
    COMM_EITHER(allgatherv, in, size, MPJBUF_BYTE, out, &parts->view);
}

static inline void comm_ialltoall(const void *in, void *out, size_t size, comm_request_t *request)
{
    COMM_EITHER(alltoall, in, out, size, MPJBUF_BYTE);
}

static inline void comm_ialltoallv(const void *in, const struct comm_parts *given, void *out,
                                   const struct comm_parts *taken, comm_request_t *request)
{
    COMM_EITHER(alltoallv, in, &given->view, out, &taken->view);
}

static inline void comm_ialltoallw(const void *in, void *out, const struct comm_parts *parts,
                                   comm_request_t *request)
{
    COMM_EITHER(alltoallv, in, &parts->typed_view, out, &parts->typed_view);
}

static inline void comm_ireduce(const void *in, void *out, size_t count, comm_type_t type,
                                comm_op_t op, int root, comm_request_t *request)
{
    COMM_EITHER(reduce, in, out, count, type, op, root);
}

static inline void comm_iallreduce(const void *in, void *out, size_t count, comm_type_t type,
                                   comm_op_t op, comm_request_t *request)
{
    COMM_EITHER(allreduce, in, out, count, type, op);
}

static inline void comm_ireduce_scatter(const void *in, void *out, size_t count, comm_type_t type,
                                        comm_op_t op, comm_request_t *request)
{
    COMM_EITHER(reduce_scatter, in, out, count, type, op);
}

static inline void comm_ireduce_scatterv(const void *in, void *out, const comm_count_t *counts,
                                         comm_type_t type, comm_op_t op, comm_request_t *request)
{
    COMM_EITHER(reduce_scatterv, in, out, counts, type, op);
}

static inline void comm_iscan(const void *in, void *out, size_t count, comm_type_t type,
                              comm_op_t op, comm_request_t *request)
{
    COMM_EITHER(scan, in, out, count, type, op);
}

static inline void comm_iexscan(const void *in, void *out, size_t count, comm_type_t type,
                                comm_op_t op, comm_request_t *request)
{
    COMM_EITHER(exscan, in, out, count, type, op);
}

static inline void comm_reduce_local(const void *in, void *out, size_t count, comm_type_t type,
                                     comm_op_t op)
{
    comm_must(mpjdev_reduce_local(in, out, count, type, op));
}

/* ---- Operations ---- */

/* Defines a function for comm_op_new that calls combine(in, inout, count). */
#define COMM_DEFINE_OP(name, combine)                                                              \
    static void name(const void *in, void *inout, size_t count, mpjbuf_type_t type, void *context) \
    {                                                                                              \
        (void)type;                                                                                \
        (void)context;                                                                             \
        combine(in, inout, count);                                                                 \
    }

static inline comm_op_t comm_op_new(mpjdev_op_fn *fn, bool any_order)
{
    mpjdev_op_t op;

    comm_must(mpjdev_op_new(fn, NULL, any_order ? MPJDEV_OP_ANY_ORDER : 0, &op));
    return op;
}

static inline void comm_op_free(comm_op_t op)
{
    mpjdev_op_free(op);
}

/* A double and then an int. */
static inline comm_type_t comm_located_new(void)
{
    mpjbuf_type_t type;

    comm_must(mpjdev_type_located(MPJBUF_DOUBLE, &type));
    return type;
}

static inline void comm_located_free(comm_type_t type)
{
    mpjbuf_type_free(type);
}

/* ---- Teams: communicators made from the whole job ---- */

static inline comm_team_t comm_team_dup(void)
{
    mpjdev_comm_t team;

    comm_must(mpjdev_comm_dup(MPJDEV_WORLD, &team));
    return team;
}

static inline comm_team_t comm_team_split(int color, int key)
{
    mpjdev_comm_t team;

    comm_must(mpjdev_comm_split(MPJDEV_WORLD, color, key, &team));
    return team;
}

/* Through a group, of which the caller is a member. */
static inline comm_team_t comm_team_of(const int *ranks, size_t count)
{
    mpjdev_group_t all, chosen;
    mpjdev_comm_t team;

    comm_must(mpjdev_comm_group(MPJDEV_WORLD, &all));
    comm_must(mpjdev_group_include(all, ranks, count, &chosen));
    comm_must(mpjdev_comm_from_group(MPJDEV_WORLD, chosen, &team));
    mpjdev_group_free(chosen);
    mpjdev_group_free(all);
    return team;
}

static inline int comm_team_rank(comm_team_t team)
{
    return mpjdev_id(team);
}

static inline double comm_team_sum(comm_team_t team, double term)
{
    double sum;

    comm_must(mpjdev_allreduce(team, &term, &sum, 1, MPJBUF_DOUBLE, MPJDEV_SUM));
    return sum;
}

static inline void comm_team_free(comm_team_t team)
{
    comm_must(mpjdev_comm_free(team));
}

#endif
