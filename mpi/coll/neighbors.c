/* The collectives between the neighbours in a topology, which are all one exchange of mpjdev's. */
#include "coll/parts.h"
#include "comm/topology.h"

/* The same part for every neighbour; and one for each, in a row. */
#define ONE_PART(data, count, type) \
    (&(struct given_parts){data, STEPPED(count, 0), STEPPED(0, 0), type, NULL})
#define EVEN_PARTS(data, count, type) \
    (&(struct given_parts){data, STEPPED(count, 0), STEPPED(0, count), type, NULL})

static int exchange(const struct given_parts *in, const struct given_parts *out, MPI_Comm handle,
                    struct start *start)
{
    LOCAL_PARTS(sent);
    LOCAL_PARTS(received);
    comm_t *comm;
    int result = topology_find(handle, ANY_TOPOLOGY, &comm);

    if (result)
        return result;

    struct ints dests = comm->topology->dests, sources = comm->topology->sources;
    /* A grid lists each dimension's destinations the other way round. */
    if ((result = parts_flipped(in, dests.count, comm->topology->kind == MPI_CART, &sent)) ||
        (result = parts_of(out, sources.count, &received)))
        return result;
    return mpjdev_ineighbor_exchange(
        comm->dev, in->data, &(mpjdev_neighbors_t){dests.at, dests.count, sent.dev},
        (void *)out->data, &(mpjdev_neighbors_t){sources.at, sources.count, received.dev},
        start->request);
}

COLLECTIVE(MPI_Neighbor_allgather, MPI_Ineighbor_allgather,
           (in, in_count, in_type, out, out_count, out_type, handle), const void *in,
           count_t in_count, MPI_Datatype in_type, void *out, count_t out_count,
           MPI_Datatype out_type, MPI_Comm handle)
{
    return exchange(ONE_PART(in, in_count, in_type), EVEN_PARTS(out, out_count, out_type), handle,
                    start);
}

COLLECTIVE(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv,
           (in, in_count, in_type, out, counts, places, out_type, handle), const void *in,
           count_t in_count, MPI_Datatype in_type, void *out, const count_t counts[],
           const place_t places[], MPI_Datatype out_type, MPI_Comm handle)
{
    return exchange(ONE_PART(in, in_count, in_type), V_PARTS(out, counts, places, out_type), handle,
                    start);
}

COLLECTIVE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall,
           (in, in_count, in_type, out, out_count, out_type, handle), const void *in,
           count_t in_count, MPI_Datatype in_type, void *out, count_t out_count,
           MPI_Datatype out_type, MPI_Comm handle)
{
    return exchange(EVEN_PARTS(in, in_count, in_type), EVEN_PARTS(out, out_count, out_type), handle,
                    start);
}

COLLECTIVE(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv,
           (in, in_counts, in_places, in_type, out, out_counts, out_places, out_type, handle),
           const void *in, const count_t in_counts[], const place_t in_places[],
           MPI_Datatype in_type, void *out, const count_t out_counts[], const place_t out_places[],
           MPI_Datatype out_type, MPI_Comm handle)
{
    return exchange(V_PARTS(in, in_counts, in_places, in_type),
                    V_PARTS(out, out_counts, out_places, out_type), handle, start);
}

COLLECTIVE(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw,
           (in, in_counts, in_places, in_types, out, out_counts, out_places, out_types, handle),
           const void *in, const count_t in_counts[], const MPI_Aint in_places[],
           const MPI_Datatype in_types[], void *out, const count_t out_counts[],
           const MPI_Aint out_places[], const MPI_Datatype out_types[], MPI_Comm handle)
{
    return exchange(W_PARTS(in, in_counts, in_places, in_types),
                    W_PARTS(out, out_counts, out_places, out_types), handle, start);
}
