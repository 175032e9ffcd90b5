/* The command line. */
#ifndef MPJEXEC_OPTIONS_H
#define MPJEXEC_OPTIONS_H

#include "plan/machines.h"

struct program {
    char **command; /* with its arguments, NULL-ended; points into argv */
    int first_rank, ranks;
};

/* Searches forward from `program`, which must not lie past the rank's own. */
static inline const struct program *program_of(const struct program *program, int rank)
{
    while (rank >= program->first_rank + program->ranks)
        program++;
    return program;
}

struct options {
    int ranks;
    struct program *programs;
    int program_count;
    struct machines machines; /* with their ranks dealt; none if the job stays on this one */
    char **exports;           /* "NAME=VALUE" for each -x that has a value, NULL-ended */
    const char *ssh;          /* as typed; or NULL */
    const char *trace;        /* the file's path; or NULL */
    double timeout;           /* in seconds; 0 if there is none */
    bool bind_to_cores;
    bool label;
    bool keep_going;
};

/* Exits after --help, --version, --settings or a mistake. The result lasts as long as the process.
 */
const struct options *options_parse(int argc, char **argv);

#endif
