/* Makes a test of several ranks as short as a test of one process:
 *
 *     JOB_TEST(rank_one_hears_rank_zero, 2, .settings = {"MPJ_SPIN_US=0"})
 *     {
 *         ... what every rank runs between init and finish; `rank` and `size` are given ...
 *     }
 *
 * The test starts its own program under mpjexec, once on each transport. In a rank the program
 * holds that one body and nothing else, so a failed assertion ends the rank and the job. */
#ifndef TESTS_JOB_H
#define TESTS_JOB_H

#include "suite.h"

#include <mpjdev.h>
#include <stdbool.h>

#define WORLD MPJDEV_WORLD

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined __SANITIZE_ADDRESS__ || defined __SANITIZE_THREAD__ || \
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED true
#else
#define SANITIZED false
#endif

enum {
    JOB_MAX_SETTINGS = 4
};

struct job {
    int ranks;
    int up_to_ranks;                        /* if set, a run for each count from `ranks` to this */
    const char *settings[JOB_MAX_SETTINGS]; /* NAME=VALUE */
    bool slow_paths; /* further runs, with settings that force the library's slow paths */
    int cases; /* all of those runs this many times; JOB_FIRST_CASE and JOB_CASES choose others */
    bool own_init;        /* the body calls init and finish; `rank` and `size` are the launcher's */
    int status;           /* what the launcher must exit with */
    const char *launcher; /* a program on PATH to use instead of mpjexec; skips if absent */
    bool keep_going;     /* ranks outlive the one that board.h says has failed; no other may fail */
    bool under_valgrind; /* any error or leak fails a rank; skips if valgrind cannot be used */
    bool silent;         /* nothing may appear on standard error */
    bool shows_output;   /* even if all is well */
    const char *prints;  /* words that must appear on standard output */
    const char *(*obstacle)(void); /* gives a reason to skip, or NULL */
};

typedef void job_body(int rank, int size);

/* The arguments after the name are the number of ranks, then any other fields of struct job. */
#define JOB_TEST(name, ...)                                               \
    static job_body name##_body;                                          \
    static const struct job name##_job = {.ranks = __VA_ARGS__};          \
    static void name##_fn(int run)                                        \
    {                                                                     \
        job_run(&name##_job, name##_body, run);                           \
    }                                                                     \
    __attribute__((constructor)) static void name##_enter(void)           \
    {                                                                     \
        static const TTest test = {#name, name##_fn, __FILE__, __LINE__}; \
        suite_enter(&test, job_run_count(&name##_job));                   \
    }                                                                     \
    static void name##_body(int rank __attribute__((unused)), int size __attribute__((unused)))

/* Unlike ck_assert, costs no system call when it holds, so it may stand in a hot loop. */
#define ASSERT_EQUAL(found, expected)                                             \
    do {                                                                          \
        long long found_ = (long long)(found), expected_ = (long long)(expected); \
        if (found_ != expected_)                                                  \
            ck_abort_msg("%s is %lld, not %lld", #found, found_, expected_);      \
    } while (0)

/* In a rank: whether this run is the one on shared memory. */
bool job_shares_memory(void);

/* In a rank: which of the job's cases this is, and a number that no other run of it has. */
size_t job_case(void);
uint64_t job_seed(void);

int job_run_count(const struct job *job);
void job_run(const struct job *job, job_body *body, int run);

#endif
