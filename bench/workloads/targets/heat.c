/* A whole program: heat spreads over a square plate of SIZE cells a side, of which each rank has a
 * tile. An operation is STEPS steps from cold, and the gathering of the tiles on rank 0.
 * Invariant: the plate has the same bits as one that rank 0 computes alone. */
#include "workload.h"

#include <math.h>
#include <string.h>

enum {
    HOT = 100, /* degrees beyond the top edge; beyond the others it is 0 */
    STEPS = 200,
    STRIDE = 50 /* steps between looks at whether it has settled */
};

/* Its cells count from 1, with a halo all round them. */
struct tile {
    size_t top, left, height, width; /* in the plate */
    int above, below, before, after;
};

/* The ranks form a grid, as nearly square as their number allows. */
static struct tile tile_of(size_t side, int rank, int ranks)
{
    int rows = 1;

    for (int i = 2; i * i <= ranks; i++)
        if (ranks % i == 0)
            rows = i;
    int columns = ranks / rows, row = rank / columns, column = rank % columns;
    size_t top = side * (size_t)row / (size_t)rows, left = side * (size_t)column / (size_t)columns;

    return (struct tile){
        .top = top,
        .left = left,
        .height = side * (size_t)(row + 1) / (size_t)rows - top,
        .width = side * (size_t)(column + 1) / (size_t)columns - left,
        .above = row > 0 ? rank - columns : COMM_NO_RANK,
        .below = row < rows - 1 ? rank + columns : COMM_NO_RANK,
        .before = column > 0 ? rank - 1 : COMM_NO_RANK,
        .after = column < columns - 1 ? rank + 1 : COMM_NO_RANK,
    };
}

static double *cold_cells(const struct tile *tile)
{
    double *cells = new_array((tile->height + 2) * (tile->width + 2) * sizeof *cells);

    for (size_t x = 1; x <= tile->width && tile->top == 0; x++)
        cells[x] = HOT;
    return cells;
}

/* Makes each cell the mean of the four around it, and gives the largest change. */
static double step(const struct tile *tile, const double *old, double *cells)
{
    size_t row = tile->width + 2;
    double most = 0;

    for (size_t y = 1; y <= tile->height; y++)
        for (size_t i = y * row + 1; i <= y * row + tile->width; i++) {
            cells[i] = (old[i - row] + old[i + row] + old[i - 1] + old[i + 1]) / 4;
            double change = fabs(cells[i] - old[i]);

            most = change > most ? change : most;
        }
    return most;
}

static void swap_edges(const struct tile *tile, double *cells, comm_type_t column)
{
    size_t width = tile->width, row = width + 2;
    double *first = cells + row + 1, *last = first + (tile->height - 1) * row;

    comm_sendrecv_items(first, tile->above, last + row, tile->below, width, COMM_DOUBLE);
    comm_sendrecv_items(last, tile->below, first - row, tile->above, width, COMM_DOUBLE);
    comm_sendrecv_items(first, tile->before, first + width, tile->after, 1, column);
    comm_sendrecv_items(first + width - 1, tile->after, first - 1, tile->before, 1, column);
}

/* The caller frees the cells. *most is the last largest change, of all ranks unless `alone`. */
static double *spread(const struct tile *tile, bool alone, double *most)
{
    comm_type_t column = comm_column_new(tile->height, tile->width + 2);
    double *cells[2] = {cold_cells(tile), cold_cells(tile)};

    for (int i = 1; i <= STEPS; i++) {
        swap_edges(tile, cells[(i - 1) % 2], column);
        *most = step(tile, cells[(i - 1) % 2], cells[i % 2]);
        if (i % STRIDE == 0 && !alone)
            comm_iallreduce(most, most, 1, COMM_DOUBLE, COMM_MAX, NULL);
    }
    comm_type_free(column);
    free(cells[(STEPS + 1) % 2]);
    return cells[STEPS % 2];
}

/* Each tile goes straight to its place in rank 0's plate, which has a halo too. */
static void gather(const struct trial *trial, const struct tile *own, double *cells, double *plate)
{
    comm_type_t inside = comm_vector_new(own->height, own->width, own->width + 2);
    size_t row = trial->size + 2;
    comm_request_t sent, received;

    comm_isend_item(cells + own->width + 3, inside, 0, 1, &sent);
    for (int rank = 0; rank < trial->ranks && trial->rank == 0; rank++) {
        struct tile tile = tile_of(trial->size, rank, trial->ranks);
        comm_type_t place = comm_vector_new(tile.height, tile.width, row);

        comm_irecv_item(plate + (tile.top + 1) * row + tile.left + 1, place, rank, 1, &received);
        comm_wait(&received);
        comm_type_free(place);
    }
    comm_wait(&sent);
    comm_type_free(inside);
}

static void check(const struct tile *whole, const double *plate, double most)
{
    double most_alone, *alone = spread(whole, true, &most_alone);
    size_t size = (whole->height + 2) * (whole->width + 2) * sizeof *plate;

    if (most != most_alone || memcmp((const void *)plate, (const void *)alone, size) != 0)
        errx(EXIT_FAILURE, "the plate of side %zu is not what one rank computes", whole->width);
    free(alone);
}

double run_heat(struct trial *trial, size_t repeats)
{
    if (trial->size < (size_t)trial->ranks)
        errx(EXIT_FAILURE, "a side of %zu is too short for %d ranks", trial->size, trial->ranks);
    struct tile own = tile_of(trial->size, trial->rank, trial->ranks);
    struct tile whole = tile_of(trial->size, 0, 1);
    double *plate = cold_cells(&whole), most = 0, start = start_together();

    for (size_t i = 0; i < repeats; i++) {
        double *cells = spread(&own, false, &most);

        gather(trial, &own, cells, plate);
        free(cells);
    }
    double elapsed = time_until_all_end(start);

    if (trial->rank == 0)
        check(&whole, plate, most);
    free(plate);
    return elapsed / (double)repeats;
}
