/* The collectives that only move data, within a group and between two.
 *
 * Each case tries every variant: communicator, block length, layout and root, in place or not. The
 * block from rank f to rank t starts with mark(f, t), and a rank that has no use for an argument
 * passes a null one. */
#include "cases.h"

struct variant {
    MPI_Comm comm;
    int rank, peers; /* the ranks at the other end: its own group's or the remote one's */
    int side;        /* of an intercommunicator, 0 or 1; otherwise -1 */
    int length;      /* of a block, in ints */
    bool ragged;     /* blocks differ in length, and lie in reverse order with gaps */
    bool in_place;
    int spacing; /* of the ints on the side that has a block for each peer, 1 or 2 */
};

/* A block for each peer. */
struct blocks {
    int *ints;
    MPI_Datatype type;
    count_t counts[MOST_RANKS];
    displacement_t at[MOST_RANKS];
};

enum {
    ANYONE = 9
};

static int mark(int from, int to)
{
    return 1000000 * from + 100000 * to;
}

/* The same both ways, as an exchange in place needs. Some ragged blocks are empty. */
static int length_between(const struct variant *v, int one, int other)
{
    return v->ragged ? (one + other + 1) % 3 * v->length : v->length;
}

static int *block_of(const struct variant *v, const struct blocks *blocks, int peer)
{
    return blocks->ints + blocks->at[peer] * v->spacing;
}

static int room_for_blocks(const struct variant *v)
{
    return v->peers * (2 * v->length + 1) * v->spacing;
}

static struct blocks blocks_for(const struct variant *v, int owner)
{
    struct blocks blocks = {
        untouched(room_for_blocks(v)), v->spacing == 1 ? MPI_INT : spaced_int(), {0}, {0}};

    for (int peer = 0; peer < v->peers; peer++) {
        blocks.counts[peer] = length_between(v, peer, owner);
        blocks.at[peer] =
            v->ragged ? (v->peers - 1 - peer) * (2 * v->length + 1) : peer * v->length;
    }
    return blocks;
}

static void fill(const struct variant *v, const struct blocks *blocks, int peer, int first)
{
    for (int i = 0; i < blocks->counts[peer]; i++)
        block_of(v, blocks, peer)[i * v->spacing] = first + i;
}

static struct blocks outgoing(const struct variant *v)
{
    struct blocks blocks = blocks_for(v, v->rank);

    for (int peer = 0; peer < v->peers; peer++)
        fill(v, &blocks, peer, mark(v->rank, peer));
    return blocks;
}

/* Every peer's block for `owner` has arrived, and the gaps are as they were. */
static void check_incoming(const struct variant *v, const struct blocks *blocks, int owner)
{
    struct blocks expected = blocks_for(v, owner);

    for (int peer = 0; peer < v->peers; peer++)
        fill(v, &expected, peer, mark(peer, owner));
    for (int i = 0; i < room_for_blocks(v); i++)
        CHECK_EQ(blocks->ints[i], expected.ints[i]);
}

static void try_layouts(struct variant v, void (*run)(const struct variant *))
{
    const int lengths[] = {0, 3, 6000};

    MPI_Comm_rank(v.comm, &v.rank);
    (v.side < 0 ? MPI_Comm_size : MPI_Comm_remote_size)(v.comm, &v.peers);
    for (int i = 0; i < LENGTH(lengths); i++)
        for (int choice = 0; choice < (v.side < 0 ? 8 : 4); choice++) {
            v.length = lengths[i];
            v.ragged = choice & 1;
            v.spacing = choice & 2 ? 2 : 1;
            v.in_place = choice & 4;
            run(&v);
        }
}

static void try_variants(void (*run)(const struct variant *))
{
    MPI_Comm comm;

    MPI_Comm_split(WORLD, 0, -me, &comm);
    try_layouts((struct variant){.comm = comm, .side = -1}, run);
    MPI_Comm_free(&comm);
    if (ranks > 1) {
        comm = two_sides();
        try_layouts((struct variant){.comm = comm, .side = side_of(me)}, run);
        MPI_Comm_free(&comm);
    }
}

/* What one rank does in a call with a root. */
struct part {
    int root, argument; /* the root's rank in its group, and what this rank passes for it */
    bool is_root, is_leaf;
};

typedef void rooted_call(const struct variant *, struct part);

/* The root is the last rank of each group in turn. */
static void try_roots(const struct variant *v, rooted_call *run)
{
    int size;

    MPI_Comm_size(v->comm, &size);
    if (v->side < 0) {
        bool is_root = v->rank == size - 1;

        run(v, (struct part){size - 1, size - 1, is_root, !(is_root && v->in_place)});
        return;
    }
    for (int side = 0; side < 2; side++)
        if (side != v->side)
            run(v, (struct part){v->peers - 1, v->peers - 1, false, true});
        else if (v->rank == size - 1)
            run(v, (struct part){size - 1, MPI_ROOT, true, false});
        else
            run(v, (struct part){size - 1, MPI_PROC_NULL, false, false});
}

/* The one block that a leaf sends or receives. */
struct single {
    int *ints;
    int count;
    MPI_Datatype type;
};

static struct single single_for(const struct variant *v, struct part part, int first, int step)
{
    int count = length_between(v, v->rank, part.root);

    if (!part.is_leaf)
        return (struct single){v->in_place ? MPI_IN_PLACE : NULL, 0, MPI_DATATYPE_NULL};
    return (struct single){count ? ints(count, first, step) : NULL, count, MPI_INT};
}

static void broadcast(const struct variant *v, struct part part)
{
    int *values = part.is_root ? ints(v->length * v->spacing, 5, 1) : untouched(v->length);
    MPI_Datatype type = part.is_root && v->spacing == 2 ? spaced_int() : MPI_INT;

    COLLECTIVE(MPI_Bcast, MPI_Ibcast, values, v->length, type, part.argument, v->comm);
    if (part.argument == MPI_PROC_NULL)
        CHECK_EQ(strays(values, v->length, UNTOUCHED, 0), 0);
    else
        CHECK_EQ(strays(values, v->length, 5, part.is_root ? 1 : v->spacing), 0);
}

static void gather(const struct variant *v, struct part part)
{
    struct single out = single_for(v, part, mark(v->rank, part.root), 1);
    struct blocks in = {.type = MPI_DATATYPE_NULL};

    if (part.is_root)
        in = blocks_for(v, part.root);
    if (part.is_root && v->in_place)
        fill(v, &in, v->rank, mark(v->rank, v->rank));
    if (v->ragged)
        COLLECTIVE(MPI_Gatherv, MPI_Igatherv, out.ints, out.count, out.type, in.ints,
                   part.is_root ? in.counts : NULL, part.is_root ? in.at : NULL, in.type,
                   part.argument, v->comm);
    else
        COLLECTIVE(MPI_Gather, MPI_Igather, out.ints, out.count, out.type, in.ints, in.counts[0],
                   in.type, part.argument, v->comm);
    if (part.is_root)
        check_incoming(v, &in, part.root);
}

static void scatter(const struct variant *v, struct part part)
{
    struct blocks out = part.is_root ? outgoing(v) : (struct blocks){.type = MPI_DATATYPE_NULL};
    struct single in = single_for(v, part, UNTOUCHED, 0);

    if (v->ragged)
        COLLECTIVE(MPI_Scatterv, MPI_Iscatterv, out.ints, part.is_root ? out.counts : NULL,
                   part.is_root ? out.at : NULL, out.type, in.ints, in.count, in.type,
                   part.argument, v->comm);
    else
        COLLECTIVE(MPI_Scatter, MPI_Iscatter, out.ints, out.counts[0], out.type, in.ints, in.count,
                   in.type, part.argument, v->comm);
    CHECK_EQ(strays(in.ints, in.count, mark(part.root, v->rank), 1), 0);
}

static void broadcast_from_each_root(const struct variant *v)
{
    if (!v->ragged && !v->in_place)
        try_roots(v, broadcast);
}

static void gather_to_each_root(const struct variant *v)
{
    try_roots(v, gather);
}

static void scatter_from_each_root(const struct variant *v)
{
    try_roots(v, scatter);
}

static void gather_to_all(const struct variant *v)
{
    struct part part = {.root = ANYONE, .is_leaf = !v->in_place};
    struct single out = single_for(v, part, mark(v->rank, ANYONE), 1);
    struct blocks in = blocks_for(v, ANYONE);

    if (v->in_place)
        fill(v, &in, v->rank, mark(v->rank, ANYONE));
    if (v->ragged)
        COLLECTIVE(MPI_Allgatherv, MPI_Iallgatherv, out.ints, out.count, out.type, in.ints,
                   in.counts, in.at, in.type, v->comm);
    else
        COLLECTIVE(MPI_Allgather, MPI_Iallgather, out.ints, out.count, out.type, in.ints, v->length,
                   in.type, v->comm);
    check_incoming(v, &in, ANYONE);
}

static struct blocks sent_in_exchange(const struct variant *v)
{
    struct variant dense = *v;

    dense.spacing = 1;
    return v->in_place ? (struct blocks){.ints = MPI_IN_PLACE, .type = MPI_DATATYPE_NULL}
                       : outgoing(&dense);
}

static void exchange(const struct variant *v)
{
    struct blocks out = sent_in_exchange(v),
                  in = v->in_place ? outgoing(v) : blocks_for(v, v->rank);

    if (v->ragged)
        COLLECTIVE(MPI_Alltoallv, MPI_Ialltoallv, out.ints, v->in_place ? NULL : out.counts,
                   v->in_place ? NULL : out.at, out.type, in.ints, in.counts, in.at, in.type,
                   v->comm);
    else
        COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, out.ints, out.counts[0], out.type, in.ints,
                   v->length, in.type, v->comm);
    check_incoming(v, &in, v->rank);
}

/* The same blocks with places in bytes, and for odd peers as one item of a type of their own. */
static struct blocks with_types(struct blocks blocks, int peers, int spacing, MPI_Datatype *types)
{
    for (int peer = 0; peer < peers; peer++) {
        blocks.at[peer] *= spacing * (int)sizeof(int);
        types[peer] = blocks.type;
        if (peer % 2 && blocks.counts[peer]) {
            MPI_Type_contiguous(blocks.counts[peer], blocks.type, &types[peer]);
            types[peer] = committed(types[peer]);
            blocks.counts[peer] = 1;
        }
    }
    return blocks;
}

static void exchange_with_types(const struct variant *v)
{
    MPI_Datatype out_types[MOST_RANKS], in_types[MOST_RANKS];
    struct blocks result = v->in_place ? outgoing(v) : blocks_for(v, v->rank);
    struct blocks out = with_types(sent_in_exchange(v), v->peers, 1, out_types);
    struct blocks in = with_types(result, v->peers, v->spacing, in_types);

    COLLECTIVE(MPI_Alltoallw, MPI_Ialltoallw, out.ints, v->in_place ? NULL : out.counts,
               v->in_place ? NULL : out.at, v->in_place ? NULL : out_types, in.ints, in.counts,
               in.at, in_types, v->comm);
    check_incoming(v, &result, v->rank);
}

COLLECTIVE_CASE(a_broadcast_reaches_every_rank)
{
    try_variants(broadcast_from_each_root);
}

COLLECTIVE_CASE(a_gather_puts_each_block_in_its_place)
{
    try_variants(gather_to_each_root);
}

COLLECTIVE_CASE(a_scatter_gives_each_rank_its_block)
{
    try_variants(scatter_from_each_root);
}

COLLECTIVE_CASE(an_allgather_gives_every_block_to_every_rank)
{
    try_variants(gather_to_all);
}

COLLECTIVE_CASE(an_alltoall_transposes_the_blocks)
{
    try_variants(exchange);
}

COLLECTIVE_CASE(an_alltoallw_takes_a_type_for_each_peer)
{
    try_variants(exchange_with_types);
}

COLLECTIVE_CASE(ranks_may_describe_the_same_data_with_different_counts)
{
    int *values = me == 0 ? ints(4, 1, 1) : untouched(4), *all = untouched(4 * ranks);
    MPI_Datatype type = me % 2 ? MPI_2INT : MPI_INT;
    int count = me % 2 ? 2 : 4;

    COLLECTIVE(MPI_Bcast, MPI_Ibcast, values, count, type, 0, WORLD);
    COLLECTIVE(MPI_Allgather, MPI_Iallgather, values, 4, MPI_INT, all, count, type, WORLD);
    CHECK_INTS(all + 4 * next, 1, 2, 3, 4);
    values = me == 0 ? values : untouched(4);
    COLLECTIVE(MPI_Bcast, MPI_Ibcast, values, me ? 4 : 4 * sizeof(int), me ? MPI_INT : MPI_PACKED,
               0, WORLD);
    CHECK_INTS(values, 1, 2, 3, 4);
}

COLLECTIVE_CASE(two_groups_may_send_blocks_of_different_lengths)
{
    int *got = untouched(3 * ranks), mine = 3 * side_of(me), theirs = 3 - mine;
    MPI_Comm comm;

    if (ranks == 1)
        return;
    comm = two_sides();
    COLLECTIVE(MPI_Allgather, MPI_Iallgather, ints(3, 1, 1), mine, MPI_INT, got, theirs, MPI_INT,
               comm);
    CHECK_EQ(got[2], theirs ? 3 : UNTOUCHED);
    COLLECTIVE(MPI_Alltoall, MPI_Ialltoall, ints(3 * ranks, 4, 1), mine, MPI_INT, got, theirs,
               MPI_INT, comm);
    CHECK_EQ(got[2], theirs ? 6 + 3 * me : UNTOUCHED);
    MPI_Comm_free(&comm);
}

CASE(no_rank_leaves_a_barrier_before_the_last_has_entered)
{
    MPI_Request request;
    int done;

    for (int i = 1; me == 0 && i < ranks; i++)
        MPI_Recv(NULL, 0, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, MPI_STATUS_IGNORE);
    MPI_Ibarrier(WORLD, &request);
    if (me != 0) {
        MPI_Test(&request, &done, MPI_STATUS_IGNORE);
        CHECK(!done);
        MPI_Send(NULL, 0, MPI_INT, 0, 0, WORLD);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE(started_collectives_outlive_their_type_and_communicator_and_end_in_any_order)
{
    int *values = ints(2 * ranks, me, 0);
    MPI_Request requests[MOST_RANKS];
    MPI_Datatype pair;
    MPI_Comm comm;

    MPI_Comm_dup(WORLD, &comm);
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    for (int root = 0; root < ranks; root++)
        MPI_Ibcast(values + 2 * root, 1, pair, root, comm, &requests[root]);
    MPI_Type_free(&pair);
    MPI_Comm_free(&comm);
    for (int i = 0; i < ranks; i++) {
        int root = (me + i) % ranks;

        MPI_Wait(&requests[root], MPI_STATUS_IGNORE);
        CHECK_INTS(values + 2 * root, root, root);
    }
}
