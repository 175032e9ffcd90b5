/* How a collective is written. One body gives the blocking and the nonblocking call, and in a file
 * that is compiled twice the _c forms of both:
 *
 *     COLLECTIVE(MPI_Bcast, MPI_Ibcast, (data, count, type, root, handle),
 *                void *data, count_t count, MPI_Datatype type, int root, MPI_Comm handle)
 *     {
 *         ...
 *         return mpjdev_ibcast_array(..., start->request);
 *     }
 */
#ifndef MPI_COLLECTIVE_H
#define MPI_COLLECTIVE_H

#include "core/communicator.h"
#include "requests/request.h"
#include "types/datatype.h"

struct start {
    mpjdev_request_t *request; /* MPJDEV_BLOCKING, or the place for one */
    struct special *keeper; /* if set, it owns what the call still needs, and takes the request */
};

static inline int start_give(int result, const struct start *start, MPI_Request *request)
{
    if (!start->keeper)
        return request_give(result, start->request, request);
    start->keeper->dev = *start->request;
    *request = request_of_special(start->keeper);
    return result;
}

#define UNWRAPPED(...) __VA_ARGS__

#define COLLECTIVE_BY(DEFINE, name, nonblocking_name, arguments, ...)                      \
    ALWAYS_INLINE int run_##name(__VA_ARGS__, struct start *start);                        \
    DEFINE(name, __VA_ARGS__)                                                              \
    {                                                                                      \
        struct start start = {MPJDEV_BLOCKING, NULL};                                      \
        return OUTCOME(handle, run_##name(UNWRAPPED arguments, &start));                   \
    }                                                                                      \
    DEFINE(nonblocking_name, __VA_ARGS__, MPI_Request *request)                            \
    {                                                                                      \
        struct start start = {&(mpjdev_request_t){MPJDEV_REQUEST_NULL}, NULL};             \
        int result = check_pointer(request, "request");                                    \
        if (!result)                                                                       \
            result = start_give(run_##name(UNWRAPPED arguments, &start), &start, request); \
        return OUTCOME(handle, result);                                                    \
    }                                                                                      \
    ALWAYS_INLINE int run_##name(__VA_ARGS__, struct start *start)

#define COLLECTIVE(...) COLLECTIVE_BY(COUNTED_CALL, __VA_ARGS__)

/* ---- Arguments ---- */

_Static_assert((int)MPI_ROOT == MPJDEV_ROOT && (int)MPI_PROC_NULL == MPJDEV_NO_RANK,
               "roots pass unchanged");

/* Which of a call's arrays this rank has. The others' arguments may be anything. */
struct role {
    comm_t *comm;
    bool has_all; /* the one with every rank's part, or with the result */
    bool has_own;
};

/* In a call without a root. */
ALWAYS_INLINE int role_of_peer(MPI_Comm handle, struct role *role)
{
    role->has_all = role->has_own = true;
    return comm_find(handle, &role->comm);
}

ALWAYS_INLINE int role_under_root(MPI_Comm handle, int root, struct role *role)
{
    int result = comm_find(handle, &role->comm);

    if (result)
        return result;

    const comm_t *comm = role->comm;
    role->has_all = root == (comm->is_inter ? MPI_ROOT : comm->rank);
    role->has_own = root >= 0;
    if (LIKELY(root >= 0 && root < comm->peers) ||
        (comm->is_inter && (root == MPI_ROOT || root == MPI_PROC_NULL)))
        return MPI_SUCCESS;
    return mpj_fail(MPI_ERR_ROOT, "the root is %d, but the %s has ranks 0 to %d", root,
                    comm->is_inter ? "remote group" : "communicator", comm->peers - 1);
}

/* Where this is false, MPI_IN_PLACE is refused by buffer_of. */
ALWAYS_INLINE bool is_in_place(const struct role *role, const void *data)
{
    return data == MPI_IN_PLACE && role->has_all && !role->comm->is_inter;
}

/* For an array that this rank does not have. */
#define NO_ARRAY ((struct array){NULL, 0, MPJBUF_PACKED})

ALWAYS_INLINE int buffer_of(const void *data, MPI_Count count, MPI_Datatype type,
                            struct array *array)
{
    if (UNLIKELY(data == MPI_IN_PLACE && count))
        return mpj_fail(MPI_ERR_BUFFER, "MPI_IN_PLACE cannot stand for this buffer, on this rank");
    return array_of(data, count, type, array);
}

#endif
