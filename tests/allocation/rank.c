/* A rank that runs the workload, and aborts unless it gets success or a clear error, with no leak.
 * Usage: rank VICTIM SHORTAGE NTH. The victim, whose allocations are refused, prints its outcome.
 */
#include "allocator.h"
#include "outcome.h"
#include "workload.h"

#include <mpjdev.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static long number(const char *text)
{
    REQUIRE(text != NULL);
    return strtol(text, NULL, 10);
}

static void *do_nothing(void *unused)
{
    return unused;
}

/* libc keeps a block for each value that a variable has had, and one for a thread that has ended.
 */
static void let_libc_take_its_blocks(void)
{
    const char *descriptor = getenv("PMI_FD");
    pthread_t thread;

    REQUIRE(descriptor && !setenv("PMI_FD", "taken", 1) && !setenv("PMI_FD", descriptor, 1));
    REQUIRE(!pthread_create(&thread, NULL, do_nothing, NULL) && !pthread_join(thread, NULL));
}

/* A rank that was refused nothing can only have lost a peer, or heard of that peer's trouble. */
static void check_error(int result)
{
    bool names_memory = strstr(mpj_last_error(), "memory");

    if (result == MPJ_EPEER) /* The sentence itself needs memory, and has a fixed stand-in. */
        REQUIRE(strstr(mpj_last_error(), "rank ") || strstr(mpj_last_error(), "leader") ||
                strstr(mpj_last_error(), mpj_strerror(result)));
    else if (result == MPJ_ESYSTEM)
        REQUIRE(names_memory && allocator_has_refused());
    else
        REQUIRE(result == MPJ_OK || (result == MPJ_ENOMEM && names_memory));
}

static const char *take_part(void)
{
    int result = mpjdev_init();

    if (result) {
        check_error(result);
        return OUTCOME_NO_INIT;
    }
    result = workload_run();
    check_error(result);
    REQUIRE(mpjdev_finish() == MPJ_OK);
    workload_free();
    if (result)
        return allocator_has_refused() ? OUTCOME_ERROR : "an error with no cause";
    return allocator_has_refused() ? OUTCOME_SUCCESS : OUTCOME_UNDISTURBED;
}

int main(int argc, char **argv)
{
    REQUIRE(argc == 4);

    bool is_victim = number(argv[1]) == number(getenv("PMI_RANK"));
    if (is_victim) /* The launcher ends a job whose rank cannot join it. */
        signal(SIGTERM, SIG_IGN);
    let_libc_take_its_blocks();

    long blocks = allocator_live_blocks();
    allocator_refuse((enum shortage)number(argv[2]), is_victim ? number(argv[3]) : 0);
    const char *outcome = take_part();
    allocator_refuse(ONLY_THE_NTH, 0);
    REQUIRE(allocator_live_blocks() == blocks);
    if (is_victim)
        fputs(outcome, stdout);
    return strcmp(outcome, OUTCOME_NO_INIT) ? EXIT_SUCCESS : STATUS_NO_INIT;
}
