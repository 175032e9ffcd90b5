/* mpjexec ends a job that fails or is interrupted. Every run also checks that nothing is left. */
#include "shell.h"

#include <job/verdict.h>

#include <signal.h>
#include <stdio.h>

/* Starts two ranks in the background, as $!, each with a child in a session of its own. */
#define START_STUBBORN_JOB(traps)                                                       \
    "mkfifo ready; exec 9<>ready\n"                                                     \
    "$MPJEXEC -n 2 sh -c '" traps "; setsid sleep 99 & echo $PPID >&9; wait; wait' &\n" \
    "read -u 9; read -u 9 parent\n"

TEST(a_failed_rank_ends_the_job_with_its_status_after_its_last_words)
{
    expect("$MPJEXEC -n 3 sh -c '[ $PMI_RANK = 1 ] || sleep 99; printf oops >&2; exit 42'", 42, "",
           "oops\nmpjexec: rank 1 on HERE exited with status 42\n");
    expect("$MPJEXEC -n 3 sh -c '[ $PMI_RANK = 2 ] || exec sleep 99; kill -KILL $$'", 137, "",
           "mpjexec: rank 2 on HERE was killed by signal 9 (Killed)\n");
    expect("$MPJEXEC -n 3 $RANK abort", 7, "",
           "mpjexec: rank 2 on HERE aborted the job with code 7\n");
}

TEST(exiting_without_finalize_is_a_failure)
{
    expect("$MPJEXEC -n 2 $RANK skip-finalize", 1, "",
           "mpjexec: rank 1 on HERE exited with status 0 without calling finish, so its last "
           "messages may "
           "be lost\n");
}

TEST(a_rank_that_never_joins_does_not_leave_the_others_waiting)
{
    expect("$MPJEXEC -n 3 sh -c '[ $PMI_RANK = 1 ] || exec $RANK exchange'", 1, "",
           "mpjexec: rank 1 on HERE exited with status 0 while other ranks wait for it to join the "
           "job\n");
}

TEST(the_first_failure_is_named_however_fast_its_peers_follow)
{
    expect("for i in {1..200}; do $MPJEXEC -n 3 $RANK die; echo $?; done 2>&1 | sort -u", 0,
           "3\nmpjexec: rank 2 on HERE exited with status 3\n", "");
}

TEST(a_rank_that_hung_up_earlier_is_blamed_though_reaped_later)
{
    struct verdict verdict = VERDICT_INIT;

    verdict_note_hangup(&verdict, 2);
    verdict_note_hangup(&verdict, 0);
    verdict_note_failure(&verdict, 0, 1, "followed");
    verdict_note_failure(&verdict, 1, 1, "followed too");
    ck_assert(verdict.rank == 0 && !verdict_is_final(&verdict));
    verdict_note_failure(&verdict, 2, 3, "led");
    verdict_note_failure(&verdict, 2, 143, "was ended");
    ck_assert(verdict.rank == 2 && verdict.status == 3 && verdict_is_final(&verdict));
}

TEST(a_rank_that_hung_up_and_lives_on_does_not_hold_up_the_end)
{
    expect("$MPJEXEC -n 2 $RANK hang-up", 5, "", "mpjexec: rank 0 on HERE exited with status 5\n");
}

LOOP_TEST(a_signal_reaches_every_rank, 3)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    char script[512], message[96];

    signal(SIGHUP, SIG_DFL);
    snprintf(script, sizeof script,
             START_STUBBORN_JOB("trap \"echo told; exit\" %d") "kill -%d $!; wait $!", signals[_i],
             signals[_i]);
    snprintf(message, sizeof message, "mpjexec: ending the job on signal %d (%s)\n", signals[_i],
             strsignal(signals[_i]));
    expect(script, 128 + signals[_i], "told\ntold\n", message);
}

TEST(ranks_that_ignore_the_signal_are_killed)
{
    expect(START_STUBBORN_JOB("trap \"\" TERM") "kill $!; wait $!", 143, "",
           "mpjexec: ending the job on signal 15 (Terminated)\n");
}

TEST(a_signal_during_start_up_ends_the_job)
{
    expect("$MPJEXEC -n 64 sh -c '[ $PMI_RANK = 0 ] && kill $PPID; exec sleep 99'", 143, "",
           "mpjexec: ending the job on signal 15 (Terminated)\n");
    expect("$MPJEXEC -n 64 sh -c '[ $PMI_RANK = 0 ] && kill -INT $PPID; exec $RANK exchange' "
           ">/dev/null",
           130, "", "mpjexec: ending the job on signal 2 (Interrupt)\n");
}

TEST(under_nohup_a_hangup_disturbs_nobody)
{
    expect("nohup $MPJEXEC -n 2 sh -c 'kill -HUP $PPID $$; echo alive'", 0, "alive\nalive\n", "");
}

TEST(nothing_outlives_either_launcher_process_being_killed)
{
    expect("exec 2>/dev/null\n" START_STUBBORN_JOB("trap \"\" TERM") "kill -KILL $!; wait $!", 137,
           "", "");
    expect(START_STUBBORN_JOB("trap \"\" TERM") "kill -KILL $parent; wait $!", 137, "",
           "mpjexec: the process that ran the job was killed by signal 9 (Killed)\n");
}

TEST(a_killed_launcher_blames_no_signal)
{
    expect("mkfifo errors; $MPJEXEC -n 1 sh -c 'echo >&2; exec sleep 99' 2>errors &\n"
           "{ read; kill -KILL $!; cat; } <errors 2>/dev/null",
           0, "mpjexec: ending the job, since mpjexec was killed\n", "");
}

TEST(what_a_successful_rank_leaves_running_is_ended)
{
    expect("$MPJEXEC -n 2 sh -c 'setsid sh -c \"sleep 99; true\" &'", 0, "", "");
}
