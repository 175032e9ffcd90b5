/* Every collective on arrays, against the model. */
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>

/* Each form and shape, in place and not, blocking and not. */
static void try_every_variant(enum kind kind, size_t count, uint64_t *state)
{
    for (int i = 0; i < (kind < BCAST ? FORM_COUNT : 1) * SHAPE_COUNT * 4; i++) {
        struct choices is = choices_at_random(kind, count, state);

        is.in_place = i & 1;
        is.nonblocking = i & 2;
        is.shape = (enum shape)(i / 4 % SHAPE_COUNT);
        is.form = (enum form)(i / 4 / SHAPE_COUNT);
        trial_run(is);
    }
}

static void try_every_root(enum kind kind, size_t count, int size, uint64_t *state)
{
    for (int root = 0; root < size; root++) {
        struct choices is = choices_at_random(kind, count, state);

        is.root = root;
        trial_run(is);
    }
}

/* Past the segments of broadcasts and reductions. */
static void try_long(enum kind kind, int size, uint64_t *state)
{
    size_t count = kind < BCAST ? 150001 / (size_t)size : 140001;

    for (int i = 0; i < (SANITIZED || size > 9 ? 1 : 3); i++)
        trial_run(choices_at_random(kind, count, state));
}

static void try_everything(int size)
{
    const size_t counts[] = {0, 1, 300, 4501};
    uint64_t state = (uint64_t)size;

    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        try_every_variant(kind, 5, &state);
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            try_every_root(kind, counts[i], size > 9 && counts[i] > 1 && kind < BCAST ? 3 : size,
                           &state);
        try_long(kind, size, &state);
    }
}

JOB_TEST(every_collective_agrees_with_the_model, 1, .up_to_ranks = SANITIZED ? 5 : 9)
{
    try_everything(size);
}

JOB_TEST(every_collective_agrees_with_the_model_on_many_ranks, SANITIZED ? 9 : 16,
         .up_to_ranks = SANITIZED ? 9 : 17)
{
    try_everything(size);
}

JOB_TEST(every_collective_works_on_the_slow_paths, 3, .up_to_ranks = SANITIZED ? 3 : 4,
         .slow_paths = true)
{
    try_everything(size);
}

JOB_TEST(data_of_many_segments_agrees_with_the_model, 2, .up_to_ranks = 3)
{
    uint64_t state = (uint64_t)size;

    for (enum kind kind = 0; kind < KIND_COUNT; kind++)
        for (int i = 0; i < (SANITIZED ? 1 : 3); i++)
            trial_run(choices_at_random(kind, 600011, &state));
}

JOB_TEST(many_collectives_run_together_among_messages, 2, .up_to_ranks = 5)
{
    const size_t counts[] = {0, 1, 17, 1200, 9001};
    struct trial *trials[100];
    uint64_t state = (uint64_t)size;

    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        struct choices is = choices_at_random((enum kind)random_below(&state, KIND_COUNT),
                                              counts[i % COUNT_OF(counts)], &state);
        struct parcel in = parcel_irecv(IN_PLAIN_BUFFER, 0, MPJDEV_ANY_SOURCE, MPJDEV_ANY_TAG);

        is.nonblocking = i % 16 != 15;
        trials[i] = trial_begin(is);
        send_payload(i * 100, i, (rank + 1) % size, TAG);
        parcel_end_receive(&in, i * 100, i);
    }
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        trial_end(trials[rank % 2 ? i : COUNT_OF(trials) - 1 - i]);
}

/* The operation itself asserts on which thread it runs. */
JOB_TEST(a_user_operation_waits_for_a_sleeping_rank_to_return, 4)
{
    const enum kind kinds[] = {REDUCE_SCATTER, REDUCE, ALLREDUCE, SCAN, EXSCAN};

    for (size_t i = 0; i < 2 * COUNT_OF(kinds); i++) {
        struct trial *trial = trial_begin((struct choices){.kind = kinds[i / 2],
                                                           .shape = GAPPED,
                                                           .count = i % 2 ? 50001 : 3,
                                                           .nonblocking = true,
                                                           .user_op = true});
        if (rank != (int)i % size)
            dawdle(40000);
        trial_end(trial);
    }
}

/* The arrays stay the same, so that a plan that was kept is used again. */
JOB_TEST(a_repeated_call_sees_new_data_whatever_came_between, 1, .up_to_ranks = 5)
{
    static int32_t in[5000], out[5000];
    const size_t counts[] = {1, 2, COUNT_OF(in)};
    uint64_t state = 1;

    for (int round = 0; round < 400; round++) {
        size_t count = counts[round / 8 % 3];
        uint64_t call = round < 100 ? (uint64_t)round / 25 : random_below(&state, 4);
        int root = round / 3 % size, highest = call == 2 ? rank : size - 1;
        mpjdev_request_t request;

        for (size_t i = 0; i < count; i++)
            out[i] = in[i] = (round + (int)i) * (rank + 1);
        if (call == 0) {
            ASSERT_OK(mpjdev_bcast_array(WORLD, out, count, MPJBUF_INT32, root));
        } else if (call == 1) {
            ASSERT_OK(mpjdev_allreduce(WORLD, in, out, count, MPJBUF_INT32, MPJDEV_SUM));
        } else if (call == 2) {
            ASSERT_OK(mpjdev_scan(WORLD, in, out, count, MPJBUF_INT32, MPJDEV_SUM));
        } else {
            ASSERT_OK(mpjdev_iallreduce(WORLD, in, out, count, MPJBUF_INT32, MPJDEV_MAX, &request));
            ASSERT_OK(mpjdev_wait(&request, NULL));
        }

        int sum = (highest + 1) * (highest + 2) / 2;
        const int factors[] = {root + 1, sum, sum, size};
        for (size_t i = 0; i < count; i++)
            ASSERT_EQUAL(out[i], (round + (int)i) * factors[call]);
    }
}

JOB_TEST(a_repeated_call_follows_lists_that_have_changed_in_place, 2, .up_to_ranks = 3)
{
    int32_t own[2] = {rank, rank}, all[9];
    size_t counts[3];
    ptrdiff_t places[3];
    const mpjdev_parts_t parts = {counts, places, MPJBUF_INT32, NULL};

    for (int round = 0; round < 16; round++) {
        for (int r = 0; r < size; r++) {
            counts[r] = r ? 1 + (size_t)round / 2 % 2 : 1;
            places[r] = 3 * r + round / 4 % 2;
        }
        memset(all, -1, sizeof all);
        ASSERT_OK(mpjdev_allgatherv(WORLD, own, counts[rank], MPJBUF_INT32, all, &parts));
        for (ptrdiff_t i = 0; i < 3 * size; i++)
            ASSERT_EQUAL(all[i], (size_t)(i - places[i / 3]) < counts[i / 3] ? i / 3 : -1);
    }
}

/* Each is freed before the next is made, which the allocator would put in its place. */
JOB_TEST(a_repeated_call_follows_a_new_datatype, 2)
{
    for (int round = 0; round < 12; round++) {
        int32_t data[5] = {rank, rank, rank, rank, rank};
        int stride = 2 + round % 3;
        mpjbuf_type_t type;

        ASSERT_OK(mpjbuf_type_resized(MPJBUF_INT32, 0, 4 * (ptrdiff_t)stride, &type));
        ASSERT_OK(mpjdev_bcast_array(WORLD, data, 2, type, 0));
        mpjbuf_type_free(type);
        for (int i = 1; i < 5; i++)
            ASSERT_EQUAL(data[i], i == stride ? 0 : rank);
    }
}

static void add_with_bonus(const void *in, void *inout, size_t count, mpjbuf_type_t type,
                           void *bonus)
{
    (void)type;
    for (size_t i = 0; i < count; i++)
        ((int32_t *)inout)[i] += ((const int32_t *)in)[i] + *(const int32_t *)bonus;
}

JOB_TEST(a_repeated_call_follows_a_new_operation, 2)
{
    int32_t bonuses[2] = {10, 20}, one = 1, sum;
    mpjdev_op_t ops[2];

    for (int i = 0; i < 2; i++)
        ASSERT_OK(mpjdev_op_new(add_with_bonus, &bonuses[i], 0, &ops[i]));
    for (int i = 0; i < 2; i++) {
        ASSERT_OK(mpjdev_allreduce(WORLD, &one, &sum, 1, MPJBUF_INT32, ops[i]));
        ASSERT_EQUAL(sum, 2 + bonuses[i]);
        mpjdev_op_free(ops[i]);
    }
}

static long proportional_kib(void)
{
    FILE *file = fopen("/proc/self/smaps_rollup", "re");
    char line[256];
    long kib = 0;

    if (!file)
        ck_abort_msg("cannot read /proc/self/smaps_rollup");
    while (fgets(line, sizeof line, file))
        if (strncmp(line, "Pss:", 4) == 0)
            kib = strtol(line + 4, NULL, 10);
    fclose(file);
    return kib;
}

static const char *memory_is_distorted(void)
{
    return SANITIZED ? "a sanitizer's memory would be counted" : NULL;
}

JOB_TEST(each_of_64_ranks_holds_under_4_mib_after_all_to_alls, 64, .obstacle = memory_is_distorted)
{
    static uint8_t in[64][2 * KIB], out[64][2 * KIB];

    memset(in, rank, sizeof in);
    for (int round = 0; round < 20; round++)
        ASSERT_OK(mpjdev_alltoall(WORLD, in, out, sizeof *in, MPJBUF_BYTE));
    for (int from = 0; from < size; from++)
        ASSERT_EQUAL(out[from][sizeof *out - 1], from);
    ASSERT_OK(mpjdev_barrier(WORLD));

    int64_t kib = proportional_kib();
    ASSERT_OK(mpjdev_allreduce(WORLD, &kib, &kib, 1, MPJBUF_INT64, MPJDEV_MAX));
    if (rank == 0)
        printf("the largest rank holds %ld KiB\n", (long)kib);
    ck_assert_msg(kib > 0 && kib < 4096, "a rank holds %ld KiB", (long)kib);
}
