/* Times a bare cache line between the cores of ranks 0 and 1, which a virtual machine moves.
 * Both ranks make each call together. */
#ifndef BENCH_DISTANCE_H
#define BENCH_DISTANCE_H

void distance_open(void);

/* Microseconds for the line to cross once. */
double distance_measure(void);

#endif
