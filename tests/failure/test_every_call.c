/* Every kind of call that depends on a rank fails with its name, however that rank has ended. */
#include "loss.h"

#include <pthread.h>
#include <sched.h>

enum {
    GONE,
    SURVIVOR
};

/* What a call may need. Each has its own, so that all can wait at once. */
struct scene {
    mpjdev_comm_t comm, made;
    mpjbuf_t *out, *in;
    int32_t few[2], room[2];
    mpjdev_request_t request;
    mpjdev_message_t message;
    size_t index, ended;
    bool found;
};

static const uint8_t large[8 * MIB];

static mpjdev_request_t *posted(struct scene *s)
{
    ASSERT_OK(mpjdev_irecv(s->comm, s->in, GONE, TAG, &s->request));
    return &s->request;
}

static int ended(int result, struct scene *s)
{
    return result ? result : mpjdev_wait(&s->request, NULL);
}

static int poll_request(struct scene *s)
{
    int result;

    posted(s);
    while (!(result = mpjdev_test(&s->request, &s->found, NULL)) && !s->found)
        sched_yield();
    return result;
}

static int poll_probe(struct scene *s, int source)
{
    int result;

    while (!(result = mpjdev_iprobe(s->comm, source, TAG, &s->found, NULL)) && !s->found)
        dawdle(1000);
    return result;
}

#define INT MPJBUF_INT32

#define CALLS(X)                                                                                   \
    X(send, mpjdev_send_array(s->comm, large, sizeof large, MPJBUF_BYTE, GONE, TAG))               \
    X(isend,                                                                                       \
      ended(mpjdev_isend_array(s->comm, large, sizeof large, MPJBUF_BYTE, GONE, TAG, &s->request), \
            s))                                                                                    \
    X(ssend, mpjdev_ssend(s->comm, s->out, GONE, TAG))                                             \
    X(issend, ended(mpjdev_issend_array(s->comm, s->few, 1, INT, GONE, TAG, &s->request), s))      \
    X(recv, mpjdev_recv(s->comm, s->in, GONE, TAG, NULL))                                          \
    X(recv_array, mpjdev_recv_array(s->comm, s->room, 1, INT, GONE, MPJDEV_ANY_TAG, NULL))         \
    X(recv_any, mpjdev_recv(s->comm, s->in, MPJDEV_ANY_SOURCE, TAG, NULL))                         \
    X(sendrecv, mpjdev_sendrecv(s->comm, s->out, GONE, TAG, s->in, GONE, TAG, NULL))               \
    X(probe, mpjdev_probe(s->comm, GONE, TAG, NULL))                                               \
    X(mprobe_any, mpjdev_mprobe(s->comm, MPJDEV_ANY_SOURCE, TAG, &s->message, NULL))               \
    X(iprobe, poll_probe(s, GONE))                                                                 \
    X(iprobe_any, poll_probe(s, MPJDEV_ANY_SOURCE))                                                \
    X(test, poll_request(s))                                                                       \
    X(wait_for, mpjdev_wait_for(posted(s), 100, NULL))                                             \
    X(wait_all, mpjdev_wait_all(posted(s), 1, NULL))                                               \
    X(wait_any, mpjdev_wait_any(posted(s), 1, &s->index, NULL))                                    \
    X(wait_some, mpjdev_wait_some(posted(s), 1, &s->ended, &s->index, NULL))                       \
    X(barrier, mpjdev_barrier(s->comm))                                                            \
    X(ibarrier, ended(mpjdev_ibarrier(s->comm, &s->request), s))                                   \
    X(bcast, mpjdev_bcast(s->comm, s->in, GONE))                                                   \
    X(gather, mpjdev_gather_array(s->comm, s->few, s->room, 1, INT, SURVIVOR))                     \
    X(scatter, mpjdev_scatter(s->comm, NULL, s->in, GONE))                                         \
    X(allgather, mpjdev_allgather(s->comm, s->few, s->room, 1, INT))                               \
    X(alltoall, mpjdev_alltoall(s->comm, s->few, s->room, 1, INT))                                 \
    X(reduce, mpjdev_reduce(s->comm, s->few, s->room, 1, INT, MPJDEV_SUM, SURVIVOR))               \
    X(allreduce, mpjdev_allreduce(s->comm, s->few, s->room, 1, INT, MPJDEV_SUM))                   \
    X(reduce_scatter, mpjdev_reduce_scatter(s->comm, s->few, s->room, 1, INT, MPJDEV_SUM))         \
    X(scan, mpjdev_scan(s->comm, s->few, s->room, 1, INT, MPJDEV_SUM))                             \
    X(exscan, mpjdev_exscan(s->comm, s->few, s->room, 1, INT, MPJDEV_SUM))                         \
    X(dup, mpjdev_comm_dup(s->comm, &s->made))                                                     \
    X(split, mpjdev_comm_split(s->comm, 0, 0, &s->made))                                           \
    X(intercomm, mpjdev_intercomm_new(MPJDEV_SELF, 0, s->comm, GONE, TAG, &s->made))

#define AS_FUNCTION(name, expression)       \
    static int call_##name(struct scene *s) \
    {                                       \
        return expression;                  \
    }
CALLS(AS_FUNCTION)

#define AS_ROW(name, expression) {#name, call_##name},
static const struct call {
    const char *name;
    int (*make)(struct scene *);
} calls[] = {CALLS(AS_ROW)};

static void assert_fails(const struct call *call, mpjdev_comm_t comm)
{
    struct scene scene = {.comm = comm};
    double since = seconds(CLOCK_MONOTONIC);

    ASSERT_OK(mpjbuf_new(0, &scene.in));
    ASSERT_OK(mpjdev_buffer_new(0, &scene.out));
    mpjbuf_write_section(scene.out, large, 8 * KIB);
    ASSERT_OK(mpjbuf_commit(scene.out));
    assert_loss(call->name, call->make(&scene), GONE, since);
    mpjbuf_free(scene.in);
    mpjbuf_free(scene.out);
}

static void assert_all_fail_from_now_on(void)
{
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_fails(&calls[i], WORLD);
    assert_loss("a short send", mpjdev_send_array(WORLD, large, 1, MPJBUF_BYTE, GONE, TAG), GONE,
                seconds(CLOCK_MONOTONIC));
    assert_only_one_is_gone(GONE);
}

static struct waiter {
    pthread_t thread;
    mpjdev_comm_t comm;
} waiters[COUNT_OF(calls)];

static void *wait_in_call(void *context)
{
    const struct waiter *waiter = context;

    assert_fails(&calls[waiter - waiters], waiter->comm);
    return NULL;
}

JOB_TEST(calls_that_wait_on_a_rank_fail_when_it_ends, 2, .cases = FATE_COUNT, .keep_going = true)
{
    for (size_t i = 0; i < COUNT_OF(waiters); i++)
        ASSERT_OK(mpjdev_comm_dup(WORLD, &waiters[i].comm));
    if (rank == GONE) {
        await_nudge(SURVIVOR);
        dawdle(20000);
        die((enum fate)(job_case() % FATE_COUNT));
        return;
    }
    for (size_t i = 0; i < COUNT_OF(waiters); i++)
        ASSERT_EQUAL(pthread_create(&waiters[i].thread, NULL, wait_in_call, &waiters[i]), 0);
    nudge(GONE);
    for (size_t i = 0; i < COUNT_OF(waiters); i++)
        ASSERT_EQUAL(pthread_join(waiters[i].thread, NULL), 0);
    assert_all_fail_from_now_on();
}

/* Each call comes first once. Five times as many cases pair every call with every fate. */
JOB_TEST(calls_on_a_rank_that_ended_unmet_fail, 2, .cases = COUNT_OF(calls), .keep_going = true)
{
    _Static_assert(COUNT_OF(calls) % FATE_COUNT != 0, "the pairs would repeat");
    if (rank == GONE) {
        die((enum fate)(job_case() % FATE_COUNT));
        return;
    }
    await_departure();
    assert_fails(&calls[job_case() % COUNT_OF(calls)], WORLD);
    assert_all_fail_from_now_on();
}

JOB_TEST(a_rank_that_ended_unmet_is_among_the_gone, 3, .cases = FATE_COUNT, .keep_going = true)
{
    if (rank == GONE) {
        die((enum fate)(job_case() % FATE_COUNT));
        return;
    }
    await_departure();
    assert_only_one_is_gone(GONE);
    nudge(size - rank);
    await_nudge(size - rank);
}
