/* A generalized request is a receive from this rank, on a communicator of our own, and completing
 * it sends the message. So every kind of wait takes one, and wakes for it. */
#include "requests/generalized.h"

#include "requests/request.h"
#include "requests/status.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    IS_COMPLETE = 1,
    IS_ABANDONED = 2
};

struct generalized {
    struct special special;
    MPI_Grequest_query_function *query;
    MPI_Grequest_free_function *release;
    MPI_Grequest_cancel_function *cancel;
    void *state;
    int tag;
    atomic_int events; /* if both come, the later one frees it */
};

static mpjdev_comm_t channel;
static atomic_uint next_tag;

int generalized_start(void)
{
    return mpjdev_comm_dup(MPJDEV_SELF, &channel);
}

static int conclude(struct special *special, int result, MPI_Status *status)
{
    struct generalized *request = (struct generalized *)special;

    status->MPI_SOURCE = MPI_ANY_SOURCE;
    status->MPI_TAG = MPI_ANY_TAG;
    return result || !request->query
               ? result
               : result_of_callback(request->query(request->state, status), "query");
}

static int cancel(struct special *special)
{
    struct generalized *request = (struct generalized *)special;

    return request->cancel
               ? result_of_callback(request->cancel(request->state, request->events & IS_COMPLETE),
                                    "cancel")
               : MPI_SUCCESS;
}

static int destroy(struct special *special)
{
    struct generalized *request = (struct generalized *)special;
    int code = request->release ? request->release(request->state) : MPI_SUCCESS;

    free(request);
    return result_of_callback(code, "free");
}

static int abandon(struct special *special)
{
    struct generalized *request = (struct generalized *)special;

    mpjdev_request_free(&special->dev);
    return atomic_fetch_or(&request->events, IS_ABANDONED) ? destroy(special) : MPI_SUCCESS;
}

static const struct special_kind generalized_kind = {
    .conclude = conclude, .cancel = cancel, .destroy = destroy, .abandon = abandon};

CALL(MPI_Grequest_start, MPI_Grequest_query_function *query, MPI_Grequest_free_function *release,
     MPI_Grequest_cancel_function *on_cancel, void *state, MPI_Request *handle)
{
    int result = check_running();

    if (result || (result = check_pointer(handle, "request")))
        return PLAIN_OUTCOME(result);

    struct generalized *request = malloc(sizeof *request);
    if (!request)
        return PLAIN_OUTCOME(fail_for_memory("a request"));
    *request = (struct generalized){{&generalized_kind, NULL},   query, release, on_cancel, state,
                                    (int)(next_tag++ & INT_MAX), 0};
    result =
        mpjdev_irecv_array(channel, NULL, 0, MPJBUF_BYTE, 0, request->tag, &request->special.dev);
    *handle = result ? MPI_REQUEST_NULL : request_of_special(&request->special);
    if (result)
        free(request);
    return PLAIN_OUTCOME(result); /* NOLINT(clang-analyzer-unix.Malloc): the handle has it */
}

CALL(MPI_Grequest_complete, MPI_Request handle)
{
    struct special *special = handle_is_address(handle) ? special_of(handle) : NULL;
    struct generalized *request = (struct generalized *)special;

    if (!special || special->kind != &generalized_kind || request->events & IS_COMPLETE)
        return PLAIN_OUTCOME(
            mpj_fail(MPI_ERR_REQUEST, "the request is not a generalized one that is running"));

    /* From here on another thread may free it, unless it has been abandoned. */
    int tag = request->tag;
    bool is_abandoned = atomic_fetch_or(&request->events, IS_COMPLETE);
    int result = mpjdev_send_array(channel, NULL, 0, MPJBUF_BYTE, 0, tag);
    int destroyed = is_abandoned ? destroy(special) : MPI_SUCCESS;
    return PLAIN_OUTCOME(result ? result : destroyed);
}
