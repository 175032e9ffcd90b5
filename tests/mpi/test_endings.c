/* How MPI jobs start and end, as their user sees it: exit statuses and messages. */
#include "process.h"
#include "suite.h"

#include <mpi.h>
#include <stdio.h>

static struct run_result run_job(const char *way, const char *argument)
{
    return run_program((const char *[]){MPJEXEC, "-n", "3", ENDINGS, way, argument, NULL}, NULL,
                       NULL, 60);
}

static void expect_words(const char *text, const char *words)
{
    ck_assert_msg(strstr(text, words), "no \"%s\" in: %.2000s", words, text);
}

static const struct {
    const char *way, *words[3];
} fatal[] = {
    {"bad-rank", {"MPI_Send", "MPI_ERR_RANK", "77"}},
    {"errors-abort", {"MPI_Send", "MPI_ERR_RANK", "77"}},
    {"truncate", {"MPI_Sendrecv", "MPI_ERR_TRUNCATE", "rank 2"}},
    {"before-init", {"MPI_Comm_rank", "MPI_ERR_OTHER", "MPI_Init"}},
    {"send-before-init", {"MPI_Send", "MPI_ERR_OTHER", "MPI_Init"}},
    {"after-finalize", {"MPI_Barrier", "MPI_ERR_OTHER", "MPI_Finalize"}},
    {"second-init", {"MPI_Init", "MPI_ERR_OTHER", "rank 2"}},
};

LOOP_TEST(a_fatal_error_ends_the_job_and_names_the_call_the_class_and_the_cause,
          sizeof fatal / sizeof *fatal)
{
    struct run_result job = run_job(fatal[_i].way, NULL);

    ck_assert_msg(job.status > 0 && job.status < 128, "status %d: %.2000s", job.status, job.err);
    for (int i = 0; i < 3; i++)
        expect_words(job.err, fatal[_i].words[i]);
    ck_assert_ptr_null(strstr(job.out, "went on"));
    run_result_free(&job);
}

LOOP_TEST(abort_ends_every_rank_with_its_code_and_loses_no_output, 2)
{
    struct run_result job = run_job(_i ? "abort-self" : "abort", NULL);

    ck_assert_int_eq(job.status, 42);
    ck_assert_str_eq(job.out, "last words\n");
    expect_words(job.err, "rank 2");
    run_result_free(&job);
}

TEST(a_rank_that_exits_without_finalize_gives_the_job_its_status)
{
    struct run_result job = run_job("exit", NULL);

    ck_assert_int_eq(job.status, 3);
    ck_assert_str_eq(job.out, "last words\n");
    run_result_free(&job);
}

TEST(finalize_delivers_buffered_and_freed_sends)
{
    struct run_result job = run_job("sends-behind", NULL);

    ck_assert_int_eq(job.status, 0);
    ck_assert_str_eq(job.out, "0\n7\n7\n");
    ck_assert_str_eq(job.err, "");
    run_result_free(&job);
}

LOOP_TEST(every_thread_level_is_granted, 4)
{
    const int levels[] = {MPI_THREAD_SINGLE, MPI_THREAD_FUNNELED, MPI_THREAD_SERIALIZED,
                          MPI_THREAD_MULTIPLE};
    struct run_result job;
    char level[16];

    snprintf(level, sizeof level, "%d", levels[_i]);
    job = run_job("level", level);
    ck_assert_int_eq(job.status, 0);
    ck_assert_str_eq(job.out, "granted\ngranted\ngranted\n");
    ck_assert_str_eq(job.err, "");
    run_result_free(&job);
}

TEST(a_program_started_without_a_launcher_is_a_job_of_one)
{
    struct run_result job =
        run_program((const char *[]){ENDINGS, "level", "0", NULL}, NULL, NULL, 60);

    ck_assert_int_eq(job.status, 0);
    ck_assert_str_eq(job.out, "granted\n");
    run_result_free(&job);
}

TEST(each_rank_knows_which_of_the_programs_it_runs)
{
    struct run_result job = run_program((const char *[]){MPJEXEC, "-n", "2", ENDINGS, "program",
                                                         ":", "-n", "1", ENDINGS, "program", NULL},
                                        NULL, NULL, 60);

    ck_assert_int_eq(job.status, 0);
    ck_assert_ptr_nonnull(strstr(job.out, "rank 1 runs program 0\n"));
    ck_assert_ptr_nonnull(strstr(job.out, "rank 2 runs program 1\n"));
    run_result_free(&job);
}
