/* Exchanges between neighbours, on random graphs that every rank draws alike. */
#include "traffic.h"

enum {
    MOST_EDGES = 16,
    ROOM = 6000 /* words for each part: enough to leave the short paths */
};

struct edge {
    int from, to; /* either may be MPJDEV_NO_RANK */
    size_t count;
};

struct ends {
    int ranks[MOST_EDGES];
    size_t counts[MOST_EDGES];
    ptrdiff_t places[MOST_EDGES];
    mpjdev_neighbors_t list;
};

static int end_at_random(uint64_t *state, int size)
{
    int rank = (int)random_below(state, (uint64_t)size + 1);

    return rank == size ? MPJDEV_NO_RANK : rank;
}

/* An edge's part lies at the place of its number. */
static void add_end(struct ends *ends, int other, int edge, size_t count)
{
    int i = ends->list.count;

    ends->ranks[i] = other;
    ends->counts[i] = count;
    ends->places[i] = (ptrdiff_t)edge * ROOM;
    ends->list =
        (mpjdev_neighbors_t){ends->ranks, i + 1, {ends->counts, ends->places, MPJBUF_INT32, NULL}};
}

static void exchange_at_random(int rank, int size, uint64_t *state, const int *in, int *out)
{
    struct edge edges[MOST_EDGES];
    struct ends dests = {0}, sources = {0};
    int count = (int)random_below(state, MOST_EDGES + 1);
    bool blocks = random_below(state, 2);
    mpjdev_request_t request = MPJDEV_REQUEST_NULL;

    for (int i = 0; i < count; i++) {
        edges[i].from = end_at_random(state, size);
        edges[i].to = end_at_random(state, size);
        edges[i].count = random_below(state, random_below(state, 3) ? 4 : ROOM);
        if (edges[i].from == rank)
            add_end(&dests, edges[i].to, i, edges[i].count);
        if (edges[i].to == rank)
            add_end(&sources, edges[i].from, i, edges[i].count);
    }
    if (blocks)
        ASSERT_OK(mpjdev_neighbor_exchange(WORLD, in, &dests.list, out, &sources.list));
    else
        ASSERT_OK(mpjdev_ineighbor_exchange(WORLD, in, &dests.list, out, &sources.list, &request));
    ASSERT_OK(mpjdev_wait(&request, NULL));
    for (int i = 0; i < MOST_EDGES * ROOM; out[i++] = 0) {
        const struct edge *edge = &edges[i / ROOM];
        bool arrives = i / ROOM < count && edge->to == rank && edge->from >= 0 &&
                       (size_t)(i % ROOM) < edge->count;

        ASSERT_EQUAL(out[i], arrives ? 10 * i + edge->from + 1 : 0);
    }
}

JOB_TEST(each_edge_carries_its_own_part_through_repeats_loops_and_loose_ends, 1, .up_to_ranks = 4)
{
    static int in[MOST_EDGES * ROOM], out[MOST_EDGES * ROOM];
    uint64_t state = 11;

    for (int i = 0; i < MOST_EDGES * ROOM; i++)
        in[i] = 10 * i + rank + 1;
    for (int round = 0; round < 40; round++)
        exchange_at_random(rank, size, &state, in, out);
}

JOB_TEST(a_ring_of_any_size_tells_left_from_right, 1, .up_to_ranks = 3)
{
    int left = (rank + size - 1) % size, right = (rank + 1) % size;
    int in[] = {10 * rank + 1, 10 * rank + 2}, out[2];
    mpjdev_parts_t parts = {(size_t[]){1, 1}, (ptrdiff_t[]){0, 1}, MPJBUF_INT32, NULL};

    ASSERT_OK(mpjdev_neighbor_exchange(WORLD, in,
                                       &(mpjdev_neighbors_t){(int[]){right, left}, 2, parts}, out,
                                       &(mpjdev_neighbors_t){(int[]){left, right}, 2, parts}));
    ASSERT_EQUAL(out[0], 10 * left + 1);
    ASSERT_EQUAL(out[1], 10 * right + 2);
}

JOB_TEST(a_bad_list_is_refused_and_a_source_that_sends_nothing_is_noticed, 2)
{
    mpjdev_parts_t parts = {(size_t[]){1}, (ptrdiff_t[]){0}, MPJBUF_INT32, NULL};
    mpjdev_neighbors_t none = {0}, beyond = {&size, 1, parts},
                       other = {(int[]){1 - rank}, 1, parts};
    int value = 0;

    ASSERT_FAILS(mpjdev_neighbor_exchange(WORLD, &value, &beyond, NULL, &none), MPJ_EINVAL,
                 "destination is rank 2");
    ASSERT_FAILS(mpjdev_neighbor_exchange(WORLD, NULL, &none, &value, NULL), MPJ_EINVAL, "source");
    if (rank) {
        ASSERT_FAILS(mpjdev_neighbor_exchange(WORLD, NULL, &none, &value, &other), MPJ_EMISMATCH,
                     "disagree");
        nudge(0);
    } else {
        ASSERT_OK(mpjdev_neighbor_exchange(WORLD, NULL, &none, NULL, &none));
        await_nudge(1);
    }
}
