/* Invariant: a topology is one block, with its lists behind it. */
#include "comm/topology.h"

#include <stdlib.h>
#include <string.h>

int topology_new(int kind, const int lengths[TOPOLOGY_LISTS], struct topology **made)
{
    size_t total = 0;

    for (int i = 0; i < TOPOLOGY_LISTS; i++)
        total += (size_t)lengths[i];
    *made = calloc(1, sizeof **made + total * sizeof(int));
    if (!*made)
        return fail_for_memory("a topology");
    (*made)->kind = kind;

    int *next = (*made)->room;
    for (int i = 0; i < TOPOLOGY_LISTS; next += lengths[i++])
        (*made)->lists[i] = (struct ints){lengths[i], next};
    return MPI_SUCCESS;
}

int topology_copy(const struct topology *topology, struct topology **copy)
{
    int lengths[TOPOLOGY_LISTS];

    if (!topology)
        return MPI_SUCCESS;
    for (int i = 0; i < TOPOLOGY_LISTS; i++)
        lengths[i] = topology->lists[i].count;

    int result = topology_new(topology->kind, lengths, copy);
    if (result)
        return result;
    (*copy)->is_weighted = topology->is_weighted;
    for (int i = 0; i < TOPOLOGY_LISTS; i++)
        ints_fill((*copy)->lists[i], topology->lists[i].at);
    return MPI_SUCCESS;
}

static const char *name_of(int kind)
{
    if (kind == ANY_TOPOLOGY)
        return "";
    return kind == MPI_CART ? "Cartesian " : kind == MPI_GRAPH ? "graph " : "distributed-graph ";
}

int topology_find(MPI_Comm handle, int kind, comm_t **comm)
{
    int result = comm_find(handle, comm);

    if (result || ((*comm)->topology && (kind == ANY_TOPOLOGY || (*comm)->topology->kind == kind)))
        return result;
    return mpj_fail(MPI_ERR_TOPOLOGY, "the communicator has no %stopology", name_of(kind));
}

int topology_attach(const comm_t *parent, int color, struct topology *topology, MPI_Comm *made)
{
    mpjdev_comm_t dev;
    int result = mpjdev_comm_split(parent->dev, topology ? color : MPJDEV_NO_COLOR, 0, &dev);

    result = comm_give(result, parent, &dev, made);
    if (*made == MPI_COMM_NULL)
        free(topology);
    else
        (*made)->topology = topology;
    return result;
}

CALL(MPI_Topo_test, MPI_Comm handle, int *kind)
{
    comm_t *comm;
    int result = comm_find(handle, &comm);

    if (!result)
        result = ANSWER(kind, comm->topology ? comm->topology->kind : MPI_UNDEFINED);
    return OUTCOME(handle, result);
}

/* ---- Lists ---- */

int check_ranks(int count, const int *ranks, int size, const char *name)
{
    int result = check_list(count, ranks, name);

    for (int i = 0; i < count && !result; i++)
        if (ranks[i] < 0 || ranks[i] >= size)
            result = mpj_fail(MPI_ERR_RANK, "rank %d is among the %s, but ranks run from 0 to %d",
                              ranks[i], name, size - 1);
    return result;
}

void ints_fill(struct ints to, const int *from)
{
    if (to.count)
        memcpy(to.at, from, (size_t)to.count * sizeof(int));
}

int ints_answer(struct ints from, int room, int *to, const char *name)
{
    struct ints wanted = {room < from.count ? room : from.count, to};
    int result = check_list(wanted.count, to, name);

    if (!result)
        ints_fill(wanted, from.at);
    return result;
}
