/* Ranks find a way to each other with no flag, obey the settings, and say what they tried. */
#include "lab.h"

/* A job that waited for a dead address would pass the test's time limit. */
#define PATIENT "export MPJ_CONNECT_TIMEOUT=1000;"

#define SHOW_PEERS_OF_A \
    "pause_job 2 by_wrapper a,b \"$RANK\" exchange pause; tcp_peers a; resume_job;"

TEST(several_interfaces_give_one_connection_for_each_pair)
{
    expect_in_lab("",
                  "hosts a b; cable eth1 10.99.1; cable eth2 10.99.2;"
                  "pause_job 4 by_wrapper a,a,b,b \"$RANK\" exchange large pause;"
                  "ss -N a -Htn state established | wc -l; resume_job",
                  "exchanged\nexchanged large\n4\n");
}

/* A dial to the bridge comes back to the dialer's own host. It is refused there, or, when both
 * hosts use the same port, answered by the wrong rank. */
TEST(the_same_bridge_address_on_each_host_misleads_nobody)
{
    expect_in_lab("",
                  PATIENT "hosts a b; container_bridge a; container_bridge b;" SHOW_PEERS_OF_A
                          "export MPJ_FIRST_PORT=7000 MPJ_LAST_PORT=7000;" SHOW_PEERS_OF_A,
                  "exchanged\n1 10.99.0.2\nexchanged\n1 10.99.0.2\n");
}

TEST(a_host_name_may_resolve_to_loopback)
{
    expect_in_lab("",
                  "hosts a b; for host in a b; do echo 127.0.1.1 $host >hosts.$host; done;"
                  "on b sh -c 'getent hosts $(uname -n)' | cut -d' ' -f1;" SHOW_PEERS_OF_A,
                  "127.0.1.1\nexchanged\n1 10.99.0.2\n");
}

TEST(an_address_that_drops_packets_is_not_waited_for)
{
    expect_in_lab("nft",
                  PATIENT "hosts a b; cable eth1 10.99.1; cable eth2 10.99.2; for host in a b; do"
                          "  drop $host 'iifname { eth0, eth2 }'; done;" SHOW_PEERS_OF_A,
                  "exchanged\n1 10.99.1.2\n");
}

TEST(when_all_addresses_drop_the_error_names_the_rank_and_each_address)
{
    expect_in_lab("nft",
                  "hosts a b; cable eth1 10.99.1; for host in a b; do"
                  "  drop $host 'meta l4proto tcp'; done;"
                  "export MPJ_CONNECT_TIMEOUT=1 MPJ_FIRST_PORT=7000 MPJ_LAST_PORT=7000;"
                  "tried() { echo \"rank $1.*10.99.$2.$(($1 + 1)):7000: Connection timed out\"; };"
                  "fails_with \"$(tried 0 0)|$(tried 1 0)\" by_wrapper a,b \"$RANK\" exchange;"
                  "grep -Eq \"$(tried 0 1)|$(tried 1 1)\" errors",
                  "");
}

TEST(ipv6_alone_is_enough)
{
    expect_in_lab("",
                  "hosts a b; for host in a b; do ip -n $host -4 address flush dev eth0;"
                  "  ip -n $host -4 address flush dev lo;"
                  "  ip -n $host address add fd99::$host/64 dev eth0 nodad; done;" SHOW_PEERS_OF_A,
                  "exchanged\n1 fd99::b\n");
}

TEST(the_chosen_interface_is_the_only_one_used)
{
    expect_in_lab("",
                  "hosts a b; cable eth1 10.99.1; export MPJ_INTERFACE=eth1;"
                  "pause_job 4 by_wrapper a,a,b,b \"$RANK\" exchange pause; tcp_peers a;"
                  "port=$(listeners a | sed -n 1p);"
                  "fails_with refused bash -c \": </dev/tcp/10.99.0.1/$port\"; resume_job",
                  "exchanged\n4 10.99.1.2\n");
}

TEST(ranks_listen_within_the_port_range_job_after_job)
{
    expect_in_lab("",
                  "hosts a b; export MPJ_FIRST_PORT=7000 MPJ_LAST_PORT=7001; for job in 1 2; do"
                  "  pause_job 4 by_wrapper a,b,a,b \"$RANK\" exchange pause;"
                  "  echo $(listeners a) $(listeners b); resume_job; done",
                  "exchanged\n7000 7001 7000 7001\nexchanged\n7000 7001 7000 7001\n");
}

TEST(bad_network_settings_are_refused_with_their_values)
{
    expect_in_lab(
        "",
        "hosts a b; ip -n a link add name idle type bridge; ip -n b link add name idle type bridge;"
        "refused() { fails_with \"$1\" by_wrapper a,a,b env \"${@:2}\" \"$RANK\" exchange; };"
        "refused 'interface.*eth9' MPJ_INTERFACE=eth9;"
        "refused '\"idle\" is not up, or has no address' MPJ_INTERFACE=idle;"
        "refused 'MPJ_INTERFACE is \"eth0,eth1,eth2,eth3\"' MPJ_INTERFACE=eth0,eth1,eth2,eth3;"
        "refused 'MPJ_FIRST_PORT is \"http\"' MPJ_FIRST_PORT=http;"
        "refused 'MPJ_LAST_PORT is \"65536\"' MPJ_LAST_PORT=65536;"
        "refused 'MPJ_FIRST_PORT is 7001.*7000' MPJ_FIRST_PORT=7001 MPJ_LAST_PORT=7000;"
        "refused 'ports 7000 to 7000 are all in use' MPJ_FIRST_PORT=7000 MPJ_LAST_PORT=7000;"
        "refused 'MPJ_CONNECT_TIMEOUT is \"0\"' MPJ_CONNECT_TIMEOUT=0",
        "");
}
