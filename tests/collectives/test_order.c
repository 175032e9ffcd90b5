/* A barrier holds every rank, and collectives keep apart from other traffic. */
#include "traffic.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

JOB_TEST(no_rank_leaves_a_barrier_before_the_last_has_come, 1, .up_to_ranks = 9)
{
    for (int late = 0; late < size; late++) {
        if (rank == late)
            dawdle(3000);
        double came = seconds(CLOCK_MONOTONIC);
        mpjdev_request_t request;
        ASSERT_OK(late % 2 ? mpjdev_ibarrier(WORLD, &request) : mpjdev_barrier(WORLD));
        if (late % 2)
            ASSERT_OK(mpjdev_wait(&request, NULL));
        double left = seconds(CLOCK_MONOTONIC);

        ASSERT_OK(mpjdev_bcast_array(WORLD, &came, 1, MPJBUF_DOUBLE, late));
        ck_assert_msg(left >= came, "rank %d left %g s before rank %d came", rank, came - left,
                      late);
    }
}

static void broadcast_payload(int rank, int root, size_t count)
{
    size_t bytes = count * sizeof(int32_t), seed = count + (size_t)root;
    uint8_t *data = untouched_new(bytes + 1);

    if (rank == root)
        memcpy(data, payload(bytes, seed), bytes);
    ASSERT_OK(mpjdev_bcast_array(WORLD, data, count, MPJBUF_INT32, root));
    assert_payload(data, bytes, seed);
    assert_untouched(data + bytes, 1);
    free(data);
}

static void broadcast_from_every_root(int rank, int size)
{
    const size_t counts[] = {0, 1, 1000, 20001, 300007};

    for (int root = 0; root < size; root++)
        for (size_t i = 0; i < COUNT_OF(counts); i++)
            broadcast_payload(rank, root, counts[i]);
}

JOB_TEST(collectives_on_self_involve_no_other_rank, 2)
{
    int value = 5;

    if (rank == 0) {
        ASSERT_OK(mpjdev_barrier(MPJDEV_SELF));
        ASSERT_OK(mpjdev_bcast_array(MPJDEV_SELF, &value, 1, MPJBUF_INT32, 0));
        ck_assert_int_eq(value, 5);
    }
    broadcast_payload(rank, 1, 10);
}

JOB_TEST(collectives_never_meet_a_wildcard_receive, 3)
{
    struct parcel in = parcel_irecv(IN_PLAIN_BUFFER, 0, MPJDEV_ANY_SOURCE, MPJDEV_ANY_TAG);

    ASSERT_OK(mpjdev_barrier(WORLD));
    broadcast_from_every_root(rank, size);
    send_payload(33, 5, (rank + 1) % size, 0);
    parcel_end_receive(&in, 33, 5);
}

static void keep_the_higher_ranks(const void *in, void *inout, size_t count, mpjbuf_type_t type,
                                  void *context)
{
    (void)in, (void)inout, (void)count, (void)type, (void)context;
}

/* Rank 0 stays out of the library until rank 1 says, by a signal, that the barrier is over. */
JOB_TEST(a_reduction_that_awaits_its_application_holds_up_no_later_collective, 3)
{
    int32_t sleeper = getpid(), own = rank, last = -1;
    mpjdev_request_t reduction, barrier;
    mpjdev_op_t op;
    sigset_t awaited;

    sigemptyset(&awaited);
    sigaddset(&awaited, SIGUSR1);
    sigprocmask(SIG_BLOCK, &awaited, NULL);
    ASSERT_OK(mpjdev_bcast_array(WORLD, &sleeper, 1, MPJBUF_INT32, 0));
    ASSERT_OK(mpjdev_op_new(keep_the_higher_ranks, NULL, 0, &op));
    ASSERT_OK(mpjdev_iallreduce(WORLD, &own, &last, 1, MPJBUF_INT32, op, &reduction));
    ASSERT_OK(mpjdev_ibarrier(WORLD, &barrier));
    if (rank == 0)
        ASSERT_EQUAL(sigtimedwait(&awaited, NULL, &(struct timespec){.tv_sec = 20}), SIGUSR1);
    ASSERT_OK(mpjdev_wait(&barrier, NULL));
    if (rank == 1)
        kill(sleeper, SIGUSR1);
    ASSERT_OK(mpjdev_wait(&reduction, NULL));
    ASSERT_EQUAL(last, size - 1);
    mpjdev_op_free(op);
}
