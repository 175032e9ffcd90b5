/* Collectives and reductions; <mpjdev.h> includes this.
 *
 * Every rank of `comm` makes the same calls in the same order, with the same root, operation and
 * number of elements. One thread at a time does so; a second gets MPJ_ESTATE. Collectives never
 * meet point-to-point messages.
 *
 * Counts are items of the datatype. Arguments that only the root uses are ignored elsewhere.
 * Passing the same pointer as `in` and `out` works in place; otherwise they may not overlap.
 *
 * What is received as MPJBUF_PACKED, or as a mix of element types, is not checked for its type. In
 * a gatherv, scatterv, alltoallv or exchange with neighbours it may also be shorter than its room.
 *
 * On an intercommunicator, data crosses: a rank gets the other group's parts, or their reduction,
 * and an array has a part for each rank of the other group. Only a reduce-scatter's parts are for
 * one's own, with the same total in both. The root gives MPJDEV_ROOT as `root`, the rest of its
 * group MPJDEV_NO_RANK, and the other group its rank. A barrier waits for both groups. There is no
 * scan and no exchange with neighbours, and nothing works in place.
 *
 * Each call has a nonblocking form, named with an i, which gives a request. Until that ends, the
 * arrays and buffers belong to the library. Lists of counts, places, types and ranks are copied,
 * and datatypes, operations and the communicator may be freed at once. Several may run together.
 *
 * A bad argument is refused at once, and the collective has then not begun. Other errors are
 * MPJ_EMISMATCH, within about a second, if the ranks disagree, and MPJ_EPEER. They leave `out`
 * undefined. A rank that had all it needed may not learn of one until its next collective: after a
 * failure, every later one on that communicator fails too, while its sends and receives go on. */
#ifndef MPJDEV_COLL_H
#define MPJDEV_COLL_H

#include <mpjdev.h>

#ifdef __cplusplus
extern "C" {
#endif

/* In place of `request`, makes any of these calls, or mpjdev_comm_idup, a blocking one. */
#define MPJDEV_BLOCKING ((mpjdev_request_t *)1)

enum {
    MPJDEV_ROOT = -4
};

/* Where each rank's part lies in an array: counts[r] items at places[r]. */
typedef struct {
    const size_t *counts;
    const ptrdiff_t *places;    /* in extents of `type`; or with `types`, in bytes */
    mpjbuf_type_t type;         /* of every part, unless */
    const mpjbuf_type_t *types; /* each has its own; or NULL */
} mpjdev_parts_t;

/* Returns once every rank has called it. */
MPJ_API MPJ_MUST_USE int mpjdev_barrier(mpjdev_comm_t comm);
MPJ_API MPJ_MUST_USE int mpjdev_ibarrier(mpjdev_comm_t comm, mpjdev_request_t *request);

/* ---- Whole buffers, which are sent and received as by mpjdev_send and mpjdev_recv ---- */

/* Gives every rank the root's buffer. One from mpjdev_buffer_new is not copied within its host. */
MPJ_API MPJ_MUST_USE int mpjdev_bcast(mpjdev_comm_t comm, mpjbuf_t *buf, int root);
MPJ_API MPJ_MUST_USE int mpjdev_ibcast(mpjdev_comm_t comm, mpjbuf_t *buf, int root,
                                       mpjdev_request_t *request);

/* Puts rank r's `in` into the root's out[r]. */
MPJ_API MPJ_MUST_USE int mpjdev_gather(mpjdev_comm_t comm, const mpjbuf_t *in, mpjbuf_t *const *out,
                                       int root);
MPJ_API MPJ_MUST_USE int mpjdev_igather(mpjdev_comm_t comm, const mpjbuf_t *in,
                                        mpjbuf_t *const *out, int root, mpjdev_request_t *request);

/* Puts the root's in[r] into rank r's `out`. */
MPJ_API MPJ_MUST_USE int mpjdev_scatter(mpjdev_comm_t comm, mpjbuf_t *const *in, mpjbuf_t *out,
                                        int root);
MPJ_API MPJ_MUST_USE int mpjdev_iscatter(mpjdev_comm_t comm, mpjbuf_t *const *in, mpjbuf_t *out,
                                         int root, mpjdev_request_t *request);

/* ---- Arrays. Where a call has a part for each rank, they lie in rank order, `count` items each;
 * in its v form they lie as `parts` says. In place, a rank's own part is already where it belongs
 * among all of them, and a v form ignores `count` and `type`. If both arrays are NULL, as with
 * datatypes of absolute addresses, a v form is in place only when `count` is 0. ---- */

/* Copies the root's `data` to every other rank's. */
MPJ_API MPJ_MUST_USE int mpjdev_bcast_array(mpjdev_comm_t comm, void *data, size_t count,
                                            mpjbuf_type_t type, int root);
MPJ_API MPJ_MUST_USE int mpjdev_ibcast_array(mpjdev_comm_t comm, void *data, size_t count,
                                             mpjbuf_type_t type, int root,
                                             mpjdev_request_t *request);

/* Puts rank r's `in` into part r of the root's `out`. */
MPJ_API MPJ_MUST_USE int mpjdev_gather_array(mpjdev_comm_t comm, const void *in, void *out,
                                             size_t count, mpjbuf_type_t type, int root);
MPJ_API MPJ_MUST_USE int mpjdev_igather_array(mpjdev_comm_t comm, const void *in, void *out,
                                              size_t count, mpjbuf_type_t type, int root,
                                              mpjdev_request_t *request);
MPJ_API MPJ_MUST_USE int mpjdev_gatherv(mpjdev_comm_t comm, const void *in, size_t count,
                                        mpjbuf_type_t type, void *out, const mpjdev_parts_t *parts,
                                        int root);
MPJ_API MPJ_MUST_USE int mpjdev_igatherv(mpjdev_comm_t comm, const void *in, size_t count,
                                         mpjbuf_type_t type, void *out, const mpjdev_parts_t *parts,
                                         int root, mpjdev_request_t *request);

/* Puts part r of the root's `in` into rank r's `out`. */
MPJ_API MPJ_MUST_USE int mpjdev_scatter_array(mpjdev_comm_t comm, const void *in, void *out,
                                              size_t count, mpjbuf_type_t type, int root);
MPJ_API MPJ_MUST_USE int mpjdev_iscatter_array(mpjdev_comm_t comm, const void *in, void *out,
                                               size_t count, mpjbuf_type_t type, int root,
                                               mpjdev_request_t *request);
MPJ_API MPJ_MUST_USE int mpjdev_scatterv(mpjdev_comm_t comm, const void *in,
                                         const mpjdev_parts_t *parts, void *out, size_t count,
                                         mpjbuf_type_t type, int root);
MPJ_API MPJ_MUST_USE int mpjdev_iscatterv(mpjdev_comm_t comm, const void *in,
                                          const mpjdev_parts_t *parts, void *out, size_t count,
                                          mpjbuf_type_t type, int root, mpjdev_request_t *request);

/* Puts rank r's `in` into part r of every rank's `out`. */
MPJ_API MPJ_MUST_USE int mpjdev_allgather(mpjdev_comm_t comm, const void *in, void *out,
                                          size_t count, mpjbuf_type_t type);
MPJ_API MPJ_MUST_USE int mpjdev_iallgather(mpjdev_comm_t comm, const void *in, void *out,
                                           size_t count, mpjbuf_type_t type,
                                           mpjdev_request_t *request);
MPJ_API MPJ_MUST_USE int mpjdev_allgatherv(mpjdev_comm_t comm, const void *in, size_t count,
                                           mpjbuf_type_t type, void *out,
                                           const mpjdev_parts_t *parts);
MPJ_API MPJ_MUST_USE int mpjdev_iallgatherv(mpjdev_comm_t comm, const void *in, size_t count,
                                            mpjbuf_type_t type, void *out,
                                            const mpjdev_parts_t *parts, mpjdev_request_t *request);

/* Puts part s of rank r's `in` into part r of rank s's `out`. In place, `in_parts` is NULL or is
 * `out_parts`. */
MPJ_API MPJ_MUST_USE int mpjdev_alltoall(mpjdev_comm_t comm, const void *in, void *out,
                                         size_t count, mpjbuf_type_t type);
MPJ_API MPJ_MUST_USE int mpjdev_ialltoall(mpjdev_comm_t comm, const void *in, void *out,
                                          size_t count, mpjbuf_type_t type,
                                          mpjdev_request_t *request);
MPJ_API MPJ_MUST_USE int mpjdev_alltoallv(mpjdev_comm_t comm, const void *in,
                                          const mpjdev_parts_t *in_parts, void *out,
                                          const mpjdev_parts_t *out_parts);
MPJ_API MPJ_MUST_USE int mpjdev_ialltoallv(mpjdev_comm_t comm, const void *in,
                                           const mpjdev_parts_t *in_parts, void *out,
                                           const mpjdev_parts_t *out_parts,
                                           mpjdev_request_t *request);

/* The four calls with one size for every part, where a part of `in` and a part of `out` each have
 * a count and a datatype of their own. What is sent must be the elements that are received; ranks
 * need not describe them alike, and may meet the plain call on other ranks. They are in place if
 * the two sides agree in pointer, count and datatype. */
MPJ_API MPJ_MUST_USE int mpjdev_igather_mixed(mpjdev_comm_t comm, const void *in, size_t in_count,
                                              mpjbuf_type_t in_type, void *out, size_t out_count,
                                              mpjbuf_type_t out_type, int root,
                                              mpjdev_request_t *request);
MPJ_API MPJ_MUST_USE int mpjdev_iscatter_mixed(mpjdev_comm_t comm, const void *in, size_t in_count,
                                               mpjbuf_type_t in_type, void *out, size_t out_count,
                                               mpjbuf_type_t out_type, int root,
                                               mpjdev_request_t *request);
MPJ_API MPJ_MUST_USE int mpjdev_iallgather_mixed(mpjdev_comm_t comm, const void *in,
                                                 size_t in_count, mpjbuf_type_t in_type, void *out,
                                                 size_t out_count, mpjbuf_type_t out_type,
                                                 mpjdev_request_t *request);
MPJ_API MPJ_MUST_USE int mpjdev_ialltoall_mixed(mpjdev_comm_t comm, const void *in, size_t in_count,
                                                mpjbuf_type_t in_type, void *out, size_t out_count,
                                                mpjbuf_type_t out_type, mpjdev_request_t *request);

/* ---- Neighbours ---- */

/* Part i of an array goes to, or comes from, ranks[i]. That may be the caller, or MPJDEV_NO_RANK,
 * whose part is left alone. With a count of 0 the rest is ignored. */
typedef struct {
    const int *ranks;
    int count;
    mpjdev_parts_t parts;
} mpjdev_neighbors_t;

/* Every rank names its own, and must be among the sources of each of its `dests` as often as it
 * names that one. Repeats pair up in order: so on a ring of one or two ranks, send to the right and
 * then the left, and receive from the left and then the right. Parts of `in` may overlap each
 * other. It never works in place. */
MPJ_API MPJ_MUST_USE int mpjdev_neighbor_exchange(mpjdev_comm_t comm, const void *in,
                                                  const mpjdev_neighbors_t *dests, void *out,
                                                  const mpjdev_neighbors_t *sources);
MPJ_API MPJ_MUST_USE int mpjdev_ineighbor_exchange(mpjdev_comm_t comm, const void *in,
                                                   const mpjdev_neighbors_t *dests, void *out,
                                                   const mpjdev_neighbors_t *sources,
                                                   mpjdev_request_t *request);

/* ---- Operations ---- */

typedef struct mpjdev_op *mpjdev_op_t;

/* These combine element by element, on any datatype of one element type. Integers wrap. */
#define MPJDEV_SUM ((mpjdev_op_t)1) /* integer, real and complex */
#define MPJDEV_PROD ((mpjdev_op_t)2)
#define MPJDEV_MIN ((mpjdev_op_t)3) /* integer and real */
#define MPJDEV_MAX ((mpjdev_op_t)4)
#define MPJDEV_LAND ((mpjdev_op_t)5) /* integer and bool: logical, giving 0 or 1 */
#define MPJDEV_LOR ((mpjdev_op_t)6)
#define MPJDEV_LXOR ((mpjdev_op_t)7)
#define MPJDEV_BAND ((mpjdev_op_t)8) /* integer and bool: bitwise */
#define MPJDEV_BOR ((mpjdev_op_t)9)
#define MPJDEV_BXOR ((mpjdev_op_t)10)

/* These keep the least or greatest value with its index, and of equal values the lowest index. */
#define MPJDEV_MINLOC ((mpjdev_op_t)11)
#define MPJDEV_MAXLOC ((mpjdev_op_t)12)

/* Their items, and the datatype of those, which the caller frees. MPJ_ETYPE unless `value` is an
 * integer or real element type. */
#define MPJDEV_LOCATED(ctype) \
    struct {                  \
        ctype value;          \
        int32_t index;        \
    }
MPJ_API MPJ_MUST_USE int mpjdev_type_located(mpjbuf_type_t value, mpjbuf_type_t *type);

/* Sets inout[i] = in[i] op inout[i], where `in` comes from the lower ranks, for `count` whole items
 * in their own layout. It runs on a thread of the application's that is in a collective, a wait, a
 * test or mpjdev_poll, and must not communicate. */
typedef void mpjdev_op_fn(const void *in, void *inout, size_t count, mpjbuf_type_t type,
                          void *context);

/* Allows the operands to be combined in any order. Without it, they are always in rank order. */
enum {
    MPJDEV_OP_ANY_ORDER = 1
};

/* The caller frees the operation, and `context` must last as long as it is in use. Both calls work
 * outside the job too, and freeing NULL or a predefined one does nothing. */
MPJ_API MPJ_MUST_USE int mpjdev_op_new(mpjdev_op_fn *fn, void *context, unsigned flags,
                                       mpjdev_op_t *op);
MPJ_API void mpjdev_op_free(mpjdev_op_t op);

/* ---- Reductions ----
 * Over n ranks the operands are bracketed as the first p and then the rest, where p is the largest
 * power of two below n, and so on within each part. So a result has the same bits on every rank and
 * in every run, whatever the length, the transport or the hosts. Every rank gives the same
 * datatype. MPJ_ETYPE if the operation does not apply to it. */

/* inout[i] = in[i] op inout[i], with no communication. It works outside the job too. */
MPJ_API MPJ_MUST_USE int mpjdev_reduce_local(const void *in, void *inout, size_t count,
                                             mpjbuf_type_t type, mpjdev_op_t op);

/* The result goes to the root's `out`, or to every rank's. */
MPJ_API MPJ_MUST_USE int mpjdev_reduce(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                                       mpjbuf_type_t type, mpjdev_op_t op, int root);
MPJ_API MPJ_MUST_USE int mpjdev_ireduce(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                                        mpjbuf_type_t type, mpjdev_op_t op, int root,
                                        mpjdev_request_t *request);
MPJ_API MPJ_MUST_USE int mpjdev_allreduce(mpjdev_comm_t comm, const void *in, void *out,
                                          size_t count, mpjbuf_type_t type, mpjdev_op_t op);
MPJ_API MPJ_MUST_USE int mpjdev_iallreduce(mpjdev_comm_t comm, const void *in, void *out,
                                           size_t count, mpjbuf_type_t type, mpjdev_op_t op,
                                           mpjdev_request_t *request);

/* `in` has a part for each rank, end to end, of `count` or counts[r] items. Part r of the result
 * goes to the start of rank r's `out`, in place too. */
MPJ_API MPJ_MUST_USE int mpjdev_reduce_scatter(mpjdev_comm_t comm, const void *in, void *out,
                                               size_t count, mpjbuf_type_t type, mpjdev_op_t op);
MPJ_API MPJ_MUST_USE int mpjdev_ireduce_scatter(mpjdev_comm_t comm, const void *in, void *out,
                                                size_t count, mpjbuf_type_t type, mpjdev_op_t op,
                                                mpjdev_request_t *request);
MPJ_API MPJ_MUST_USE int mpjdev_reduce_scatterv(mpjdev_comm_t comm, const void *in, void *out,
                                                const size_t *counts, mpjbuf_type_t type,
                                                mpjdev_op_t op);
MPJ_API MPJ_MUST_USE int mpjdev_ireduce_scatterv(mpjdev_comm_t comm, const void *in, void *out,
                                                 const size_t *counts, mpjbuf_type_t type,
                                                 mpjdev_op_t op, mpjdev_request_t *request);

/* Rank r gets the reduction over ranks 0 to r. */
MPJ_API MPJ_MUST_USE int mpjdev_scan(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                                     mpjbuf_type_t type, mpjdev_op_t op);
MPJ_API MPJ_MUST_USE int mpjdev_iscan(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                                      mpjbuf_type_t type, mpjdev_op_t op,
                                      mpjdev_request_t *request);

/* Rank r gets that over ranks 0 to r - 1, and rank 0's `out` is not touched. */
MPJ_API MPJ_MUST_USE int mpjdev_exscan(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                                       mpjbuf_type_t type, mpjdev_op_t op);
MPJ_API MPJ_MUST_USE int mpjdev_iexscan(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                                        mpjbuf_type_t type, mpjdev_op_t op,
                                        mpjdev_request_t *request);

#ifdef __cplusplus
}
#endif
#endif
