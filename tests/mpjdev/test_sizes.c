/* Messages of any size arrive whole, whatever holds them and whichever end comes first. */
#include "traffic.h"

/* Rank 0 sends to rank 1, once to a receive that is already posted and once ahead of it. */
static void carry(int rank, enum holder from, enum holder to, size_t size)
{
    static size_t seed;
    size_t expected = seed++, unexpected = seed++;
    struct parcel parcel;

    if (rank == 0) {
        await_nudge(1);
        parcel = parcel_isend(from, size, expected, 1, TAG);
        parcel_end_send(&parcel);

        parcel = parcel_isend(from, size, unexpected, 1, TAG);
        nudge(1);
        parcel_end_send(&parcel);
    } else {
        parcel = parcel_irecv(to, size, 0, TAG);
        nudge(0);
        parcel_end_receive(&parcel, size, expected);

        await_nudge(0);
        parcel = parcel_irecv(to, size, 0, TAG);
        parcel_end_receive(&parcel, size, unexpected);
    }
}

static void carry_between_all_holders(int rank, size_t size)
{
    for (enum holder from = 0; from < HOLDER_COUNT; from++)
        for (enum holder to = 0; to < HOLDER_COUNT; to++)
            carry(rank, from, to, size);
}

JOB_TEST(every_small_size_arrives, 2, .slow_paths = true)
{
    for (size_t bytes = 0; bytes <= 140; bytes++)
        carry_between_all_holders(rank, bytes);
}

JOB_TEST(sizes_around_each_power_of_two_arrive, 2, .slow_paths = true)
{
    /* A limit may count the section header or not. */
    for (size_t power = 256; power <= 256 * KIB; power *= 2) {
        for (size_t bytes = power - 1; bytes <= power + 1; bytes++) {
            carry_between_all_holders(rank, bytes);
            carry_between_all_holders(rank, bytes - SECTION_HEADER_SIZE);
        }
    }
}

JOB_TEST(large_sizes_around_each_power_of_two_arrive, 2)
{
    /* The pairings take turns, since all of them at every size would move gigabytes. */
    size_t turn = 0;

    for (size_t power = 512 * KIB; power <= 32 * MIB; power *= 2, turn++) {
        const size_t sizes[HOLDER_COUNT] = {power - SECTION_HEADER_SIZE, power - 1, power,
                                            power + 1};

        for (size_t i = 0; i < HOLDER_COUNT; i++)
            carry(rank, (i + turn) % HOLDER_COUNT, (i + 2 * turn) % HOLDER_COUNT, sizes[i]);
    }
}

JOB_TEST(an_empty_buffer_grows_to_take_50_mib, 2)
{
    if (rank == 0) {
        send_payload(50 * MIB, 0, 1, TAG);
    } else {
        struct parcel in = parcel_irecv(IN_PLAIN_BUFFER, 0, 0, TAG);
        parcel_end_receive(&in, 50 * MIB, 0);
    }
}

JOB_TEST(two_ranks_exchange_large_messages_at_once, 2, .slow_paths = true)
{
    for (enum holder holder = 0; holder < HOLDER_COUNT; holder++) {
        struct parcel out = parcel_isend(holder, 6 * MIB, (size_t)rank, 1 - rank, TAG);

        receive_payload(6 * MIB, (size_t)(1 - rank), 1 - rank, TAG);
        parcel_end_send(&out);
    }
}

JOB_TEST(a_rank_sends_any_size_to_itself, 2)
{
    for (size_t bytes = 0; bytes < 4 * MIB; bytes = bytes * 5 + 1) {
        for (enum holder holder = 0; holder < HOLDER_COUNT; holder++) {
            struct parcel in = parcel_irecv(holder, bytes, rank, TAG);
            struct parcel expected = parcel_isend(holder, bytes, 1, rank, TAG);
            struct parcel unexpected = parcel_isend(holder, bytes, 2, rank, TAG);

            parcel_end_receive(&in, bytes, 1);
            receive_payload(bytes, 2, rank, TAG);
            parcel_end_send(&expected);
            parcel_end_send(&unexpected);
        }
    }
}
