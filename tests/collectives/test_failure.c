/* Refusals, ranks that disagree, and ranks that are late or gone. */
#include "trial.h"

#include <pthread.h>
#include <stdlib.h>

static int sum(mpjdev_comm_t comm, const void *in, void *out, size_t count)
{
    return mpjdev_allreduce(comm, in, out, count, MPJBUF_INT32, MPJDEV_SUM);
}

static void assert_messages_flow(mpjdev_comm_t comm, int rank, int size)
{
    int before = (rank + size - 1) % size, heard = -1;

    ASSERT_OK(mpjdev_sendrecv_array(comm, &rank, 1, MPJBUF_INT32, (rank + 1) % size, TAG, &heard, 1,
                                    MPJBUF_INT32, before, TAG, NULL));
    ASSERT_EQUAL(heard, before);
}

/* Only one rank tries, so a refusal that counted as a collective would put it out of step. */
JOB_TEST(a_bad_argument_is_refused_before_the_collective_begins, 3)
{
    int32_t in[3] = {1, 1, 1}, out[3];
    mpjdev_op_t op;
    mpjbuf_type_t type;

    if (rank == 1) {
        ASSERT_FAILS(mpjdev_bcast_array(WORLD, in, 1, MPJBUF_INT32, 3), MPJ_EINVAL, "root");
        ASSERT_FAILS(mpjdev_gather_array(WORLD, in, out, 1, MPJBUF_INT32, -1), MPJ_EINVAL, "-1");
        ASSERT_FAILS(sum(WORLD, NULL, out, 1), MPJ_EINVAL, "NULL");
        ASSERT_FAILS(sum(WORLD, in, NULL, 1), MPJ_EINVAL, "NULL");
        ASSERT_FAILS(sum(NULL, in, out, 1), MPJ_EINVAL, "communicator");
        ASSERT_FAILS(mpjdev_ibarrier(WORLD, NULL), MPJ_EINVAL, "NULL");
        ASSERT_FAILS(mpjdev_bcast(WORLD, NULL, 0), MPJ_EINVAL, "NULL");
        ASSERT_FAILS(mpjdev_alltoall(WORLD, in, out, SIZE_MAX / 2, MPJBUF_INT32), MPJ_EINVAL,
                     "memory");
        ASSERT_FAILS(mpjdev_allgatherv(WORLD, in, 1, MPJBUF_INT32, out, NULL), MPJ_EINVAL, "parts");
        ASSERT_FAILS(mpjdev_reduce_scatterv(WORLD, in, out, NULL, MPJBUF_INT32, MPJDEV_SUM),
                     MPJ_EINVAL, "NULL");
        ASSERT_FAILS(mpjdev_scan(WORLD, in, out, 1, MPJBUF_INT32, NULL), MPJ_EINVAL, "operation");
        ASSERT_FAILS(mpjdev_scan(WORLD, in, out, 1, MPJBUF_FLOAT, MPJDEV_BOR), MPJ_ETYPE, "float");
        ASSERT_FAILS(mpjdev_scan(WORLD, in, out, 1, MPJBUF_INT32, MPJDEV_MINLOC), MPJ_ETYPE,
                     "located");
        ASSERT_FAILS(mpjdev_op_new(NULL, NULL, 0, &op), MPJ_EINVAL, "function");
        ASSERT_FAILS(mpjdev_type_located(MPJBUF_BOOL, &type), MPJ_ETYPE, "integer");
    }
    ASSERT_OK(sum(WORLD, in, out, 3));
    ASSERT_EQUAL(out[2], size);
}

/* ---- Disagreement ---- */

struct call {
    enum kind kind;
    size_t count;
    int root;
    bool floats, max, uneven;
};

static const struct quarrel {
    struct call usual, odd;
    bool may_not_wait; /* the ranks that differ may only send to each other */
} quarrels[] = {
    {{ALLREDUCE, .count = 4}, {BCAST, .count = 4}, false},
    {{BCAST, .count = 4}, {GATHER, .count = 4}, true},
    {{SCAN, .count = 4}, {ALLREDUCE, .count = 4}, false},
    {{BCAST, .count = 4}, {BCAST, .count = 4, .root = 1}, true},
    {{GATHER, .count = 4}, {GATHER, .count = 4, .root = 1}, true},
    {{BCAST, .count = 4}, {BCAST, .count = 4, .floats = true}, false},
    {{ALLREDUCE, .count = 4}, {ALLREDUCE, .count = 4, .floats = true}, false},
    {{ALLTOALL, .count = 9000}, {ALLTOALL, .count = 9000, .floats = true}, false},
    {{ALLREDUCE, .count = 4}, {ALLREDUCE, .count = 4, .max = true}, false},
    {{BCAST, .count = 10}, {BCAST, .count = 9}, false},
    {{BCAST, .count = 10}, {BCAST, .count = 11}, false},
    {{BCAST, .count = 10}, {BCAST, .count = 0}, false},
    {{BCAST, .count = 200000}, {BCAST, .count = 10}, false},
    {{ALLREDUCE, .count = 4}, {ALLREDUCE, .count = 0}, false},
    {{ALLREDUCE, .count = 0}, {ALLREDUCE, .count = 4}, false},
    {{ALLREDUCE, .count = 4}, {ALLREDUCE, .count = 200000}, false},
    {{GATHER, .count = 4}, {GATHER, .count = 9000}, false},
    {{SCAN, .count = 70000}, {SCAN, .count = 4}, false},
    {{ALLTOALL, .count = 1}, {ALLTOALL, .count = 9000}, false},
    {{GATHER, .count = 4, .uneven = true}, {GATHER, .count = 9000, .uneven = true}, false},
    {{GATHER, .count = 4, .uneven = true}, {GATHER, .count = 0, .uneven = true}, false},
};

struct attempt {
    mpjdev_comm_t comm;
    mpjdev_request_t request;
    uint8_t *in, *out;
    size_t bytes, counts[MOST_RANKS];
    ptrdiff_t places[MOST_RANKS];
};

static int start(struct attempt *a, struct call call, int size)
{
    mpjbuf_type_t type = call.floats ? MPJBUF_FLOAT : MPJBUF_INT32;
    mpjdev_op_t op = call.max ? MPJDEV_MAX : MPJDEV_SUM;

    a->bytes = call.count * sizeof(int32_t) * (call.kind < BCAST ? (size_t)size : 1);
    a->in = memset(untouched_new(a->bytes + 1), 0, a->bytes);
    a->out = memset(untouched_new(a->bytes + KIB), 0, a->bytes);
    for (int r = 0; r < size; r++) {
        a->counts[r] = call.count;
        a->places[r] = r * (ptrdiff_t)call.count;
    }
    if (call.uneven)
        return mpjdev_igatherv(a->comm, a->in, call.count, type, a->out,
                               &(mpjdev_parts_t){a->counts, a->places, type, NULL}, 0, &a->request);
    switch (call.kind) {
    case BCAST:
        return mpjdev_ibcast_array(a->comm, a->out, call.count, type, call.root, &a->request);
    case GATHER:
        return mpjdev_igather_array(a->comm, a->in, a->out, call.count, type, call.root,
                                    &a->request);
    case ALLTOALL:
        return mpjdev_ialltoall(a->comm, a->in, a->out, call.count, type, &a->request);
    case SCAN:
        return mpjdev_iscan(a->comm, a->in, a->out, call.count, type, op, &a->request);
    default:
        return mpjdev_iallreduce(a->comm, a->in, a->out, call.count, type, op, &a->request);
    }
}

/* 1 if this rank was told of the disagreement, and 0 if it had all that it needed. */
static int conclude(struct attempt *attempt, size_t quarrel)
{
    int result = mpjdev_wait(&attempt->request, NULL);

    if (result != MPJ_OK && (result != MPJ_EMISMATCH || !strstr(mpj_last_error(), "disagree")))
        ck_abort_msg("quarrel %zu gave %s: %s", quarrel, mpj_strerror(result), mpj_last_error());
    assert_untouched(attempt->out + attempt->bytes, KIB);
    free(attempt->in);
    free(attempt->out);
    return result != MPJ_OK;
}

/* Each has its own communicator, so that all take their second together. The first rank is the odd
 * one in half of them, and the last in the rest. */
JOB_TEST(ranks_that_disagree_are_told_so_and_only_their_collectives_stop, 2, .up_to_ranks = 5)
{
    static struct attempt attempts[2 * COUNT_OF(quarrels)];

    for (size_t i = 0; i < COUNT_OF(attempts); i++)
        ASSERT_OK(mpjdev_comm_dup(WORLD, &attempts[i].comm));
    for (size_t i = 0; i < COUNT_OF(attempts); i++) {
        bool is_odd = rank == (i % 2 ? size - 1 : 0);

        ASSERT_OK(start(&attempts[i], is_odd ? quarrels[i / 2].odd : quarrels[i / 2].usual, size));
    }
    for (size_t i = 0; i < COUNT_OF(attempts); i++) {
        int told = conclude(&attempts[i], i / 2);

        ASSERT_OK(sum(WORLD, &told, &told, 1));
        if (!told && quarrels[i / 2].may_not_wait)
            continue;
        ck_assert_msg(told, "no rank was told of quarrel %zu (attempt %zu)", i / 2, i);
        ASSERT_FAILS(mpjdev_barrier(attempts[i].comm), MPJ_EMISMATCH, "disagree");
        assert_messages_flow(attempts[i].comm, rank, size);
    }
}

JOB_TEST(a_disagreement_that_no_rank_waits_on_fails_a_later_collective, 2)
{
    int value = rank, result = mpjdev_bcast_array(WORLD, &value, 1, MPJBUF_INT32, rank);

    for (int i = 0; i < 2 && result == MPJ_OK; i++)
        result = mpjdev_barrier(WORLD);
    ASSERT_FAILS(result, MPJ_EMISMATCH, "disagree");
    assert_messages_flow(WORLD, rank, size);
}

/* The root has nothing to wait for, but may have seen the other rank's message. */
static void broadcast_oddly(int32_t *data, size_t count)
{
    int result = mpjdev_bcast_array(WORLD, data, count, MPJBUF_INT32, 0);

    if (result != MPJ_OK)
        ASSERT_FAILS(result, MPJ_EMISMATCH, "disagree");
}

JOB_TEST(an_empty_broadcast_by_a_rank_that_then_finishes_is_a_disagreement, 2)
{
    int32_t data[4] = {0};

    if (rank == 0)
        broadcast_oddly(data, 0);
    else
        ASSERT_FAILS(sum(WORLD, data, data, 4), MPJ_EMISMATCH, "disagree");
}

JOB_TEST(a_disagreement_is_named_though_the_odd_rank_finishes_at_once, 2)
{
    int32_t data[4] = {0};

    if (rank == 0)
        broadcast_oddly(data, 3);
    else
        ASSERT_FAILS(mpjdev_bcast_array(WORLD, data, 4, MPJBUF_INT32, 0), MPJ_EMISMATCH,
                     "disagree");
}

/* ---- Absence ---- */

JOB_TEST(a_member_that_has_finished_fails_the_collective_for_all, 4)
{
    int value = 1;

    if (rank == 3)
        return;
    ASSERT_FAILS(sum(WORLD, &value, &value, 1), MPJ_EPEER, "rank 3");
    ASSERT_FAILS(mpjdev_barrier(WORLD), MPJ_EPEER, "rank 3");
    assert_messages_flow(WORLD, rank, 3);
}

JOB_TEST(a_rank_that_is_only_late_causes_no_error, 4, .silent = true)
{
    struct trial *trials[2 * KIND_COUNT];
    uint64_t state = 1;

    if (rank == 2)
        dawdle(3000000);
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        struct choices is = choices_at_random((enum kind)(i / 2), i % 2 ? 40000 : 2, &state);

        is.nonblocking = true;
        trials[i] = trial_begin(is);
    }
    ASSERT_OK(mpjdev_barrier(WORLD));
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        trial_end(trials[i]);
}

JOB_TEST(a_rank_may_finish_with_collectives_outstanding, 3, .silent = true)
{
    static int32_t in[100000], out[COUNT_OF(in)];
    mpjdev_request_t requests[2];

    if (rank == 2)
        return;
    ASSERT_OK(
        mpjdev_iallreduce(WORLD, in, out, COUNT_OF(in), MPJBUF_INT32, MPJDEV_SUM, &requests[0]));
    ASSERT_OK(mpjdev_ibarrier(WORLD, &requests[1]));
    if (rank == 1)
        ASSERT_EQUAL(mpjdev_wait(&requests[1], NULL), MPJ_EPEER);
}

/* Whichever thread comes second is refused, and only then may rank 1 join the first. */
static void *enter_barrier(void *result)
{
    *(int *)result = mpjdev_barrier(WORLD);
    if (*(int *)result == MPJ_ESTATE && strstr(mpj_last_error(), "another thread"))
        nudge(1);
    return NULL;
}

JOB_TEST(a_second_thread_in_a_collective_is_refused, 2)
{
    if (rank == 0) {
        pthread_t thread;
        int results[2];

        ASSERT_EQUAL(pthread_create(&thread, NULL, enter_barrier, &results[0]), 0);
        enter_barrier(&results[1]);
        ASSERT_EQUAL(pthread_join(thread, NULL), 0);
        ASSERT_EQUAL(results[0] + results[1], MPJ_ESTATE + MPJ_OK);
    } else {
        await_nudge(0);
        ASSERT_OK(mpjdev_barrier(WORLD));
    }
    trial_run((struct choices){.kind = ALLREDUCE, .count = 3});
}
