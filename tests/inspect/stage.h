/* Adds to hosts.h. Scripts also have $ACTOR, the program in actor.c, and what stage.sh defines. */
#ifndef TESTS_INSPECT_STAGE_H
#define TESTS_INSPECT_STAGE_H

#include <hosts.h>

enum way {
    BY_MEMORY,
    BY_TCP,
    BY_SSH,
    WAYS,
};

/* From now on, $RUN starts a job in that way; by ssh, on the hosts a and b in turn. */
void run_jobs(int way);

#endif
