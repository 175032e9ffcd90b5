/* Connections to a job's ports from outside the job do it no harm. */
#include "lab.h"

/* `visit COMMAND` runs the command with the path of each rank's port, as bash opens it. */
#define VISIT                                                                  \
    "hosts a b; visit() { for host in a b; do for port in $(listeners $host);" \
    "  do $1 /dev/tcp/$host/$port; done; done; };"

/* They come before any link is open, and there are more silent ones than a rank has room for.
 * Those stay to the end, so a job that waited for one would never finish. */
TEST(strangers_that_close_stay_silent_or_send_junk_do_not_stop_a_job)
{
    expect_in_lab("",
                  VISIT "closes() { : <$1; echo came; };"
                        "stay() { for i in {1..100}; do exec {fd}<>$1; done; };"
                        "stops_short() { exec {fd}<>$1; printf abc >&$fd; };"
                        "sends_junk() { exec {fd}<>$1; printf %0999d 7 >&$fd; };"
                        "pause_job 4 by_wrapper a,a,b,b \"$RANK\" pause exchange large;"
                        "visit closes; visit sends_junk; visit stay; visit stops_short; resume_job",
                  "came\ncame\ncame\ncame\nexchanged\nexchanged large\n");
}

/* A rank drops an idle stranger after 10 seconds. Here the job has done its work before that. */
TEST(a_job_does_not_wait_for_a_silent_stranger_to_be_dropped)
{
    expect_in_lab("",
                  VISIT "stays() { exec {fd}<>$1; };"
                        "pause_job 2 by_wrapper a,b \"$RANK\" pause exchange pause;"
                        "visit stays; next_pause 2; tcp_peers a; resume_job",
                  "exchanged\n1 10.99.0.2\n1 10.99.0.254\n");
}
