#include "stage.h"

#include <stdio.h>
#include <stdlib.h>

__attribute__((constructor)) static void name_the_files(void)
{
    setenv("ACTOR", ACTOR_PATH, 1);
    setenv("BASH_ENV", SOURCE_PATH "/stage.sh", 1);
    setenv("DOCS", SOURCE_PATH "/../../docs", 1);
}

void run_jobs(int way)
{
    setenv("MPJ_DEVICE", way == BY_MEMORY ? "shm" : "tcp", 1);
    if (way == BY_SSH)
        unsetenv("MPJ_DEVICE");

    char command[4096];

    snprintf(command, sizeof command, "%s%s", way == BY_SSH ? getenv("LAUNCH") : MPJEXEC_PATH,
             way == BY_SSH ? " --host a,b" : "");
    setenv("RUN", command, 1);
}
