/* The command line. */
#ifndef MPJEXEC_OPTIONS_H
#define MPJEXEC_OPTIONS_H

#include <stdbool.h>

struct options {
    int ranks;
    bool bind_to_cores;
    char **command; /* the program and its arguments, NULL-ended; points into argv */
};

/* Exits after --help, --version or a mistake. */
struct options options_parse(int argc, char **argv);

#endif
