/* Both halves of a JOB_TEST: the test that starts the job, and the rank that runs the body. */
#include "job.h"

#include "board.h"
#include "process.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    TIME_LIMIT_SECONDS = 60,
    TEXT_SIZE = 256
};

static const char *const devices[] = {"MPJ_DEVICE=shm", "MPJ_DEVICE=tcp"};

/* The first is the default, and each of the others keeps messages off one fast path. */
static const char *const tunings[][JOB_MAX_SETTINGS] = {
    {NULL},
    {"MPJ_RING_SLOTS=4", "MPJ_SPIN_US=0"},
    {"MPJ_EAGER_LIMIT=64"},
    {"MPJ_UNEXPECTED_CAP=64K"},
};

static const char *const valgrind[JOB_MAX_SETTINGS] = {
    "valgrind", "--error-exitcode=99", "--leak-check=full", "--errors-for-leak-kinds=all"};

static bool is_rank(void)
{
    return getenv("JOB_TEST_RANK") != NULL;
}

static int number_or(const char *name, int usual)
{
    const char *text = getenv(name);

    return text ? (int)strtol(text, NULL, 10) : usual;
}

/* ---- In a rank ---- */

static int launcher_number(const char *name)
{
    if (!getenv(name))
        ck_abort_msg("the launcher did not set %s", name);
    return number_or(name, 0);
}

size_t job_case(void)
{
    return (size_t)launcher_number("JOB_TEST_CASE");
}

uint64_t job_seed(void)
{
    return (uint64_t)launcher_number("JOB_TEST_SEED");
}

bool job_shares_memory(void)
{
    const char *device = getenv("MPJ_DEVICE");

    return !device || strcmp(device, "tcp") != 0;
}

static void run_body(const struct job *job, job_body *body)
{
    /* Check's handlers would pass these on to the whole process group, the launcher included. */
    signal(SIGINT, SIG_DFL);
    signal(SIGTERM, SIG_DFL);

    if (job->own_init) {
        body(launcher_number("PMI_RANK"), launcher_number("PMI_SIZE"));
        return;
    }
    ASSERT_OK(mpjdev_init());
    body(mpjdev_id(WORLD), mpjdev_size(WORLD));
    ASSERT_OK(mpjdev_finish());
}

/* ---- In the test ---- */

struct variant {
    int ranks, case_number, seed;
    const char *device;
    const char *const *tuning;
};

static int tuning_count(const struct job *job)
{
    return job->slow_paths ? (int)COUNT_OF(tunings) : 1;
}

static int runs_per_rank_count(const struct job *job)
{
    return (int)COUNT_OF(devices) * tuning_count(job);
}

static int runs_per_case(const struct job *job)
{
    return (job->up_to_ranks ? job->up_to_ranks - job->ranks + 1 : 1) * runs_per_rank_count(job);
}

static struct variant variant_of(const struct job *job, int run)
{
    int seed = run + (job->cases ? number_or("JOB_FIRST_CASE", 0) * runs_per_case(job) : 0);

    return (struct variant){
        .ranks = job->ranks + run % runs_per_case(job) / runs_per_rank_count(job),
        .case_number = seed / runs_per_case(job),
        .seed = seed,
        .device = devices[run % (int)COUNT_OF(devices)],
        .tuning = tunings[run / (int)COUNT_OF(devices) % tuning_count(job)],
    };
}

static const char **append(const char **end, const char *const *settings)
{
    for (int i = 0; i < JOB_MAX_SETTINGS && settings[i]; i++)
        *end++ = settings[i];
    return end;
}

static struct run_result launch(const struct job *job, struct variant variant)
{
    char program[PATH_MAX], ranks[TEXT_SIZE], only_this_test[TEXT_SIZE];
    char case_number[TEXT_SIZE], seed[TEXT_SIZE];
    const char *env[9 + 2 * JOB_MAX_SETTINGS] = {
        "JOB_TEST_RANK=1", "CK_FORK=no", "CK_VERBOSITY=normal", only_this_test, variant.device,
        case_number,       seed,         board_put_up()};

    ck_assert_ptr_nonnull(realpath("/proc/self/exe", program));
    snprintf(ranks, sizeof ranks, "%d", variant.ranks);
    snprintf(only_this_test, sizeof only_this_test, "CK_RUN_CASE=%s", tcase_name());
    snprintf(case_number, sizeof case_number, "JOB_TEST_CASE=%d", variant.case_number);
    snprintf(seed, sizeof seed, "JOB_TEST_SEED=%d", variant.seed);
    append(append(env + 8, variant.tuning), job->settings);

    const char *argv[6 + JOB_MAX_SETTINGS] = {job->launcher ? job->launcher : MPJEXEC, "-n", ranks};
    const char **end = argv + 3;
    if (job->keep_going)
        *end++ = "--keep-going";
    if (job->under_valgrind)
        end = append(end, valgrind);
    *end = program;
    return run_program(argv, env, NULL, TIME_LIMIT_SECONDS);
}

/* Shows all that the job printed, except the lines with which Check opens and closes each rank. */
static void show_output(struct run_result *result)
{
    char *rest = result->out;

    for (const char *line; (line = strsep(&rest, "\n"));)
        if (*line && !strstr(line, "Running suite") && !strstr(line, "%: Checks: "))
            fprintf(stderr, "%s\n", line);
    fputs(result->err, stderr);
}

static bool is_on_path(const char *program)
{
    const char *argv[] = {"/bin/sh", "-c", "command -v \"$0\"", program, NULL};
    struct run_result result = run_program(argv, NULL, NULL, TIME_LIMIT_SECONDS);
    bool found = result.status == 0;

    run_result_free(&result);
    return found;
}

static int count_lines(const char *text)
{
    int lines = 0;

    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

static void run_job(const struct job *job, struct variant variant)
{
    struct run_result result = launch(job, variant);
    int status = result.status, expected = job->keep_going ? board()->status : job->status;
    bool printed = !job->prints || strstr(result.out, job->prints);
    bool was_noisy =
        job->keep_going ? count_lines(result.err) != (expected != 0) : job->silent && *result.err;

    if (status != expected || !printed || was_noisy || job->shows_output)
        show_output(&result);
    run_result_free(&result);
    ck_assert_msg(status == expected, "%d ranks with %s %s ended with status %d, not %d",
                  variant.ranks, variant.device, *variant.tuning ? *variant.tuning : "alone",
                  status, expected);
    ck_assert_msg(printed, "with %s no rank printed \"%s\"", variant.device, job->prints);
    ck_assert_msg(!was_noisy, "with %s the job's standard error is not as it should be",
                  variant.device);
}

static const char *reason_to_skip(const struct job *job)
{
    if (job->launcher && !is_on_path(job->launcher))
        return "its launcher is not installed";
    if (job->under_valgrind && SANITIZED)
        return "valgrind cannot run a sanitized program";
    if (job->under_valgrind && !is_on_path("valgrind"))
        return "valgrind is not installed";
    return job->obstacle ? job->obstacle() : NULL;
}

int job_run_count(const struct job *job)
{
    int cases = job->cases ? number_or("JOB_CASES", job->cases) : 1;

    return is_rank() ? 1 : cases * runs_per_case(job);
}

void job_run(const struct job *job, job_body *body, int run)
{
    const char *reason = is_rank() ? NULL : reason_to_skip(job);

    if (is_rank())
        run_body(job, body);
    else if (reason)
        suite_skip(reason);
    else
        run_job(job, variant_of(job, run));
}
