/* Settings and counters, as a program sees them. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <traffic.h>

static uint64_t value_of(const char *name)
{
    uint64_t value;

    ASSERT_OK(mpjdev_variable_get(name, &value));
    return value;
}

static void assert_text(const char *name, const char *expected)
{
    char text[MPJDEV_VARIABLE_TEXT];

    ASSERT_OK(mpjdev_variable_get_text(name, text, sizeof text));
    ck_assert_str_eq(text, expected);
}

TEST(every_variable_is_described_and_can_be_read_before_init)
{
    const mpjdev_variable_t *variable;
    size_t kinds_seen = 0;

    for (size_t i = 0; (variable = mpjdev_variable_at(i)); i++) {
        kinds_seen |= 1u << variable->kind;
        ck_assert(*variable->description);
        ck_assert(variable->least <= variable->usual && variable->usual <= variable->most);
        unsetenv(variable->name);
        if (variable->kind == MPJDEV_STRING)
            assert_text(variable->name, "");
        else
            ASSERT_EQUAL(value_of(variable->name), variable->usual);
    }
    ASSERT_EQUAL(kinds_seen, (2 << MPJDEV_CHOICE) - 1);
}

TEST(what_the_program_writes_goes_before_the_environment)
{
    setenv("MPJ_EAGER_LIMIT", "2048k", 1);
    assert_text("mpj_eager_limit", "2M");
    ASSERT_OK(mpjdev_variable_set("MPJ_EAGER_LIMIT", 1025));
    ASSERT_OK(mpjdev_variable_set("MPJ_DEVICE", 2));
    ASSERT_OK(mpjdev_variable_set_text("MPJ_DIRECT_COPY", "Off"));
    ASSERT_OK(mpjdev_variable_set_text("MPJ_INTERFACE", "lo"));
    ASSERT_OK(mpjdev_init());
    ASSERT_OK(mpjdev_finish());
    assert_text("MPJ_EAGER_LIMIT", "1025");
    assert_text("MPJ_DEVICE", "tcp");
    assert_text("MPJ_DIRECT_COPY", "false");
    assert_text("MPJ_INTERFACE", "lo");
}

TEST(a_bad_write_says_what_is_allowed_and_changes_nothing)
{
    char text[4] = "old";

    ASSERT_FAILS(mpjdev_variable_set("MPJ_RING_SLOTS", 48), MPJ_EINVAL, "a power of two from 4 to");
    ASSERT_FAILS(mpjdev_variable_set("MPJ_DEVICE", 3), MPJ_EINVAL, "auto|shm|tcp");
    ASSERT_FAILS(mpjdev_variable_set("MPJ_DIRECT_COPY", 2), MPJ_EINVAL, "true or false");
    ASSERT_FAILS(mpjdev_variable_set("MPJ_INTERFACE", 1), MPJ_ETYPE, "a string");
    ASSERT_FAILS(mpjdev_variable_set_text("MPJ_INTERFACE", "0123456789abcdef"), MPJ_EINVAL, "15");
    ASSERT_FAILS(mpjdev_variable_set("sleeps", 0), MPJ_ESTATE, "a counter");
    ASSERT_FAILS(mpjdev_variable_set("MPJ_NOPE", 0), MPJ_EINVAL, "\"MPJ_NOPE\"");
    ASSERT_FAILS(mpjdev_variable_set_text("MPJ_DEVICE", NULL), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjdev_variable_get_text("MPJ_LOAN_POOL", text, 3), MPJ_ETRUNCATE, "16G");
    ck_assert_str_eq(text, "old");
    ASSERT_EQUAL(value_of("MPJ_RING_SLOTS"), 256);
}

TEST(a_bad_variable_fails_init_until_the_program_mends_it)
{
    setenv("MPJ_SPIN_US", "soon", 1);
    ASSERT_FAILS(mpjdev_variable_get("MPJ_SPIN_US", &(uint64_t){0}), MPJ_EINVAL, "\"soon\"");
    ASSERT_FAILS(mpjdev_init(), MPJ_EINVAL, "MPJ_SPIN_US is \"soon\", but must be a whole number");
    ASSERT_OK(mpjdev_variable_set("MPJ_SPIN_US", 7));
    ASSERT_OK(mpjdev_init());
    ASSERT_OK(mpjdev_finish());
}

TEST(init_fixes_all_but_those_that_can_change_at_any_time)
{
    ASSERT_OK(mpjdev_init());
    setenv("MPJ_RING_SLOTS", "8", 1);
    ASSERT_EQUAL(value_of("MPJ_RING_SLOTS"), 256);
    ASSERT_FAILS(mpjdev_variable_set("MPJ_RING_SLOTS", 8), MPJ_ESTATE, "only before mpjdev_init");
    ASSERT_OK(mpjdev_variable_set("MPJ_SPIN_US", 8));
    ASSERT_EQUAL(value_of("MPJ_SPIN_US"), 8);
    ASSERT_OK(mpjdev_finish());
}

static void pass_from_zero_to_one(int rank, enum holder from, enum holder to, size_t size)
{
    struct parcel parcel =
        rank ? parcel_irecv(to, size, 0, TAG) : parcel_isend(from, size, size, 1, TAG);

    if (rank)
        parcel_end_receive(&parcel, size, size);
    else
        parcel_end_send(&parcel);
}

static void assert_path(int rank, const char *path, uint64_t messages, uint64_t bytes)
{
    char name[64];

    snprintf(name, sizeof name, "%s_%s_messages", rank ? "received" : "sent", path);
    ASSERT_EQUAL(value_of(name), messages);
    snprintf(name, sizeof name, "%s_%s_bytes", rank ? "received" : "sent", path);
    ASSERT_EQUAL(value_of(name), bytes + messages * SECTION_HEADER_SIZE);
}

JOB_TEST(each_message_is_counted_on_its_path_at_both_ends, 2)
{
    pass_from_zero_to_one(rank, IN_ARRAY, IN_ARRAY, 10);
    pass_from_zero_to_one(rank, IN_PLAIN_BUFFER, IN_ARRAY, 20);
    pass_from_zero_to_one(rank, IN_ARRAY, IN_ARRAY, 100 * KIB);
    pass_from_zero_to_one(rank, IN_ARRAY, IN_ARRAY, 5 * MIB);
    assert_path(rank, "short", 2, 30);
    assert_path(rank, "eager", 1, 100 * KIB);
    assert_path(rank, "announced", 1, 5 * MIB);
    assert_path(rank, "lent", 0, 0);
    ASSERT_EQUAL(value_of(rank ? "sent_short_messages" : "received_short_messages"), 0);
}

JOB_TEST(the_counters_show_whether_a_send_was_without_a_copy, 2)
{
    uint64_t loans = job_shares_memory();

    pass_from_zero_to_one(rank, IN_SHARED_BUFFER, IN_PLAIN_BUFFER, MIB);
    pass_from_zero_to_one(rank, IN_SHARED_BUFFER, IN_ARRAY, MIB);
    assert_path(rank, "lent", 2 * loans, 2 * loans * MIB);
    ASSERT_EQUAL(value_of("received_in_place_bytes"),
                 rank ? loans * (MIB + SECTION_HEADER_SIZE) : 0);
}

JOB_TEST(direct_copies_can_be_turned_off_at_either_end, 2)
{
    for (int objector = 0; objector < size; objector++) {
        ASSERT_OK(mpjdev_variable_set("MPJ_DIRECT_COPY", rank != objector));
        pass_from_zero_to_one(rank, IN_ARRAY, IN_ARRAY, 5 * MIB);
    }
    ASSERT_EQUAL(value_of("received_direct_bytes"), 0);
}

JOB_TEST(levels_follow_the_queues, 2)
{
    int peer = !rank;
    struct parcel receive = parcel_irecv(IN_ARRAY, 1, peer, 1);
    mpjdev_request_t send;

    ASSERT_OK(mpjdev_issend_array(WORLD, payload(30, 0), 30, MPJBUF_BYTE, peer, 2, &send));
    nudge(peer);
    await_nudge(peer);
    ASSERT_EQUAL(value_of("posted_receives"), 1);
    ASSERT_EQUAL(value_of("pending_sends"), 1);
    ASSERT_EQUAL(value_of(job_shares_memory() ? "peers_by_memory" : "peers_by_network"), 1);
    ASSERT_EQUAL(value_of(job_shares_memory() ? "peers_by_network" : "peers_by_memory"), 0);
    ASSERT_EQUAL(value_of("unexpected_messages") >= 1, true);
    ASSERT_EQUAL(value_of("unexpected_bytes") >= 30, true);
    ASSERT_OK(mpjdev_barrier(WORLD));

    receive_payload(30, 0, peer, 2);
    send_payload(1, 0, peer, 1);
    parcel_end_receive(&receive, 1, 0);
    ASSERT_OK(mpjdev_wait(&send, NULL));
    ASSERT_EQUAL(value_of("posted_receives") + value_of("pending_sends"), 0);
    ASSERT_EQUAL(value_of("unexpected_messages") + value_of("unexpected_bytes"), 0);
}

static void *release_the_sleeper(void *unused)
{
    while (!value_of("sleeps"))
        ASSERT_OK(mpjdev_variable_set("MPJ_SPIN_US", 0));
    nudge(0);
    return unused;
}

JOB_TEST(another_thread_can_end_a_spin_and_watch_the_sleeps, 1,
         .settings = {"MPJ_SPIN_US=60000000"})
{
    pthread_t thread;

    ck_assert(!pthread_create(&thread, NULL, release_the_sleeper, NULL));
    await_nudge(0);
    ck_assert(!pthread_join(thread, NULL));
}
