/* The collectives that only move data. */
#include "coll/parts.h"

COLLECTIVE(MPI_Bcast, MPI_Ibcast, (data, count, type, root, handle), void *data, count_t count,
           MPI_Datatype type, int root, MPI_Comm handle)
{
    struct array array = NO_ARRAY;
    struct role role;
    int result;

    if ((result = role_under_root(handle, root, &role)) ||
        (root != MPI_PROC_NULL && (result = buffer_of(data, count, type, &array))))
        return result;
    return mpjdev_ibcast_array(role.comm->dev, array.data, array.count, array.type, root,
                               start->request);
}

/* ---- With one size for every part ---- */

struct given {
    const void *data;
    MPI_Count count;
    MPI_Datatype type;
};

#define GIVEN(data, count, type) ((struct given){data, count, type})

/* An array that this rank lacks is made the other one. That is how mpjdev is told of a call in
 * place, and it lets mpjdev keep the plan. */
ALWAYS_INLINE int own_and_all(const struct role *role, struct given given_own,
                              struct given given_all, struct array *own, struct array *all)
{
    int result = MPI_SUCCESS;

    *all = NO_ARRAY;
    if (role->has_all)
        result = buffer_of(given_all.data, given_all.count, given_all.type, all);
    *own = *all;
    if (!result && role->has_own && !is_in_place(role, given_own.data))
        result = buffer_of(given_own.data, given_own.count, given_own.type, own);
    if (!role->has_all)
        *all = *own;
    return result;
}

COLLECTIVE(MPI_Gather, MPI_Igather, (in, in_count, in_type, out, out_count, out_type, root, handle),
           const void *in, count_t in_count, MPI_Datatype in_type, void *out, count_t out_count,
           MPI_Datatype out_type, int root, MPI_Comm handle)
{
    struct array own, all;
    struct role role;
    int result;

    if ((result = role_under_root(handle, root, &role)) ||
        (result = own_and_all(&role, GIVEN(in, in_count, in_type), GIVEN(out, out_count, out_type),
                              &own, &all)))
        return result;
    return mpjdev_igather_mixed(role.comm->dev, own.data, own.count, own.type, all.data, all.count,
                                all.type, root, start->request);
}

COLLECTIVE(MPI_Scatter, MPI_Iscatter,
           (in, in_count, in_type, out, out_count, out_type, root, handle), const void *in,
           count_t in_count, MPI_Datatype in_type, void *out, count_t out_count,
           MPI_Datatype out_type, int root, MPI_Comm handle)
{
    struct array own, all;
    struct role role;
    int result;

    if ((result = role_under_root(handle, root, &role)) ||
        (result = own_and_all(&role, GIVEN(out, out_count, out_type), GIVEN(in, in_count, in_type),
                              &own, &all)))
        return result;
    return mpjdev_iscatter_mixed(role.comm->dev, all.data, all.count, all.type, own.data, own.count,
                                 own.type, root, start->request);
}

ALWAYS_INLINE int among_all(__typeof__(mpjdev_ialltoall_mixed) *call, struct given given_in,
                            struct given given_out, MPI_Comm handle, struct start *start)
{
    struct array in, out;
    struct role role;
    int result;

    if ((result = role_of_peer(handle, &role)) ||
        (result = own_and_all(&role, given_in, given_out, &in, &out)))
        return result;
    return call(role.comm->dev, in.data, in.count, in.type, out.data, out.count, out.type,
                start->request);
}

COLLECTIVE(MPI_Allgather, MPI_Iallgather, (in, in_count, in_type, out, out_count, out_type, handle),
           const void *in, count_t in_count, MPI_Datatype in_type, void *out, count_t out_count,
           MPI_Datatype out_type, MPI_Comm handle)
{
    return among_all(mpjdev_iallgather_mixed, GIVEN(in, in_count, in_type),
                     GIVEN(out, out_count, out_type), handle, start);
}

COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, (in, in_count, in_type, out, out_count, out_type, handle),
           const void *in, count_t in_count, MPI_Datatype in_type, void *out, count_t out_count,
           MPI_Datatype out_type, MPI_Comm handle)
{
    return among_all(mpjdev_ialltoall_mixed, GIVEN(in, in_count, in_type),
                     GIVEN(out, out_count, out_type), handle, start);
}

/* ---- With a size and a place for each ---- */

static int own_and_parts(const struct role *role, struct given given_own,
                         const struct given_parts *given_all, struct array *own, struct parts *all)
{
    int result = role->has_all ? parts_of(given_all, role->comm->peers, all) : MPI_SUCCESS;

    *own = (struct array){(void *)given_all->data, 0, MPJBUF_PACKED};
    if (result || !role->has_own || is_in_place(role, given_own.data))
        return result;
    return buffer_of(given_own.data, given_own.count, given_own.type, own);
}

COLLECTIVE(MPI_Gatherv, MPI_Igatherv,
           (in, in_count, in_type, out, counts, places, out_type, root, handle), const void *in,
           count_t in_count, MPI_Datatype in_type, void *out, const count_t counts[],
           const place_t places[], MPI_Datatype out_type, int root, MPI_Comm handle)
{
    LOCAL_PARTS(all);
    struct array own;
    struct role role;
    int result;

    if ((result = role_under_root(handle, root, &role)) ||
        (result = own_and_parts(&role, GIVEN(in, in_count, in_type),
                                V_PARTS(out, counts, places, out_type), &own, &all)))
        return result;
    return mpjdev_igatherv(role.comm->dev, own.data, own.count, own.type, out, &all.dev, root,
                           start->request);
}

COLLECTIVE(MPI_Scatterv, MPI_Iscatterv,
           (in, counts, places, in_type, out, out_count, out_type, root, handle), const void *in,
           const count_t counts[], const place_t places[], MPI_Datatype in_type, void *out,
           count_t out_count, MPI_Datatype out_type, int root, MPI_Comm handle)
{
    LOCAL_PARTS(all);
    struct array own;
    struct role role;
    int result;

    if ((result = role_under_root(handle, root, &role)) ||
        (result = own_and_parts(&role, GIVEN(out, out_count, out_type),
                                V_PARTS(in, counts, places, in_type), &own, &all)))
        return result;
    return mpjdev_iscatterv(role.comm->dev, in, &all.dev, own.data, own.count, own.type, root,
                            start->request);
}

COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv,
           (in, in_count, in_type, out, counts, places, out_type, handle), const void *in,
           count_t in_count, MPI_Datatype in_type, void *out, const count_t counts[],
           const place_t places[], MPI_Datatype out_type, MPI_Comm handle)
{
    LOCAL_PARTS(all);
    struct array own;
    struct role role;
    int result;

    if ((result = role_of_peer(handle, &role)) ||
        (result = own_and_parts(&role, GIVEN(in, in_count, in_type),
                                V_PARTS(out, counts, places, out_type), &own, &all)))
        return result;
    return mpjdev_iallgatherv(role.comm->dev, own.data, own.count, own.type, out, &all.dev,
                              start->request);
}

static int all_to_all(const struct given_parts *in, const struct given_parts *out, MPI_Comm handle,
                      struct start *start)
{
    LOCAL_PARTS(sent);
    LOCAL_PARTS(received);
    void *to = (void *)out->data;
    struct role role;
    int result;

    if ((result = role_of_peer(handle, &role)) ||
        (result = parts_of(out, role.comm->peers, &received)))
        return result;
    if (is_in_place(&role, in->data))
        return mpjdev_ialltoallv(role.comm->dev, to, NULL, to, &received.dev, start->request);
    if ((result = parts_of(in, role.comm->peers, &sent)))
        return result;
    return mpjdev_ialltoallv(role.comm->dev, in->data, &sent.dev, to, &received.dev,
                             start->request);
}

COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv,
           (in, in_counts, in_places, in_type, out, out_counts, out_places, out_type, handle),
           const void *in, const count_t in_counts[], const place_t in_places[],
           MPI_Datatype in_type, void *out, const count_t out_counts[], const place_t out_places[],
           MPI_Datatype out_type, MPI_Comm handle)
{
    return all_to_all(V_PARTS(in, in_counts, in_places, in_type),
                      V_PARTS(out, out_counts, out_places, out_type), handle, start);
}

COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw,
           (in, in_counts, in_places, in_types, out, out_counts, out_places, out_types, handle),
           const void *in, const count_t in_counts[], const place_t in_places[],
           const MPI_Datatype in_types[], void *out, const count_t out_counts[],
           const place_t out_places[], const MPI_Datatype out_types[], MPI_Comm handle)
{
    return all_to_all(W_PARTS(in, in_counts, in_places, in_types),
                      W_PARTS(out, out_counts, out_places, out_types), handle, start);
}
