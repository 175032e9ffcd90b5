/* The ways in which one library packs a job: methods_mpjbuf.c or, with BENCH_MPI, methods_mpi.c.
 * Invariant: one job is open at a time, and a call that fails ends the program. */
#ifndef BENCH_METHODS_H
#define BENCH_METHODS_H

#include "job.h"

typedef void step_fn(const struct job *job);

struct method {
    enum kind kind;
    const char *name;
    step_fn *pack;      /* from `source` to the library's message */
    step_fn *unpack;    /* from the message to `target` */
    step_fn *read_back; /* from the message to `flat`, to be checked; not timed */
};

extern const struct method methods[]; /* ends with one that has no name */

void library_init(void);
void library_finish(void);

/* Makes an empty message and the job's datatype, neither of which is timed. */
step_fn library_open;
void library_close(void);

#endif
