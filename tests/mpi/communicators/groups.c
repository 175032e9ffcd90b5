/* Groups, against lists of world ranks. */
#include "cases.h"

struct list {
    int size, ranks[MOST_RANKS];
};

static MPI_Group world;

static struct list range(int first, int end, int step)
{
    struct list list = {0};

    for (int rank = first; step > 0 ? rank < end : rank > end; rank += step)
        list.ranks[list.size++] = rank;
    return list;
}

static int place_in(const struct list *list, int rank)
{
    for (int i = 0; i < list->size; i++)
        if (list->ranks[i] == rank)
            return i;
    return MPI_UNDEFINED;
}

/* `start`, and then those of `from` that are, or are not, in `filter`. */
static struct list extended(struct list start, struct list from, struct list filter, bool inside)
{
    for (int i = 0; i < from.size; i++)
        if ((place_in(&filter, from.ranks[i]) != MPI_UNDEFINED) == inside)
            start.ranks[start.size++] = from.ranks[i];
    return start;
}

static MPI_Group group_of(struct list list)
{
    MPI_Group group;

    MPI_Group_incl(world, list.size, list.ranks, &group);
    return group;
}

static void check_and_free(MPI_Group group, struct list expected)
{
    int size, rank, *places = untouched(ranks);

    MPI_Group_size(group, &size);
    MPI_Group_rank(group, &rank);
    CHECK_EQ(size, expected.size);
    CHECK_EQ(rank, place_in(&expected, me));
    CHECK_EQ(group == MPI_GROUP_EMPTY, size == 0);
    MPI_Group_translate_ranks(world, ranks, ints(ranks, 0, 1), group, places);
    for (int i = 0; i < ranks; i++)
        CHECK_EQ(places[i], place_in(&expected, i));
    MPI_Group_free(&group);
    CHECK_EQ(group, MPI_GROUP_NULL);
}

CASE(including_and_excluding_keep_the_order_asked_for)
{
    struct list odd = range(1, ranks, 2), backwards = range(ranks - 1, -1, -2), none = {0};
    int evens[1][3] = {{0, ranks - 1, 2}}, falling[1][3] = {{ranks - 1, 0, -2}};
    MPI_Group group;

    MPI_Comm_group(WORLD, &world);
    check_and_free(group_of(backwards), backwards);
    check_and_free(group_of(none), none);
    MPI_Group_excl(world, odd.size, odd.ranks, &group);
    check_and_free(group, range(0, ranks, 2));
    MPI_Group_excl(world, 0, NULL, &group);
    check_and_free(group, range(0, ranks, 1));
    MPI_Group_range_incl(world, 1, falling, &group);
    check_and_free(group, backwards);
    MPI_Group_range_excl(world, 1, evens, &group);
    check_and_free(group, odd);
    MPI_Group_free(&world);
}

static void check_set_operations(struct list a, struct list b)
{
    MPI_Group first = group_of(a), second = group_of(b), group;
    struct list none = {0}, only_a = extended(none, a, b, false);
    int comparison;

    MPI_Group_union(first, second, &group);
    check_and_free(group, extended(a, b, a, false));
    MPI_Group_intersection(first, second, &group);
    check_and_free(group, extended(none, a, b, true));
    MPI_Group_difference(first, second, &group);
    check_and_free(group, only_a);
    MPI_Group_compare(first, second, &comparison);
    CHECK_EQ(comparison, only_a.size || a.size != b.size ? MPI_UNEQUAL
                         : memcmp(&a, &b, sizeof a) != 0 ? MPI_SIMILAR
                                                         : MPI_IDENT);
    MPI_Group_free(&first);
    MPI_Group_free(&second);
}

CASE(set_operations_follow_the_order_of_the_first_group)
{
    const struct list lists[] = {range(0, 0, 1), range(0, ranks, 1), range(ranks - 1, -1, -1),
                                 range(0, ranks, 2), range(ranks - 1, 0, -1)};

    MPI_Comm_group(WORLD, &world);
    for (int a = 0; a < LENGTH(lists); a++)
        for (int b = 0; b < LENGTH(lists); b++)
            check_set_operations(lists[a], lists[b]);
    MPI_Group_free(&world);
}

CASE(the_null_process_translates_to_itself)
{
    MPI_Group self;
    int found[2];

    MPI_Comm_group(WORLD, &world);
    MPI_Comm_group(MPI_COMM_SELF, &self);
    MPI_Group_translate_ranks(self, 2, (int[]){MPI_PROC_NULL, 0}, world, found);
    CHECK_INTS(found, MPI_PROC_NULL, me);
    MPI_Group_free(&self);
    MPI_Group_free(&world);
}
