/* Every reducing collective, with operations whose result shows what was folded and in what order.
 */
#include "cases.h"

/* An item is a string of decimal digits, held as its value and ten to the power of its length.
 * Joining two is associative and does not commute. The gaps make it a real derived type. */
struct digits {
    int before, value, between, scale;
};

static MPI_Datatype digits_type;

static void join(void *in, void *inout, count_t *count, MPI_Datatype *type)
{
    const struct digits *left = in;
    struct digits *right = inout;

    CHECK_EQ(*type, digits_type);
    for (count_t i = 0; i < *count; i++) {
        right[i].value += left[i].value * right[i].scale;
        right[i].scale *= left[i].scale;
    }
}

struct trial {
    MPI_Op op; /* join, or MPI_SUM of plain ints */
    MPI_Datatype type;
    int count;
    bool in_place;
};

static int digit(int rank, int index)
{
    return (rank + index) % 9 + 1;
}

static void *room_for(const struct trial *t, int count)
{
    return untouched(t->op == MPI_SUM ? count : 4 * count);
}

static void *contribution(const struct trial *t, int count)
{
    void *items = room_for(t, count);

    for (int i = 0; i < count; i++)
        if (t->op == MPI_SUM)
            ((int *)items)[i] = digit(me, i);
        else
            ((struct digits *)items)[i] = (struct digits){UNTOUCHED, digit(me, i), UNTOUCHED, 10};
    return items;
}

/* The items from `offset` on, folded over the world's ranks from `first` up to `end`. */
static void check_folded(const struct trial *t, const void *items, int offset, int count, int first,
                         int end)
{
    for (int i = 0; i < count; i++) {
        const struct digits *item = (const struct digits *)items + i;
        int expected = 0;

        for (int rank = first; rank < end; rank++)
            expected = expected * (t->op == MPI_SUM ? 1 : 10) + digit(rank, offset + i);
        CHECK_EQ(t->op == MPI_SUM ? ((const int *)items)[i] : item->value, expected);
        CHECK(t->op == MPI_SUM || (item->before == UNTOUCHED && item->between == UNTOUCHED));
    }
}

static void try_each(void (*run)(const struct trial *))
{
    const int counts[] = {0, 1, 7, 20001};
    MPI_Datatype members;
    MPI_Op joining;

    MPI_Type_create_indexed_block(2, 1, (count_t[]){1, 3}, MPI_INT, &members);
    MPI_Type_create_resized(committed(members), 0, sizeof(struct digits), &digits_type);
    digits_type = committed(digits_type);
    MPI_Op_create(join, 0, &joining);
    for (int i = 0; i < 2 * LENGTH(counts); i++) {
        run(&(struct trial){MPI_SUM, MPI_INT, counts[i / 2], i % 2});
        run(&(struct trial){joining, digits_type, counts[i / 2], i % 2});
    }
    MPI_Op_free(&joining);
    CHECK_EQ(joining, MPI_OP_NULL);
}

struct operands {
    const void *in;
    void *out;
};

static struct operands operands_for(const struct trial *t, int in_count, int out_count)
{
    if (t->in_place)
        return (struct operands){MPI_IN_PLACE, contribution(t, in_count)};
    return (struct operands){contribution(t, in_count), room_for(t, out_count)};
}

static void reduce(const struct trial *t)
{
    for (int root = 0; root < ranks; root += 1 + ranks / 4) {
        struct operands o = me == root ? operands_for(t, t->count, t->count)
                                       : (struct operands){contribution(t, t->count), NULL};

        COLLECTIVE(MPI_Reduce, MPI_Ireduce, o.in, o.out, t->count, t->type, t->op, root, WORLD);
        if (me == root)
            check_folded(t, o.out, 0, t->count, 0, ranks);
    }
}

static void reduce_to_all(const struct trial *t)
{
    struct operands o = operands_for(t, t->count, t->count);

    COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, o.in, o.out, t->count, t->type, t->op, WORLD);
    check_folded(t, o.out, 0, t->count, 0, ranks);
}

static void scan(const struct trial *t)
{
    struct operands o = operands_for(t, t->count, t->count);

    COLLECTIVE(MPI_Scan, MPI_Iscan, o.in, o.out, t->count, t->type, t->op, WORLD);
    check_folded(t, o.out, 0, t->count, 0, me + 1);
    o = operands_for(t, t->count, t->count);
    COLLECTIVE(MPI_Exscan, MPI_Iexscan, o.in, o.out, t->count, t->type, t->op, WORLD);
    if (me > 0 || t->in_place)
        check_folded(t, o.out, 0, t->count, 0, me ? me : 1);
}

static void reduce_and_scatter(const struct trial *t)
{
    struct operands o = operands_for(t, ranks * t->count, t->count);
    count_t counts[MOST_RANKS] = {0};
    int total = 0, offset = 0;

    if (t->op != MPI_SUM && on_mpich()) /* which overruns its heap if a type starts with a gap */
        return;
    COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, o.in, o.out, t->count, t->type,
               t->op, WORLD);
    check_folded(t, o.out, me * t->count, t->count, 0, ranks);

    for (int rank = 0; rank < ranks; rank++) {
        offset = rank == me ? total : offset;
        counts[rank] = (rank + 1) % 3 * t->count;
        total += (int)counts[rank];
    }
    o = operands_for(t, total, (int)counts[me]);
    COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter, o.in, o.out, counts, t->type, t->op, WORLD);
    check_folded(t, o.out, offset, (int)counts[me], 0, ranks);
}

static void reduce_across(const struct trial *t)
{
    int first = side_of(me) ? 0 : (ranks + 1) / 3, rank, size, peers, share;
    count_t counts[MOST_RANKS];
    struct operands o;
    MPI_Comm comm;

    if (ranks == 1 || t->in_place)
        return;
    comm = two_sides();
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    peers = ranks - size;

    o = operands_for(t, t->count, t->count);
    COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, o.in, o.out, t->count, t->type, t->op, comm);
    check_folded(t, o.out, 0, t->count, first, first + peers);
    for (int side = 0; side < 2; side++) {
        int root = side != side_of(me) ? peers - 1 : rank == size - 1 ? MPI_ROOT : MPI_PROC_NULL;

        o = operands_for(t, t->count, t->count);
        COLLECTIVE(MPI_Reduce, MPI_Ireduce, root >= 0 ? o.in : NULL,
                   root == MPI_ROOT ? o.out : NULL, t->count, t->type, t->op, root, comm);
        if (root == MPI_ROOT)
            check_folded(t, o.out, 0, t->count, first, first + peers);
    }

    /* Both groups must give the same total, which each shares out among its own ranks. */
    share = peers * t->count;
    for (int i = 0; i < size; i++)
        counts[i] = share;
    o = operands_for(t, size * share, share);
    COLLECTIVE(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, o.in, o.out, share, t->type,
               t->op, comm);
    check_folded(t, o.out, rank * share, share, first, first + peers);
    o = operands_for(t, size * share, share);
    COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter, o.in, o.out, counts, t->type, t->op, comm);
    check_folded(t, o.out, rank * share, share, first, first + peers);
    COLLECTIVE(MPI_Barrier, MPI_Ibarrier, comm);
    MPI_Comm_free(&comm);
}

COLLECTIVE_CASE(a_reduction_folds_in_rank_order_whatever_the_root)
{
    try_each(reduce);
}

COLLECTIVE_CASE(an_allreduce_gives_every_rank_the_result)
{
    try_each(reduce_to_all);
}

COLLECTIVE_CASE(a_scan_folds_the_ranks_up_to_its_own)
{
    try_each(scan);
}

COLLECTIVE_CASE(a_reduce_scatter_gives_each_rank_its_share)
{
    try_each(reduce_and_scatter);
}

COLLECTIVE_CASE(each_of_two_groups_gets_the_result_of_the_other)
{
    try_each(reduce_across);
}

static void reduce_locally(const struct trial *t)
{
    struct digits left = {0, 12, 0, 100}, right = {0, 3, 0, 10};
    int commutes;

    MPI_Op_commutative(t->op, &commutes);
    CHECK_EQ(commutes, t->op == MPI_SUM);
    MPI_Reduce_local(&left, &right, t->op == MPI_SUM ? 4 : 1, t->type, t->op);
    CHECK_EQ(right.value, t->op == MPI_SUM ? 15 : 123);
}

CASE(a_local_reduction_has_its_input_on_the_left)
{
    try_each(reduce_locally);
}

static void add(void *in, void *inout, count_t *count, MPI_Datatype *type)
{
    CHECK_EQ(*type, MPI_UNSIGNED);
    MPI_Reduce_local(in, inout, *count, *type, MPI_SUM);
}

CASE(an_operation_sees_the_callers_type_and_may_be_freed_while_in_use)
{
    unsigned one = 1, sum;
    MPI_Request request;
    MPI_Op op;

    MPI_Op_create(add, 1, &op);
    MPI_Iallreduce(&one, &sum, 1, MPI_UNSIGNED, op, WORLD, &request);
    MPI_Op_free(&op);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQ(sum, ranks);
}

static MPI_Aint place; /* of the one int in an item, from the item's address */

static void add_displaced(void *in, void *inout, count_t *count, MPI_Datatype *type)
{
    int *left = (int *)MPI_Aint_add((MPI_Aint)in, place);
    int *right = (int *)MPI_Aint_add((MPI_Aint)inout, place);

    (void)type;
    for (count_t i = 0; i < *count; i++)
        right[i] += left[i];
}

static void check_displaced_sum(int *values, void *buffer, MPI_Op op)
{
    MPI_Datatype type;

    MPI_Type_create_hindexed_block(1, 1, (bytes_t[]){place}, MPI_INT, &type);
    type = committed(type);
    COLLECTIVE(MPI_Allreduce, MPI_Iallreduce, MPI_IN_PLACE, buffer, 5, type, op, WORLD);
    CHECK_EQ(strays(values, 5, ranks, ranks), 0);
}

COLLECTIVE_CASE(reduced_data_may_lie_before_its_buffer_or_go_from_the_bottom)
{
    int *values = ints(5, 1, 1);
    MPI_Op op;

    /* MPICH crashes on these types in its faster way for operations that commute. */
    MPI_Op_create(add_displaced, !on_mpich(), &op);
    place = -4 * (MPI_Aint)sizeof(int);
    check_displaced_sum(values, values + 4, op);
    values = ints(5, 1, 1);
    MPI_Get_address(values, &place);
    check_displaced_sum(values, MPI_BOTTOM, op);
    MPI_Op_free(&op);
}
