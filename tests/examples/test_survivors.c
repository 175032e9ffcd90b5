/* examples/Survivors gets the right total as long as one worker lives. */
#include "script.h"

#define TOTAL "there are 78498 primes below 1000000\n"
#define DIED(worker) "worker " #worker " has died, and its task goes back on the pile\n"

/* The sorted output, then the launcher's status. */
#define KILLING(workers) \
    "{ \"$1\" --keep-going -n 4 \"$2\" " workers " 2>/dev/null | sort; } || echo $?"

LOOP_TEST(the_total_is_right_whoever_dies, DEVICE_COUNT)
{
    assert_prints(_i, "\"$1\" -n 2 \"$2\"; \"$1\" -n 24 \"$2\"", TOTAL TOTAL);
    assert_prints(_i, KILLING("2"), TOTAL DIED(2) "137\n");
    assert_prints(_i, KILLING("1 3"), TOTAL DIED(1) DIED(3) "137\n");
}

LOOP_TEST(with_no_worker_left_there_is_no_total, DEVICE_COUNT)
{
    assert_prints(_i, KILLING("1 2 3"),
                  "no worker is left for 20 tasks\n" DIED(1) DIED(2) DIED(3) "137\n");
}

TEST(one_rank_alone_is_told_how_to_start)
{
    assert_prints(0, "\"$2\"",
                  "Survivors needs 2 to 64 ranks: mpjexec --keep-going -n 4 ./Survivors 2\n");
}
