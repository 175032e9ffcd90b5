/* Intercommunicators, mostly between the even and the odd ranks of five, each side in reverse. */
#include "members.h"

static const struct members sides[] = {{3, {4, 2, 0}}, {2, {3, 1}}};

/* The leaders are world ranks 2 and 1. The other ranks' bridge must be ignored. */
static mpjdev_comm_t evens_and_odds(int rank)
{
    mpjdev_comm_t side = split_of(WORLD, rank % 2, -rank), inter;
    bool leads = mpjdev_id(side) == 1;

    ASSERT_OK(mpjdev_intercomm_new(side, 1, leads ? WORLD : MPJDEV_COMM_NULL, leads ? 3 - rank : -9,
                                   TAG, &inter));
    ASSERT_OK(mpjdev_comm_free(side));
    return inter;
}

static void assert_sides(mpjdev_comm_t inter, int rank)
{
    mpjdev_group_t group;

    ASSERT_EQUAL(mpjdev_id(inter), members_find(sides[rank % 2], rank));
    ASSERT_EQUAL(mpjdev_size(inter), sides[rank % 2].size);
    ASSERT_EQUAL(mpjdev_remote_size(inter), sides[1 - rank % 2].size);
    ASSERT_OK(mpjdev_comm_group(inter, &group));
    assert_group(group, sides[rank % 2]);
    ASSERT_OK(mpjdev_comm_remote_group(inter, &group));
    assert_group(group, sides[1 - rank % 2]);
}

JOB_TEST(sends_probes_and_receives_name_ranks_of_the_other_group, 5)
{
    mpjdev_comm_t inter = evens_and_odds(rank);
    struct members remote = sides[1 - rank % 2];
    mpjdev_status_t status;
    unsigned heard = 0;

    assert_sides(inter, rank);
    ASSERT_FAILS(mpjdev_send_array(inter, &rank, 1, MPJBUF_INT32, remote.size, TAG), MPJ_EINVAL,
                 "rank");
    for (int i = 0; i < remote.size; i++)
        send_on(inter, 10 * rank + remote.ranks[i], i);
    for (int i = 0; i < remote.size; i++) {
        ASSERT_OK(mpjdev_probe(inter, MPJDEV_ANY_SOURCE, TAG, &status));
        ASSERT_EQUAL(receive_on(inter, status.source), 10 * remote.ranks[status.source] + rank);
        heard |= 1U << status.source;
    }
    ASSERT_EQUAL(heard, (1U << remote.size) - 1);
}

JOB_TEST(a_barrier_waits_for_both_groups, 5)
{
    mpjdev_comm_t inter = evens_and_odds(rank);

    for (int late = 0; late < size; late++) {
        mpjdev_request_t request;

        if (rank == late) {
            for (int other = 1; other < size; other++)
                await_nudge((late + other) % size);
            ASSERT_OK(mpjdev_barrier(inter));
            continue;
        }
        ASSERT_OK(mpjdev_ibarrier(inter, &request));
        ASSERT_EQUAL(mpjdev_wait_for(&request, 0.01, NULL), MPJ_ETIMEOUT);
        nudge(late);
        ASSERT_OK(mpjdev_wait(&request, NULL));
    }
}

JOB_TEST(a_dup_has_the_same_sides_and_its_own_traffic, 5)
{
    mpjdev_comm_t inter = evens_and_odds(rank), copy = dup_of(inter);

    assert_sides(copy, rank);
    if (!mpjdev_id(inter)) {
        send_on(inter, 1, 0);
        send_on(copy, 2, 0);
        ASSERT_EQUAL(receive_on(copy, 0), 2);
        ASSERT_EQUAL(receive_on(inter, 0), 1);
    }
    ASSERT_OK(mpjdev_comm_free(inter));
    ASSERT_OK(mpjdev_barrier(copy));
}

JOB_TEST(so_has_a_nonblocking_one, 5)
{
    mpjdev_comm_t inter = evens_and_odds(rank), copy;
    mpjdev_request_t request;
    int sum;

    ASSERT_OK(mpjdev_comm_idup(inter, &copy, &request));
    ASSERT_OK(mpjdev_comm_free(inter));
    ASSERT_OK(mpjdev_wait(&request, NULL));
    assert_sides(copy, rank);
    ASSERT_OK(mpjdev_allreduce(copy, &rank, &sum, 1, MPJBUF_INT32, MPJDEV_SUM));
    ASSERT_EQUAL(sum, rank % 2 ? 6 : 4);
}

/* It is null unless it would have this rank, and some other side. It is freed. */
static void assert_inter(mpjdev_comm_t inter, struct members own, struct members remote)
{
    int rank = mpjdev_id(WORLD), all[MOST_MEMBERS];
    mpjdev_group_t group;

    ASSERT_EQUAL(inter != NULL, members_find(own, rank) >= 0 && remote.size);
    if (!inter)
        return;
    ASSERT_OK(mpjdev_comm_group(inter, &group));
    assert_group(group, own);
    ASSERT_EQUAL(mpjdev_remote_size(inter), remote.size);
    ASSERT_OK(mpjdev_allgather(inter, &rank, all, 1, MPJBUF_INT32));
    for (int i = 0; i < remote.size; i++)
        ASSERT_EQUAL(all[i], remote.ranks[i]);
    ASSERT_OK(mpjdev_comm_free(inter));
}

static struct members those_with(struct members members, int parity)
{
    struct members chosen = {0};

    for (int i = 0; i < members.size; i++)
        if (members.ranks[i] % 2 == parity)
            chosen.ranks[chosen.size++] = members.ranks[i];
    return chosen;
}

JOB_TEST(a_split_or_a_group_on_each_side_joins_those_that_belong_together, 5)
{
    mpjdev_comm_t inter = evens_and_odds(rank), made;
    uint64_t state = 3;

    for (int round = 0; round < 40; round++) {
        struct members chosen = members_at_random(&state, size), rest = {0};

        for (int other = size - 1; other >= 0; other--)
            if (members_find(chosen, other) < 0)
                rest.ranks[rest.size++] = other;

        int key = members_find(chosen, rank);
        struct members alike = key < 0 ? rest : chosen;
        assert_inter(split_of(inter, key < 0, key), those_with(alike, rank % 2),
                     those_with(alike, 1 - rank % 2));

        mpjdev_group_t group = group_of(those_with(chosen, rank % 2));
        ASSERT_OK(mpjdev_comm_from_group(inter, group, &made));
        assert_inter(made, those_with(chosen, rank % 2), those_with(chosen, 1 - rank % 2));
        mpjdev_group_free(group);
    }
}

static mpjdev_comm_t merged(mpjdev_comm_t inter, bool high)
{
    mpjdev_comm_t made;

    ASSERT_OK(mpjdev_intercomm_merge(inter, high, &made));
    return made;
}

JOB_TEST(a_merge_puts_the_high_group_last, 5)
{
    static const struct members evens_first = {5, {4, 2, 0, 3, 1}},
                                odds_first = {5, {3, 1, 4, 2, 0}};
    mpjdev_comm_t inter = evens_and_odds(rank), tied = merged(inter, true);
    int first = rank;

    assert_comm(merged(inter, rank % 2 == 1), evens_first);
    assert_comm(merged(inter, rank % 2 == 0), odds_first);
    ASSERT_OK(mpjdev_comm_free(inter));
    ASSERT_OK(mpjdev_bcast_array(tied, &first, 1, MPJBUF_INT32, 0));
    assert_comm(tied, first % 2 ? odds_first : evens_first);
}

JOB_TEST(comparing_looks_at_both_groups, 5)
{
    mpjdev_comm_t inter = evens_and_odds(rank), other;
    mpjdev_comm_t side = split_of(WORLD, rank % 2, rank % 2 ? rank : -rank);

    ASSERT_OK(mpjdev_intercomm_new(side, 0, WORLD, rank % 2 ? 4 : 1, TAG, &other));
    ASSERT_EQUAL(likeness_of(inter, inter), MPJDEV_IDENTICAL);
    ASSERT_EQUAL(likeness_of(inter, dup_of(inter)), MPJDEV_CONGRUENT);
    ASSERT_EQUAL(likeness_of(inter, other), MPJDEV_SIMILAR);
    ASSERT_EQUAL(likeness_of(inter, side), MPJDEV_UNEQUAL);
    ASSERT_EQUAL(likeness_of(inter, WORLD), MPJDEV_UNEQUAL);
}

JOB_TEST(calls_that_need_one_group_or_two_refuse_the_other_kind, 5)
{
    mpjdev_comm_t inter = evens_and_odds(rank), made;

    ASSERT_FAILS(mpjdev_scan(inter, &rank, &rank, 1, MPJBUF_INT32, MPJDEV_SUM), MPJ_EINVAL,
                 "merge");
    ASSERT_FAILS(mpjdev_intercomm_new(inter, 0, WORLD, 0, TAG, &made), MPJ_EINVAL, "merge");
    ASSERT_FAILS(mpjdev_intercomm_merge(WORLD, false, &made), MPJ_EINVAL, "intercommunicator");
    ASSERT_OK(mpjdev_barrier(inter));
}

JOB_TEST(overlapping_groups_are_refused_on_every_rank, 3)
{
    mpjdev_comm_t made = WORLD;

    ASSERT_FAILS(mpjdev_intercomm_new(WORLD, 1, WORLD, 1, TAG, &made), MPJ_EINVAL, "in common");
    ck_assert_ptr_null(made);
    ASSERT_EQUAL(sum_over(WORLD, 1), size);
}

JOB_TEST(a_bad_leader_fails_its_whole_group, 4)
{
    mpjdev_comm_t side = split_of(WORLD, rank % 2, 0), made = WORLD;
    int code = mpjdev_id(side) ? MPJ_EPEER : MPJ_EINVAL;

    ASSERT_FAILS(mpjdev_intercomm_new(side, 2, WORLD, 0, TAG, &made), MPJ_EINVAL, "leader");
    ASSERT_EQUAL(mpjdev_intercomm_new(side, 0, WORLD, size, TAG, &made), code);
    ASSERT_EQUAL(mpjdev_intercomm_new(side, 0, MPJDEV_COMM_NULL, 0, TAG, &made), code);
    ASSERT_EQUAL(mpjdev_intercomm_new(side, 0, WORLD, 1 - rank % 2, -1, &made), code);
    ck_assert_int_lt(mpjdev_intercomm_new(side, 0, WORLD, MPJDEV_NO_RANK, TAG, &made), 0);
    ck_assert_ptr_null(made);
    ASSERT_EQUAL(sum_over(side, 1), 2);
}

JOB_TEST(a_remote_leader_that_has_gone_fails_the_whole_group, 3)
{
    mpjdev_comm_t side = split_of(WORLD, rank / 2, 0), made;

    if (rank < 2)
        ASSERT_EQUAL(mpjdev_intercomm_new(side, 0, WORLD, 2, TAG, &made), MPJ_EPEER);
}
