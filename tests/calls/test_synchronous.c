/* A synchronous send ends when a receive has matched it, and no sooner. */
#include "cases.h"

JOB_TEST(it_runs_until_a_receive_matches_it, 2, .slow_paths = true)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        if (rank == 0) {
            struct parcel parcel = case_issend(i, 1, TAG);

            await_nudge(1);
            ASSERT_EQUAL(has_ended(&parcel.request), false);
            nudge(1);
            parcel_end_send(&parcel);
        } else {
            ASSERT_OK(mpjdev_probe(WORLD, 0, TAG, NULL));
            nudge(0);
            await_nudge(0);
            case_receive(i, 0, TAG);
        }
    }
}

JOB_TEST(a_receiver_stuck_in_a_send_does_not_end_it, 2, .slow_paths = true)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        if (rank == 0) {
            struct parcel parcel = case_issend(i, 1, TAG);

            ASSERT_OK(mpjdev_probe(WORLD, 1, TAG, NULL));
            ASSERT_FAILS(mpjdev_wait_for(&parcel.request, 0.003, NULL), MPJ_ETIMEOUT, "running");
            receive_payload(MIB, i, 1, TAG);
            parcel_end_send(&parcel);
        } else {
            ASSERT_OK(mpjdev_ssend_array(WORLD, payload(MIB, i), MIB, MPJBUF_BYTE, 0, TAG));
            case_receive(i, 0, TAG);
        }
    }
}

JOB_TEST(it_meets_a_receive_that_came_first, 2, .slow_paths = true)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        if (rank == 0) {
            struct parcel out = parcel_filled(holder_of(i), size_of(i), i);

            await_nudge(1);
            ASSERT_OK(out.buf
                          ? mpjdev_ssend(WORLD, out.buf, 1, TAG)
                          : mpjdev_ssend_array(WORLD, out.memory, size_of(i), MPJBUF_BYTE, 1, TAG));
            parcel_free(&out);
        } else {
            struct parcel in = case_irecv(i, 0, TAG);

            nudge(0);
            case_end_receive(&in, i);
        }
    }
}

JOB_TEST(it_keeps_its_place_among_standard_sends, 2, .slow_paths = true)
{
    struct parcel parcels[2 * CASE_COUNT];

    for (size_t i = 0; i < COUNT_OF(parcels); i++)
        if (rank == 0)
            parcels[i] = (i % 3 ? case_isend : case_issend)(i, 1, TAG);
        else
            case_receive(i, 0, MPJDEV_ANY_TAG);
    for (size_t i = 0; rank == 0 && i < COUNT_OF(parcels); i++)
        parcel_end_send(&parcels[i]);
}

JOB_TEST(a_receive_of_the_wrong_type_still_ends_it, 2, .slow_paths = true)
{
    for (size_t i = 0; i < CASE_COUNT; i++) {
        if (rank == 0) {
            struct parcel parcel = case_issend(i, 1, TAG);

            parcel_end_send(&parcel);
        } else {
            ASSERT_FAILS(mpjdev_recv_array(WORLD, &(float){0}, 1, MPJBUF_FLOAT, 0, TAG, NULL),
                         MPJ_ETYPE, "float");
        }
    }
}

JOB_TEST(it_fails_if_the_receiver_finishes_instead, 2, .slow_paths = true)
{
    struct parcel parcels[CASE_COUNT];

    if (rank == 1) {
        await_nudge(0);
        return;
    }
    for (size_t i = 0; i < CASE_COUNT; i++)
        parcels[i] = case_issend(i, 1, TAG);
    nudge(1);
    for (size_t i = 0; i < CASE_COUNT; i++) {
        ASSERT_FAILS(mpjdev_wait(&parcels[i].request, NULL), MPJ_EPEER, "rank 1");
        parcel_free(&parcels[i]);
    }
}
