/* Many communicators: at once, one after another, and in several threads. */
#include "members.h"

#include <malloc.h>
#include <pthread.h>

enum {
    LIVE = 10000,
    THREADS = 4
};

JOB_TEST(ten_thousand_live_at_once_and_each_keeps_its_own_message, 2)
{
    static mpjdev_comm_t comms[LIVE];

    for (int i = 0; i < LIVE; i++) {
        comms[i] = i % 2 ? dup_of(comms[i - 1]) : split_of(WORLD, 0, 0);
        send_on(comms[i], i, 1 - rank);
    }
    for (int i = LIVE; i-- > 0;) {
        ASSERT_EQUAL(receive_on(comms[i], 1 - rank), i);
        ASSERT_OK(mpjdev_comm_free(comms[i]));
    }
}

/* Sanitizers bring their own heap, which this does not see, and their own check for leaks. */
static size_t heap_in_use(void)
{
    struct mallinfo2 heap = mallinfo2();

    return heap.uordblks + heap.hblkhd;
}

/* The allowance is less than the smallest allocation in each round of even the shortest run. */
static void assert_memory_stays_flat(void (*make_and_free)(void), int rounds)
{
    for (int round = 0; round < 1000; round++)
        make_and_free();

    size_t before = heap_in_use();
    for (int round = job_shares_memory() && !SANITIZED ? rounds : rounds / 20; round; round--)
        make_and_free();
    ck_assert_uint_le(heap_in_use(), before + 128 * KIB);
}

static void split_reduce_and_free(void)
{
    mpjdev_comm_t reversed = split_of(WORLD, 0, -mpjdev_id(WORLD));

    ASSERT_EQUAL(sum_over(reversed, 1), 2);
    ASSERT_OK(mpjdev_comm_free(reversed));
}

static void dup_and_free(void)
{
    ASSERT_OK(mpjdev_comm_free(dup_of(WORLD)));
}

static void join_merge_and_free(void)
{
    mpjdev_comm_t inter, merged;

    ASSERT_OK(mpjdev_intercomm_new(MPJDEV_SELF, 0, WORLD, 1 - mpjdev_id(WORLD), TAG, &inter));
    ASSERT_OK(mpjdev_intercomm_merge(inter, false, &merged));
    ASSERT_OK(mpjdev_comm_free(inter));
    ASSERT_OK(mpjdev_comm_free(merged));
}

static void send_in_vain_and_free(void)
{
    mpjdev_comm_t comm = dup_of(WORLD);

    send_on(comm, 0, 1 - mpjdev_id(comm));
    ASSERT_OK(mpjdev_barrier(comm));
    ASSERT_OK(mpjdev_comm_free(comm));
}

JOB_TEST(unreceived_messages_go_with_their_communicator, 2)
{
    assert_memory_stays_flat(send_in_vain_and_free, 100000);
}

JOB_TEST(a_hundred_thousand_splits_leave_memory_flat, 2)
{
    assert_memory_stays_flat(split_reduce_and_free, 100000);
}

JOB_TEST(a_million_dups_leave_memory_flat, 2)
{
    assert_memory_stays_flat(dup_and_free, 1000000);
}

JOB_TEST(a_hundred_thousand_intercommunicators_leave_memory_flat, 2)
{
    assert_memory_stays_flat(join_merge_and_free, 100000);
}

/* Writes one decimal number after another, which does not commute. */
static void append_digits(const void *in, void *inout, size_t count, mpjbuf_type_t type,
                          void *unused)
{
    (void)type, (void)unused;
    for (size_t i = 0; i < count; i++) {
        int shifted = ((const int *)in)[i];

        for (int rest = ((int *)inout)[i]; rest; rest /= 10)
            shifted *= 10;
        ((int *)inout)[i] += shifted;
    }
}

struct worker {
    pthread_t thread;
    int number;
    mpjdev_comm_t comm;
    mpjdev_op_t append;
};

static void reduce_in_order(mpjdev_comm_t comm, mpjdev_op_t append, int expected)
{
    int digit = mpjdev_id(WORLD) + 1, early, late;
    mpjdev_request_t request;

    ASSERT_OK(mpjdev_iallreduce(comm, &digit, &early, 1, MPJBUF_INT32, append, &request));
    ASSERT_OK(mpjdev_allreduce(comm, &digit, &late, 1, MPJBUF_INT32, append));
    ASSERT_OK(mpjdev_wait(&request, NULL));
    ASSERT_EQUAL(early, expected);
    ASSERT_EQUAL(late, expected);
}

static void *split_and_reduce(void *context)
{
    const struct worker *worker = context;
    int rank = mpjdev_id(WORLD);

    for (int round = 0; round < 200; round++) {
        int alone = (round + worker->number) % 4, value = THREADS * round + worker->number;
        mpjdev_comm_t part = split_of(worker->comm, rank == alone, -rank);

        ASSERT_EQUAL(sum_over(part, value), value * mpjdev_size(part));
        reduce_in_order(part, worker->append,
                        rank == alone ? rank + 1 : (int[]){32, 31, 21, 321}[alone]);
        ASSERT_OK(mpjdev_comm_free(part));
    }
    return NULL;
}

JOB_TEST(threads_split_and_reduce_at_once_each_on_its_own_communicator, 3, .slow_paths = true)
{
    struct worker workers[THREADS];
    mpjdev_op_t append;

    ASSERT_OK(mpjdev_op_new(append_digits, NULL, 0, &append));
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (struct worker){.number = i, .comm = dup_of(WORLD), .append = append};
        ASSERT_EQUAL(pthread_create(&workers[i].thread, NULL, split_and_reduce, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        ASSERT_EQUAL(pthread_join(workers[i].thread, NULL), 0);
    mpjdev_op_free(append);
}
