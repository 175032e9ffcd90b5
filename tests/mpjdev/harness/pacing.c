/* Signals and pauses, none of which enters the library. */
#include "pacing.h"

#include "traffic.h"

#include <pthread.h>

sigset_t block_wake_signal(void)
{
    sigset_t wake;

    sigemptyset(&wake);
    sigaddset(&wake, SIGUSR1);
    pthread_sigmask(SIG_BLOCK, &wake, NULL);
    return wake;
}

void stay_silent_until(sigset_t wake)
{
    int signal_number;

    ck_assert_int_eq(sigwait(&wake, &signal_number), 0);
}

void wake_process(int pid)
{
    ck_assert_int_gt(pid, 1);
    ck_assert_int_eq(kill(pid, SIGUSR1), 0);
}

void pause_at_random(uint64_t *state)
{
    double until = seconds(CLOCK_MONOTONIC) + (double)random_below(state, 30000) / 1e9;

    if (random_below(state, 200) == 0)
        dawdle(random_below(state, 3000));
    while (seconds(CLOCK_MONOTONIC) < until)
        continue;
}
