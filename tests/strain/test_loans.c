/* On shared memory a receiver reads the sender's own pages, for as long as it likes. Over TCP the
 * same programs work with copies. */
#include "board.h"
#include "observe.h"
#include "pacing.h"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

static const uint8_t *elements_of(const mpjbuf_t *buf)
{
    const void *bytes;
    size_t size;

    ASSERT_OK(mpjbuf_bytes(buf, &bytes, &size));
    return (const uint8_t *)bytes + SECTION_HEADER_SIZE;
}

/* Rank 0 tells the others which memory is its own. */
static int memfd_of_rank_0(int rank)
{
    int inode = 0;

    if (rank == 0) {
        struct parcel sample = parcel_filled(IN_SHARED_BUFFER, 8 * KIB, 0);

        inode = memfd_under(sample.buf);
        parcel_free(&sample);
    }
    ASSERT_OK(mpjdev_bcast_array(WORLD, &inode, 1, MPJBUF_INT32, 0));
    ASSERT_EQUAL(inode != 0, job_shares_memory());
    return inode;
}

static void fill_and_send(mpjbuf_t *buf, size_t size, size_t seed, int dest)
{
    ASSERT_OK(mpjbuf_clear(buf));
    mpjbuf_put_section_header(buf, MPJBUF_BYTE);
    for (size_t done = 0; done < size; done += MIB)
        mpjbuf_write(buf, payload(MIB, seed + done / MIB), size - done < MIB ? size - done : MIB);
    ASSERT_OK(mpjbuf_commit(buf));
    ASSERT_OK(mpjdev_send(WORLD, buf, dest, TAG));
}

static mpjbuf_t *receive_from(int source)
{
    mpjbuf_t *buf;

    ASSERT_OK(mpjbuf_new(0, &buf));
    ASSERT_OK(mpjdev_recv(WORLD, buf, source, TAG, NULL));
    return buf;
}

static void check_and_free(mpjbuf_t *buf, size_t size, size_t seed)
{
    mpjbuf_type_t type;
    size_t count;

    ASSERT_OK(mpjbuf_peek_section(buf, &type, &count));
    ASSERT_EQUAL(count, size);
    for (size_t done = 0; done < size; done += MIB)
        assert_payload(elements_of(buf) + done, size - done < MIB ? size - done : MIB,
                       seed + done / MIB);
    mpjbuf_free(buf);
}

static void send_from_one_buffer(size_t count, size_t size, int dest)
{
    mpjbuf_t *buf;

    ASSERT_OK(mpjdev_buffer_new(size + SECTION_HEADER_SIZE, &buf));
    for (size_t i = 0; i < count; i++)
        fill_and_send(buf, size, i, dest);
    mpjbuf_free(buf);
}

static void lend_once(int rank, size_t size)
{
    int owners = memfd_of_rank_0(rank);
    size_t before = peak_memory();

    if (rank == 0) {
        send_from_one_buffer(1, size, 1);
        return;
    }

    mpjbuf_t *buf = receive_from(0);
    ASSERT_EQUAL(memfd_under(buf), owners);
    if (job_shares_memory())
        assert_peak_memory_below(before + 4 * MIB);
    check_and_free(buf, size, 0);
}

JOB_TEST(a_received_buffer_is_the_senders_memory, 2)
{
    lend_once(rank, 8 * KIB);
    lend_once(rank, (SANITIZED ? 20 : 300) * MIB);
}

JOB_TEST(the_sender_refills_while_receivers_keep_forward_or_free, 3, .slow_paths = true)
{
    const size_t bytes = 40 * KIB;
    mpjbuf_t *kept[100];

    if (rank == 0) {
        send_from_one_buffer(3 * COUNT_OF(kept), bytes, 1);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        kept[i] = receive_from(rank - 1);
        if (rank == 1) {
            mpjbuf_t *passing = receive_from(0);

            ASSERT_OK(mpjdev_send(WORLD, passing, 2, TAG));
            mpjbuf_free(passing);
            check_and_free(receive_from(0), bytes, 3 * i + 2);
        }
    }
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        check_and_free(kept[i], bytes, 3 * i + (size_t)rank - 1);
}

/* Returns once the owner, whose first message is its pid, has ended. */
static mpjbuf_t *borrow_and_outlive_the_owner(int owners)
{
    struct pollfd owner = {.fd = (int)syscall(SYS_pidfd_open, receive_int(0, TAG), 0),
                           .events = POLLIN};
    mpjbuf_t *buf = receive_from(0);

    ck_assert_int_ge(owner.fd, 0);
    ASSERT_EQUAL(memfd_under(buf), owners);
    nudge(0);
    ck_assert_int_eq(poll(&owner, 1, -1), 1);
    close(owner.fd);
    return buf;
}

static void lend_to_rank_1(void)
{
    send_int(getpid(), 1, TAG);
    send_from_one_buffer(1, MIB, 1);
    await_nudge(1);
}

JOB_TEST(a_borrowed_buffer_outlasts_its_owners_finish_and_exit_and_the_job, 2, .own_init = true)
{
    ASSERT_OK(mpjdev_init());

    int owners = memfd_of_rank_0(rank);
    if (rank == 0) {
        struct parcel later = parcel_empty(IN_SHARED_BUFFER, 0);

        lend_to_rank_1();
        ASSERT_OK(mpjdev_finish());
        mpjbuf_write_section(later.buf, payload(MIB, 9), MIB);
        parcel_free(&later);
        return;
    }

    mpjbuf_t *buf = borrow_and_outlive_the_owner(owners);
    assert_payload(elements_of(buf), MIB, 0);
    ASSERT_OK(mpjdev_finish());
    check_and_free(buf, MIB, 0);
}

JOB_TEST(a_borrowed_buffer_outlasts_its_owners_death, 2, .keep_going = true)
{
    int owners = memfd_of_rank_0(rank);

    if (rank == 0) {
        lend_to_rank_1();
        die(EXITS_WITH_3);
    }

    mpjbuf_t *buf = borrow_and_outlive_the_owner(owners);
    ASSERT_FAILS(mpjdev_probe(WORLD, 0, TAG, NULL), MPJ_EPEER, "rank 0");
    check_and_free(buf, MIB, 0);
}

/* Rank 0 goes on to use its whole pool, while rank 1 is out of the job and still reading. */
JOB_TEST(storage_lent_to_a_finished_rank_is_not_used_again, 2, .own_init = true,
         .settings = {"MPJ_LOAN_POOL=1M"})
{
    sigset_t wake = block_wake_signal();
    struct parcel later[16];

    ASSERT_OK(mpjdev_init());
    if (rank == 1) {
        send_int(getpid(), 0, TAG);

        mpjbuf_t *buf = receive_from(0);
        ASSERT_OK(mpjdev_finish());
        stay_silent_until(wake);
        check_and_free(buf, 100 * KIB, 0);
        return;
    }

    int borrower = receive_int(1, TAG);
    send_from_one_buffer(1, 100 * KIB, 1);
    ASSERT_FAILS(mpjdev_probe(WORLD, 1, TAG, NULL), MPJ_EPEER, "rank 1");
    for (size_t i = 0; i < COUNT_OF(later); i++)
        later[i] = parcel_filled(IN_SHARED_BUFFER, 100 * KIB, 9);
    wake_process(borrower);
    for (size_t i = 0; i < COUNT_OF(later); i++)
        parcel_free(&later[i]);
    ASSERT_OK(mpjdev_finish());
}

/* Sends a buffer that fills an eighth of the pool, and tells both ranks whose memory arrived. */
static int memfd_that_arrives(int rank)
{
    if (rank == 0) {
        send_from_one_buffer(1, 100 * KIB, 1);
        return receive_int(1, TAG);
    }

    mpjbuf_t *buf = receive_from(0);
    int inode = memfd_under(buf);

    check_and_free(buf, 100 * KIB, 0);
    send_int(inode, 0, TAG);
    return inode;
}

JOB_TEST(storage_comes_back_to_be_lent_again, 2, .settings = {"MPJ_LOAN_POOL=1M"})
{
    int owners = memfd_of_rank_0(rank);

    for (int i = 0; i < (SANITIZED ? 200 : 3000); i++)
        ASSERT_EQUAL(memfd_that_arrives(rank), owners);
}

JOB_TEST(sends_copy_while_the_pool_is_used_up, 2, .settings = {"MPJ_LOAN_POOL=1M"})
{
    int owners = memfd_of_rank_0(rank);
    mpjbuf_t *kept[20];

    if (rank == 0) {
        send_from_one_buffer(COUNT_OF(kept), 100 * KIB, 1);
    } else {
        for (size_t i = 0; i < COUNT_OF(kept); i++)
            kept[i] = receive_from(0);
        ASSERT_EQUAL(memfd_under(kept[0]), owners);
        ASSERT_EQUAL(memfd_under(kept[COUNT_OF(kept) - 1]), 0);
        for (size_t i = 0; i < COUNT_OF(kept); i++)
            check_and_free(kept[i], 100 * KIB, i);
    }
    ASSERT_OK(mpjdev_barrier(WORLD));
    /* The freed loans may still be on their way back. */
    for (int tries = 0; memfd_that_arrives(rank) != owners; tries++)
        ck_assert_int_lt(tries, 100);
}

/* Rank 2 borrows the whole pool, and rank 1 shows whether there is anything left to lend. */
JOB_TEST(the_loans_of_a_killed_rank_come_back, 3, .keep_going = true,
         .settings = {"MPJ_LOAN_POOL=1M"})
{
    const size_t most_of_the_pool = 6;
    int owners = memfd_of_rank_0(rank);
    mpjbuf_t *kept[20];

    if (rank == 2) {
        for (size_t i = 0; i < COUNT_OF(kept); i++)
            kept[i] = receive_from(0);
        ASSERT_EQUAL(memfd_under(kept[0]), owners);
        await_nudge(0);
        die(IS_KILLED);
    }
    if (rank == 0)
        send_from_one_buffer(COUNT_OF(kept), 100 * KIB, 2);
    ASSERT_EQUAL(memfd_that_arrives(rank), 0);
    if (rank == 0) {
        nudge(2);
        ASSERT_FAILS(mpjdev_probe(WORLD, 2, TAG, NULL), MPJ_EPEER, "rank 2");
        send_from_one_buffer(most_of_the_pool, 100 * KIB, 1);
        return;
    }
    for (size_t i = 0; i < most_of_the_pool; i++) {
        kept[i] = receive_from(0);
        ASSERT_EQUAL(memfd_under(kept[i]), owners);
    }
    for (size_t i = 0; i < most_of_the_pool; i++)
        check_and_free(kept[i], 100 * KIB, i);
}
