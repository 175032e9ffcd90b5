/* mpjexec reaches hosts through the real ssh and sshd. */
#include "examples.h"
#include "lab.h"

#define SSH_TOOLS "ssh ssh-keygen sshd"
#define SSH_HOSTS "hosts a b; start_sshd a b;"

TEST(the_examples_run_through_sshd_with_one_login_to_each_host)
{
    expect_in_lab(SSH_TOOLS,
                  SSH_HOSTS "launch() { by_ssh a,b -n \"$@\"; };" COMPARE_EXAMPLES
                            "grep -c Accepted sshd.a.log sshd.b.log",
                  EXAMPLES_OUTPUT "sshd.a.log:3\nsshd.b.log:3\n");
}

TEST(a_refused_login_gives_one_line)
{
    expect_in_lab(SSH_TOOLS,
                  SSH_HOSTS ": >authorized;"
                            "fails_with '^mpjexec: .*\\<b\\>.*Permission denied'"
                            "  timeout 20 \"$MPJEXEC\" --host b \"$RANK\"; wc -l <errors",
                  "1\n");
}

/* The address is on the test's own switch, and nothing has it. */
TEST(an_unreachable_host_gives_one_line_and_ends_the_others)
{
    expect_in_lab(SSH_TOOLS,
                  SSH_HOSTS "fails_with '^mpjexec: .*10.99.0.77.*(No route to host|timed out)'"
                            "  timeout 20 \"$MPJEXEC\" --host a,10.99.0.77 \"$RANK\" exchange;"
                            "wc -l <errors; await job_is_gone",
                  "1\n");
}

TEST(the_launchers_own_host_joins_in)
{
    expect_in_lab(SSH_TOOLS, SSH_HOSTS "by_ssh a:2,localhost:2,b \"$RANK\" exchange hosts",
                  "exchanged\n0 0 2 2 4\n");
}

/* The ranks stay paused, so only the launcher's end can end them. */
TEST(killing_the_launcher_leaves_nothing_on_any_host)
{
    expect_in_lab(SSH_TOOLS,
                  SSH_HOSTS "pause_job 4 \"$MPJEXEC\" --host a:2,b:2 \"$RANK\" exchange pause"
                            "  2>errors; job_is_gone || echo running;"
                            "disown $job; kill -KILL $job; await job_is_gone",
                  "exchanged\nrunning\n");
}

/* A job's own secrets are random, so one on a command line would differ from run to run. */
TEST(no_secret_shows_on_a_command_line)
{
    expect_in_lab(SSH_TOOLS,
                  SSH_HOSTS "export TOKEN=$SRANDOM$SRANDOM; for run in 1 2; do"
                            "  pause_job 4 by_ssh a:2,b:2 -x TOKEN \"$RANK\" exchange pause;"
                            "  command_lines >all;"
                            "  grep -v -e ^sshd: -e '^ *$' all | sort -u >lines.$run;"
                            "  resume_job; done;"
                            "diff lines.1 lines.2; grep -c '^ssh ' lines.1; ! grep $TOKEN lines.1",
                  "exchanged\nexchanged\n2\n");
}
