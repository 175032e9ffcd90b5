/* Either end of a large message is killed: before it moves, or as its first bytes land. */
#include "loss.h"

#include <sched.h>
#include <signal.h>
#include <unistd.h>

enum {
    SENDER,
    RECEIVER
};

static const struct path {
    size_t size;
    enum holder sent_from, received_into;
} paths[] = {
    {240 * KIB, IN_ARRAY, IN_ARRAY}, /* sent unasked on either transport */
    {3 * MIB, IN_ARRAY, IN_ARRAY},   /* sent unasked over TCP */
    {32 * MIB, IN_ARRAY, IN_ARRAY},
    {32 * MIB, IN_PLAIN_BUFFER, IN_WRAPPED_BUFFER},
    {32 * MIB, IN_SHARED_BUFFER, IN_ARRAY},
    {16 * MIB, IN_ARRAY_WITH_GAPS, IN_ARRAY},
    {16 * MIB, IN_ARRAY, IN_ARRAY_WITH_GAPS},
};

static const struct path *this_path(void)
{
    return &paths[job_case() % COUNT_OF(paths)];
}

/* It looks at memory that belongs to the library, which no real program may do. */
__attribute__((no_sanitize("thread"))) static void await_first_bytes(const struct letter *in)
{
    const volatile uint64_t *words = (const void *)in->parcel.memory;
    size_t last = in->parcel.memory_size / sizeof *words;

    /* The word after the array is never written. */
    while (words[1] == words[last] && words[(last / 2 + 64) & ~(size_t)3] == words[last])
        sched_yield();
}

static void kill_rank(int pid)
{
    post_departure(pid, IS_KILLED);
    ASSERT_EQUAL(kill(pid, SIGKILL), 0);
}

/* A message that won the race with the kill must be whole. */
static void end_receive(struct letter *in)
{
    mpjdev_status_t status;
    int result = mpjdev_wait(&in->parcel.request, &status);

    if (result == MPJ_OK)
        letter_assert(in, &status, this_path()->size, 1);
    else
        assert_loss("the receive", result, SENDER, 0);
    ASSERT_EQUAL(status.source, SENDER);
    letter_free(in);
    assert_loss("a later probe", mpjdev_probe(WORLD, SENDER, TAG, NULL), SENDER, 0);
}

static void send_until_killed(void)
{
    struct letter out = letter_filled(this_path()->sent_from, this_path()->size, 1);

    send_int(getpid(), RECEIVER, TAG);
    await_nudge(RECEIVER);
    letter_isend(&out, RECEIVER, TAG, false);
    for (;;)
        pause();
}

JOB_TEST(a_sender_may_be_killed_in_mid_transfer, 2, .cases = COUNT_OF(paths), .keep_going = true)
{
    if (rank == SENDER)
        send_until_killed();

    struct letter in = letter_empty(this_path()->received_into, this_path()->size);
    int sender = receive_int(SENDER, TAG);
    letter_irecv(&in, SENDER, TAG);
    nudge(SENDER);
    await_first_bytes(&in);
    kill_rank(sender);
    end_receive(&in);
}

JOB_TEST(a_sender_may_be_killed_once_its_message_is_announced, 2, .cases = COUNT_OF(paths),
         .keep_going = true)
{
    if (rank == SENDER)
        send_until_killed();

    struct letter in = letter_empty(this_path()->received_into, this_path()->size);
    int sender = receive_int(SENDER, TAG);
    nudge(SENDER);
    ASSERT_OK(mpjdev_probe(WORLD, SENDER, TAG, NULL));
    kill_rank(sender);
    await_departure();
    letter_irecv(&in, SENDER, TAG);
    end_receive(&in);
}

/* A send that needs nothing more of its receiver may succeed. */
JOB_TEST(a_receiver_may_be_killed_in_mid_transfer, 2, .cases = COUNT_OF(paths), .keep_going = true)
{
    if (rank == RECEIVER) {
        struct letter in = letter_empty(this_path()->received_into, this_path()->size);

        letter_irecv(&in, SENDER, TAG);
        nudge(SENDER);
        await_first_bytes(&in);
        die(IS_KILLED);
    }

    struct letter out = letter_filled(this_path()->sent_from, this_path()->size, 1);
    await_nudge(RECEIVER);
    letter_isend(&out, RECEIVER, TAG, false);

    int result = mpjdev_wait(&out.parcel.request, NULL);
    if (result != MPJ_OK)
        assert_loss("the send", result, RECEIVER, 0);
    letter_isend(&out, RECEIVER, TAG, true);
    assert_loss("a later send", mpjdev_wait(&out.parcel.request, NULL), RECEIVER, 0);
    letter_free(&out);
}
