/* Heat spreads from the top edge of a square plate until it settles. Each rank has one tile of the
 * plate, and swaps its edges with its neighbours at every step. Rank 0 draws the result.
 *
 *     cc Heat.c -o Heat $(pkg-config --cflags --libs mpjdev)
 *     mpjexec -n 6 ./Heat plate.ppm
 */
#include <err.h>
#include <inttypes.h>
#include <math.h>
#include <mpjdev.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 63,  /* cells along the plate */
    HOT = 100,  /* degrees beyond its top edge; beyond the others it is 0 */
    ZOOM = 8,   /* pixels along a cell */
    STRIDE = 50 /* steps between looks at whether it has settled */
};

static const double settled = 1e-5; /* the most that a cell may still change in a step */

struct tile {
    size_t start[2], size[2]; /* in the plate: rows, then columns */
    int up, down, left, right;
};

/* A tile's cells count from 1, with a halo of its neighbours' cells all round them. */
typedef double cells_t[SIDE + 2][SIDE + 2];

static void check(int result)
{
    if (result != MPJ_OK)
        errx(EXIT_FAILURE, "%s", mpj_last_error());
}

/* The ranks form a grid, as nearly square as their number allows. */
static struct tile tile_of(int rank)
{
    int ranks = mpjdev_size(MPJDEV_WORLD), rows = 1;

    for (int i = 2; i * i <= ranks; i++)
        if (ranks % i == 0)
            rows = i;
    int columns = ranks / rows, row = rank / columns, column = rank % columns;
    size_t top = (size_t)(SIDE * row / rows), bottom = (size_t)(SIDE * (row + 1) / rows);
    size_t left = (size_t)(SIDE * column / columns),
           right = (size_t)(SIDE * (column + 1) / columns);

    return (struct tile){
        .start = {top, left},
        .size = {bottom - top, right - left},
        .up = row > 0 ? rank - columns : MPJDEV_NO_RANK,
        .down = row < rows - 1 ? rank + columns : MPJDEV_NO_RANK,
        .left = column > 0 ? rank - 1 : MPJDEV_NO_RANK,
        .right = column < columns - 1 ? rank + 1 : MPJDEV_NO_RANK,
    };
}

/* A datatype for a rectangle of cells_t. */
static mpjbuf_type_t rectangle(size_t height, size_t width)
{
    mpjbuf_type_t type;

    check(mpjbuf_type_vector(height, width, SIDE + 2, MPJBUF_DOUBLE, &type));
    return type;
}

static void shift(mpjbuf_type_t type, const double *edge, int to, double *halo, int from)
{
    check(mpjdev_sendrecv_array(MPJDEV_WORLD, edge, 1, type, to, 0, halo, 1, type, from, 0, NULL));
}

/* Makes each cell the mean of the four around it, and gives the largest change. */
static double step(const struct tile *tile, cells_t cells)
{
    static cells_t old;
    double change = 0;

    memcpy(old, cells, sizeof old);
    for (size_t y = 1; y <= tile->size[0]; y++)
        for (size_t x = 1; x <= tile->size[1]; x++) {
            cells[y][x] = (old[y - 1][x] + old[y + 1][x] + old[y][x - 1] + old[y][x + 1]) / 4;
            if (fabs(cells[y][x] - old[y][x]) > change)
                change = fabs(cells[y][x] - old[y][x]);
        }
    return change;
}

/* Returns the number of steps that it took. */
static int settle(const struct tile *tile, cells_t cells)
{
    size_t height = tile->size[0], width = tile->size[1];
    mpjbuf_type_t row = rectangle(1, width), column = rectangle(height, 1);
    double most = HOT;
    int steps = 0;

    while (most > settled) {
        shift(row, &cells[1][1], tile->up, &cells[height + 1][1], tile->down);
        shift(row, &cells[height][1], tile->down, &cells[0][1], tile->up);
        shift(column, &cells[1][1], tile->left, &cells[1][width + 1], tile->right);
        shift(column, &cells[1][width], tile->right, &cells[1][0], tile->left);
        double change = step(tile, cells);

        if (++steps % STRIDE == 0)
            check(mpjdev_allreduce(MPJDEV_WORLD, &change, &most, 1, MPJBUF_DOUBLE, MPJDEV_MAX));
    }
    mpjbuf_type_free(row);
    mpjbuf_type_free(column);
    return steps;
}

/* Each tile goes straight to its place in rank 0's plate, which a datatype describes. */
static void gather(const struct tile *own, cells_t cells, double plate[SIDE][SIDE])
{
    int ranks = mpjdev_size(MPJDEV_WORLD);
    mpjbuf_type_t inside = rectangle(own->size[0], own->size[1]), types[SIDE];
    size_t counts[SIDE];
    ptrdiff_t places[SIDE] = {0};
    mpjdev_parts_t parts = {.counts = counts, .places = places, .types = types};

    for (int rank = 0; rank < ranks; rank++) {
        struct tile tile = tile_of(rank);

        counts[rank] = 1;
        check(mpjbuf_type_subarray(2, (size_t[]){SIDE, SIDE}, tile.size, tile.start, MPJBUF_ORDER_C,
                                   MPJBUF_DOUBLE, &types[rank]));
    }
    check(mpjdev_gatherv(MPJDEV_WORLD, &cells[1][1], 1, inside, plate, &parts, 0));
    for (int rank = 0; rank < ranks; rank++)
        mpjbuf_type_free(types[rank]);
    mpjbuf_type_free(inside);
}

/* Red glows first, then green, then blue, as in hot iron. */
static void draw(double plate[SIDE][SIDE], const char *path)
{
    FILE *file = fopen(path, "wbx");

    if (!file)
        err(EXIT_FAILURE, "%s", path);
    fprintf(file, "P6\n%d %d\n255\n", SIDE * ZOOM, SIDE * ZOOM);
    for (int y = 0; y < SIDE * ZOOM; y++)
        for (int x = 0; x < SIDE * ZOOM; x++)
            for (int colour = 0; colour < 3; colour++) {
                double glow = 3 * plate[y / ZOOM][x / ZOOM] / HOT - colour;

                putc(glow < 0 ? 0 : glow > 1 ? 255 : (int)(255 * glow), file);
            }
    if (ferror(file) || fclose(file) != 0)
        err(EXIT_FAILURE, "%s", path);
}

/* FNV-1a, over every bit. It is the same on any number of ranks. */
static uint64_t fingerprint(const void *data, size_t size)
{
    uint64_t hash = 0xcbf29ce484222325;

    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * 0x100000001b3;
    return hash;
}

int main(int argc, char **argv)
{
    static cells_t cells;
    static double plate[SIDE][SIDE];

    check(mpjdev_init());
    if (argc != 2 || mpjdev_size(MPJDEV_WORLD) > SIDE)
        errx(EXIT_FAILURE, "name a new file, on up to %d ranks: mpjexec -n 6 ./Heat plate.ppm",
             SIDE);
    int rank = mpjdev_id(MPJDEV_WORLD);
    struct tile tile = tile_of(rank);

    if (tile.up == MPJDEV_NO_RANK)
        for (size_t x = 1; x <= tile.size[1]; x++)
            cells[0][x] = HOT;
    int steps = settle(&tile, cells);

    gather(&tile, cells, plate);
    if (rank == 0) {
        draw(plate, argv[1]);
        printf("settled after %d steps, with the centre at %.1f degrees\n", steps,
               plate[SIDE / 2][SIDE / 2]);
        printf("fingerprint %016" PRIx64 "\n", fingerprint(plate, sizeof plate));
    }
    check(mpjdev_finish());
    return EXIT_SUCCESS;
}
