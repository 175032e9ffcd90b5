/* Collectives on whole buffers, whose receivers know no size in advance. */
#include "trial.h"

#include <stdio.h>

static const size_t sizes[] = {0, 9, 5000, 70001, 600011};

static void assert_holds(mpjbuf_t *buf, size_t size, size_t seed)
{
    const void *bytes;
    size_t count;

    ASSERT_OK(mpjbuf_rewind(buf));
    ASSERT_OK(mpjbuf_get_section_header(buf, MPJBUF_BYTE, &count));
    ASSERT_EQUAL(count, size);
    ASSERT_OK(mpjbuf_view_as(buf, count, MPJBUF_BYTE, &bytes));
    assert_payload(bytes, size, seed);
    ASSERT_EQUAL(mpjbuf_at_end(buf), true);
}

static size_t size_for(size_t seed)
{
    return sizes[seed % COUNT_OF(sizes)];
}

static struct parcel parcel_for(size_t seed, bool is_filled)
{
    enum holder holder = (enum holder)(IN_PLAIN_BUFFER + (seed + is_filled) % 3);

    return is_filled ? parcel_filled(holder, size_for(seed), seed)
                     : parcel_empty(holder, size_for(seed) + 8);
}

/* Nonblocking for an odd seed. */
#define CALL(name, ...)                                                   \
    do {                                                                  \
        mpjdev_request_t request;                                         \
        ASSERT_OK(seed % 2 ? mpjdev_i##name(WORLD, __VA_ARGS__, &request) \
                           : mpjdev_##name(WORLD, __VA_ARGS__));          \
        ASSERT_OK(seed % 2 ? mpjdev_wait(&request, NULL) : MPJ_OK);       \
    } while (0)

static void broadcast(int rank, int root, size_t seed)
{
    struct parcel parcel = parcel_for(seed, rank == root);

    CALL(bcast, parcel.buf, root);
    assert_holds(parcel.buf, size_for(seed), seed);
    parcel_free(&parcel);
}

static void gather_and_scatter_back(int rank, int size, int root, size_t seed)
{
    size_t own = seed + (size_t)rank, held = rank == root ? (size_t)size : 0;
    struct parcel sent = parcel_for(own, true), back = parcel_for(own, false), all[MOST_RANKS];
    mpjbuf_t *bufs[MOST_RANKS];

    for (size_t r = 0; r < held; r++) {
        all[r] = parcel_for(seed + r, false);
        bufs[r] = all[r].buf;
    }
    CALL(gather, sent.buf, held ? bufs : NULL, root);
    for (size_t r = 0; r < held; r++)
        assert_holds(bufs[r], size_for(seed + r), seed + r);
    CALL(scatter, held ? bufs : NULL, back.buf, root);
    assert_holds(back.buf, size_for(own), own);
    for (size_t r = 0; r < held; r++)
        parcel_free(&all[r]);
    parcel_free(&sent);
    parcel_free(&back);
}

static void try_every_root(int rank, int size)
{
    for (int root = 0; root < size; root++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            broadcast(rank, root, (size_t)root * COUNT_OF(sizes) + i);
        gather_and_scatter_back(rank, size, root, (size_t)root);
    }
}

JOB_TEST(buffers_of_any_kind_and_size_go_to_and_from_every_root, 1,
         .up_to_ranks = SANITIZED ? 5 : 9)
{
    try_every_root(rank, size);
}

JOB_TEST(buffers_travel_among_many_ranks, 16, .up_to_ranks = SANITIZED ? 16 : 17)
{
    try_every_root(rank, size);
}

JOB_TEST(buffers_travel_on_the_slow_paths, 5, .slow_paths = true)
{
    try_every_root(rank, size);
}

JOB_TEST(a_lendable_broadcast_is_one_shared_copy, 7)
{
    for (int root = 0; root < size; root++) {
        struct parcel parcel = rank == root ? parcel_filled(IN_SHARED_BUFFER, 2 * MIB, 1)
                                            : parcel_empty(IN_PLAIN_BUFFER, 0);

        ASSERT_OK(mpjdev_bcast(WORLD, parcel.buf, root));
        assert_holds(parcel.buf, 2 * MIB, 1);

        int own = memfd_under(parcel.buf), roots = own;
        ASSERT_OK(mpjdev_bcast_array(WORLD, &roots, 1, MPJBUF_INT32, root));
        ASSERT_EQUAL(roots != 0, job_shares_memory());
        ASSERT_EQUAL(own, roots);
        parcel_free(&parcel);
    }
}
