/* Invariant: element i of whatever rank r sends is r + i. */
#include "workload.h"

#include "outcome.h"

#include <count_of.h>
#include <mpjdev.h>
#include <poll.h>
#include <string.h>

#define WORLD MPJDEV_WORLD
#define TRY(call)             \
    do {                      \
        int result_ = (call); \
        if (result_)          \
            return result_;   \
    } while (0)

/* Numbers of elements. The test sets an eager limit that lies between the last two. */
enum {
    TINY = 2,
    ONE_FRAME = 2000,
    PIECES = 6000,
    ANNOUNCED = 20000
};

enum {
    DEEP = 140, /* more requests than a slab holds */
    PASSED = 40 /* so many are matched in reverse, which makes the queue a hash table */
};

static const size_t lengths[] = {TINY, ONE_FRAME, PIECES, ANNOUNCED};

static int rank, size, next, previous;
static int out[2 * ANNOUNCED], in[2 * ANNOUNCED];
static mpjbuf_t *sent, *lent, *received;
static mpjbuf_type_t every_other;
static mpjdev_op_t sum;
static mpjdev_group_t everyone, others, rejoined;

static int check_array(int source, size_t count, size_t stride)
{
    for (size_t i = 0; i < count * stride; i++)
        REQUIRE(in[i] == (i % stride ? 0 : source + (int)i));
    memset(in, 0, count * stride * sizeof *in);
    return MPJ_OK;
}

static int check_buffer(int source, size_t count)
{
    size_t found;

    REQUIRE(mpjbuf_read_section(received, in, COUNT_OF(in), &found) == MPJ_OK && found == count);
    return check_array(source, count, 1);
}

static int fill(mpjbuf_t *buf, size_t count)
{
    mpjbuf_clear(buf);
    mpjbuf_write_section(buf, out, count);
    return mpjbuf_commit(buf);
}

/* ---- Messages ---- */

static int pass_expected(size_t count)
{
    mpjdev_request_t receive;

    TRY(mpjdev_irecv_array(WORLD, in, count, MPJBUF_INT32, previous, 0, &receive));
    TRY(mpjdev_ssend_array(WORLD, out, count, MPJBUF_INT32, next, 0));
    TRY(mpjdev_wait(&receive, NULL));
    check_array(previous, count, 1);
    TRY(mpjdev_sendrecv_array(WORLD, out, count, every_other, next, 1, in, count, every_other,
                              previous, 1, NULL));
    return check_array(previous, count, 2);
}

static int pass_unexpected(mpjbuf_t *buf, size_t count, int to, int from)
{
    mpjdev_request_t send;
    mpjdev_message_t message;

    TRY(fill(buf, count));
    TRY(mpjdev_isend(WORLD, buf, to, 2, &send));
    TRY(mpjdev_probe(WORLD, from, 2, NULL));
    TRY(mpjdev_mprobe(WORLD, from, MPJDEV_ANY_TAG, &message, NULL));
    TRY(mpjdev_mrecv(&message, received, NULL));
    check_buffer(from, count);
    return mpjdev_wait(&send, NULL);
}

static int pass_every_length(void)
{
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        TRY(pass_expected(lengths[i]));
        TRY(pass_unexpected(sent, lengths[i], next, previous));
    }
    TRY(pass_unexpected(lent, PIECES, next, previous));
    return pass_unexpected(sent, PIECES, rank, rank);
}

/* Each rank must take the other's message in, or none would get to its receive. */
static int send_first(void)
{
    TRY(mpjdev_send_array(WORLD, out, ANNOUNCED, MPJBUF_INT32, next, 3));
    TRY(mpjdev_recv(WORLD, received, previous, 3, NULL));
    return check_buffer(previous, ANNOUNCED);
}

static int pass_foreign_bytes(void)
{
    mpjbuf_set_byte_order(sent, MPJBUF_BIG_ENDIAN);
    TRY(fill(sent, TINY));
    TRY(mpjdev_send(WORLD, sent, next, 4));
    TRY(mpjdev_recv_array(WORLD, in, TINY, MPJBUF_INT32, previous, 4, NULL));
    return check_array(previous, TINY, 1);
}

/* Of the first two receives, one is cancelled and one is left for finish. */
static int match_in_a_deep_queue(void)
{
    mpjdev_request_t receives[DEEP];

    for (int i = 0; i < DEEP; i++)
        TRY(mpjdev_irecv_array(WORLD, in + i, 1, MPJBUF_INT32, previous, 100 + i, receives + i));
    TRY(mpjdev_barrier(WORLD));
    for (int i = 2; i < DEEP; i++) {
        int which = i < PASSED ? PASSED + 1 - i : i;

        TRY(mpjdev_send_array(WORLD, out + which, 1, MPJBUF_INT32, next, 100 + which));
    }
    TRY(mpjdev_wait_all(receives + 2, DEEP - 2, NULL));
    for (int i = 2; i < DEEP; i++)
        REQUIRE(in[i] == previous + i);
    TRY(mpjdev_cancel(receives[0]));

    int result = mpjdev_wait(&receives[0], NULL);
    REQUIRE(result != MPJ_OK);
    return result == MPJ_ECANCELED ? MPJ_OK : result;
}

static void note_result(const mpjdev_status_t *status, void *result)
{
    *(int *)result = status->error;
}

static int receive_by_callback(void)
{
    static int result = 1;
    struct pollfd watch = {.events = POLLIN};
    mpjdev_request_t receive;

    TRY(mpjdev_descriptor(&watch.fd));
    TRY(mpjdev_irecv(WORLD, received, previous, 5, &receive));
    TRY(mpjdev_on_done(&receive, note_result, &result));
    TRY(mpjdev_send_array(WORLD, out, TINY, MPJBUF_INT32, next, 5));
    while (result > 0) {
        poll(&watch, 1, -1);
        TRY(mpjdev_poll());
    }
    return result ? result : check_buffer(previous, TINY);
}

/* ---- Collectives and communicators ---- */

static void add(const void *from, void *to, size_t count, mpjbuf_type_t type, void *context)
{
    (void)type;
    (void)context;
    for (size_t i = 0; i < count; i++)
        ((int *)to)[i] += ((const int *)from)[i];
}

static int add_up(mpjdev_comm_t comm, size_t count, mpjdev_op_t op)
{
    TRY(mpjdev_allreduce(comm, out, in, count, MPJBUF_INT32, op));
    for (size_t i = 0; i < count; i++)
        REQUIRE(in[i] == size * (size - 1) / 2 + size * (int)i);
    return MPJ_OK;
}

static int run_collectives(void)
{
    mpjdev_request_t barrier;

    TRY(mpjdev_ibarrier(WORLD, &barrier));
    TRY(fill(received, ONE_FRAME));
    TRY(mpjdev_bcast(WORLD, received, 0));
    check_buffer(0, ONE_FRAME);
    TRY(mpjdev_wait(&barrier, NULL));
    TRY(mpjdev_op_new(add, NULL, 0, &sum));
    TRY(add_up(WORLD, TINY, sum));
    TRY(add_up(WORLD, ANNOUNCED, MPJDEV_SUM));
    TRY(mpjdev_alltoall(WORLD, out, in, 1, MPJBUF_INT32));
    for (int i = 0; i < size; i++)
        REQUIRE(in[i] == i + rank);
    TRY(mpjdev_scan(WORLD, out, in, 1, MPJBUF_INT32, MPJDEV_SUM));
    REQUIRE(in[0] == rank * (rank + 1) / 2);
    return MPJ_OK;
}

/* Finish frees those that are left. */
static int derive_communicators(void)
{
    mpjdev_comm_t copy, host, half, bridge, merged, regrouped;

    TRY(mpjdev_comm_dup(WORLD, &copy));
    TRY(mpjdev_comm_split_by_host(copy, 0, &host));
    TRY(mpjdev_comm_free(copy));
    TRY(mpjdev_comm_split(host, rank > 0, 0, &half));
    TRY(mpjdev_intercomm_new(half, 0, WORLD, !rank, 6, &bridge));
    TRY(mpjdev_intercomm_merge(bridge, rank == 0, &merged));
    REQUIRE(mpjdev_id(merged) == previous);
    TRY(mpjdev_comm_group(merged, &everyone));
    TRY(mpjdev_group_exclude(everyone, &(int){0}, 1, &others));
    TRY(mpjdev_group_union(others, everyone, &rejoined));
    TRY(mpjdev_comm_from_group(merged, rejoined, &regrouped));
    return add_up(regrouped, TINY, MPJDEV_SUM);
}

int workload_run(void)
{
    rank = mpjdev_id(WORLD);
    size = mpjdev_size(WORLD);
    next = (rank + 1) % size;
    previous = (rank + size - 1) % size;
    for (size_t i = 0; i < COUNT_OF(out); i++)
        out[i] = rank + (int)i;

    TRY(mpjbuf_new(0, &sent));
    TRY(mpjbuf_new(0, &received));
    TRY(mpjdev_buffer_new(0, &lent));
    TRY(mpjbuf_type_resized(MPJBUF_INT32, 0, 2 * sizeof(int), &every_other));
    TRY(pass_every_length());
    TRY(send_first());
    TRY(pass_foreign_bytes());
    TRY(match_in_a_deep_queue());
    TRY(receive_by_callback());
    TRY(run_collectives());
    TRY(derive_communicators());
    /* Left for finish to drop. */
    return mpjdev_send(WORLD, lent, rank, 7);
}

void workload_free(void)
{
    mpjbuf_free(sent);
    mpjbuf_free(lent);
    mpjbuf_free(received);
    mpjbuf_type_free(every_other);
    mpjdev_op_free(sum);
    mpjdev_group_free(everyone);
    mpjdev_group_free(others);
    mpjdev_group_free(rejoined);
}
