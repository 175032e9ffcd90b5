/* The calls on arrays of requests. Each finds the requests that are done, and then settles them one
 * by one: it ends them or, for MPI_Request_get_status_*, only looks. */
#include "core/communicator.h"
#include "requests/ending.h"
#include "requests/status.h"

#include <stdlib.h>

enum {
    BATCH = 64 /* requests whose working space fits the stack */
};

enum manner {
    WAIT,
    TEST,
    PEEK
};

static int settle(enum manner manner, MPI_Request *request, MPI_Status *status)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): check_requests refuses NULL */
    return manner == PEEK ? request_peek(*request, status) : request_wait(request, status);
}

/* ---- The results of several. Their statuses get error codes only if one has failed. ---- */

struct tally {
    MPI_Status *statuses; /* or MPI_STATUSES_IGNORE */
    int count;
    int result; /* MPI_ERR_IN_STATUS after a failure */
    mpjdev_comm_t comm;
};

static int tally_outcome(const struct tally *tally, const char *function)
{
    return UNLIKELY(tally->result) ? request_raise(tally->comm, tally->result, function)
                                   : MPI_SUCCESS;
}

static MPI_Status *next_status(const struct tally *tally)
{
    return tally->statuses ? &tally->statuses[tally->count] : NULL;
}

COLD static void note_failure(struct tally *tally, int result)
{
    tally->result = MPI_ERR_IN_STATUS;
    tally->comm = comm_of_failure(result);
    for (int i = 0; tally->statuses && i < tally->count; i++)
        tally->statuses[i].MPI_ERROR = MPI_SUCCESS;
}

static void tally_add(struct tally *tally, int result)
{
    /* Another thread may make the program's first cancellation during wait_at_once. */
    if (UNLIKELY(result == MPJ_ECANCELED))
        result = MPI_SUCCESS;
    if (UNLIKELY(result) && !tally->result)
        note_failure(tally, result);
    if (UNLIKELY(tally->result) && tally->statuses)
        next_status(tally)->MPI_ERROR = error_code_of(result);
    tally->count++;
}

/* ---- All ---- */

static void settle_each(enum manner manner, MPI_Request *requests, int count, struct tally *tally)
{
    for (int i = 0; i < count; i++)
        tally_add(tally, settle(manner, &requests[i], next_status(tally)));
}

/* mpjdev gives only the first result that is not MPJ_OK, which a cancellation could be. */
static bool can_wait_at_once(const MPI_Request *requests, int count)
{
    if (!comm_world.dev || !requests || atomic_load_explicit(&has_cancelled, memory_order_relaxed))
        return false;
    for (int i = 0; i < count; i++)
        if (!request_is_plain(requests[i]))
            return false;
    return count > 0;
}

static void wait_with_statuses(mpjdev_request_t *requests, int count, struct tally *tally)
{
    mpjdev_status_t from[BATCH];

    for (int left = count; left > 0; left -= BATCH) {
        int batch = left < BATCH ? left : BATCH;
        int result = mpjdev_wait_all(requests + count - left, (size_t)batch, from);

        for (int i = 0; i < batch; i++) {
            status_fill(next_status(tally), &from[i]);
            tally_add(tally, result ? from[i].error : MPI_SUCCESS);
        }
    }
}

static void wait_at_once(MPI_Request *requests, int count, struct tally *tally)
{
    /* Another thread's cancellation must not hide a later request's failure. */
    if (tally->statuses || thread_level == MPI_THREAD_MULTIPLE)
        wait_with_statuses((mpjdev_request_t *)requests, count, tally);
    else
        tally_add(tally, mpjdev_wait_all((mpjdev_request_t *)requests, (size_t)count, NULL));
    for (int i = 0; i < count; i++)
        requests[i] = MPI_REQUEST_NULL;
}

CALL(MPI_Waitall, int count, MPI_Request requests[], MPI_Status *statuses)
{
    struct tally tally = {statuses, 0, MPI_SUCCESS, MPJDEV_COMM_NULL};

    if (LIKELY(can_wait_at_once(requests, count)))
        wait_at_once(requests, count, &tally);
    else if (!(tally.result = check_requests(requests, count)))
        settle_each(WAIT, requests, count, &tally);
    return tally_outcome(&tally, __func__);
}

static int all(enum manner manner, int count, MPI_Request *requests, int *flag,
               MPI_Status *statuses, const char *function)
{
    struct tally tally = {statuses, 0, check_requests(requests, count), MPJDEV_COMM_NULL};
    int done = 0;

    while (!tally.result && done < count && request_is_done(requests[done]))
        done++;
    if (!tally.result && !(tally.result = ANSWER(flag, done == count)) && *flag)
        settle_each(manner, requests, count, &tally);
    return tally_outcome(&tally, function);
}

CALL(MPI_Testall, int count, MPI_Request requests[], int *flag, MPI_Status *statuses)
{
    return all(TEST, count, requests, flag, statuses, __func__);
}

CALL(MPI_Request_get_status_all, int count, const MPI_Request requests[], int *flag,
     MPI_Status *statuses)
{
    return all(PEEK, count, (MPI_Request *)requests, flag, statuses, __func__);
}

/* ---- Any or some ---- */

static int search(enum manner manner, const MPI_Request *requests, size_t count,
                  mpjdev_request_t *devs, size_t *places, size_t most, int *found, int *indexes)
{
    bool any_is_active = false;
    size_t done = 0;

    for (size_t i = 0; i < count; i++)
        any_is_active |= (devs[i] = request_dev(requests[i])) != MPJDEV_REQUEST_NULL;

    int result = any_is_active ? mpjdev_find_done(devs, count, manner == WAIT, most, &done, places)
                               : MPI_SUCCESS;
    for (size_t i = 0; i < done; i++)
        indexes[i] = (int)places[i];
    *found = any_is_active ? (int)done : MPI_UNDEFINED;
    return result;
}

/* Requests mostly end in order, and then the others need no look. */
static bool first_is_done(const MPI_Request *requests, int count, int *index)
{
    for (*index = 0; *index < count && requests[*index] == MPI_REQUEST_NULL;)
        ++*index;
    return *index < count && request_is_plain(requests[*index]) &&
           request_is_done(requests[*index]);
}

/* Finds up to `most` that are done. *found is MPI_UNDEFINED if none is active. */
static int find_done(enum manner manner, const MPI_Request *requests, int count, int most,
                     int *found, int *indexes)
{
    int result;

    if ((result = check_requests(requests, count)) || (result = check_pointer(found, "count")) ||
        (most && (result = check_pointer(indexes, "index"))))
        return result;
    if (count <= BATCH) {
        mpjdev_request_t devs[BATCH];
        size_t places[BATCH];

        return search(manner, requests, (size_t)count, devs, places, (size_t)most, found, indexes);
    }

    mpjdev_request_t *devs = malloc((size_t)count * sizeof *devs + (size_t)most * sizeof(size_t));
    if (!devs)
        return fail_for_memory("searching the requests");
    result = search(manner, requests, (size_t)count, devs, (size_t *)(devs + count), (size_t)most,
                    found, indexes);
    free(devs);
    return result;
}

static int any(enum manner manner, int count, MPI_Request *requests, int *index, int *flag,
               MPI_Status *status, const char *function)
{
    int found = 1, result = check_pointer(flag, "flag");

    if (!result && !(comm_world.dev && requests && index && first_is_done(requests, count, index)))
        result = find_done(manner, requests, count, 1, &found, index);
    if (result)
        return error_raise(MPI_COMM_NULL, result, function);
    *flag = found != 0;
    if (found == 1)
        result = settle(manner, &requests[*index], status);
    else
        *index = MPI_UNDEFINED;
    if (found == MPI_UNDEFINED)
        status_make_empty(status);
    return result ? request_raise(comm_of_failure(result), result, function) : MPI_SUCCESS;
}

static int some(enum manner manner, int count, MPI_Request *requests, int *found, int *indexes,
                MPI_Status *statuses, const char *function)
{
    int result = find_done(manner, requests, count, count, found, indexes);
    struct tally tally = {statuses, 0, result, MPJDEV_COMM_NULL};

    for (int i = 0; !result && i < *found; i++)
        settle_each(manner, &requests[indexes[i]], 1, &tally);
    return tally_outcome(&tally, function);
}

CALL(MPI_Waitany, int count, MPI_Request requests[], int *index, MPI_Status *status)
{
    return any(WAIT, count, requests, index, &(int){0}, status, __func__);
}

CALL(MPI_Testany, int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status)
{
    return any(TEST, count, requests, index, flag, status, __func__);
}

CALL(MPI_Request_get_status_any, int count, const MPI_Request requests[], int *index, int *flag,
     MPI_Status *status)
{
    return any(PEEK, count, (MPI_Request *)requests, index, flag, status, __func__);
}

CALL(MPI_Waitsome, int count, MPI_Request requests[], int *found, int indexes[],
     MPI_Status *statuses)
{
    return some(WAIT, count, requests, found, indexes, statuses, __func__);
}

CALL(MPI_Testsome, int count, MPI_Request requests[], int *found, int indexes[],
     MPI_Status *statuses)
{
    return some(TEST, count, requests, found, indexes, statuses, __func__);
}

CALL(MPI_Request_get_status_some, int count, const MPI_Request requests[], int *found,
     int indexes[], MPI_Status *statuses)
{
    return some(PEEK, count, (MPI_Request *)requests, found, indexes, statuses, __func__);
}
