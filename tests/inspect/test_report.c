/* At the time limit and on SIGUSR1, mpjexec says where each rank stands. */
#include "stage.h"

#define ENDED_BY_STOP 143, "", ""

LOOP_TEST(each_kind_of_wait_and_each_unasked_message_is_described, WAYS)
{
    run_jobs(_i);
    expect("start $RUN -n 7 $ACTOR waits; await_report '"
           "rank 0 waits in recv from rank 1 with tag 5 on WORLD\n"
           "rank 0 has a message that nobody asked for: 3 int32 from rank 1 with tag 6 on WORLD\n"
           "rank 1 waits in ssend of 12 bytes to rank 0 with tag 6 on WORLD\n"
           "rank 2 waits in send of 8000000 bytes to rank 3 with tag 7 on WORLD\n"
           "rank 3 waits in probe from any rank with tag 8 on WORLD\n"
           "rank 3 has a message that nobody asked for: 2000000 int32 from rank 2 with tag 7 on "
           "WORLD\n"
           "rank 4 waits in wait_all for a receive from rank 0 with tag 1 on WORLD; a receive from "
           "rank 6 with tag 2 on WORLD\n"
           "rank 5 waits in wait_any for a receive from rank 0 with tag 1 on WORLD; a receive from "
           "rank 6 with tag 2 on WORLD\n"
           "rank 6 is outside the library\n"
           "deadlock: rank 0 waits for rank 1, which waits for rank 0; 3 ranks are stuck in all' "
           "1; stop",
           ENDED_BY_STOP);
}

LOOP_TEST(a_wait_that_ends_no_request_is_described_and_is_part_of_a_deadlock, WAYS)
{
    run_jobs(_i);
    expect("start $RUN -n 2 $ACTOR seek; await_report '"
           "rank 0 waits in find_done for a receive from rank 1 with tag 1 on WORLD; a receive "
           "from rank 1 with tag 2 on WORLD\n"
           "rank 1 waits in find_done for a receive from rank 0 with tag 1 on WORLD; a receive "
           "from rank 0 with tag 2 on WORLD\n"
           "deadlock: rank 0 waits for rank 1, which waits for rank 0' 1; stop",
           ENDED_BY_STOP);
}

LOOP_TEST(a_collective_is_part_of_a_deadlock, WAYS)
{
    run_jobs(_i);
    expect(
        "start $RUN -n 2 $ACTOR barrier; await_report '"
        "rank 0 waits in barrier on WORLD, for rank 1\n"
        "rank 1 waits in recv from rank 0 with any tag on WORLD\n"
        "rank 1 has a message that nobody asked for: 0 byte* from rank 0 in its barrier on WORLD\n"
        "deadlock: rank 0 waits for rank 1, which waits for rank 0' 1; stop",
        ENDED_BY_STOP);
}

LOOP_TEST(a_stopped_rank_is_said_to_be_so_and_is_no_deadlock, WAYS)
{
    run_jobs(_i);
    expect("start $RUN -n 2 $ACTOR stopped; await_report '"
           "rank 0 waits in finish for rank 1\n"
           "rank 1 does not answer; is it stopped?' 1; stop",
           ENDED_BY_STOP);
}

TEST(a_rank_can_wait_for_itself)
{
    expect("start $MPJEXEC -n 1 $ACTOR cycle; await_report 'deadlock: rank 0 waits for itself' 1; "
           "stop",
           ENDED_BY_STOP);
}

TEST(a_long_cycle_is_cut_short)
{
    expect("start $MPJEXEC -n 18 $ACTOR cycle\n"
           "await_report 'rank 15, which waits for rank 16, and so on round a cycle of 18' 1; stop",
           ENDED_BY_STOP);
}

LOOP_TEST(a_lively_job_has_no_deadlock_and_goes_on, WAYS)
{
    run_jobs(_i);
    expect("start $RUN -n 3 $ACTOR token\n"
           "until (($(grep -c -E '^mpjexec: rank 0 .*(waits in recv|is busy)' errors) >= 3)); do\n"
           "kill -USR1 $job; sleep 0.05; done; ! grep deadlock errors && stop",
           ENDED_BY_STOP);
}

TEST(ranks_that_cannot_be_asked_are_described_by_the_launcher)
{
    expect(
        "start $MPJEXEC --keep-going -n 1 sleep 99 : -n 1 $ACTOR\n"
        "await_report 'rank 0 has not called init\nrank 1 waits in init for the other ranks'; stop",
        ENDED_BY_STOP);
    expect("start $MPJEXEC --keep-going -n 1 $ACTOR : -n 1 sh -c '$ACTOR; exec sleep 99' : -n 1 sh "
           "-c '$ACTOR; exit 3'\n"
           "await_report 'rank 0 exited with status 0\nrank 1 has finished, and is still running\n"
           "rank 2 exited with status 3'; stop",
           ENDED_BY_STOP);
}

TEST(a_rank_of_another_library_is_never_asked)
{
    expect("start $MPJEXEC -n 1 sh -c 'echo cmd=init pmi_version=1 >&$PMI_FD; exec cat <&$PMI_FD'\n"
           "await_report 'rank 0 is still in init, or uses another library'; stop; cut -d ' ' -f 1 "
           "output",
           0, "cmd=response_to_init\n", "");
}

TEST(either_process_takes_sigusr1_during_start_up_and_no_rank_gets_it)
{
    expect("cat >rank <<'END'\n"
           "read -r _ _ _ keeper _ </proc/$PPID/stat; targets=($PPID $keeper)\n"
           "[ $PMI_RANK != 0 ] || kill -USR1 ${targets[$1]}\n"
           "until [ -s errors ]; do sleep 0.1; done\n"
           "END\n"
           "for i in 0 1; do $MPJEXEC -n 8 bash rank $i 2>errors; echo $? $(grep -c 'called init' "
           "errors); done",
           0, "0 8\n0 8\n", "");
}

TEST(sigusr1_before_the_options_are_read_ends_nothing)
{
    expect("mkfifo hosts; $MPJEXEC --hostfile hosts true 2>errors &\n"
           "{ kill -USR1 $!; echo localhost; } >hosts; wait $! && cut -c -28 errors",
           0, "mpjexec: rank 0 on localhost\n", "");
}

/* The limit may pass before the ranks are stuck, so it grows until it does not. */
LOOP_TEST(the_time_limit_ends_the_job_with_a_report, WAYS)
{
    run_jobs(_i);
    expect(
        "for limit in 0.25 1 4 16; do $RUN --timeout $limit -n 2 $ACTOR cycle 2>errors; status=$?\n"
        "grep -q deadlock errors && break; done; grep ^mpjexec errors | plain | sed \"s/ $limit s/ "
        "N s/\"; exit "
        "$status",
        124,
        "ending the job at its time limit of N s\n"
        "rank 0 waits in recv from rank 1 with tag 0 on WORLD\n"
        "rank 1 waits in recv from rank 0 with tag 0 on WORLD\n"
        "deadlock: rank 0 waits for rank 1, which waits for rank 0\n",
        "");
}

TEST(the_time_limit_holds_during_a_login_and_with_a_stalled_reader)
{
    expect("echo 'exec sleep 99' >far.login; $LAUNCH --timeout .1 --host far true", 124, "",
           "mpjexec: ending the job at its time limit of 0.1 s\nmpjexec: rank 0 on far has not "
           "called init\n");
    expect("mkfifo stalled; $MPJEXEC --timeout .1 -n 1 yes 1<>stalled 2>/dev/null", 124, "", "");
}

TEST(a_job_within_its_time_limit_is_not_disturbed_and_a_bad_limit_is_refused)
{
    expect("$MPJEXEC --timeout 999 -n 2 $ACTOR", 0, "", "");
    expect(
        "for limit in 0 -1 '' 5s nan inf; do $MPJEXEC --timeout \"$limit\" -n 1 echo ran 2>errors\n"
        "echo $? $(grep -c \"seconds.*\\\"$limit\\\"\" errors); done | uniq",
        0, "2 1\n", "");
}
