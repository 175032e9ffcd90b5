/* Refuses each allocation of a rank in turn, in a job of its own each time. The ranks take turns at
 * being the victim; with ALLOCATION_EVERY_RANK set, each is the victim of every allocation. */
#include "allocator.h"
#include "outcome.h"
#include "process.h"
#include "suite.h"

enum {
    RANKS = 3,
    TIME_LIMIT_SECONDS = 10,
    FEWEST_ALLOCATIONS = 50
};

static const char *const devices[] = {"MPJ_DEVICE=shm", "MPJ_DEVICE=tcp"};

struct tally {
    int no_init, errors, successes;
};

/* False if the victim made fewer than `nth` allocations. */
static bool run_job(const char *device, int victim, enum shortage shortage, int nth,
                    struct tally *tally)
{
    char words[4][16];
    const int values[] = {RANKS, victim, (int)shortage, nth};

    for (int i = 0; i < 4; i++)
        snprintf(words[i], sizeof words[i], "%d", values[i]);

    const char *argv[] = {MPJEXEC, "-n", words[0], RANK, words[1], words[2], words[3], NULL};
    const char *env[] = {device, "MPJ_EAGER_LIMIT=32K", NULL};
    struct run_result job = run_program(argv, env, NULL, TIME_LIMIT_SECONDS);
    int *count = !strcmp(job.out, OUTCOME_NO_INIT)   ? &tally->no_init
                 : !strcmp(job.out, OUTCOME_ERROR)   ? &tally->errors
                 : !strcmp(job.out, OUTCOME_SUCCESS) ? &tally->successes
                                                     : NULL;
    bool ended_well = count == &tally->no_init ? job.status == STATUS_NO_INIT : !job.status;

    ck_assert_msg(
        ended_well && !strstr(job.err, BROKEN_PROMISE) &&
            (count || !strcmp(job.out, OUTCOME_UNDISTURBED)),
        "%s MPJ_EAGER_LIMIT=32K mpjexec -n %d rank %d %d %d ended with status %d: %s\n%.1500s",
        device, RANKS, victim, (int)shortage, nth, job.status, job.out, job.err);
    run_result_free(&job);
    if (count)
        ++*count;
    return count;
}

LOOP_TEST(a_job_that_runs_out_of_memory_ends_with_clear_errors_and_no_leak, 2 * SHORTAGES)
{
    enum shortage shortage = (enum shortage)(_i / 2);
    int rounds = getenv("ALLOCATION_EVERY_RANK") ? RANKS : 1;
    struct tally tally = {0};

    if (allocator_obstacle(true)) {
        suite_skip(allocator_obstacle(true));
        return;
    }
    for (int round = 0; round < rounds; round++)
        for (int nth = 1;
             run_job(devices[_i % 2], (nth + round + _i) % RANKS, shortage, nth, &tally);)
            nth++;
    ck_assert_int_ge(tally.no_init + tally.errors, FEWEST_ALLOCATIONS);
    printf("%s, %s: init failed in %d jobs, a later call in %d, and none in %d\n", devices[_i % 2],
           shortage == ONLY_THE_NTH ? "one refusal" : "lasting refusal", tally.no_init,
           tally.errors, tally.successes);
}
