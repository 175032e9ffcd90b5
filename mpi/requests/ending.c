/* The calls on one request. */
#include "requests/ending.h"

#include "core/communicator.h"
#include "requests/status.h"

atomic_bool has_cancelled;

mpjdev_comm_t comm_of_failure(int result)
{
    return result < 0 ? mpjdev_last_error_comm() : MPJDEV_COMM_NULL;
}

int request_raise(mpjdev_comm_t where, int result, const char *function)
{
    comm_t *comm = comm_with(where);
    int code = error_raise(comm ? comm->handle : MPI_COMM_NULL, result, function);

    if (comm)
        comm_release(comm);
    return code;
}

static int check_request(MPI_Request handle)
{
    if (LIKELY(request_is_plain(handle) || handle == MPI_REQUEST_NULL || handle_is_address(handle)))
        return MPI_SUCCESS;
    return mpj_fail(MPI_ERR_REQUEST, "the handle %p is no request", (void *)handle);
}

int check_requests(const MPI_Request *handles, int count)
{
    int result = LIKELY(comm_world.dev) ? check_count(count) : check_running();

    if (!result && count)
        result = check_pointer(handles, "request");
    for (int i = 0; i < count && !result; i++)
        result = check_request(handles[i]);
    return result;
}

/* To MPI a cancelled operation has succeeded. mpjdev's only objection is to a stale handle. */
static int result_of(int dev_result)
{
    if (dev_result == MPJ_ECANCELED)
        return MPI_SUCCESS;
    return dev_result == MPJ_EINVAL ? MPI_ERR_REQUEST : dev_result;
}

static int conclude(struct special *request, int dev_result, const mpjdev_status_t *from,
                    MPI_Status *status)
{
    MPI_Status unwanted = {0};

    status = status ? status : &unwanted;
    status_fill(status, from);
    if (request && request->kind->conclude)
        return request->kind->conclude(request, result_of(dev_result), status);
    return result_of(dev_result);
}

static int wait_special(MPI_Request *handle, MPI_Status *status)
{
    struct special *request = special_of(*handle);
    mpjdev_status_t from = {0};
    int result = mpjdev_wait(&request->dev, &from);

    result = conclude(request, result, &from, status);
    if (request->kind->start)
        return result;
    *handle = MPI_REQUEST_NULL;

    int destroyed = request->kind->destroy(request);
    return result ? result : destroyed;
}

int request_wait(MPI_Request *handle, MPI_Status *status)
{
    mpjdev_request_t dev = request_dev(*handle);
    mpjdev_status_t from;

    if (!dev) {
        status_make_empty(status);
        return MPI_SUCCESS;
    }
    if (special_of(*handle))
        return wait_special(handle, status);

    int result = mpjdev_wait(&dev, status_if_wanted(status, &from));
    *handle = MPI_REQUEST_NULL; /* only now, since another thread may cancel it meanwhile */
    status_fill(status, &from);
    return result_of(result);
}

bool request_is_done(MPI_Request handle)
{
    bool done = true;

    /* A failure is reported by whoever goes on to end it. */
    return !handle_is_address(handle) || mpjdev_peek(request_dev(handle), &done, NULL) || done;
}

int request_peek(MPI_Request handle, MPI_Status *status)
{
    mpjdev_request_t dev = request_dev(handle);
    mpjdev_status_t from = {0};

    if (!dev) {
        status_make_empty(status);
        return MPI_SUCCESS;
    }

    int result = mpjdev_peek(dev, &(bool){true}, &from);
    return conclude(special_of(handle), result, &from, status);
}

CALL(MPI_Wait, MPI_Request *request, MPI_Status *status)
{
    int result = check_requests(request, 1);

    if (!result)
        result = request_wait(request, status);
    return REQUEST_OUTCOME(result);
}

CALL(MPI_Test, MPI_Request *request, int *flag, MPI_Status *status)
{
    int result = check_requests(request, 1);

    if (!result && !(result = ANSWER(flag, request_is_done(*request))) && *flag)
        result = request_wait(request, status);
    return REQUEST_OUTCOME(result);
}

CALL(MPI_Request_get_status, MPI_Request request, int *flag, MPI_Status *status)
{
    int result = check_requests(&request, 1);

    if (!result && !(result = ANSWER(flag, request_is_done(request))) && *flag)
        result = request_peek(request, status);
    return REQUEST_OUTCOME(result);
}

/* ---- Without waiting ---- */

static int check_not_null(const MPI_Request *handle)
{
    int result = check_requests(handle, 1);

    if (!result && *handle == MPI_REQUEST_NULL)
        return mpj_fail(MPI_ERR_REQUEST, "the request is MPI_REQUEST_NULL");
    return result;
}

static int cancel(MPI_Request handle)
{
    struct special *request = special_of(handle);

    has_cancelled = true;
    if (request && request->kind->cancel)
        return request->kind->cancel(request);
    return result_of(mpjdev_cancel(request_dev(handle)));
}

static int let_go(MPI_Request handle)
{
    struct special *request = special_of(handle);

    if (!request)
        return result_of(mpjdev_request_free(&(mpjdev_request_t){request_dev(handle)}));
    if (request->kind->abandon)
        return request->kind->abandon(request);
    if (!request->kind->start)
        return mpj_fail(MPI_ERR_REQUEST, "a collective's request must be waited for, not freed");
    mpjdev_request_free(&request->dev);
    return request->kind->destroy(request);
}

CALL(MPI_Cancel, MPI_Request *request)
{
    int result = check_not_null(request);

    return PLAIN_OUTCOME(result ? result : cancel(*request));
}

CALL(MPI_Request_free, MPI_Request *request)
{
    int result = check_not_null(request);

    if (!result && !(result = let_go(*request)))
        *request = MPI_REQUEST_NULL;
    return PLAIN_OUTCOME(result);
}
