/* The public calls for a program with an event loop of its own. */
#include "api/p2p/embedding.h"

#include "api/arguments.h"
#include "coll/schedule.h"
#include "progress/descriptor.h"
#include "progress/wait.h"

#include <stdlib.h>

struct callback {
    struct list node;
    mpjdev_done_fn *fn;
    void *context;
    struct mpjdev_request *request; /* NULL for one that ended as it started */
};

static struct list due = LIST_INIT(due);
static size_t due_count;

static void make_due(struct callback *callback)
{
    list_append(&due, &callback->node);
    due_count++;
    request_pool.events++;
}

static void on_request_done(struct mpjdev_request *request)
{
    make_due(request->context);
}

static void run_first(void)
{
    struct callback callback = *CONTAINER_OF(due.next, struct callback, node);
    struct list *node = due.next;
    mpjdev_status_t status;

    list_remove(node); /* NOLINT(clang-analyzer-unix.Malloc): the last one has left the list */
    free(node);
    due_count--;
    status_of_nothing(&status, MPJ_OK);
    if (callback.request)
        conclude(callback.request, &status);
    progress_leave();
    callback.fn(&status, callback.context);
    progress_enter();
}

void callbacks_run(void)
{
    /* Callbacks that bring on more must not keep the caller's loop from its other work. */
    for (size_t left = due_count; left && due_count; left--)
        run_first();
}

int mpjdev_on_done(mpjdev_request_t *request, mpjdev_done_fn *fn, void *context)
{
    if (check_running())
        return MPJ_ESTATE;
    if (!request || !*request || !fn)
        return mpj_fail(MPJ_EINVAL, "the %s is null", fn ? "request" : "callback");

    struct callback *callback = malloc(sizeof *callback);
    if (!callback)
        return mpj_fail(MPJ_ENOMEM, "no memory for a callback");
    *callback = (struct callback){
        .fn = fn, .context = context, .request = request_is_real(*request) ? *request : NULL};
    progress_enter();

    int result = callback->request ? check_still_held(callback->request) : MPJ_OK;
    if (result)
        free(callback);
    else if (callback->request)
        request_then(callback->request, on_request_done, callback);
    else
        make_due(callback);
    *request = MPJDEV_REQUEST_NULL;
    progress_leave();
    return result;
}

int mpjdev_descriptor(int *fd)
{
    if (check_running())
        return MPJ_ESTATE;
    if (check_output(fd, "descriptor"))
        return MPJ_EINVAL;
    progress_enter();

    int result = descriptor_open(fd);
    progress_leave();
    return result;
}

int mpjdev_poll(void)
{
    if (check_running())
        return MPJ_ESTATE;
    progress_enter();
    progress_turn();
    progress_visit();
    schedules_call_users();
    descriptor_lower();
    callbacks_run();
    /* A driver keeps the doorbells as it needs them, and raises the descriptor itself. */
    if (due_count || schedules_due || (descriptor_is_open() && !progress.driven && !progress_arm()))
        descriptor_raise();
    progress_leave();
    return MPJ_OK;
}
