/* Collectives between two groups: for every cut, the world's ranks below it and the rest. */
#include "traffic.h"

#include <stdlib.h>

enum {
    MOST_RANKS = 6,
    UNTOUCHED = -1
};

struct sides {
    mpjdev_comm_t inter;
    bool is_low;
    int rank, size, first; /* `first` is a world rank */
    int other_size, other_first;
};

static struct sides sides_at(int cut)
{
    int rank = mpjdev_id(WORLD), size = mpjdev_size(WORLD);
    struct sides low = {NULL, true, rank, cut, 0, size - cut, cut},
                 high = {NULL, false, rank - cut, size - cut, cut, cut, 0};
    struct sides sides = rank < cut ? low : high;
    mpjdev_comm_t own;

    ASSERT_OK(mpjdev_comm_split(WORLD, sides.is_low, 0, &own));
    ASSERT_OK(mpjdev_intercomm_new(own, 0, WORLD, sides.other_first, TAG, &sides.inter));
    ASSERT_OK(mpjdev_comm_free(own));
    return sides;
}

/* What this rank calls the root with that world rank. */
static int root_for(const struct sides *sides, int root)
{
    if (root == sides->first + sides->rank)
        return MPJDEV_ROOT;
    return root >= sides->first && root < sides->first + sides->size ? MPJDEV_NO_RANK
                                                                     : root - sides->other_first;
}

static void for_each_root(void (*trial)(const struct sides *, int world_root, int root))
{
    for (int cut = 1; cut < mpjdev_size(WORLD); cut++) {
        struct sides sides = sides_at(cut);

        for (int root = 0; root < mpjdev_size(WORLD); root++)
            trial(&sides, root, root_for(&sides, root));
        ASSERT_OK(mpjdev_comm_free(sides.inter));
    }
}

static void move_with_root(const struct sides *sides, int world_root, int root)
{
    int own = sides->first + sides->rank, value = root == MPJDEV_ROOT ? own : UNTOUCHED,
        all[MOST_RANKS] = {0};
    size_t counts[MOST_RANKS];
    ptrdiff_t places[MOST_RANKS];
    mpjdev_parts_t backwards = {counts, places, MPJBUF_INT32, NULL};
    mpjdev_request_t request;

    for (int i = 0; i < sides->other_size; i++)
        counts[i] = 1, places[i] = sides->other_size - 1 - i;
    ASSERT_OK(mpjdev_ibcast_array(sides->inter, &value, 1, MPJBUF_INT32, root, &request));
    ASSERT_OK(mpjdev_wait(&request, NULL));
    ASSERT_EQUAL(value, root == MPJDEV_NO_RANK ? UNTOUCHED : world_root);

    ASSERT_OK(mpjdev_gather_array(sides->inter, &own, all, 1, MPJBUF_INT32, root));
    for (int i = 0; i < sides->other_size; i++)
        ASSERT_EQUAL(all[i], root == MPJDEV_ROOT ? sides->other_first + i : 0);
    value = UNTOUCHED;
    ASSERT_OK(mpjdev_scatterv(sides->inter, all, &backwards, &value, 1, MPJBUF_INT32, root));
    ASSERT_EQUAL(value, root >= 0 ? sides->first + sides->size - 1 - sides->rank : UNTOUCHED);

    ASSERT_OK(
        mpjdev_gatherv(sides->inter, &(int){2 * value}, 1, MPJBUF_INT32, all, &backwards, root));
    ASSERT_OK(mpjdev_scatter_array(sides->inter, all, &value, 1, MPJBUF_INT32, root));
    ASSERT_EQUAL(value, root >= 0 ? 2 * own : UNTOUCHED);
}

JOB_TEST(arrays_move_between_any_root_and_the_other_group, 2, .up_to_ranks = 5)
{
    for_each_root(move_with_root);
}

static int int_in(mpjbuf_t *buf)
{
    int32_t value;

    ASSERT_OK(mpjbuf_read_section(buf, &value, 1, NULL));
    return value;
}

static void move_buffers(const struct sides *sides, int world_root, int root)
{
    mpjbuf_t *own, *all[MOST_RANKS];

    ASSERT_OK(mpjbuf_new(0, &own));
    for (int i = 0; i < sides->other_size; i++)
        ASSERT_OK(mpjbuf_new(0, &all[i]));
    mpjbuf_write_section(own, &(int32_t){sides->first + sides->rank}, 1);
    ASSERT_OK(mpjbuf_commit(own));
    ASSERT_OK(mpjdev_gather(sides->inter, root >= 0 ? own : NULL, all, root));
    for (int i = 0; root == MPJDEV_ROOT && i < sides->other_size; i++)
        ASSERT_EQUAL(int_in(all[i]), sides->other_first + i);
    ASSERT_OK(mpjdev_bcast(sides->inter, root == MPJDEV_NO_RANK ? NULL : own, root));
    ASSERT_EQUAL(int_in(own), root >= 0 ? world_root : sides->first + sides->rank);
    ASSERT_OK(mpjdev_scatter(sides->inter, all, own, root));
    if (root >= 0)
        ASSERT_EQUAL(int_in(own), sides->first + sides->rank);
    mpjbuf_free(own);
    for (int i = 0; i < sides->other_size; i++)
        mpjbuf_free(all[i]);
}

JOB_TEST(so_do_whole_buffers, 4)
{
    for_each_root(move_buffers);
}

/* The low group's parts have one int, and the high group's two. */
JOB_TEST(each_rank_gets_the_parts_of_the_other_group_whatever_their_size, 5)
{
    for (int cut = 1; cut < size; cut++) {
        struct sides sides = sides_at(cut);
        size_t given = sides.is_low ? 1 : 2, taken = 3 - given, counts[2][MOST_RANKS];
        ptrdiff_t places[2][MOST_RANKS];
        int in[2 * MOST_RANKS], out[4][2 * MOST_RANKS];
        mpjdev_parts_t sent = {counts[0], places[0], MPJBUF_INT32, NULL},
                       received = {counts[1], places[1], MPJBUF_INT32, NULL};
        mpjdev_request_t requests[4];

        for (size_t i = 0; i < MOST_RANKS; i++) {
            counts[0][i] = given, places[0][i] = (ptrdiff_t)(i * given);
            counts[1][i] = taken, places[1][i] = (ptrdiff_t)(i * taken);
        }
        for (int i = 0; i < 2 * MOST_RANKS; i++)
            in[i] = 100 * rank + i;
        ASSERT_OK(mpjdev_iallgather_mixed(sides.inter, in, given, MPJBUF_INT32, out[0], taken,
                                          MPJBUF_INT32, &requests[0]));
        ASSERT_OK(mpjdev_iallgatherv(sides.inter, in, given, MPJBUF_INT32, out[1], &received,
                                     &requests[1]));
        ASSERT_OK(mpjdev_ialltoall_mixed(sides.inter, in, given, MPJBUF_INT32, out[2], taken,
                                         MPJBUF_INT32, &requests[2]));
        ASSERT_OK(mpjdev_ialltoallv(sides.inter, in, &sent, out[3], &received, &requests[3]));
        ASSERT_OK(mpjdev_comm_free(sides.inter));
        ASSERT_OK(mpjdev_wait_all(requests, 4, NULL));
        for (int call = 0, each = (int)taken; call < 4; call++)
            for (int i = 0; i < sides.other_size * each; i++)
                ASSERT_EQUAL(out[call][i], 100 * (sides.other_first + i / each) + i % each +
                                               (call < 2 ? 0 : sides.rank * each));
    }
}

/* ---- Reductions ---- */

/* It neither commutes nor associates, so its result shows the bracketing. */
static uint32_t mix(uint32_t lower, uint32_t upper)
{
    return 3 * lower + 5 * upper + 1;
}

static void mix_all(const void *in, void *inout, size_t count, mpjbuf_type_t type, void *context)
{
    (void)type, (void)context;
    for (size_t i = 0; i < count; i++)
        ((uint32_t *)inout)[i] = mix(((const uint32_t *)in)[i], ((uint32_t *)inout)[i]);
}

static uint32_t word_of(int world_rank, size_t index)
{
    return (uint32_t)(world_rank + 1) * 2654435761U + (uint32_t)index;
}

static uint32_t reduced(mpjdev_op_t op, int first, int count, size_t index)
{
    int lower = 1;

    if (count == 1)
        return word_of(first, index);
    while (2 * lower < count)
        lower *= 2;

    uint32_t a = reduced(op, first, lower, index),
             b = reduced(op, first + lower, count - lower, index);
    return op == MPJDEV_SUM ? a + b : mix(a, b);
}

/* It also wipes them, for the next call. */
static void assert_reduced(const struct sides *sides, mpjdev_op_t op, uint32_t *out, size_t first,
                           size_t count)
{
    for (size_t i = 0; i < count; out[i++] = 0)
        ASSERT_EQUAL(out[i], reduced(op, sides->other_first, sides->other_size, first + i));
    ASSERT_EQUAL(out[count], 0);
}

static void reduce_every_way(const struct sides *sides, mpjdev_op_t op, size_t total)
{
    uint32_t *in = calloc(total + 1, sizeof *in), *out = calloc(total + 1, sizeof *out);
    size_t each = total / (size_t)sides->size, counts[MOST_RANKS] = {0};
    int root = root_for(sides, (int)(total + (size_t)mpjdev_size(WORLD) / 2) % mpjdev_size(WORLD));
    mpjdev_request_t request;

    for (size_t i = 0; i < total; i++)
        in[i] = word_of(sides->first + sides->rank, i);
    ASSERT_OK(mpjdev_allreduce(sides->inter, in, out, total, MPJBUF_UINT32, op));
    assert_reduced(sides, op, out, 0, total);
    ASSERT_OK(
        mpjdev_reduce(sides->inter, root >= 0 ? in : NULL, out, total, MPJBUF_UINT32, op, root));
    assert_reduced(sides, op, out, 0, root == MPJDEV_ROOT ? total : 0);
    ASSERT_OK(mpjdev_reduce_scatter(sides->inter, in, out, each, MPJBUF_UINT32, op));
    assert_reduced(sides, op, out, (size_t)sides->rank * each, each);

    counts[0] = total / 3;
    counts[sides->size - 1] += total - total / 3;
    size_t own = counts[sides->rank];
    ASSERT_OK(mpjdev_ireduce_scatterv(sides->inter, in, out, counts, MPJBUF_UINT32, op, &request));
    memset(counts, 0xff, sizeof counts);
    ASSERT_OK(mpjdev_wait(&request, NULL));
    assert_reduced(sides, op, out, sides->rank ? total / 3 : 0, own);
    free(in);
    free(out);
}

JOB_TEST(each_group_gets_the_reduction_of_the_other_in_the_fixed_bracketing, 6)
{
    static const size_t totals[] = {0, 60, 150000}; /* which any group's size divides */
    mpjdev_op_t op;

    ASSERT_OK(mpjdev_op_new(mix_all, NULL, 0, &op));
    for (int cut = 1; cut < size; cut++) {
        struct sides sides = sides_at(cut);

        for (size_t i = 0; i < 2 * COUNT_OF(totals); i++)
            reduce_every_way(&sides, i % 2 ? op : MPJDEV_SUM, totals[i / 2]);
    }
    mpjdev_op_free(op);
}

JOB_TEST(a_bad_root_is_refused_and_groups_that_disagree_are_told, 4)
{
    struct sides sides = sides_at(1);
    int in[2] = {0}, out[2];

    ASSERT_FAILS(mpjdev_bcast_array(sides.inter, in, 1, MPJBUF_INT32, sides.other_size), MPJ_EINVAL,
                 "MPJDEV_ROOT");
    ASSERT_FAILS(mpjdev_bcast_array(WORLD, in, 1, MPJBUF_INT32, MPJDEV_ROOT), MPJ_EINVAL, "root");
    ASSERT_FAILS(
        mpjdev_allreduce(sides.inter, in, out, sides.is_low ? 1 : 2, MPJBUF_INT32, MPJDEV_SUM),
        MPJ_EMISMATCH, "disagree");
    ASSERT_OK(mpjdev_barrier(WORLD));
}
