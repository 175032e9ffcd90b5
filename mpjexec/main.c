/* mpjexec: starts the ranks of a job, lets them find each other, and sees the job to its end. */
#include "job/job.h"
#include "job/tracing.h"
#include "local/keeper.h"
#include "plan/options.h"
#include "remote/agent.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* Otherwise a pipe or the event loop would take the number of a closed standard stream. */
static void fill_closed_standard_streams(void)
{
    int fd;

    do
        fd = open("/dev/null", O_RDWR);
    while (fd >= 0 && fd <= STDERR_FILENO);
    close(fd);
}

int main(int argc, char **argv)
{
    keeper_defer_inquiries();

    bool is_agent = argc == 2 && strcmp(argv[1], AGENT_OPTION) == 0;
    const struct options *options = is_agent ? NULL : options_parse(argc, argv);
    sigset_t signals;

    fill_closed_standard_streams();

    /* While Ctrl-C still works, since opening a named pipe waits for its reader. */
    int trace_fd = options && options->trace ? tracing_create_file(options->trace) : -1;

    keeper_start(&signals);
    return is_agent ? agent_run(&signals) : job_run(options, trace_fd, &signals);
}
