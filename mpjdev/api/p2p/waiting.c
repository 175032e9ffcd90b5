/* The public calls that end requests. */
#include "api/arguments.h"
#include "p2p/matching/receive.h"
#include "p2p/moving/send.h"
#include "progress/wait.h"

/* A century: far enough to be never, and near enough for the clock's range. */
#define LONGEST_WAIT_SECONDS 3.2e9

struct wait_on_array {
    struct wait wait;
    const mpjdev_request_t *next, *end;
};

ALWAYS_INLINE struct wait_on_array wait_on(const char *call, bool (*is_over)(struct wait *),
                                           const mpjdev_request_t *handles, size_t count)
{
    return (struct wait_on_array){
        {.is_over = is_over, .call = call, .requests = handles, .count = count},
        handles,
        handles + count};
}

/* Takes the lock, unless it fails. */
static int enter_with(const mpjdev_request_t *handles, size_t count)
{
    if (check_running())
        return MPJ_ESTATE;
    if (!handles && count)
        return mpj_fail(MPJ_EINVAL, "the pointer to %zu requests is NULL", count);
    progress_enter();
    return MPJ_OK;
}

static bool is_running(mpjdev_request_t request)
{
    return request_is_real(request) && request->state != REQUEST_FREE && !request_poll(request);
}

/* For a request that is not running. Gives `earlier` if that is an error, and keeps its sentence.
 */
ALWAYS_INLINE int end_request(mpjdev_request_t *handle, mpjdev_status_t *status, int earlier)
{
    mpjdev_request_t request = *handle;

    *handle = MPJDEV_REQUEST_NULL;
    if (!request_is_real(request)) {
        status_of_nothing(status, MPJ_OK);
        return earlier;
    }
    if (UNLIKELY(request->state == REQUEST_FREE || request->then)) {
        status_of_nothing(status, MPJ_EINVAL);
        return earlier ? earlier : check_still_held(request);
    }
    if (LIKELY(!earlier))
        return conclude(request, status);
    if (status)
        status_of_request(request, status);
    request_free(request);
    return earlier;
}

/* ---- All ---- */

static bool all_are_done(struct wait *wait)
{
    struct wait_on_array *array = (struct wait_on_array *)wait;
    const mpjdev_request_t *next = array->next;

    while (next != array->end && !is_running(*next))
        next++;
    array->next = next;
    if (next == array->end)
        return true;
    wait->expected = (*next)->peer;
    return false;
}

/* `how` is wait_until_over or wait_look. */
ALWAYS_INLINE int end_all(const char *call, mpjdev_request_t *handles, size_t count,
                          bool (*how)(struct wait *), uint64_t deadline_ns, bool *done,
                          mpjdev_status_t *statuses)
{
    int result = enter_with(handles, count);

    *done = false;
    if (result)
        return result;
    trace_begin_plainly(call);
    *done = true;
    if (count) {
        struct wait_on_array array = wait_on(call, all_are_done, handles, count);

        array.wait.deadline_ns = deadline_ns;
        *done = how(&array.wait);
    }
    for (size_t i = 0; *done && i < count; i++)
        result = end_request(&handles[i], statuses ? &statuses[i] : NULL, result);
    trace_end_if(*done || how == wait_until_over);
    progress_leave();
    return result;
}

int mpjdev_wait_all(mpjdev_request_t *requests, size_t count, mpjdev_status_t *statuses)
{
    return end_all(count == 1 ? "wait" : "wait_all", requests, count, wait_until_over, 0,
                   &(bool){false}, statuses);
}

int mpjdev_test_all(mpjdev_request_t *requests, size_t count, bool *done, mpjdev_status_t *statuses)
{
    return check_output(done, "answer") ? MPJ_EINVAL
                                        : end_all(count == 1 ? "test" : "test_all", requests, count,
                                                  wait_look, 0, done, statuses);
}

int mpjdev_wait(mpjdev_request_t *request, mpjdev_status_t *status)
{
    return mpjdev_wait_all(request, 1, status);
}

int mpjdev_test(mpjdev_request_t *request, bool *done, mpjdev_status_t *status)
{
    return mpjdev_test_all(request, 1, done, status);
}

int mpjdev_wait_for(mpjdev_request_t *request, double seconds, mpjdev_status_t *status)
{
    bool done;

    if (!(seconds >= 0))
        return mpj_fail(MPJ_EINVAL, "the time limit is %g seconds, but must be 0 or more", seconds);

    double limit = seconds < LONGEST_WAIT_SECONDS ? seconds : LONGEST_WAIT_SECONDS;
    int result = end_all("wait_for", request, 1, wait_until_over,
                         uv_hrtime() + (uint64_t)(limit * 1e9), &done, status);
    if (result || done)
        return result;
    status_of_nothing(status, MPJ_ETIMEOUT);
    return mpj_fail(MPJ_ETIMEOUT, "the request is still running after %g seconds", seconds);
}

/* ---- Any or some ---- */

/* Leaves `next` at the first that is done. */
static bool some_are_done(struct wait *wait)
{
    struct wait_on_array *array = (struct wait_on_array *)wait;
    struct peer *expected = NULL;
    bool all_are_null = true;

    for (const mpjdev_request_t *next = wait->requests; next != array->end; next++) {
        if (!*next)
            continue;
        if (!is_running(*next)) {
            array->next = next;
            return true;
        }
        expected = all_are_null || expected == (*next)->peer ? (*next)->peer : NULL;
        all_are_null = false;
    }
    wait->expected = expected;
    array->next = array->end;
    return all_are_null;
}

/* With the lock. Gives the index of the first that is done, or `count`. */
static size_t await_some(const char *call, const mpjdev_request_t *handles, size_t count,
                         bool (*how)(struct wait *))
{
    if (!count)
        return 0;

    struct wait_on_array array = wait_on(call, some_are_done, handles, count);
    array.wait.needs_only_one = true;
    how(&array.wait);
    return (size_t)(array.next - handles);
}

static int end_some(const char *call, mpjdev_request_t *handles, size_t count,
                    bool (*how)(struct wait *), size_t most, size_t *ended, size_t *indexes,
                    mpjdev_status_t *statuses)
{
    if (check_output(ended, "number ended") || (count && check_output(indexes, "indexes")))
        return MPJ_EINVAL;
    *ended = 0;

    int result = enter_with(handles, count);
    if (result)
        return result;
    trace_begin_plainly(call);
    for (size_t i = await_some(call, handles, count, how); i < count && *ended < most; i++) {
        if (handles[i] && !is_running(handles[i])) {
            result = end_request(&handles[i], statuses ? &statuses[*ended] : NULL, result);
            indexes[(*ended)++] = i;
        }
    }
    trace_end_if(*ended);
    progress_leave();
    return result;
}

static int end_any(const char *call, mpjdev_request_t *handles, size_t count,
                   bool (*how)(struct wait *), size_t *index, mpjdev_status_t *status)
{
    if (check_output(index, "index"))
        return MPJ_EINVAL;
    *index = MPJDEV_NO_INDEX;
    status_of_nothing(status, MPJ_OK);
    return end_some(call, handles, count, how, 1, &(size_t){0}, index, status);
}

int mpjdev_wait_some(mpjdev_request_t *requests, size_t count, size_t *ended, size_t *indexes,
                     mpjdev_status_t *statuses)
{
    return end_some("wait_some", requests, count, wait_until_over, count, ended, indexes, statuses);
}

int mpjdev_test_some(mpjdev_request_t *requests, size_t count, size_t *ended, size_t *indexes,
                     mpjdev_status_t *statuses)
{
    return end_some("test_some", requests, count, wait_look, count, ended, indexes, statuses);
}

int mpjdev_wait_any(mpjdev_request_t *requests, size_t count, size_t *index,
                    mpjdev_status_t *status)
{
    return end_any("wait_any", requests, count, wait_until_over, index, status);
}

int mpjdev_test_any(mpjdev_request_t *requests, size_t count, size_t *index,
                    mpjdev_status_t *status)
{
    return end_any("test_any", requests, count, wait_look, index, status);
}

/* ---- Without ending ---- */

int mpjdev_find_done(const mpjdev_request_t *requests, size_t count, bool waits, size_t most,
                     size_t *found, size_t *indexes)
{
    if (check_output(found, "number found") || (count && check_output(indexes, "indexes")))
        return MPJ_EINVAL;
    *found = 0;

    int result = enter_with(requests, count);
    if (result)
        return result;
    trace_begin_plainly("find_done");
    /* A look makes progress for all, or one that is done and never ended would starve the rest. */
    if (count && !waits) {
        struct wait_on_array array = wait_on("find_done", all_are_done, requests, count);

        wait_look(&array.wait);
    }
    for (size_t i = waits ? await_some("find_done", requests, count, wait_until_over) : 0;
         i < count && *found < most; i++)
        if (requests[i] && !is_running(requests[i]))
            indexes[(*found)++] = i;
    trace_end_if(waits);
    progress_leave();
    return MPJ_OK;
}

int mpjdev_peek(mpjdev_request_t request, bool *done, mpjdev_status_t *status)
{
    int result = check_output(done, "answer");

    if (result || (result = enter_with(&request, 1)))
        return result;
    *done =
        wait_look(&(struct wait_on_array){{.is_over = all_are_done}, &request, &request + 1}.wait);
    status_of_nothing(status, MPJ_OK);
    if (*done && request_is_real(request) && !(result = check_still_held(request))) {
        if (status)
            status_of_request(request, status);
        result = request->error ? report_failure(request) : MPJ_OK;
    }
    progress_leave();
    return result;
}

/* ---- Without waiting ---- */

int mpjdev_cancel(mpjdev_request_t request)
{
    int result = enter_with(&request, 1);

    if (result)
        return result;
    if (request_is_real(request) && !(result = check_still_held(request)))
        (request->is_receive ? receive_cancel : send_cancel)(request);
    progress_leave();
    return result;
}

static void free_when_done(struct mpjdev_request *request)
{
    request_free(request);
}

int mpjdev_request_free(mpjdev_request_t *request)
{
    int result = enter_with(request, 1);

    if (result)
        return result;
    if (request_is_real(*request) && !(result = check_still_held(*request)))
        request_then(*request, free_when_done, NULL);
    *request = MPJDEV_REQUEST_NULL;
    progress_leave();
    return result;
}
