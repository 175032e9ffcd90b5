/* Grids and graphs, and the collectives among their neighbours. */
#include "cases.h"

enum {
    MOST_EDGES = 2 * MOST_RANKS
};

/* For each block that this rank receives: who sends it, and which of the sender's blocks it is. */
struct neighbours {
    int in;
    int sources[MOST_EDGES], slots[MOST_EDGES];
};

static int kind_of(MPI_Comm comm)
{
    int kind;

    MPI_Topo_test(comm, &kind);
    return kind;
}

/* The block in slot i is at got[first + i * step]. A gather sends slot 0 to everyone. */
static void check_arrivals(const struct neighbours *n, int *got, int first, int step, bool gather)
{
    for (int i = 0; i < n->in; i++) {
        int sent = 100 * n->sources[i] + (gather ? 0 : n->slots[i]);

        CHECK_EQ(got[first + i * step], n->sources[i] == MPI_PROC_NULL ? UNTOUCHED : sent);
        got[first + i * step] = UNTOUCHED;
    }
    CHECK_EQ(strays(got, 2 * MOST_EDGES, UNTOUCHED, 0), 0);
}

static void check_collectives(MPI_Comm comm, const struct neighbours *n)
{
    int *out = ints(MOST_EDGES, 100 * me, 1), *got = untouched(2 * MOST_EDGES);
    displacement_t rising[MOST_EDGES], falling[MOST_EDGES];
    MPI_Aint bytes[MOST_EDGES], wide[MOST_EDGES];
    MPI_Datatype types[MOST_EDGES], spaced = spaced_int();
    count_t ones[MOST_EDGES];

    for (int i = 0; i < MOST_EDGES; i++) {
        ones[i] = 1, rising[i] = i, falling[i] = MOST_EDGES - 1 - i;
        bytes[i] = i * (MPI_Aint)sizeof(int), wide[i] = 2 * bytes[i];
        types[i] = i % 2 ? spaced : MPI_INT;
    }
    COLLECTIVE(MPI_Neighbor_allgather, MPI_Ineighbor_allgather, out, 1, MPI_INT, got, 1, spaced,
               comm);
    check_arrivals(n, got, 0, 2, true);
    COLLECTIVE(MPI_Neighbor_allgatherv, MPI_Ineighbor_allgatherv, out, 1, MPI_INT, got, ones,
               falling, MPI_INT, comm);
    check_arrivals(n, got, MOST_EDGES - 1, -1, true);
    COLLECTIVE(MPI_Neighbor_alltoall, MPI_Ineighbor_alltoall, out, 1, MPI_INT, got, 1, spaced,
               comm);
    check_arrivals(n, got, 0, 2, false);
    COLLECTIVE(MPI_Neighbor_alltoallv, MPI_Ineighbor_alltoallv, out, ones, rising, MPI_INT, got,
               ones, falling, spaced, comm);
    check_arrivals(n, got, 2 * (MOST_EDGES - 1), -2, false);
    COLLECTIVE(MPI_Neighbor_alltoallw, MPI_Ineighbor_alltoallw, out, ones, bytes, types, got, ones,
               wide, types, comm);
    check_arrivals(n, got, 0, 2, false);
}

static int *dims_for(int nodes, int count, int *dims)
{
    MPI_Dims_create(nodes, count, dims);
    return dims;
}

CASE(dimensions_are_as_even_as_can_be_and_fall)
{
    CHECK_INTS(dims_for(6, 2, (int[2]){0}), 3, 2);
    CHECK_INTS(dims_for(7, 2, (int[2]){0}), 7, 1);
    CHECK_INTS(dims_for(6, 3, (int[]){0, 3, 0}), 2, 3, 1);
    CHECK_INTS(dims_for(1, 3, (int[3]){0}), 1, 1, 1);
    CHECK_INTS(dims_for(72, 2, (int[2]){0}), 9, 8);
    CHECK_INTS(dims_for(1000000, 3, (int[3]){0}), 100, 100, 100);
    EXCEPT_ON_MPICH("it divides by zero") {
        CHECK_INTS(dims_for(INT32_MAX, 2, (int[2]){0}), INT32_MAX, 1);
    }
}

CASE(a_grid_numbers_its_ranks_by_rows_and_a_duplicate_keeps_it)
{
    int *dims = dims_for(ranks, 2, ints(2, 0, 0)), got[6], row = me / dims[1],
        column = me % dims[1];
    MPI_Comm grid, copy;

    CHECK_EQ(kind_of(WORLD), MPI_UNDEFINED);
    MPI_Cart_create(WORLD, 2, dims, (int[]){1, 0}, 0, &grid);
    MPI_Comm_dup(grid, &copy);
    MPI_Comm_free(&grid);
    CHECK_EQ(kind_of(copy), MPI_CART);
    MPI_Cartdim_get(copy, got);
    CHECK_INTS(got, 2);
    MPI_Cart_get(copy, 2, got, got + 2, got + 4);
    CHECK_INTS(got, dims[0], dims[1], 1, 0, row, column);
    MPI_Cart_coords(copy, ranks - 1, 2, got);
    CHECK_INTS(got, dims[0] - 1, dims[1] - 1);
    MPI_Cart_rank(copy, (int[]){row - 3 * dims[0], column}, got);
    CHECK_INTS(got, me);
    MPI_Cart_shift(copy, 0, -1 - 2 * dims[0], got, got + 1);
    CHECK_INTS(got, (me + dims[1]) % ranks, (me + ranks - dims[1]) % ranks);
    MPI_Cart_shift(copy, 1, 1, got, got + 1);
    CHECK_INTS(got, column ? me - 1 : MPI_PROC_NULL, column + 1 < dims[1] ? me + 1 : MPI_PROC_NULL);
    MPI_Comm_split(copy, 0, 0, &grid);
    CHECK_EQ(kind_of(grid), MPI_UNDEFINED);
    MPI_Comm_free(&grid);
    MPI_Comm_free(&copy);
}

CASE(a_grid_falls_into_columns_and_points)
{
    int *dims = dims_for(ranks, 2, ints(2, 0, 0)), *members = untouched(ranks), got[3];
    MPI_Comm grid, part;

    MPI_Cart_create(WORLD, 2, dims, (int[]){1, 0}, 0, &grid);
    MPI_Cart_sub(grid, (int[]){1, 0}, &part);
    MPI_Cart_get(part, 1, got, got + 1, got + 2);
    CHECK_INTS(got, dims[0], 1, me / dims[1]);
    MPI_Allgather(&me, 1, MPI_INT, members, 1, MPI_INT, part);
    CHECK_EQ(strays(members, dims[0], me % dims[1], dims[1]), 0);
    MPI_Comm_free(&part);
    MPI_Cart_sub(grid, (int[]){0, 0}, &part);
    MPI_Cartdim_get(part, got);
    MPI_Comm_size(part, got + 1);
    CHECK_INTS(got, 0, 1);
    MPI_Comm_free(&part);
    MPI_Comm_free(&grid);
}

CASE(ranks_beyond_a_topology_are_left_out)
{
    const int one = 1, zero = 0;
    MPI_Comm comms[3];
    int places[2];

    MPI_Cart_map(WORLD, 1, &one, &zero, &places[0]);
    MPI_Graph_map(WORLD, 1, &one, &zero, &places[1]);
    CHECK_EQ(strays(places, 2, me ? MPI_UNDEFINED : 0, 0), 0);
    MPI_Cart_create(WORLD, 1, &one, &zero, 0, &comms[0]);
    MPI_Cart_create(WORLD, 0, &one, &zero, 0, &comms[1]);
    MPI_Graph_create(WORLD, 1, &one, &zero, 0, &comms[2]);
    for (int i = 0; i < 3; i++) {
        CHECK_EQ(comms[i] == MPI_COMM_NULL, me > 0);
        if (me == 0)
            MPI_Comm_free(&comms[i]);
    }
}

/* What is sent downwards arrives from above, even where both neighbours are one rank. */
COLLECTIVE_CASE(grid_neighbours_exchange_by_direction)
{
    const int shapes[][2] = {{ranks, 1}, {ranks % 2 ? 1 : 2, ranks % 2 ? ranks : ranks / 2}};

    for (int choice = 0; choice < 8; choice++) {
        struct neighbours n = {.in = 4, .slots = {1, 0, 3, 2}};
        MPI_Comm grid;

        MPI_Cart_create(WORLD, 2, shapes[choice / 4], (int[]){choice % 2, choice / 2 % 2}, 0,
                        &grid);
        for (int axis = 0; axis < 2; axis++)
            MPI_Cart_shift(grid, axis, 1, &n.sources[2 * axis], &n.sources[2 * axis + 1]);
        check_collectives(grid, &n);
        MPI_Comm_free(&grid);
    }
}

/* A star: rank 0 lists the others backwards. */
COLLECTIVE_CASE(a_graph_keeps_the_order_of_its_edges)
{
    int spokes = ranks - 1, *edges = ints(2 * spokes, 0, 0), *index = ints(ranks, spokes, 1);
    int *got = untouched(3 * ranks);
    struct neighbours n = {0};
    MPI_Comm graph;

    for (int i = 0; i < spokes; i++)
        edges[i] = spokes - i;
    MPI_Graph_create(WORLD, ranks, index, edges, 0, &graph);
    CHECK_EQ(kind_of(graph), MPI_GRAPH);
    MPI_Graphdims_get(graph, got, got + 1);
    CHECK_INTS(got, ranks, 2 * spokes);
    MPI_Graph_get(graph, ranks, 2 * spokes, got, got + ranks);
    CHECK_EQ(strays(got, ranks, spokes, 1), 0);
    CHECK_EQ(memcmp(got + ranks, edges, 2 * (size_t)spokes * sizeof(int)), 0);
    MPI_Graph_neighbors_count(graph, me, &n.in);
    CHECK_EQ(n.in, me ? 1 : spokes);
    MPI_Graph_neighbors(graph, me, n.in, n.sources);
    CHECK_EQ(strays(n.sources, n.in, me ? 0 : spokes, -1), 0);
    n.slots[0] = me ? spokes - me : 0;
    check_collectives(graph, &n);
    MPI_Comm_free(&graph);
}

COLLECTIVE_CASE(an_adjacent_graph_may_repeat_an_edge_and_loop)
{
    const struct neighbours n = {.in = 3, .sources = {previous, previous, me}, .slots = {0, 1, 2}};
    int got[12];
    MPI_Comm graph;

    MPI_Dist_graph_create_adjacent(WORLD, 3, n.sources, (int[]){4, 5, 6}, 3,
                                   (int[]){next, next, me}, (int[]){4, 5, 6}, MPI_INFO_NULL, 0,
                                   &graph);
    CHECK_EQ(kind_of(graph), MPI_DIST_GRAPH);
    MPI_Dist_graph_neighbors_count(graph, got, got + 1, got + 2);
    CHECK_INTS(got, 3, 3, 1);
    MPI_Dist_graph_neighbors(graph, 3, got, got + 3, 3, got + 6, got + 9);
    CHECK_INTS(got, previous, previous, me, 4, 5, 6, next, next, me, 4, 5, 6);
    check_collectives(graph, &n);
    MPI_Comm_free(&graph);
}

/* A line: rank 0 declares all of it, and the ends have no edge on one side. */
COLLECTIVE_CASE(any_rank_may_declare_the_edges_of_a_distributed_graph)
{
    int declared = me ? 0 : ranks - 1, got[4];
    const struct neighbours n = {.in = me > 0, .sources = {previous}};

    for (int weighted = 0; weighted < 2; weighted++) {
        int *weights = !weighted  ? MPI_UNWEIGHTED
                       : declared ? ints(ranks, 10, 1)
                                  : MPI_WEIGHTS_EMPTY;
        MPI_Comm graph;

        MPI_Dist_graph_create(WORLD, declared, ints(ranks, 0, 1), ints(ranks, 1, 0),
                              ints(ranks, 1, 1), weights, MPI_INFO_NULL, 0, &graph);
        MPI_Dist_graph_neighbors_count(graph, got, got + 1, got + 2);
        CHECK_INTS(got, me > 0, next > 0, weighted);
        MPI_Dist_graph_neighbors(graph, me > 0, got, weighted ? got + 1 : MPI_UNWEIGHTED, next > 0,
                                 got + 2, weighted ? got + 3 : MPI_UNWEIGHTED);
        CHECK(me == 0 || (got[0] == previous && (!weighted || got[1] == 10 + previous)));
        CHECK(next == 0 || (got[2] == next && (!weighted || got[3] == 10 + me)));
        check_collectives(graph, &n);
        MPI_Comm_free(&graph);
    }
}
