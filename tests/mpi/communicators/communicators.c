/* Making, comparing and naming communicators, within a group and between two. */
#include "cases.h"

static int compared(MPI_Comm one, MPI_Comm other)
{
    int result;

    MPI_Comm_compare(one, other, &result);
    return result;
}

/* Its peers are the world's ranks first, first + step and so on, `count` of them. It is freed. */
static void check_peers(MPI_Comm comm, int count, int first, int step)
{
    int *peers = untouched(ranks), inter, size;

    MPI_Comm_test_inter(comm, &inter);
    (inter ? MPI_Comm_remote_size : MPI_Comm_size)(comm, &size);
    CHECK_EQ(size, count);
    MPI_Allgather(&me, 1, MPI_INT, peers, 1, MPI_INT, comm);
    CHECK_EQ(strays(peers, count, first, step), 0);
    MPI_Comm_free(&comm);
    CHECK_EQ(comm, MPI_COMM_NULL);
}

static MPI_Group every_other_rank(MPI_Comm comm, int first)
{
    MPI_Group all, group;
    int size;

    MPI_Comm_group(comm, &all);
    MPI_Comm_size(comm, &size);
    MPI_Group_range_incl(all, 1, (int[][3]){{first, size - 1, 2}}, &group);
    MPI_Group_free(&all);
    return group;
}

COLLECTIVE_CASE(a_duplicate_has_the_same_ranks_and_messages_of_its_own)
{
    MPI_Request requests[2];
    MPI_Comm copy;
    int got;

    COLLECTIVE(MPI_Comm_dup, MPI_Comm_idup, WORLD, &copy);
    CHECK_EQ(compared(WORLD, WORLD), MPI_IDENT);
    CHECK_EQ(compared(WORLD, copy), MPI_CONGRUENT);
    MPI_Isend(&ranks, 1, MPI_INT, next, 0, WORLD, &requests[0]);
    MPI_Isend(&me, 1, MPI_INT, next, 0, copy, &requests[1]);
    MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, copy, MPI_STATUS_IGNORE);
    CHECK_EQ(got, previous);
    MPI_Recv(&got, 1, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    check_peers(copy, ranks, 0, 1);
}

CASE(starting_a_duplicate_waits_for_nobody)
{
    MPI_Request requests[2];
    MPI_Comm copies[2];

    if (me > 0)
        MPI_Recv(NULL, 0, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < 2; i++)
        MPI_Comm_idup(WORLD, &copies[i], &requests[i]);
    if (next > 0)
        MPI_Ssend(NULL, 0, MPI_INT, next, 0, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 2; i++)
        check_peers(copies[i], ranks, 0, 1);
}

COLLECTIVE_CASE(hints_are_taken_and_unknown_ones_do_no_harm)
{
    MPI_Comm copy;
    MPI_Info info;
    int keys;

    MPI_Info_create(&info);
    MPI_Info_set(info, "no_such_hint", "true");
    COLLECTIVE(MPI_Comm_dup_with_info, MPI_Comm_idup_with_info, WORLD, info, &copy);
    MPI_Comm_set_info(copy, info);
    MPI_Info_free(&info);
    MPI_Comm_get_info(copy, &info);
    CHECK_EQ(MPI_Info_get_nkeys(info, &keys), MPI_SUCCESS);
    MPI_Info_free(&info);
    check_peers(copy, ranks, 0, 1);
}

CASE(a_split_orders_by_key_and_then_by_rank)
{
    MPI_Comm comm;

    MPI_Comm_split(WORLD, 0, -me, &comm);
    CHECK_EQ(compared(WORLD, comm), ranks > 1 ? MPI_SIMILAR : MPI_CONGRUENT);
    check_peers(comm, ranks, ranks - 1, -1);
    MPI_Comm_split(WORLD, me % 2 * INT32_MAX, 5, &comm);
    CHECK_EQ(compared(WORLD, comm), ranks > 1 ? MPI_UNEQUAL : MPI_CONGRUENT);
    check_peers(comm, (ranks + 1 - me % 2) / 2, me % 2, 2);
    MPI_Comm_split(WORLD, me ? 1 : MPI_UNDEFINED, 0, &comm);
    CHECK_EQ(comm == MPI_COMM_NULL, me == 0);
    if (me)
        check_peers(comm, ranks - 1, 1, 1);
}

CASE(the_ranks_of_one_host_share_memory)
{
    MPI_Comm comm;

    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, -me, MPI_INFO_NULL, &comm);
    check_peers(comm, ranks, ranks - 1, -1);
    MPI_Comm_split_type(WORLD, me ? MPI_COMM_TYPE_SHARED : MPI_UNDEFINED, 0, MPI_INFO_NULL, &comm);
    CHECK_EQ(comm == MPI_COMM_NULL, me == 0);
    if (me)
        check_peers(comm, ranks - 1, 1, 1);
}

CASE(disjoint_groups_become_communicators)
{
    MPI_Group mine = every_other_rank(WORLD, me % 2);
    MPI_Comm comm;

    MPI_Comm_create(WORLD, mine, &comm);
    check_peers(comm, (ranks + 1 - me % 2) / 2, me % 2, 2);
    MPI_Comm_create(WORLD, me % 2 ? MPI_GROUP_EMPTY : mine, &comm);
    CHECK_EQ(comm == MPI_COMM_NULL, me % 2);
    if (me % 2 == 0) {
        check_peers(comm, (ranks + 1) / 2, 0, 2);
        MPI_Comm_create_group(WORLD, mine, 3, &comm);
        check_peers(comm, (ranks + 1) / 2, 0, 2);
    }
    MPI_Comm_create_group(WORLD, MPI_GROUP_EMPTY, 3, &comm);
    CHECK_EQ(comm, MPI_COMM_NULL);
    MPI_Group_free(&mine);
}

static const char *name_of(MPI_Comm comm)
{
    static char name[MPI_MAX_OBJECT_NAME];
    int length;

    MPI_Comm_get_name(comm, name, &length);
    CHECK_EQ(length, strlen(name));
    return name;
}

CASE(a_name_is_not_inherited)
{
    MPI_Comm comm;

    CHECK_TEXT(name_of(WORLD), "MPI_COMM_WORLD");
    CHECK_TEXT(name_of(MPI_COMM_SELF), "MPI_COMM_SELF");
    CHECK_TEXT(name_of(MPI_COMM_NULL), "MPI_COMM_NULL");
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    CHECK_TEXT(name_of(comm), "");
    MPI_Comm_set_name(comm, "alone");
    CHECK_TEXT(name_of(comm), "alone");
    check_peers(comm, 1, me, 0);
}

CASE(a_transfer_outlives_its_communicator)
{
    int *got = untouched(LONG_COUNT);
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Comm comm;

    MPI_Comm_split(WORLD, 0, -me, &comm);
    MPI_Irecv(got, LONG_COUNT, MPI_INT, MPI_ANY_SOURCE, 0, comm, &requests[0]);
    MPI_Isend(ints(LONG_COUNT, me, 1), LONG_COUNT, MPI_INT, ranks - 1 - next, 0, comm,
              &requests[1]);
    MPI_Comm_free(&comm);
    MPI_Waitall(2, requests, statuses);
    CHECK_EQ(statuses[0].MPI_SOURCE, ranks - 1 - previous);
    CHECK_EQ(strays(got, LONG_COUNT, previous, 1), 0);
}

static int low_ranks(void)
{
    return (ranks + 1) / 3;
}

static void check_other_side(MPI_Comm comm)
{
    if (side_of(me))
        check_peers(comm, low_ranks(), 0, 1);
    else
        check_peers(comm, ranks - low_ranks(), low_ranks(), 1);
}

CASE(ranks_in_an_intercommunicator_name_the_other_group)
{
    MPI_Request requests[MOST_RANKS];
    MPI_Group remote, world;
    int rank, peers, got, first;
    MPI_Status status;
    MPI_Comm comm;

    if (ranks == 1)
        return;
    comm = two_sides();
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_remote_group(comm, &remote);
    MPI_Comm_group(WORLD, &world);
    MPI_Group_size(remote, &peers);
    MPI_Group_translate_ranks(remote, 1, (int[]){0}, world, &first);
    CHECK_EQ(first, side_of(me) ? 0 : low_ranks());
    for (int peer = 0; peer < peers; peer++)
        MPI_Isend(&me, 1, MPI_INT, peer, rank, comm, &requests[peer]);
    for (int i = 0; i < peers; i++) {
        MPI_Recv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &status);
        CHECK_EQ(status.MPI_SOURCE, status.MPI_TAG);
        CHECK_EQ(got, first + status.MPI_SOURCE);
    }
    MPI_Waitall(peers, requests, MPI_STATUSES_IGNORE);
    MPI_Group_free(&remote);
    MPI_Group_free(&world);
    check_other_side(comm);
}

COLLECTIVE_CASE(an_intercommunicator_is_duplicated_and_merged)
{
    int *order = untouched(ranks);
    MPI_Comm comm, made;

    if (ranks == 1)
        return;
    comm = two_sides();
    COLLECTIVE(MPI_Comm_dup, MPI_Comm_idup, comm, &made);
    CHECK_EQ(compared(comm, made), MPI_CONGRUENT);
    CHECK_EQ(compared(comm, WORLD), MPI_UNEQUAL);
    check_other_side(made);
    MPI_Intercomm_merge(comm, side_of(me), &made);
    check_peers(made, ranks, 0, 1);
    MPI_Intercomm_merge(comm, !side_of(me), &made);
    MPI_Allgather(&me, 1, MPI_INT, order, 1, MPI_INT, made);
    for (int i = 0; i < ranks; i++)
        CHECK_EQ(order[i], (i + low_ranks()) % ranks);
    MPI_Comm_free(&made);
    MPI_Comm_free(&comm);
}

CASE(an_intercommunicator_is_split_and_narrowed)
{
    int first = side_of(me) ? 0 : low_ranks(), rank, peers;
    MPI_Comm comm, made;
    MPI_Group even;

    if (ranks == 1)
        return;
    comm = two_sides();
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_remote_size(comm, &peers);
    MPI_Comm_split(comm, rank, 0, &made);
    CHECK_EQ(made == MPI_COMM_NULL, rank >= peers);
    if (rank < peers)
        check_peers(made, 1, first + rank, 0);
    even = every_other_rank(comm, 0);
    MPI_Comm_create(comm, even, &made);
    CHECK_EQ(made == MPI_COMM_NULL, rank % 2);
    if (rank % 2 == 0)
        check_peers(made, (peers + 1) / 2, first, 2);
    MPI_Group_free(&even);
    MPI_Comm_free(&comm);
}
