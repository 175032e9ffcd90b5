/* Both ranks at once send a column of a row-major matrix through a datatype, as in a halo exchange.
 * An operation is one exchange, with the writing of one column and the checking of the other. */
#include "clock.h"
#include "payload.h"
#include "workload.h"

static void exchange(struct trial *trial, comm_type_t column)
{
    uint64_t serial = trial->serial += 2; /* one for each rank's column */
    comm_request_t requests[2];

    payload_fill_column(trial->out, trial->size, ROW_SIZE, serial + (uint64_t)trial->rank);
    comm_irecv_item(trial->in, column, trial->other, 0, &requests[0]);
    comm_isend_item(trial->out, column, trial->other, 0, &requests[1]);
    comm_wait_all(requests, 2);
    payload_check_column(trial->in, trial->size, ROW_SIZE, serial + (uint64_t)trial->other);
}

double run_column(struct trial *trial, size_t repeats)
{
    comm_type_t column = comm_column_new(trial->size, ROW_LENGTH);
    double start = now_us();

    for (size_t i = 0; i < repeats; i++)
        exchange(trial, column);
    double elapsed = now_us() - start;

    comm_type_free(column);
    return elapsed / (double)repeats;
}
