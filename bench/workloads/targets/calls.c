/* The cost of a call that never waits, to which tracing adds its own. Each rank sends to itself,
 * and an operation is one of the three calls that this takes. */
#include "clock.h"
#include "payload.h"
#include "workload.h"

double run_calls(struct trial *trial, size_t repeats)
{
    double start = now_us();
    comm_request_t request;

    for (size_t i = 0; i < repeats; i++) {
        payload_fill(trial->out, trial->size, ++trial->serial);
        comm_irecv(trial->in, trial->size, trial->rank, 0, &request);
        comm_send(trial->out, trial->size, trial->rank, 0);
        comm_wait(&request);
        payload_check(trial->in, trial->size, trial->serial);
    }
    return (now_us() - start) / (3.0 * (double)repeats);
}
