/* How a rank waits, or pauses, outside the library. */
#ifndef TESTS_PACING_H
#define TESTS_PACING_H

#include <signal.h>
#include <stdint.h>

/* A process blocks the signal before anyone may wake it, and later waits for it. */
sigset_t block_wake_signal(void);
void stay_silent_until(sigset_t wake);
void wake_process(int pid);

/* Mostly a few microseconds, to land between a peer's last look and its sleep; now and then long
 * enough for the library's own thread to take over. */
void pause_at_random(uint64_t *state);

#endif
