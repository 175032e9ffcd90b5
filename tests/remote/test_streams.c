/* Input reaches a remote rank 0, and output comes back whole, in bounded memory. */
#include "hosts.h"

#include <stdio.h>

/* For a rank: says whether its own launcher and the user's have stayed far below the 100 MiB that
 * passed through. A sanitizer must not hold on to what they free. */
#define WRITE_WEIGH_SCRIPT                                                        \
    "export ASAN_OPTIONS=$ASAN_OPTIONS:quarantine_size_mb=1\n"                    \
    "cat >weigh <<'END'\n"                                                        \
    "awk '/VmHWM/ { print $2 < 65536 ? \"small\" : $0 }' /proc/$PPID/status \\\n" \
    "    /proc/$(cat launcher)/status >&2\n"                                      \
    "END\n"

LOOP_TEST(every_line_arrives_once_whole_and_in_its_ranks_order, 3)
{
    static const char *const options[] = {"--host a:3,b:4,c", "--host a:3,b:4,c --label",
                                          "-n 8 --label"};
    char script[128];

    snprintf(script, sizeof script, "$LAUNCH %s $RANK lines", options[_i]);
    expect_rank_lines(script, _i > 0);
}

TEST(lines_of_a_mebibyte_stay_whole)
{
    expect("for r in 0 1 2 3; do { head -c 1048575 /dev/zero | tr '\\0' $r; echo; } >line$r; done\n"
           "$LAUNCH --label --host a:2,b:2 sh -c 'f=line$PMI_RANK; cat $f $f' | sort |\n"
           "cmp - <(for r in 0 0 1 1 2 2 3 3; do printf \"[$r] \"; cat line$r; done)",
           0, "", "");
}

TEST(both_streams_are_labelled_with_their_empty_and_unfinished_lines)
{
    expect("$LAUNCH --label --host a sh -c 'printf \"x\\n\\ny\"; echo z >&2'", 0,
           "[0] x\n[0] \n[0] y", "[0] z\n");
}

TEST(a_remote_prompt_is_shown_before_it_is_answered)
{
    expect("mkfifo input; $LAUNCH --host a sh -c 'printf \"name? \"; read n; echo $n' <>input |\n"
           "{ read -N 6; echo Ada >input; cat; }",
           0, "Ada\n", "");
}

TEST(a_slow_reader_loses_nothing_and_costs_little_memory)
{
    expect(WRITE_WEIGH_SCRIPT
           "$LAUNCH --host a sh -c 'yes $(seq 99) | head -c 100M; . ./weigh' | (sleep 1; wc -c)",
           0, "104857600\n", "small\nsmall\n");
}

TEST(a_closed_reader_ends_the_ranks_that_write_to_it)
{
    expect_one_line("$LAUNCH --host a,b yes | head -n 1", 141, "mpjexec: rank*Broken pipe*");
}

TEST(a_stalled_reader_does_not_hold_up_a_signal)
{
    expect_one_line("mkfifo stalled; $LAUNCH --host a sh -c 'timeout 1 head -c 32M /dev/zero;"
                    "kill $(cat launcher); exec sleep 99' 1<>stalled",
                    143, "mpjexec: ending the job on signal 15*");
}

TEST(a_slow_rank_0_gets_all_the_input_and_the_others_none)
{
    expect(WRITE_WEIGH_SCRIPT
           "data() { head -c 100M <(yes $(seq 999)); }; data | cksum >sum\n"
           "data | $LAUNCH --host a:2,b -n 1 sh -c 'sleep 1; cksum | cmp - sum; . ./weigh' :"
           " -n 2 wc -c",
           0, "0\n0\n", "small\nsmall\n");
}

TEST(input_may_be_a_file_or_closed_or_never_read)
{
    expect("echo text >file; $LAUNCH --host a,b cat <file", 0, "text\n", "");
    expect("$LAUNCH --host a,b cat <&-", 0, "", "");
    expect("$LAUNCH --host a,b true </dev/zero", 0, "", "");
}
