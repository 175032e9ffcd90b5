/* examples/SendRecv, run as a newcomer runs it, prints exactly SendRecv.out. */
#include "process.h"
#include "suite.h"

#include <stdio.h>

enum {
    TIME_LIMIT_SECONDS = 60,
    DEVICE_COUNT = 3
};

static const char *const devices[DEVICE_COUNT] = {"MPJ_DEVICE=auto", "MPJ_DEVICE=shm",
                                                  "MPJ_DEVICE=tcp"};

static const char advice[] = "SendRecv needs two ranks. Start it with: mpjexec -n 2 ./SendRecv\n";

static const char *expected_output(void)
{
    static char text[4096];
    FILE *file = fopen(EXPECTED_OUTPUT, "r");

    ck_assert_ptr_nonnull(file);
    ck_assert_uint_gt(fread(text, 1, sizeof text - 1, file), 0);
    fclose(file);
    return text;
}

static struct run_result run_with(const char *const argv[], const char *setting)
{
    return run_program(argv, (const char *[]){setting, NULL}, NULL, TIME_LIMIT_SECONDS);
}

static void assert_prints(const char *const argv[], const char *setting, const char *expected)
{
    struct run_result result = run_with(argv, setting);

    ck_assert_str_eq(result.err, "");
    ck_assert_str_eq(result.out, expected);
    ck_assert_int_eq(result.status, 0);
    run_result_free(&result);
}

LOOP_TEST(two_ranks_print_every_run_and_every_scatter, DEVICE_COUNT)
{
    assert_prints((const char *[]){MPJEXEC, "-n", "2", SENDRECV, NULL}, devices[_i],
                  expected_output());
}

LOOP_TEST(a_third_rank_is_idle, DEVICE_COUNT)
{
    assert_prints((const char *[]){MPJEXEC, "-n", "3", SENDRECV, NULL}, devices[_i],
                  expected_output());
}

LOOP_TEST(one_rank_alone_is_told_how_to_start, DEVICE_COUNT)
{
    assert_prints((const char *[]){SENDRECV, NULL}, devices[_i], advice);
    assert_prints((const char *[]){MPJEXEC, "-n", "1", SENDRECV, NULL}, devices[_i], advice);
}

TEST(a_failure_is_explained)
{
    struct run_result result = run_with((const char *[]){SENDRECV, NULL}, "MPJ_DEVICE=pigeon");

    ck_assert_int_eq(result.status, 1);
    ck_assert_ptr_nonnull(strstr(result.err, "pigeon"));
    run_result_free(&result);
}
