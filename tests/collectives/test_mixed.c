/* Calls whose two sides are described differently, and arrays at absolute addresses. */
#include "traffic.h"

enum {
    MOST_RANKS = 17,
    WORDS = 3 * MOST_RANKS
};

/* A part is always two words: side by side, or as one item with a gap between them. */
struct shape {
    size_t count;
    mpjbuf_type_t type;
    int step, stride;
};

static struct shape shape_of(bool has_gap, mpjbuf_type_t gapped)
{
    return has_gap ? (struct shape){1, gapped, 2, 3} : (struct shape){2, MPJBUF_INT32, 1, 2};
}

/* Part p of `out` holds part `from_part` of rank `from_rank`, where -1 stands for p. It is wiped.
 */
static void assert_parts(int *out, struct shape shape, int parts, int from_rank, int from_part)
{
    int expected[WORDS] = {0};

    for (int word = 0; word < 2 * parts; word++) {
        int part = word / 2;

        expected[part * shape.stride + word % 2 * shape.step] =
            1000 * (from_rank < 0 ? part : from_rank) + 2 * from_part + word % 2 + 1;
    }
    for (int i = 0; i < WORDS; out[i++] = 0)
        ASSERT_EQUAL(out[i], expected[i]);
}

/* Each rank picks its own shapes, so some make the plain call. */
static void try_shapes(int rank, int size)
{
    uint64_t state = (uint64_t)rank + 1;
    mpjbuf_type_t gapped;

    ASSERT_OK(mpjbuf_type_vector(2, 1, 2, MPJBUF_INT32, &gapped));
    for (int round = 0; round < 12; round++) {
        struct shape a = shape_of(random_below(&state, 2), gapped),
                     b = shape_of(random_below(&state, 2), gapped);
        int in[WORDS] = {0}, out[WORDS] = {0}, root = round * 5 % size;
        mpjdev_request_t request;

        for (int word = 0; word < 2 * size; word++)
            in[word / 2 * a.stride + word % 2 * a.step] = 1000 * rank + word + 1;
        ASSERT_OK(mpjdev_igather_mixed(WORLD, in, a.count, a.type, out, b.count, b.type, root,
                                       MPJDEV_BLOCKING));
        assert_parts(out, b, rank == root ? size : 0, -1, 0);
        ASSERT_OK(mpjdev_iscatter_mixed(WORLD, in, a.count, a.type, out, b.count, b.type, root,
                                        MPJDEV_BLOCKING));
        assert_parts(out, b, 1, root, rank);
        ASSERT_OK(mpjdev_iallgather_mixed(WORLD, in, a.count, a.type, out, b.count, b.type,
                                          MPJDEV_BLOCKING));
        assert_parts(out, b, size, -1, 0);
        ASSERT_OK(
            mpjdev_ialltoall_mixed(WORLD, in, a.count, a.type, out, b.count, b.type, &request));
        ASSERT_OK(mpjdev_wait(&request, NULL));
        assert_parts(out, b, size, -1, rank);
    }
    mpjbuf_type_free(gapped);
}

JOB_TEST(parts_arrive_whatever_shape_each_end_gives_them, 1, .up_to_ranks = 3)
{
    try_shapes(rank, size);
}

JOB_TEST(so_they_do_along_the_tree_and_when_forwarded, MOST_RANKS)
{
    try_shapes(rank, size);
}

JOB_TEST(sides_of_different_sizes_are_refused, 2)
{
    int in[2] = {0}, out[4];

    ASSERT_FAILS(
        mpjdev_iallgather_mixed(WORLD, in, 1, MPJBUF_INT32, out, 2, MPJBUF_INT32, MPJDEV_BLOCKING),
        MPJ_EMISMATCH, "gives itself 1 int32, but takes 2");
    ASSERT_OK(mpjdev_barrier(WORLD));
}

JOB_TEST(packed_room_may_be_larger_than_its_part_but_not_smaller, 3)
{
    int in[] = {1, 2, 3}, out[2] = {0};
    mpjdev_parts_t parts = {(size_t[]){1, 1, 1}, (ptrdiff_t[]){0, 1, 2}, MPJBUF_INT32, NULL};

    ASSERT_OK(mpjdev_scatterv(WORLD, in, &parts, out, sizeof out, MPJBUF_PACKED, 1));
    ASSERT_EQUAL(out[0], rank + 1);
    ASSERT_EQUAL(out[1], 0);

    int result = mpjdev_scatterv(WORLD, in, &parts, out, rank ? sizeof out : 1, MPJBUF_PACKED, 1);
    if (!rank)
        ASSERT_FAILS(result, MPJ_EMISMATCH, "sent 4 bytes where 1");
}

static mpjbuf_type_t int_at(const int *address)
{
    mpjbuf_type_t type;

    ASSERT_OK(
        mpjbuf_type_hindexed_block(1, 1, &(ptrdiff_t){(ptrdiff_t)address}, MPJBUF_INT32, &type));
    return type;
}

JOB_TEST(two_arrays_at_null_are_not_one, 3)
{
    int own = rank + 1, all[3][3] = {{0}};
    mpjbuf_type_t in = int_at(&own), first = int_at(all[0]), second = int_at(all[1]);
    mpjdev_parts_t parts = {(size_t[]){1, 1, 1}, (ptrdiff_t[]){0, 1, 2}, second, NULL};

    ASSERT_OK(mpjdev_iallgather_mixed(WORLD, NULL, 1, in, NULL, 1, first, MPJDEV_BLOCKING));
    ASSERT_OK(mpjdev_allgatherv(WORLD, NULL, 1, in, NULL, &parts));
    const mpjbuf_type_t ints[] = {MPJBUF_INT32, MPJBUF_INT32, MPJBUF_INT32};
    const ptrdiff_t addresses[] = {(ptrdiff_t)&all[2][0], (ptrdiff_t)&all[2][1],
                                   (ptrdiff_t)&all[2][2]};
    ASSERT_OK(mpjdev_allgatherv(WORLD, NULL, 1, in, NULL,
                                &(mpjdev_parts_t){parts.counts, addresses, NULL, ints}));
    for (int i = 0; i < 3 * size; i++)
        ASSERT_EQUAL(all[i / size][i % size], i % size + 1);
    mpjbuf_type_free(in);
    mpjbuf_type_free(first);
    mpjbuf_type_free(second);
}
