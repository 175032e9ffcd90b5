/* Runs the MPI program that PROGRAM names in a job of each size in SIZES, a string of digits. */
#include "process.h"
#include "suite.h"

#include <stdlib.h>

LOOP_TEST(every_case_passes_in_silence_on_each_transport, 2)
{
    const char *device = _i ? "MPJ_DEVICE=tcp" : "MPJ_DEVICE=shm";
    const char *program = getenv("PROGRAM"), *sizes = getenv("SIZES");

    ck_assert(program && sizes && *sizes);
    for (; sizes && *sizes; sizes++) {
        const char size[] = {*sizes, '\0'};
        struct run_result job = run_program((const char *[]){MPJEXEC, "-n", size, program, NULL},
                                            (const char *[]){device, NULL}, NULL, 120);

        ck_assert_msg(job.status == 0 && !*job.err && strstr(job.out, "cases passed"),
                      "%s ranks with %s gave status %d:\n%.3000s", size, device, job.status,
                      job.err);
        run_result_free(&job);
    }
}
