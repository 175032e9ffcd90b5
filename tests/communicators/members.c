#include "members.h"

int members_find(struct members members, int world_rank)
{
    for (int i = 0; i < members.size; i++)
        if (members.ranks[i] == world_rank)
            return i;
    return MPJDEV_NO_RANK;
}

struct members members_at_random(uint64_t *state, int bound)
{
    struct members members = {0};

    for (uint64_t draws = random_below(state, 3 * (uint64_t)bound); draws; draws--) {
        int rank = (int)random_below(state, (uint64_t)bound);

        if (members_find(members, rank) == MPJDEV_NO_RANK)
            members.ranks[members.size++] = rank;
    }
    return members;
}

mpjdev_group_t group_of(struct members members)
{
    mpjdev_group_t world, group;

    ASSERT_OK(mpjdev_comm_group(WORLD, &world));
    ASSERT_OK(mpjdev_group_include(world, members.ranks, (size_t)members.size, &group));
    mpjdev_group_free(world);
    return group;
}

void assert_group(mpjdev_group_t group, struct members members)
{
    mpjdev_group_t world;
    int found;

    ASSERT_OK(mpjdev_comm_group(WORLD, &world));
    ASSERT_EQUAL(mpjdev_group_size(group), members.size);
    ASSERT_OK(mpjdev_group_id(group, &found));
    ASSERT_EQUAL(found, members_find(members, mpjdev_id(WORLD)));
    for (int rank = 0; rank < members.size; rank++) {
        ASSERT_OK(mpjdev_group_translate(group, &rank, 1, world, &found));
        ASSERT_EQUAL(found, members.ranks[rank]);
    }
    mpjdev_group_free(world);
    mpjdev_group_free(group);
}

void assert_comm(mpjdev_comm_t comm, struct members members)
{
    int own = mpjdev_id(WORLD), all[MOST_MEMBERS];
    mpjdev_group_t group;

    ASSERT_EQUAL(mpjdev_size(comm), members.size);
    ASSERT_EQUAL(mpjdev_id(comm), members_find(members, own));
    ASSERT_EQUAL(mpjdev_remote_size(comm), 0);
    ASSERT_OK(mpjdev_comm_group(comm, &group));
    ASSERT_OK(mpjdev_allgather(comm, &own, all, 1, MPJBUF_INT32));
    for (int rank = 0; rank < members.size; rank++)
        ASSERT_EQUAL(all[rank], members.ranks[rank]);
    ASSERT_OK(mpjdev_comm_free(comm));
    assert_group(group, members);
}

mpjdev_comm_t dup_of(mpjdev_comm_t comm)
{
    mpjdev_comm_t made;

    ASSERT_OK(mpjdev_comm_dup(comm, &made));
    return made;
}

mpjdev_comm_t split_of(mpjdev_comm_t comm, int color, int key)
{
    mpjdev_comm_t made;

    ASSERT_OK(mpjdev_comm_split(comm, color, key, &made));
    return made;
}

mpjdev_likeness_t likeness_of(mpjdev_comm_t a, mpjdev_comm_t b)
{
    mpjdev_likeness_t likeness;

    ASSERT_OK(mpjdev_comm_compare(a, b, &likeness));
    return likeness;
}

int sum_over(mpjdev_comm_t comm, int value)
{
    ASSERT_OK(mpjdev_allreduce(comm, &value, &value, 1, MPJBUF_INT32, MPJDEV_SUM));
    return value;
}

void send_on(mpjdev_comm_t comm, int value, int dest)
{
    ASSERT_OK(mpjdev_send_array(comm, &value, 1, MPJBUF_INT32, dest, TAG));
}

int receive_on(mpjdev_comm_t comm, int expected_source)
{
    mpjdev_status_t status;
    int value;

    ASSERT_OK(mpjdev_recv_array(comm, &value, 1, MPJBUF_INT32, MPJDEV_ANY_SOURCE, MPJDEV_ANY_TAG,
                                &status));
    ASSERT_EQUAL(status.source, expected_source);
    return value;
}
