/* A host that falls silent is noticed in time, and a rank that only keeps quiet never is.
 * The cases of a test run side by side, as the pairs of one job; see pairs.c. */
#include "lab.h"

#define LEAST_TIMEOUTS "export MPJ_SILENCE_TIMEOUT=2 MPJ_CONNECT_TIMEOUT=2;"

/* The sleep is long enough for a closed window's probes to come more rarely than the timeout. */
TEST(a_silent_cut_fails_both_ends_within_the_timeout_and_two_seconds)
{
    expect_in_lab("nft",
                  LEAST_TIMEOUTS
                  "hosts a b; start_pairs wait:sleeping stream:reading late:reading"
                  "  late-finish:reading flood:stopped late-unmet:sleeping wait-unmet:stopped;"
                  "await has_closed_window a; sleep 4; touch soon; await test -e streaming;"
                  "drop b 'iifname eth0'; drop a 'iifname eth0'; end_pairs 4",
                  "wait:sleeping silent silent\n"
                  "stream:reading silent silent\n"
                  "late:reading silent silent\n"
                  "late-finish:reading done silent\n"
                  "flood:stopped silent silent\n"
                  "late-unmet:sleeping unreachable unreachable\n"
                  "wait-unmet:stopped unreachable unreachable\n");
}

TEST(a_rank_that_computes_or_is_stopped_is_never_declared_dead)
{
    expect_in_lab("",
                  LEAST_TIMEOUTS "hosts a b; start_pairs wait:computing flood:sleeping"
                                 "  {wait,flood,wait-unmet}:stopped{,-nearby};"
                                 "await has_closed_window a; sleep 7; end_pairs 100 >fared;"
                                 "cut -d' ' -f2- fared | uniq -c",
                  "      8 done done\n");
}
