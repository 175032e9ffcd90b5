/* Every algorithm against a naive model, for many sizes of job and spreads over hosts. */
#include "walker.h"

#include <stdlib.h>
#include <suite.h>

#define GAP UINT64_C(0xdeadbeefdeadbeef)

static const enum call_kind kinds[] = {
    CALL_BARRIER, CALL_BCAST,     CALL_GATHER,         CALL_SCATTER, CALL_ALLGATHER, CALL_ALLTOALL,
    CALL_REDUCE,  CALL_ALLREDUCE, CALL_REDUCE_SCATTER, CALL_SCAN,    CALL_EXSCAN,
};

struct trial {
    enum call_kind kind;
    struct placement placement;
    int root;
    size_t count, stride; /* items are one uint64 each, `stride` apart */
    bool in_place, by_user;
};

/* Neither commutative nor associative, so that it shows the order and the bracketing. */
static uint64_t mix(uint64_t lower, uint64_t upper)
{
    return (lower ^ lower >> 29) * 0x9e3779b97f4a7c15 + (upper ^ upper << 7) * 3;
}

static void mix_items(const void *in, void *inout, size_t count, mpjbuf_type_t type, void *context)
{
    size_t stride = *(const size_t *)context;

    (void)type;
    for (size_t i = 0; i < count * stride; i += stride)
        ((uint64_t *)inout)[i] = mix(((const uint64_t *)in)[i], ((uint64_t *)inout)[i]);
}

static uint64_t given(int rank, size_t index)
{
    return mix((uint64_t)rank + 1, index);
}

static uint64_t reduced(const struct trial *trial, int first, int end, size_t index)
{
    int half = 1;

    if (end - first == 1)
        return given(first, index);
    while (2 * half < end - first)
        half *= 2;

    uint64_t lower = reduced(trial, first, first + half, index),
             upper = reduced(trial, first + half, end, index);
    return trial->by_user ? mix(lower, upper) : lower + upper;
}

static bool has_parts_in(enum call_kind kind)
{
    return kind == CALL_SCATTER || kind == CALL_ALLTOALL || kind == CALL_REDUCE_SCATTER;
}

static bool has_parts_out(enum call_kind kind)
{
    return kind == CALL_GATHER || kind == CALL_ALLGATHER || kind == CALL_ALLTOALL;
}

static size_t length_out(const struct trial *trial, int rank)
{
    bool only_root = trial->kind == CALL_GATHER || trial->kind == CALL_REDUCE;

    if (trial->kind == CALL_BARRIER || (only_root && rank != trial->root) ||
        (trial->kind == CALL_EXSCAN && !rank))
        return 0;
    return trial->count * (has_parts_out(trial->kind) ? (size_t)trial->placement.size : 1);
}

static uint64_t expected(const struct trial *trial, int rank, size_t index)
{
    size_t count = trial->count, own_part = (size_t)rank * count + index % count;
    int size = trial->placement.size;

    switch (trial->kind) {
    case CALL_BCAST:
        return given(trial->root, index);
    case CALL_SCATTER:
        return given(trial->root, own_part);
    case CALL_GATHER:
    case CALL_ALLGATHER:
        return given((int)(index / count), index % count);
    case CALL_ALLTOALL:
        return given((int)(index / count), own_part);
    case CALL_REDUCE_SCATTER:
        return reduced(trial, 0, size, own_part);
    case CALL_SCAN:
    case CALL_EXSCAN:
        return reduced(trial, 0, rank + (trial->kind == CALL_SCAN), index);
    default:
        return reduced(trial, 0, size, index);
    }
}

static uint64_t *array_of_gaps(size_t length)
{
    uint64_t *array = malloc((length + 1) * sizeof *array);

    for (size_t i = 0; i <= length; i++)
        array[i] = GAP;
    return array;
}

static struct call prepare(const struct trial *trial, int rank, mpjbuf_type_t type, mpjdev_op_t op)
{
    enum call_kind kind = trial->kind;
    size_t all = trial->count * (size_t)trial->placement.size;
    size_t in_length = has_parts_in(kind) ? all : trial->count,
           room = has_parts_out(kind) ? all : in_length;
    bool only_at_root = kind == CALL_GATHER || kind == CALL_SCATTER;
    bool in_place =
        kind == CALL_BCAST || (trial->in_place && (!only_at_root || rank == trial->root));
    uint64_t *out = array_of_gaps(room * trial->stride),
             *in = in_place ? out : array_of_gaps(room * trial->stride);
    size_t first =
        in_place && has_parts_out(kind) && !has_parts_in(kind) ? (size_t)rank * trial->count : 0;

    for (size_t i = 0; i < in_length; i++)
        in[(first + i) * trial->stride] = given(rank, i);
    return call_of(kind, trial->placement.size, trial->root, in, out, trial->count, type, op);
}

static void assert_result(const struct trial *trial, int rank, const struct call *call)
{
    const uint64_t *out = (const void *)call->out.items.base;
    size_t first = trial->kind == CALL_SCATTER && call->in_place ? (size_t)rank * trial->count : 0;
    size_t length = length_out(trial, rank);

    /* Long results are sampled, but differently on each rank. */
    for (size_t i = length < 500 ? 0 : (size_t)rank % 97; i < length; i += length < 500 ? 1 : 97) {
        const uint64_t *item = &out[(first + i) * trial->stride];

        if (*item != expected(trial, rank, i) || (trial->stride > 1 && item[1] != GAP))
            ck_abort_msg("%s of %zu on %d ranks (%d a host): item %zu is wrong on rank %d",
                         call_name(trial->kind), trial->count, trial->placement.size,
                         trial->placement.per_host, i, rank);
    }
}

static void run(struct trial trial)
{
    struct call *calls = calloc((size_t)trial.placement.size, sizeof *calls);
    mpjdev_op_t op = trial.kind >= CALL_REDUCE ? MPJDEV_SUM : NULL;
    struct traffic traffic;
    mpjbuf_type_t type;

    ASSERT_OK(mpjbuf_type_resized(MPJBUF_UINT64, 0, (ptrdiff_t)(8 * trial.stride), &type));
    if (op && trial.by_user)
        ASSERT_OK(mpjdev_op_new(mix_items, &trial.stride, 0, &op));
    for (int rank = 0; rank < trial.placement.size; rank++)
        calls[rank] = prepare(&trial, rank, type, op);

    const char *trouble = walk(trial.placement, calls, true, &traffic);
    if (trouble)
        ck_abort_msg("%s of %zu on %d ranks (%d a host): %s", call_name(trial.kind), trial.count,
                     trial.placement.size, trial.placement.per_host, trouble);
    for (int rank = 0; rank < trial.placement.size; rank++) {
        assert_result(&trial, rank, &calls[rank]);
        if (!calls[rank].in_place)
            free(calls[rank].in.items.base);
        free(calls[rank].out.items.base);
    }
    mpjdev_op_free(op);
    mpjbuf_type_free(type);
    free(calls);
}

static struct trial random_trial(enum call_kind kind, int size, uint64_t *seed)
{
    static const int spreads[] = {1000, 1000, 1, 2, 3, 4, 6, 16, -2, -5};
    size_t most = (size_t)600000 / (size_t)size /
                  (has_parts_in(kind) || has_parts_out(kind) ? (size_t)size : 1);
    struct trial trial = {.kind = kind, .placement = {size, spreads[random_below(seed, 10)]}};

    trial.root = is_rooted(kind) ? (int)random_below(seed, (uint64_t)size) : -1;
    trial.count = random_below(seed, most + 2);
    trial.count >>= random_below(seed, 12);
    if (kind == CALL_BARRIER)
        trial.count = 0;
    trial.stride = 1 + random_below(seed, 2);
    trial.in_place = random_below(seed, 2);
    trial.by_user = random_below(seed, 2);
    return trial;
}

LOOP_TEST(plans_agree_with_the_model, COUNT_OF(kinds))
{
    uint64_t seed = (uint64_t)_i;

    for (int size = 1; size <= 20; size++)
        for (int round = 0; round < 12; round++)
            run(random_trial(kinds[_i], size, &seed));
    for (int round = 0; round < 40; round++)
        run(random_trial(kinds[_i], 21 + (int)random_below(&seed, round % 8 ? 60 : 520), &seed));
}

static struct traffic traffic_of(enum call_kind kind, struct placement placement, size_t count)
{
    struct traffic traffic;

    ck_assert_ptr_null(walk_dry(kind, placement, count, &traffic));
    return traffic;
}

LOOP_TEST(short_collectives_have_logarithmic_depth, COUNT_OF(kinds))
{
    struct traffic traffic =
        traffic_of(kinds[_i], (struct placement){512, 16}, kinds[_i] != CALL_BARRIER);

    ck_assert_uint_le(traffic.depth, kinds[_i] >= CALL_SCAN ? 11 : 9);
    if (kinds[_i] != CALL_REDUCE_SCATTER)
        ck_assert_uint_le(traffic.most_messages, 32);
}

TEST(short_data_crosses_to_or_from_each_host_once)
{
    ck_assert_uint_eq(traffic_of(CALL_BCAST, (struct placement){600, 6}, 1).crossing_messages, 99);
    ck_assert_uint_eq(traffic_of(CALL_BCAST, (struct placement){600, -7}, 1).crossing_messages, 6);
    ck_assert_uint_eq(traffic_of(CALL_REDUCE, (struct placement){512, 16}, 1).crossing_messages,
                      31);
}
