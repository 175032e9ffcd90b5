/* A job on several hosts ends on all of them. Every run also checks that no process is left three
 * seconds later. */
#include "hosts.h"

#include <signal.h>
#include <stdio.h>

/* Starts a rank on each of two hosts, as $!, each with a child in a session of its own. They say
 * that they are ready through mpjexec, which by then knows that both logins are over. The rest of
 * their output is on descriptor 9. */
#define START_STUBBORN_JOB(traps)                                               \
    "mkfifo output; $LAUNCH --host a,far sh -c '" traps "; setsid sleep 99 &\n" \
    "echo $PPID >$STAND_IN_HOST.parent; echo ready; wait; wait' >output &\n"    \
    "exec 9<output; read -u 9; read -u 9\n"

#define START_DEAF_JOB START_STUBBORN_JOB("trap \"\" TERM HUP")

static const int signals[] = {SIGINT, SIGTERM};

TEST(the_first_failure_gives_its_status_and_host_after_its_last_words)
{
    struct run_result result =
        shell("$LAUNCH --host a:2,far -n 2 sleep 99 : -n 1 sh -c 'printf oops >&2; exit 42'");

    ck_assert_int_eq(result.status, 42);
    ck_assert_str_eq(result.err, "oops\nmpjexec: rank 2 on far exited with status 42\n");
    run_result_free(&result);
    expect_one_line("$LAUNCH --host a,far -n 1 sleep 99 : -n 1 sh -c 'kill -KILL $$'", 137,
                    "mpjexec: rank 1*far*signal 9*");
}

LOOP_TEST(a_rank_that_exits_on_seeing_a_death_is_not_blamed_for_it, 10)
{
    expect_one_line("$LAUNCH --host a:2,b:2 $TALKER crash", 3,
                    "mpjexec: rank 3 on b exited with status 3*");
}

TEST(a_ranks_status_255_is_not_taken_for_a_failure_of_ssh)
{
    expect_one_line("$LAUNCH --host far sh -c 'exit 255'", 255, "mpjexec: rank 0*status 255*");
}

TEST(a_remote_rank_that_aborts_or_never_joins_ends_the_job)
{
    expect_one_line("$LAUNCH --host a,far $RANK abort", 7, "mpjexec: rank 1*far*code 7*");
    expect_one_line("$LAUNCH --host a,far -n 1 $RANK exchange : -n 1 true", 1,
                    "mpjexec: rank 1*far*join the job*");
}

LOOP_TEST(a_signal_reaches_the_ranks_on_every_host, 2)
{
    char script[512], message[96];

    snprintf(script, sizeof script,
             START_STUBBORN_JOB("trap \"echo told; exit\" %d") "kill -%d $!; cat <&9; wait $!",
             signals[_i], signals[_i]);
    snprintf(message, sizeof message, "mpjexec: ending the job on signal %d (%s)\n", signals[_i],
             strsignal(signals[_i]));
    expect(script, 128 + signals[_i], "told\ntold\n", message);
}

LOOP_TEST(a_signal_ends_a_job_that_is_still_logging_in, 2)
{
    char script[256];

    snprintf(script, sizeof script,
             "mkfifo ready; echo 'echo >ready; exec sleep 99' >far.login\n"
             "$LAUNCH --host a:4,far $RANK exchange & read <ready; kill -%d $!; wait $!",
             signals[_i]);
    expect_one_line(script, 128 + signals[_i], "mpjexec: ending the job on signal*");
}

TEST(ranks_that_ignore_the_signal_are_killed)
{
    expect_one_line(START_DEAF_JOB "kill $!; wait $!", 143, "mpjexec: ending the job on signal*");
}

TEST(nothing_outlives_a_killed_launcher)
{
    expect("exec 2>/dev/null\n" START_DEAF_JOB "kill -KILL $!; wait $!", 137, "", "");
    expect_one_line(START_DEAF_JOB "kill -KILL $(<launcher); wait $!", 137, "mpjexec: *signal 9*");
}

TEST(a_cut_connection_ends_the_job_and_names_the_host)
{
    expect_one_line(START_DEAF_JOB "kill -KILL $(<far.pids) 2>/dev/null; wait $!", ANY_FAILURE,
                    "mpjexec: *far*");
}

TEST(a_killed_remote_launcher_ends_the_job_and_names_the_host)
{
    expect_one_line(START_DEAF_JOB "kill -KILL $(<far.parent); wait $!", ANY_FAILURE,
                    "mpjexec: *far*");
}

TEST(what_a_successful_remote_rank_leaves_running_is_ended)
{
    expect("$LAUNCH --host a,b sh -c 'setsid sh -c \"sleep 99; true\" &'", 0, "", "");
}
