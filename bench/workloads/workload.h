/* What a workload is; main.c names them all.
 * Invariant: a workload checks what it receives, and leaves no message in flight. */
#ifndef BENCH_WORKLOAD_H
#define BENCH_WORKLOAD_H

#include "array.h"
#include "comm.h"

#include <stdbool.h>

enum {
    PER_RANK = 0, /* as an array_scale, the number of ranks */
    RATE_WINDOW = 64,
    ROW_LENGTH = 5, /* doubles in a row of the matrix whose column is exchanged */
    ROW_SIZE = ROW_LENGTH * sizeof(double)
};

/* One rank's state for one workload at one size. It lasts over all the samples. */
struct trial {
    size_t size;
    int rank, ranks;
    int other;       /* of two */
    uint64_t serial; /* numbers the messages, alike on all ranks */
    uint8_t *out, *in;
    struct comm_buffer out_buffer, in_buffer;
};

/* Every rank calls it. On rank 0 it returns the mean cost of an operation over `repeats` runs. */
typedef double workload_fn(struct trial *trial, size_t repeats);

enum workload_kind {
    PAIR,       /* microseconds, on two ranks */
    COLLECTIVE, /* microseconds, on any number */
    CPU_SHARE,  /* a percentage from one run, on two ranks */
    MEMORY      /* MiB from one run, on any number */
};

struct workload {
    const char *name;
    workload_fn *run;
    size_t array_scale; /* `out` and `in` each hold this many bytes for each unit of size */
    void (*new_buffer)(size_t size, struct comm_buffer *buffer); /* NULL if it uses no buffers */
    enum workload_kind kind;
    const char *summary;
};

/* Every rank calls both. The second gives the microseconds from the first rank's start to the last
 * one's end, which takes in no barrier. All must read one machine's clock. */
double start_together(void);
double time_until_all_end(double start);

/* In targets/. */
workload_fn run_calls;                                           /* calls.c */
workload_fn run_heat;                                            /* heat.c */
workload_fn run_sort;                                            /* sort.c */
workload_fn run_fresh, run_buffer, run_lent, run_unread;         /* ping_pong.c */
workload_fn run_rate, run_match, run_match_any_source;           /* many_pending.c */
workload_fn run_column;                                          /* column.c */
workload_fn run_idle;                                            /* idle.c */
workload_fn run_barrier, run_allreduce, run_bcast, run_alltoall; /* collectives.c */
workload_fn run_memory, run_footprint;                           /* collectives.c */

#endif
