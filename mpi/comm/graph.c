/* Graphs that every rank knows in full. index[n] counts the edges of the nodes up to n. */
#include "comm/topology.h"

static int edges_before(const int *index, int node)
{
    return node ? index[node - 1] : 0;
}

static struct ints neighbors_of(const struct topology *graph, int node)
{
    int first = edges_before(graph->index.at, node);

    return (struct ints){graph->index.at[node] - first, graph->edges.at + first};
}

static int check_graph(const comm_t *parent, int nodes, const int *index, const int *edges)
{
    if (check_list(nodes, index, "nodes"))
        return MPI_ERR_ARG;
    if (nodes > parent->size)
        return mpj_fail(MPI_ERR_ARG, "the graph has %d nodes, but the communicator has %d ranks",
                        nodes, parent->size);
    for (int node = 0; node < nodes; node++)
        if (index[node] < edges_before(index, node))
            return mpj_fail(MPI_ERR_ARG, "the index falls from %d to %d at node %d",
                            edges_before(index, node), index[node], node);
    return check_ranks(edges_before(index, nodes), edges, nodes, "edges");
}

static int graph_new(int own, int nodes, const int *index, const int *edges, struct topology **made)
{
    int degree = index[own] - edges_before(index, own);
    int result = topology_new(MPI_GRAPH, (int[]){degree, degree, nodes, index[nodes - 1]}, made);

    if (result)
        return result;
    ints_fill((*made)->index, index);
    ints_fill((*made)->edges, edges);
    ints_fill((*made)->sources, neighbors_of(*made, own).at);
    ints_fill((*made)->dests, neighbors_of(*made, own).at);
    return MPI_SUCCESS;
}

CALL(MPI_Graph_create, MPI_Comm handle, int nodes, const int index[], const int edges[],
     int reorder, MPI_Comm *made)
{
    struct topology *graph = NULL;
    comm_t *parent;
    int result;

    (void)reorder;
    if ((result = parent_find(handle, INTRACOMM, made, &parent)) ||
        (result = check_graph(parent, nodes, index, edges)) ||
        (parent->rank < nodes && (result = graph_new(parent->rank, nodes, index, edges, &graph))))
        return OUTCOME(handle, result);
    return OUTCOME(handle, topology_attach(parent, 0, graph, made));
}

CALL(MPI_Graph_map, MPI_Comm handle, int nodes, const int index[], const int edges[], int *rank)
{
    comm_t *comm;
    int result;

    if (!(result = comm_find_kind(handle, INTRACOMM, &comm)) &&
        !(result = check_graph(comm, nodes, index, edges)))
        result = ANSWER(rank, topology_rank(comm, nodes));
    return OUTCOME(handle, result);
}

CALL(MPI_Graphdims_get, MPI_Comm handle, int *nodes, int *edges)
{
    comm_t *comm;
    int result;

    if (!(result = topology_find(handle, MPI_GRAPH, &comm)) &&
        !(result = ANSWER(nodes, comm->topology->index.count)))
        result = ANSWER(edges, comm->topology->edges.count);
    return OUTCOME(handle, result);
}

CALL(MPI_Graph_get, MPI_Comm handle, int index_room, int edge_room, int index[], int edges[])
{
    comm_t *comm;
    int result;

    if (!(result = topology_find(handle, MPI_GRAPH, &comm)) &&
        !(result = ints_answer(comm->topology->index, index_room, index, "nodes")))
        result = ints_answer(comm->topology->edges, edge_room, edges, "edges");
    return OUTCOME(handle, result);
}

static int find_neighbors(MPI_Comm handle, int rank, struct ints *neighbors)
{
    comm_t *comm;
    int result;

    if (!(result = topology_find(handle, MPI_GRAPH, &comm)) &&
        !(result = check_ranks(1, &rank, comm->size, "arguments")))
        *neighbors = neighbors_of(comm->topology, rank);
    return result;
}

CALL(MPI_Graph_neighbors_count, MPI_Comm handle, int rank, int *count)
{
    struct ints found;
    int result = find_neighbors(handle, rank, &found);

    return OUTCOME(handle, result ? result : ANSWER(count, found.count));
}

CALL(MPI_Graph_neighbors, MPI_Comm handle, int rank, int room, int neighbors[])
{
    struct ints found;
    int result = find_neighbors(handle, rank, &found);

    return OUTCOME(handle, result ? result : ints_answer(found, room, neighbors, "neighbours"));
}
