/* mpjexec carries input to rank 0, and every rank's output back. */
#include "shell.h"

#include <signal.h>

LOOP_TEST(every_line_arrives_once_whole_and_in_its_ranks_order, 2)
{
    expect_rank_lines(
        _i ? "$MPJEXEC -n 8 $RANK lines | (sleep 0.5; cat)" : "$MPJEXEC -n 8 $RANK lines", false);
}

TEST(the_two_streams_stay_apart_and_can_be_opened_by_name)
{
    expect("$MPJEXEC -n 1 sh -c 'printf out >/dev/stdout; printf err >/dev/stderr'", 0, "out",
           "err");
}

TEST(unfinished_last_lines_are_not_joined)
{
    expect("$MPJEXEC -n 3 printf end", 0, "end\nend\nend", "");
}

TEST(a_prompt_is_shown_before_it_is_answered)
{
    expect("mkfifo input; $MPJEXEC -n 1 sh -c 'printf \"name? \"; read n; echo $n' <>input |\n"
           "{ read -N 6; echo Ada >input; cat; }",
           0, "Ada\n", "");
}

TEST(a_line_left_open_holds_up_other_ranks_only_for_a_while)
{
    expect("mkfifo a b; $MPJEXEC -n 2 sh -c 'if [ $PMI_RANK = 0 ]; then printf open; read x <a;\n"
           "else read x <b; echo other; fi' | { head -c 4; echo >b; head -n 2; echo >a; }",
           0, "open\nother\n", "");
}

TEST(lines_written_in_slow_pieces_stay_whole)
{
    expect("$MPJEXEC -n 4 sh -c 'printf $PMI_RANK; sleep 0.3; echo $PMI_RANK' | sort", 0,
           "00\n11\n22\n33\n", "");
}

TEST(bytes_without_lines_pass_unchanged)
{
    expect("{ head -c 5M /dev/zero; seq 99999; } >data; $MPJEXEC -n 1 cat data | cmp - data", 0, "",
           "");
}

TEST(a_filter_behind_a_rank_gets_to_finish)
{
    expect("$MPJEXEC -n 1 bash -c 'exec > >(sort); echo b; echo a'", 0, "a\nb\n", "");
}

TEST(input_goes_to_rank_0_alone)
{
    expect("head -c 100M /dev/zero | $MPJEXEC -n 3 sh -c 'echo $PMI_RANK $(wc -c)' | sort", 0,
           "0 104857600\n1 0\n2 0\n", "");
    expect("echo text >file; $MPJEXEC -n 3 cat <file", 0, "text\n", "");
}

TEST(a_closed_reader_ends_the_ranks_that_write_to_it)
{
    signal(SIGPIPE, SIG_IGN);
    expect("$MPJEXEC -n 1 yes | head -n 1", 141, "y\n",
           "mpjexec: rank 0 on HERE was killed by signal 13 (Broken pipe)\n");
}

TEST(a_stalled_reader_holds_the_ranks_back_but_not_a_signal)
{
    expect("mkfifo stalled; $MPJEXEC -n 1 sh -c 'timeout 1 head -c 32M /dev/zero; echo $? >status;"
           "kill $PPID; exec sleep 99' 1<>stalled; echo $? $(<status)",
           0, "143 124\n", "mpjexec: ending the job on signal 15 (Terminated)\n");
}

TEST(output_that_cannot_be_written_fails_the_job)
{
    expect("$MPJEXEC -n 2 echo text >/dev/full", 1, "",
           "mpjexec: cannot write the ranks' output: No space left on device\n");
}
