/* Collectives that move data. The size is that of one rank's part, or of the largest. */
#include "operation.h"

static void barrier(struct bout *bout)
{
    comm_ibarrier(bout->request);
    complete(bout);
}

static void bcast(struct bout *bout)
{
    int root = root_of(bout);

    if (bout->trial.rank == root)
        filled(bout, bout->in, 0);
    comm_parcel_bcast(bout->in, root, bout->request);
    complete(bout);
    if (bout->trial.rank != root)
        check_parcel(bout, bout->in, root, 0);
}

/* Checks the part from each rank, which was its `index`th. */
static void check_parts(struct bout *bout, int index)
{
    for (int rank = 0; rank < bout->trial.ranks; rank++)
        check_parcel(bout, &bout->in[rank], rank, index);
}

static void fill_parts(struct bout *bout)
{
    for (int rank = 0; rank < bout->trial.ranks; rank++)
        filled(bout, &bout->out[rank], rank);
}

static void gather(struct bout *bout)
{
    comm_parcel_gather(filled(bout, bout->out, 0), bout->in, root_of(bout), bout->request);
    complete(bout);
    if (bout->trial.rank == root_of(bout))
        check_parts(bout, 0);
}

static void scatter(struct bout *bout)
{
    if (bout->trial.rank == root_of(bout))
        fill_parts(bout);
    comm_parcel_scatter(bout->out, bout->in, root_of(bout), bout->request);
    complete(bout);
    check_parcel(bout, bout->in, root_of(bout), bout->trial.rank);
}

static void allgather(struct bout *bout)
{
    comm_iallgather(filled(bout, bout->out, 0)->array, bout->trial.in, bout->trial.size,
                    bout->request);
    complete(bout);
    check_parts(bout, 0);
}

static void alltoall(struct bout *bout)
{
    fill_parts(bout);
    comm_ialltoall(bout->trial.out, bout->trial.in, bout->trial.size, bout->request);
    complete(bout);
    check_parts(bout, bout->trial.rank);
}

/* ---- The v and w forms: parcels shrink where they lie, which leaves gaps between them ---- */

static void set_part(struct bout *bout, int rank, size_t count, comm_type_t type)
{
    bout->parts.counts[rank] = (comm_count_t)count;
    bout->parts.places[rank] = (comm_place_t)((size_t)rank * bout->trial.size);
    bout->parts.types[rank] = type;
    bout->out[rank].size = bout->in[rank].size = count * comm_type_size(type);
}

static void open_by_rank(struct bout *bout)
{
    for (int rank = 0; rank < bout->trial.ranks; rank++)
        set_part(bout, rank, uneven(bout->trial.size, rank), COMM_BYTE);
}

static void open_by_pair(struct bout *bout)
{
    for (int rank = 0; rank < bout->trial.ranks; rank++)
        set_part(bout, rank, uneven(bout->trial.size, rank + bout->trial.rank), COMM_BYTE);
}

static void open_typed_by_pair(struct bout *bout)
{
    for (int rank = 0; rank < bout->trial.ranks; rank++) {
        int pair = rank + bout->trial.rank;

        if (pair % 2)
            set_part(bout, rank, uneven(bout->count, pair), COMM_DOUBLE);
        else
            set_part(bout, rank, uneven(2 * bout->count, pair), COMM_INT32);
    }
}

static void gatherv(struct bout *bout)
{
    struct comm_parcel *own = filled(bout, &bout->out[bout->trial.rank], 0);

    comm_igatherv(own->array, own->size, bout->trial.in, &bout->parts, root_of(bout),
                  bout->request);
    complete(bout);
    if (bout->trial.rank == root_of(bout))
        check_parts(bout, 0);
}

static void scatterv(struct bout *bout)
{
    struct comm_parcel *own = &bout->in[bout->trial.rank];

    if (bout->trial.rank == root_of(bout))
        fill_parts(bout);
    comm_iscatterv(bout->trial.out, &bout->parts, own->array, own->size, root_of(bout),
                   bout->request);
    complete(bout);
    check_parcel(bout, own, root_of(bout), bout->trial.rank);
}

static void allgatherv(struct bout *bout)
{
    struct comm_parcel *own = filled(bout, &bout->out[bout->trial.rank], 0);

    comm_iallgatherv(own->array, own->size, bout->trial.in, &bout->parts, bout->request);
    complete(bout);
    check_parts(bout, 0);
}

static void alltoallv(struct bout *bout)
{
    fill_parts(bout);
    comm_ialltoallv(bout->trial.out, &bout->parts, bout->trial.in, &bout->parts, bout->request);
    complete(bout);
    check_parts(bout, bout->trial.rank);
}

static void alltoallw(struct bout *bout)
{
    fill_parts(bout);
    comm_ialltoallw(bout->trial.out, bout->trial.in, &bout->parts, bout->request);
    complete(bout);
    check_parts(bout, bout->trial.rank);
}

const struct operation movement_operations[] = {
    BOTH_FORMS("collective/barrier", barrier, 0, 0, .open = NULL),
    BOTH_FORMS("collective/bcast", bcast, LARGE, BUFFERS, .open = NULL),
    BOTH_FORMS("collective/gather", gather, LARGE, BUFFERS | EACH_RANK, .open = NULL),
    BOTH_FORMS("collective/scatter", scatter, LARGE, BUFFERS | EACH_RANK, .open = NULL),
    BOTH_FORMS("collective/allgather", allgather, LARGE, EACH_RANK, .open = NULL),
    BOTH_FORMS("collective/alltoall", alltoall, LARGE, EACH_RANK, .open = NULL),
    BOTH_FORMS("collective/gatherv", gatherv, LARGE, EACH_RANK, .open = open_by_rank),
    BOTH_FORMS("collective/scatterv", scatterv, LARGE, EACH_RANK, .open = open_by_rank),
    BOTH_FORMS("collective/allgatherv", allgatherv, LARGE, EACH_RANK, .open = open_by_rank),
    BOTH_FORMS("collective/alltoallv", alltoallv, LARGE, EACH_RANK, .open = open_by_pair),
    BOTH_FORMS("collective/alltoallw", alltoallw, LARGE, EACH_RANK | DOUBLES,
               .open = open_typed_by_pair),
    {0},
};
