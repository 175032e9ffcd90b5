/* A little of everything that mpjdev does, in a ring of ranks. It aborts on wrong data. */
#ifndef TESTS_WORKLOAD_H
#define TESTS_WORKLOAD_H

/* Between init and finish. Stops at the first error, and gives it. */
int workload_run(void);

/* After finish, since a failure may leave requests that still use what the run made. */
void workload_free(void);

#endif
