/* Lists of world ranks: the naive model of a group, and how the suites compare one with it. */
#ifndef TESTS_MEMBERS_H
#define TESTS_MEMBERS_H

#include "traffic.h"

enum {
    MOST_MEMBERS = 8
};

struct members {
    int size;
    int ranks[MOST_MEMBERS];
};

/* Its place in the list, or MPJDEV_NO_RANK. */
int members_find(struct members members, int world_rank);

/* Some of the numbers below `bound`, perhaps none, in any order. */
struct members members_at_random(uint64_t *state, int bound);

/* The caller frees the group. */
mpjdev_group_t group_of(struct members members);

/* The group has just these members, in this order. It is freed. */
void assert_group(mpjdev_group_t group, struct members members);

/* So has the communicator, whose collectives reach just them. It is freed. */
void assert_comm(mpjdev_comm_t comm, struct members members);

mpjdev_comm_t dup_of(mpjdev_comm_t comm);
mpjdev_comm_t split_of(mpjdev_comm_t comm, int color, int key);
mpjdev_likeness_t likeness_of(mpjdev_comm_t a, mpjdev_comm_t b);
int sum_over(mpjdev_comm_t comm, int value);

void send_on(mpjdev_comm_t comm, int value, int dest);

/* Receives from any source with any tag. */
int receive_on(mpjdev_comm_t comm, int expected_source);

#endif
