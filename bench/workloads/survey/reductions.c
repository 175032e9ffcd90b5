/* Reductions. Rank r's element i is serial + r + i, a whole number, so sums are exact in any order.
 * The size is that of the result that a rank gets. */
#include "operation.h"

struct located {
    double value;
    int index;
};

static double first_term(const struct bout *bout, int rank)
{
    return (double)bout->trial.serial + rank;
}

static void *terms(struct bout *bout, size_t count)
{
    payload_fill_ramp((void *)bout->trial.out, count, first_term(bout, bout->trial.rank), 1);
    return bout->trial.out;
}

/* The result is `count` elements, from `start` on, of the sum over the lowest `ranks` ranks. */
static void check_sum(struct bout *bout, int ranks, size_t start, size_t count)
{
    double first = ranks * (first_term(bout, 0) + (double)start + (ranks - 1) / 2.0);

    payload_check_ramp((void *)bout->trial.in, count, first, ranks);
}

static void reduce(struct bout *bout)
{
    comm_ireduce(terms(bout, bout->count), bout->trial.in, bout->count, COMM_DOUBLE, COMM_SUM,
                 root_of(bout), bout->request);
    complete(bout);
    if (bout->trial.rank == root_of(bout))
        check_sum(bout, bout->trial.ranks, 0, bout->count);
}

static void allreduce_by(struct bout *bout, comm_op_t op)
{
    comm_iallreduce(terms(bout, bout->count), bout->trial.in, bout->count, COMM_DOUBLE, op,
                    bout->request);
    complete(bout);
}

static void allreduce(struct bout *bout)
{
    allreduce_by(bout, bout->op);
    check_sum(bout, bout->trial.ranks, 0, bout->count);
}

static void maximum(struct bout *bout)
{
    allreduce_by(bout, COMM_MAX);
    payload_check_ramp((void *)bout->trial.in, bout->count, first_term(bout, bout->trial.ranks - 1),
                       1);
}

static void open_sum(struct bout *bout)
{
    bout->op = COMM_SUM;
}

static void open_in_place(struct bout *bout)
{
    open_sum(bout);
    bout->trial.out = bout->trial.in;
}

static void reduce_scatter(struct bout *bout)
{
    comm_ireduce_scatter(terms(bout, bout->count * (size_t)bout->trial.ranks), bout->trial.in,
                         bout->count, COMM_DOUBLE, COMM_SUM, bout->request);
    complete(bout);
    check_sum(bout, bout->trial.ranks, bout->count * (size_t)bout->trial.rank, bout->count);
}

/* The count becomes that of all the parts. */
static void open_uneven(struct bout *bout)
{
    size_t total = 0;

    for (int rank = 0; rank < bout->trial.ranks; rank++) {
        bout->parts.counts[rank] = (comm_count_t)uneven(bout->count, rank);
        bout->parts.places[rank] = (comm_place_t)total;
        total += uneven(bout->count, rank);
    }
    bout->count = total;
}

static void reduce_scatterv(struct bout *bout)
{
    comm_ireduce_scatterv(terms(bout, bout->count), bout->trial.in, bout->parts.counts, COMM_DOUBLE,
                          COMM_SUM, bout->request);
    complete(bout);
    check_sum(bout, bout->trial.ranks, (size_t)bout->parts.places[bout->trial.rank],
              (size_t)bout->parts.counts[bout->trial.rank]);
}

static void scan(struct bout *bout)
{
    comm_iscan(terms(bout, bout->count), bout->trial.in, bout->count, COMM_DOUBLE, COMM_SUM,
               bout->request);
    complete(bout);
    check_sum(bout, bout->trial.rank + 1, 0, bout->count);
}

static void exscan(struct bout *bout)
{
    comm_iexscan(terms(bout, bout->count), bout->trial.in, bout->count, COMM_DOUBLE, COMM_SUM,
                 bout->request);
    complete(bout);
    if (bout->trial.rank > 0)
        check_sum(bout, bout->trial.rank, 0, bout->count);
}

static void reduce_local(struct bout *bout)
{
    double *sums = (void *)bout->trial.in;

    payload_fill_ramp(sums, bout->count, 1, 1);
    comm_reduce_local(terms(bout, bout->count), sums, bout->count, COMM_DOUBLE, COMM_SUM);
    payload_check_ramp(sums, bout->count, first_term(bout, bout->trial.rank) + 1, 2);
}

/* ---- The user's operations ---- */

COMM_DEFINE_OP(add, payload_add)

static void open_user(struct bout *bout)
{
    bout->op = comm_op_new(add, true);
}

static void open_user_in_order(struct bout *bout)
{
    bout->op = comm_op_new(add, false);
}

static void close_user(struct bout *bout)
{
    comm_op_free(bout->op);
}

/* ---- MINLOC: the rank with the least value changes with the element and with the step ---- */

static void open_minloc(struct bout *bout)
{
    bout->count = (bout->count + 1) / 2;
    bout->type = comm_located_new();
}

static int after(const struct bout *bout, int rank)
{
    return rank + 1 < bout->trial.ranks ? rank + 1 : 0;
}

static void minloc(struct bout *bout)
{
    struct located *own = (void *)bout->trial.out, *least = (void *)bout->trial.in;
    int rank = bout->trial.rank, winner = root_of(bout);
    double low = first_term(bout, 0);
    bool wrong = false;

    for (size_t i = 0; i < bout->count; i++, winner = after(bout, winner))
        own[i] = (struct located){low + (rank != winner), rank};
    comm_iallreduce(own, least, bout->count, bout->type, COMM_MINLOC, bout->request);
    complete(bout);
    winner = root_of(bout);
    for (size_t i = 0; i < bout->count; i++, winner = after(bout, winner))
        wrong |= least[i].value != low || least[i].index != winner;
    expect("whether a least value is wrong", wrong, false);
}

static void close_minloc(struct bout *bout)
{
    comm_located_free(bout->type);
}

const struct operation reduction_operations[] = {
    BOTH_FORMS("reduction/reduce", reduce, LARGE, DOUBLES, .open = NULL),
    BOTH_FORMS("reduction/allreduce", allreduce, LARGE, DOUBLES, .open = open_sum),
    BOTH_FORMS("reduction/reduce-scatter", reduce_scatter, LARGE, DOUBLES | EACH_RANK,
               .open = NULL),
    BOTH_FORMS("reduction/reduce-scatterv", reduce_scatterv, LARGE, DOUBLES | EACH_RANK,
               .open = open_uneven),
    BOTH_FORMS("reduction/scan", scan, LARGE, DOUBLES, .open = NULL),
    BOTH_FORMS("reduction/exscan", exscan, LARGE, DOUBLES, .open = NULL),
    {"reduction/in-place", allreduce, LARGE, DOUBLES, .open = open_in_place},
    {"operator/max", maximum, LARGE, .traits = DOUBLES},
    {"operator/minloc", minloc, LARGE, DOUBLES, open_minloc, .close = close_minloc},
    {"operator/user", allreduce, LARGE, DOUBLES, open_user, .close = close_user},
    {"operator/user-in-order", allreduce, LARGE, DOUBLES, open_user_in_order, .close = close_user},
    {"local/reduce", reduce_local, LARGE, .traits = DOUBLES | LOCAL},
    {0},
};
