/* A job on several hosts gives the results of a job on one, by the best transport for each pair. */
#include "lab.h"

#define EVERY_STEP "\"$RANK\" exchange large hosts"

TEST(messages_of_all_sizes_cross_hosts)
{
    expect_in_lab("", "hosts a b c; by_stand_in a:2,b,c:2 " EVERY_STEP,
                  "exchanged\nexchanged large\n0 0 2 3 3\n");
}

TEST(network_namespaces_are_hosts_even_if_the_launcher_does_not_know)
{
    expect_in_lab("",
                  "hosts a b c; by_wrapper a,b,a,b " EVERY_STEP ";"
                  "by_wrapper a,a,a,b \"$RANK\" hosts; by_wrapper a,b,c,a \"$RANK\" hosts",
                  "exchanged\nexchanged large\n0 1 0 1\n0 0 0 3\n0 1 2 0\n");
}

TEST(hydra_starts_a_job_across_hosts)
{
    expect_in_lab("mpiexec.hydra", "hosts a b; by_hydra a:2,b:1 -n 5 " EVERY_STEP,
                  "exchanged\nexchanged large\n0 0 2 0 0\n");
}

TEST(a_float_sum_has_the_same_bits_wherever_the_ranks_are)
{
    expect_in_lab("",
                  "hosts a b c; \"$MPJEXEC\" -n 6 \"$RANK\" sums | sort >one;"
                  "by_wrapper a,b,c,a,b,a \"$RANK\" sums | sort | diff one -;"
                  "for list in a:3,b:3 a:1,b:4,c:1; do by_stand_in $list \"$RANK\" hosts sums >out;"
                  "  grep -v sums out; grep sums out | sort | diff one -; done;"
                  "uniq -c one | awk '{ print $1, $2 }'",
                  "0 0 0 3 3 3\n0 1 1 1 1 5\n6 16\n6 50000\n");
}

/* Each of two ranks has a connection to each of two others, and a doorbell to its neighbour. */
TEST(shared_memory_serves_within_a_host_and_tcp_between)
{
    expect_in_lab("",
                  "hosts a b; for launch in by_wrapper by_stand_in; do"
                  "  pause_job 4 $launch a,a,b,b \"$RANK\" exchange pause;"
                  "  tcp_peers a; tcp_peers b; ss -N a -Hx state established | grep -c @;"
                  "  resume_job; done",
                  "exchanged\n4 10.99.0.2\n4 10.99.0.1\n1\n"
                  "exchanged\n4 10.99.0.2\n4 10.99.0.1\n1\n");
}

TEST(a_job_on_one_host_opens_no_tcp_port)
{
    expect_in_lab("",
                  "hosts a; for launch in by_wrapper by_stand_in; do"
                  "  pause_job 3 $launch a,a,a \"$RANK\" exchange pause;"
                  "  ss -N a -Hatn; ss -Hatn; resume_job; done",
                  "exchanged\nexchanged\n");
}

TEST(shared_memory_alone_says_why_it_cannot_cross_hosts)
{
    expect_in_lab("",
                  "hosts a b; for launch in by_wrapper by_stand_in; do MPJ_DEVICE=shm fails_with"
                  "  'rank [01].*on another host, which MPJ_DEVICE=shm cannot reach'"
                  "  $launch a,b \"$RANK\" exchange; done",
                  "");
}

TEST(thirty_two_hosts_start_exchange_messages_and_finish)
{
    expect_in_lab("",
                  "all=(h{1..32}); hosts ${all[@]}; fix_neighbours ${all[@]};"
                  "printf '%s\\n' ${all[@]} >machines;"
                  "\"$MPJEXEC\" --ssh enter --hostfile machines \"$RANK\" exchange hosts >out;"
                  "{ echo exchanged; echo {0..31}; } | diff - out;"
                  "await job_is_gone",
                  "");
}
