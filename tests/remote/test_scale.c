/* Large jobs start, exchange messages and finish, or name the limit that stops them. */
#include "hosts.h"

#define COUNT_RANKS " | sort -u | wc -l"

TEST(all_of_128_ranks_talk_to_all_under_a_low_soft_limit_on_files)
{
    expect("ulimit -Sn 256; $LAUNCH -n 128 $TALKER all" COUNT_RANKS, 0, "128\n", "");
}

TEST(a_remote_launcher_raises_its_own_soft_limit)
{
    expect("ulimit -Sn 64; $LAUNCH --host a:32,b:32 $TALKER all" COUNT_RANKS, 0, "64\n", "");
}

TEST(a_hard_limit_that_is_too_low_is_named)
{
    expect_one_line("ulimit -n 256; $LAUNCH -n 128 $TALKER all", 1, "*open files*hard limit*256*");
    expect_one_line("echo 'ulimit -n 256' >far.login; $LAUNCH --host far:128 $TALKER all", 1,
                    "*far*open files*hard limit*256*");
}

TEST(a_job_of_256_ranks_exchanges_messages)
{
    expect("$LAUNCH -n 256 $TALKER ring" COUNT_RANKS, 0, "256\n", "");
}

TEST(a_job_on_32_hosts_exchanges_messages_under_a_low_soft_limit_on_files)
{
    expect("ulimit -Sn 64; $LAUNCH --hostfile <(seq -f n%g 32) $TALKER ring" COUNT_RANKS, 0, "32\n",
           "");
}
