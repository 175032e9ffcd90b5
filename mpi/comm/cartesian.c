/* Grids. Ranks run through them in C's order: the last coordinate fastest. */
#include "comm/topology.h"

/* How many ranks lie between neighbours along a dimension. */
static int stride_of(struct ints dims, int dimension)
{
    int stride = 1;

    for (int i = dimension + 1; i < dims.count; i++)
        stride *= dims.at[i];
    return stride;
}

static int coordinate_of(struct ints dims, int rank, int dimension)
{
    return rank / stride_of(dims, dimension) % dims.at[dimension];
}

/* -1 if it lies off the edge. */
static int wrapped(const struct topology *grid, int dimension, long coordinate)
{
    long length = grid->dims.at[dimension];

    if (grid->periods.at[dimension])
        return (int)((coordinate % length + length) % length);
    return coordinate >= 0 && coordinate < length ? (int)coordinate : -1;
}

static int shifted(const struct topology *grid, int rank, int dimension, long distance)
{
    int from = coordinate_of(grid->dims, rank, dimension),
        to = wrapped(grid, dimension, from + distance);

    return to < 0 ? MPI_PROC_NULL : rank + (to - from) * stride_of(grid->dims, dimension);
}

/* ---- Making ---- */

static int grid_new(int dimensions, struct topology **grid)
{
    return topology_new(MPI_CART, (int[]){2 * dimensions, 2 * dimensions, dimensions, dimensions},
                        grid);
}

/* What is sent upwards arrives from below. Listing the destination above first keeps that so where
 * both neighbours are one rank. */
static void find_neighbors(struct topology *grid, int rank)
{
    for (int i = 0; i < grid->sources.count; i++)
        grid->sources.at[i] = grid->dests.at[i ^ 1] = shifted(grid, rank, i / 2, i % 2 ? 1 : -1);
}

static int check_grid(const comm_t *parent, int count, const int *dims, const int *periods,
                      int *size)
{
    int result;

    if (count < 0 || count > INT_MAX / 2)
        return mpj_fail(MPI_ERR_DIMS, "a grid cannot have %d dimensions", count);
    if ((result = check_list(count, dims, "dimensions")) ||
        (result = check_list(count, periods, "periods")))
        return result;
    *size = 1;
    for (int i = 0; i < count; i++) {
        if (dims[i] <= 0)
            return mpj_fail(MPI_ERR_DIMS, "dimension %d has length %d", i, dims[i]);
        if (dims[i] > parent->size / *size)
            return mpj_fail(MPI_ERR_ARG,
                            "the grid needs at least %ld ranks, but the communicator has %d",
                            (long)*size * dims[i], parent->size);
        *size *= dims[i];
    }
    return MPI_SUCCESS;
}

CALL(MPI_Cart_create, MPI_Comm handle, int count, const int dims[], const int periods[],
     int reorder, MPI_Comm *made)
{
    struct topology *grid = NULL;
    comm_t *parent;
    int result, size = 0;

    (void)reorder;
    if ((result = parent_find(handle, INTRACOMM, made, &parent)) ||
        (result = check_grid(parent, count, dims, periods, &size)) ||
        (parent->rank < size && (result = grid_new(count, &grid))))
        return OUTCOME(handle, result);
    if (grid) {
        ints_fill(grid->dims, dims);
        for (int i = 0; i < count; i++)
            grid->periods.at[i] = periods[i] != 0;
        find_neighbors(grid, parent->rank);
    }
    return OUTCOME(handle, topology_attach(parent, 0, grid, made));
}

static int make_subgrid(const comm_t *parent, const int *remains, MPI_Comm *made)
{
    const struct topology *grid = parent->topology;
    struct topology *part;
    int kept = 0, color = 0, rank = 0;

    for (int i = 0; i < grid->dims.count; i++)
        kept += remains[i] != 0;

    int result = grid_new(kept, &part);
    if (result)
        return result;
    for (int i = 0, next = 0; i < grid->dims.count; i++) {
        int *number = remains[i] ? &rank : &color;

        *number = *number * grid->dims.at[i] + coordinate_of(grid->dims, parent->rank, i);
        if (remains[i]) {
            part->dims.at[next] = grid->dims.at[i];
            part->periods.at[next++] = grid->periods.at[i];
        }
    }
    find_neighbors(part, rank);
    return topology_attach(parent, color, part, made);
}

CALL(MPI_Cart_sub, MPI_Comm handle, const int remains[], MPI_Comm *made)
{
    comm_t *parent;
    int result;

    if (!(result = parent_find(handle, ANY_COMM, made, &parent)) &&
        !(result = topology_find(handle, MPI_CART, &parent)) &&
        !(result = check_list(parent->topology->dims.count, remains, "remaining dimensions")))
        result = make_subgrid(parent, remains, made);
    return OUTCOME(handle, result);
}

CALL(MPI_Cart_map, MPI_Comm handle, int count, const int dims[], const int periods[], int *rank)
{
    comm_t *comm;
    int result, size = 0;

    if (!(result = comm_find_kind(handle, INTRACOMM, &comm)) &&
        !(result = check_grid(comm, count, dims, periods, &size)))
        result = ANSWER(rank, topology_rank(comm, size));
    return OUTCOME(handle, result);
}

/* ---- Asking ---- */

static int answer_coordinates(struct ints dims, int rank, int room, int *coords)
{
    if (room < dims.count)
        return mpj_fail(MPI_ERR_ARG, "the grid has %d dimensions, but there is room for %d",
                        dims.count, room);

    int result = check_list(dims.count, coords, "coordinates");
    for (int i = 0; i < dims.count && !result; i++)
        coords[i] = coordinate_of(dims, rank, i);
    return result;
}

CALL(MPI_Cartdim_get, MPI_Comm handle, int *count)
{
    comm_t *comm;
    int result = topology_find(handle, MPI_CART, &comm);

    return OUTCOME(handle, result ? result : ANSWER(count, comm->topology->dims.count));
}

CALL(MPI_Cart_get, MPI_Comm handle, int room, int dims[], int periods[], int coords[])
{
    comm_t *comm;
    int result;

    if (!(result = topology_find(handle, MPI_CART, &comm)) &&
        !(result = answer_coordinates(comm->topology->dims, comm->rank, room, coords)) &&
        !(result = ints_answer(comm->topology->dims, room, dims, "dimensions")))
        result = ints_answer(comm->topology->periods, room, periods, "periods");
    return OUTCOME(handle, result);
}

CALL(MPI_Cart_coords, MPI_Comm handle, int rank, int room, int coords[])
{
    comm_t *comm;
    int result;

    if (!(result = topology_find(handle, MPI_CART, &comm)) &&
        !(result = check_ranks(1, &rank, comm->size, "arguments")))
        result = answer_coordinates(comm->topology->dims, rank, room, coords);
    return OUTCOME(handle, result);
}

static int answer_rank(const struct topology *grid, const int *coords, int *rank)
{
    int found = 0;

    for (int i = 0; i < grid->dims.count; i++) {
        int coordinate = wrapped(grid, i, coords[i]);

        if (coordinate < 0)
            return mpj_fail(
                MPI_ERR_ARG,
                "coordinate %d is %d, but that dimension has length %d and is not periodic", i,
                coords[i], grid->dims.at[i]);
        found = found * grid->dims.at[i] + coordinate;
    }
    return ANSWER(rank, found);
}

CALL(MPI_Cart_rank, MPI_Comm handle, const int coords[], int *rank)
{
    comm_t *comm;
    int result;

    if (!(result = topology_find(handle, MPI_CART, &comm)) &&
        !(result = check_list(comm->topology->dims.count, coords, "coordinates")))
        result = answer_rank(comm->topology, coords, rank);
    return OUTCOME(handle, result);
}

CALL(MPI_Cart_shift, MPI_Comm handle, int dimension, int distance, int *source, int *dest)
{
    comm_t *comm;
    int result = topology_find(handle, MPI_CART, &comm);

    if (result)
        return OUTCOME(handle, result);

    const struct topology *grid = comm->topology;
    if (dimension < 0 || dimension >= grid->dims.count)
        result = mpj_fail(MPI_ERR_ARG, "the direction is %d, but the grid has %d dimensions",
                          dimension, grid->dims.count);
    else if (!(result = ANSWER(source, shifted(grid, comm->rank, dimension, -(long)distance))))
        result = ANSWER(dest, shifted(grid, comm->rank, dimension, distance));
    return OUTCOME(handle, result);
}
