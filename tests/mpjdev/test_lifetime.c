/* Joining a job and leaving it. */
#include "traffic.h"

#include <stdlib.h>
#include <unistd.h>

static void assert_calls_are_refused(void)
{
    mpjdev_request_t request;
    mpjbuf_t *buf;
    int value = 0;

    ck_assert_int_eq(mpjdev_id(WORLD), MPJ_ESTATE);
    ck_assert_int_eq(mpjdev_size(WORLD), MPJ_ESTATE);
    ck_assert_int_eq(mpjdev_buffer_new(0, &buf), MPJ_ESTATE);
    ck_assert_int_eq(mpjdev_send_array(WORLD, &value, 1, MPJBUF_INT32, 0, TAG), MPJ_ESTATE);
    ck_assert_int_eq(mpjdev_recv_array(WORLD, &value, 1, MPJBUF_INT32, 0, TAG, NULL), MPJ_ESTATE);
    ck_assert_int_eq(mpjdev_irecv_array(WORLD, &value, 1, MPJBUF_INT32, 0, TAG, &request),
                     MPJ_ESTATE);
    ck_assert_int_eq(mpjdev_barrier(WORLD), MPJ_ESTATE);
    ck_assert_int_eq(mpjdev_bcast_array(WORLD, &value, 1, MPJBUF_INT32, 0), MPJ_ESTATE);
    ck_assert_int_eq(mpjdev_finish(), MPJ_ESTATE);
}

static void pass_round_the_ring(int rank, int size)
{
    int before = (rank + size - 1) % size;
    struct parcel out = parcel_isend(IN_ARRAY, 100 * KIB, (size_t)rank, (rank + 1) % size, TAG);

    receive_payload(100 * KIB, (size_t)before, before, TAG);
    parcel_end_send(&out);
}

TEST(without_a_launcher_a_program_is_rank_0_of_1)
{
    ASSERT_OK(mpjdev_init());
    ck_assert_int_eq(mpjdev_id(WORLD), 0);
    ck_assert_int_eq(mpjdev_size(WORLD), 1);
    pass_round_the_ring(0, 1);
    ASSERT_OK(mpjdev_barrier(WORLD));
    ASSERT_OK(mpjdev_finish());
}

TEST(an_unknown_device_is_refused_with_the_choices)
{
    setenv("MPJ_DEVICE", "pigeon", 1);
    ASSERT_FAILS(mpjdev_init(), MPJ_EINVAL, "MPJ_DEVICE");
    ck_assert_ptr_nonnull(strstr(mpj_last_error(), "pigeon"));
    ck_assert_ptr_nonnull(strstr(mpj_last_error(), "auto"));
    ck_assert_ptr_nonnull(strstr(mpj_last_error(), "shm"));
    ck_assert_ptr_nonnull(strstr(mpj_last_error(), "tcp"));

    setenv("MPJ_DEVICE", "auto", 1);
    ASSERT_OK(mpjdev_init());
    ASSERT_OK(mpjdev_finish());
}

static const char *const bad_settings[][2] = {
    {"MPJ_SPIN_US", "soon"},       {"MPJ_SPIN_US", "-1"},
    {"MPJ_RING_SLOTS", "2"},       {"MPJ_RING_SLOTS", "100"},
    {"MPJ_RING_SLOTS", "131072"},  {"MPJ_EAGER_LIMIT", "12x"},
    {"MPJ_UNEXPECTED_CAP", "-5M"}, {"MPJ_UNEXPECTED_CAP", "99999999999999G"},
};

LOOP_TEST(a_bad_setting_is_refused_with_its_name_and_value, (int)COUNT_OF(bad_settings))
{
    setenv(bad_settings[_i][0], bad_settings[_i][1], 1);
    ASSERT_FAILS(mpjdev_init(), MPJ_EINVAL, bad_settings[_i][0]);
    ck_assert_ptr_nonnull(strstr(mpj_last_error(), bad_settings[_i][1]));
}

JOB_TEST(id_and_size_are_the_launchers, 1, .up_to_ranks = 3, .own_init = true)
{
    ASSERT_OK(mpjdev_init());
    ck_assert_int_eq(mpjdev_id(WORLD), rank);
    ck_assert_int_eq(mpjdev_size(WORLD), size);
    ck_assert_int_eq(mpjdev_id(MPJDEV_SELF), 0);
    ck_assert_int_eq(mpjdev_size(MPJDEV_SELF), 1);
    ASSERT_OK(mpjdev_finish());
}

JOB_TEST(calls_before_init_and_after_finish_are_refused, 2, .own_init = true)
{
    assert_calls_are_refused();
    ASSERT_OK(mpjdev_init());
    pass_round_the_ring(rank, size);
    ASSERT_OK(mpjdev_finish());
    assert_calls_are_refused();
    ck_assert_int_eq(mpjdev_init(), MPJ_ESTATE);
}

JOB_TEST(only_the_last_finish_leaves_the_job, 2, .own_init = true)
{
    /* The ranks count differently, since only the first and last calls concern the job. */
    for (int i = 0; i < 2 + rank; i++)
        ASSERT_OK(mpjdev_init());
    for (int i = 0; i < 1 + rank; i++)
        ASSERT_OK(mpjdev_finish());
    pass_round_the_ring(rank, size);
    ASSERT_OK(mpjdev_finish());
    ck_assert_int_eq(mpjdev_id(WORLD), MPJ_ESTATE);
}

JOB_TEST(buffers_outlive_finish, 2, .own_init = true)
{
    ASSERT_OK(mpjdev_init());
    struct parcel out = parcel_isend(IN_SHARED_BUFFER, MIB, (size_t)rank, 1 - rank, TAG);
    struct parcel in = parcel_irecv(IN_SHARED_BUFFER, MIB, 1 - rank, TAG);
    mpjdev_status_t status = parcel_wait(&in);
    parcel_wait(&out);
    ASSERT_OK(mpjdev_finish());

    parcel_assert(&out, &status, MIB, (size_t)rank);
    parcel_free(&out);
    parcel_assert(&in, &status, MIB, (size_t)(1 - rank));
    parcel_free(&in);
}

JOB_TEST(a_failed_rank_gives_the_job_its_status, 3, .status = 3)
{
    ASSERT_OK(mpjdev_barrier(WORLD));
    if (rank == 1)
        _exit(3);
    ASSERT_FAILS(mpjdev_recv_array(WORLD, &(int){0}, 1, MPJBUF_INT32, 1, TAG, NULL), MPJ_EPEER,
                 "rank 1");
}

JOB_TEST(the_default_device_connects_the_ranks, 3, .own_init = true)
{
    unsetenv("MPJ_DEVICE");
    ASSERT_OK(mpjdev_init());
    pass_round_the_ring(rank, size);
    ASSERT_OK(mpjdev_finish());
}

JOB_TEST(a_job_runs_under_hydra, 3, .launcher = "mpiexec.hydra")
{
    ck_assert_int_eq(size, 3);
    pass_round_the_ring(rank, size);
    ASSERT_OK(mpjdev_barrier(WORLD));
}
