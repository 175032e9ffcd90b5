/* Either end of a large message is killed: before it moves, or as its first bytes land. */
#include "loss.h"

#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum {
    SENDER,
    RECEIVER,
    BYSTANDER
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

/* A message that won the race with the kill must be whole. Returns whether it did. */
static bool end_receive(struct letter *in)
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
    return result == MPJ_OK;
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

static void stop_process(int pid)
{
    char path[32], state = 0;

    ASSERT_EQUAL(kill(pid, SIGSTOP), 0);
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    while (state != 'T') {
        FILE *file = fopen(path, "re");

        ASSERT_EQUAL(file && fscanf(file, "%*d %*s %c", &state) == 1, true);
        fclose(file);
    }
}

/* These would outrun any kill, so the receiver is stopped until its link is full. */
JOB_TEST(a_sender_may_be_killed_with_an_unasked_message_half_sent, 3, .cases = 2,
         .keep_going = true)
{
    size_t bytes = this_path()->size, count = 1 + 16 * MIB / bytes;
    struct letter letters[1 + 16 * MIB / (240 * KIB)];

    if (rank == SENDER) {
        stop_process(receive_int(RECEIVER, TAG));
        for (size_t i = 0; i < count; i++) {
            letters[i] = letter_filled(IN_ARRAY, bytes, 1);
            letter_isend(&letters[i], RECEIVER, TAG, false);
        }
        die(IS_KILLED);
    } else if (rank == BYSTANDER) {
        int receiver = receive_int(RECEIVER, TAG);

        await_departure();
        ASSERT_EQUAL(kill(receiver, SIGCONT), 0);
    } else {
        size_t whole = 0;

        for (size_t i = 0; i < count; i++) {
            letters[i] = letter_empty(IN_ARRAY, bytes);
            letter_irecv(&letters[i], SENDER, TAG);
        }
        ASSERT_OK(mpjdev_ssend_array(WORLD, &(int){getpid()}, 1, MPJBUF_INT32, BYSTANDER, TAG));
        send_int(getpid(), SENDER, TAG);
        for (size_t i = 0; i < count; i++)
            whole += end_receive(&letters[i]);
        ck_assert_uint_lt(whole, count);
    }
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
