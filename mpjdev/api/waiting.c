/* The public calls that end requests. */
#include "api/arguments.h"
#include "progress/wait.h"

static bool is_live(mpjdev_request_t request)
{
    return request != MPJDEV_REQUEST_NULL && request != REQUEST_ALREADY_DONE;
}

/* Takes the lock, unless it fails. */
static int enter_with(const mpjdev_request_t *handles, size_t count)
{
    if (!comm_find(MPJDEV_WORLD))
        return comm_refuse(MPJDEV_WORLD);
    if (!handles && count)
        return mpj_fail(MPJ_EINVAL, "the pointer to %zu requests is NULL", count);
    progress_enter();
    return MPJ_OK;
}

static int refuse_ended(size_t index)
{
    return mpj_fail(MPJ_EINVAL, "request %zu has already been ended, through a copy of its handle",
                    index);
}

/* For a request that is not still running. Only if `reports` does its error become the last. */
static inline int end_request(mpjdev_request_t *handles, size_t index, mpjdev_status_t *status,
                              bool reports)
{
    mpjdev_request_t request = handles[index];

    handles[index] = MPJDEV_REQUEST_NULL;
    if (!is_live(request)) {
        status_of_nothing(status, MPJ_OK);
        return MPJ_OK;
    }
    if (request->state == REQUEST_FREE) {
        status_of_nothing(status, MPJ_EINVAL);
        return reports ? refuse_ended(index) : MPJ_EINVAL;
    }
    if (reports)
        return conclude(request, status);

    int result = request->error;
    if (status)
        status_of_request(request, status);
    request_free(request);
    return result;
}

static bool is_running(mpjdev_request_t request)
{
    return is_live(request) && request->state != REQUEST_FREE && !request_poll(request);
}

struct wait_for_all {
    struct wait wait;
    const mpjdev_request_t *next, *end;
};

static bool all_are_done(struct wait *wait)
{
    struct wait_for_all *all = (struct wait_for_all *)wait;

    while (all->next != all->end && !is_running(*all->next))
        all->next++;
    if (all->next == all->end)
        return true;
    wait->expected = (*all->next)->peer;
    return false;
}

int mpjdev_wait_all(mpjdev_request_t *handles, size_t count, mpjdev_status_t *statuses)
{
    int result = enter_with(handles, count);

    if (result)
        return result;
    if (count)
        wait_until_over(
            &(struct wait_for_all){{all_are_done, NULL}, handles, handles + count}.wait);
    for (size_t i = 0; i < count; i++) {
        int own = end_request(handles, i, statuses ? &statuses[i] : NULL, !result);

        result = result ? result : own;
    }
    progress_leave();
    return result;
}

int mpjdev_wait(mpjdev_request_t *request, mpjdev_status_t *status)
{
    return mpjdev_wait_all(request, 1, status);
}
