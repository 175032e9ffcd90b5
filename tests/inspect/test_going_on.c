/* What --keep-going lets a job outlive, and what still ends it. */
#include "stage.h"

LOOP_TEST(survivors_go_on_and_the_status_is_the_first_failures, WAYS)
{
    run_jobs(_i);
    expect("$RUN --keep-going -n 5 $ACTOR fail 2>&1 | plain | sort", 4,
           "0 heard 1\n1 heard 0\nrank 2 exited with status 2\nrank 3 exited with status 3\n"
           "rank 4 exited with status 4\n",
           "");
}

LOOP_TEST(without_it_a_rank_that_exits_just_after_init_is_always_the_one_named, BY_SSH)
{
    run_jobs(_i);
    expect("for i in {1..100}; do $RUN -n 3 $ACTOR exit; echo $?; done 2>&1 | sort -u", 0,
           "3\nmpjexec: rank 1 on HERE exited with status 3\n", "");
}

TEST(a_rank_that_only_skips_finish_still_fails_the_job)
{
    expect_one_line("$MPJEXEC --keep-going -n 2 $RANK skip-finalize", 1,
                    "mpjexec: rank 1 on * without calling finish*");
}

LOOP_TEST(an_abort_ends_the_job_with_or_without_it, WAYS)
{
    run_jobs(_i);
    expect("for option in '' --keep-going; do $RUN $option -n 3 $ACTOR abort 2>&1 | plain; echo "
           "$?; done",
           0,
           "last words\nrank 2 aborted the job with code 7\n7\n"
           "last words\nrank 2 aborted the job with code 7\n7\n",
           "");
}

TEST(a_breach_of_the_protocol_ends_the_job)
{
    expect_one_line(
        "$MPJEXEC --keep-going -n 1 sleep 99 : -n 1 sh -c 'echo hi >&$PMI_FD; exec sleep 99'", 1,
        "mpjexec: rank 1 on * not a PMI-1 request*");
}

LOOP_TEST(a_death_that_leaves_others_waiting_in_init_ends_the_job, WAYS)
{
    run_jobs(_i);
    expect("$RUN --keep-going -n 2 $ACTOR : -n 1 sh -c 'exit 3' 2>&1 | plain", 3,
           "rank 2 exited with status 3\nending the job, since other ranks wait for rank 2 to join "
           "it\n",
           "");
}

TEST(a_signal_or_the_time_limit_ends_the_job_after_a_failure)
{
    expect("mkfifo errors; $MPJEXEC --keep-going -n 1 sleep 99 : -n 1 false 2>errors &\n"
           "{ read; kill $!; cat; } <errors; wait $!",
           143, "mpjexec: ending the job on signal 15 (Terminated)\n", "");
    expect("$MPJEXEC --keep-going --timeout 0.1 -n 1 sleep 99 : -n 1 false 2>/dev/null", 124, "",
           "");
}

TEST(a_lost_host_counts_as_its_ranks_having_failed)
{
    expect("mkfifo output; $LAUNCH --keep-going --host a,far $ACTOR outlive >output 2>errors &\n"
           "{ read; kill -KILL $(<far.pids) 2>/dev/null; cat; } <output; wait $! || sed 's/ (.*//' "
           "errors",
           0,
           "went on\nmpjexec: lost the connection to host far\nmpjexec: rank 1 on far was lost "
           "with its host\n",
           "");
}

TEST(a_host_that_cannot_be_reached_leaves_no_rank_waiting_in_init)
{
    expect("echo 'exit 255' >far.login; $LAUNCH --keep-going --host a,far $ACTOR 2>&1 | tail -n 1",
           255, "mpjexec: ending the job, since other ranks wait for rank 1 to join it\n", "");
}
