/* Ends one request of any kind, or looks at it. The calls on arrays are made of these. */
#ifndef MPI_ENDING_H
#define MPI_ENDING_H

#include "requests/request.h"

#include <stdatomic.h>

/* Whether the program has ever called MPI_Cancel. */
extern atomic_bool has_cancelled;

/* Whether it is one of mpjdev's: an address, or the 1 of a send that was over at once. */
static inline bool request_is_plain(MPI_Request handle)
{
    return (uintptr_t)handle == 1 || (handle_is_address(handle) && !special_of(handle));
}

/* MPJDEV_REQUEST_NULL if it is not active. */
static inline mpjdev_request_t request_dev(MPI_Request handle)
{
    if (LIKELY(request_is_plain(handle)))
        return (mpjdev_request_t)handle;
    return special_of(handle) ? special_of(handle)->dev : MPJDEV_REQUEST_NULL;
}

/* That the job runs, and that each handle can be a request or is MPI_REQUEST_NULL. */
int check_requests(const MPI_Request *handles, int count);

/* Makes progress if it is not. One that is not active counts as done. */
bool request_is_done(MPI_Request handle);

/* The first waits for a request and ends it. The second leaves one that is done as it is. Each
 * gives the request's result, and the empty status for one that is not active. */
int request_wait(MPI_Request *handle, MPI_Status *status);
int request_peek(MPI_Request handle, MPI_Status *status);

/* Where a result of those two is to be raised. */
COLD mpjdev_comm_t comm_of_failure(int result);

/* error_raise there, although another thread may be freeing that communicator. */
COLD int request_raise(mpjdev_comm_t where, int result, const char *function);

#define REQUEST_OUTCOME(result) \
    (UNLIKELY(result) ? request_raise(comm_of_failure(result), result, __func__) : MPI_SUCCESS)

#endif
