/* The collectives that combine data. */
#include "coll/operations.h"
#include "coll/parts.h"

ALWAYS_INLINE int check_buffer(const void *data, MPI_Count count, MPI_Datatype type)
{
    return buffer_of(data, count, type, &(struct array){0});
}

/* Checks the arrays that this rank has. In place, *in becomes `out`. */
ALWAYS_INLINE int check_operands(const struct role *role, const void **in, MPI_Count in_count,
                                 void *out, MPI_Count out_count, MPI_Datatype type)
{
    /* Two plain addresses need one check, since `out` never has more items. */
    if (LIKELY(role->has_own && (uintptr_t)*in > (uintptr_t)MPI_IN_PLACE &&
               (uintptr_t)out > (uintptr_t)MPI_IN_PLACE))
        return check_buffer(*in, in_count, type);

    int result = role->has_all ? check_buffer(out, out_count, type) : MPI_SUCCESS;

    if (is_in_place(role, *in))
        *in = out;
    return result || !role->has_own ? result : check_buffer(*in, in_count, type);
}

COUNTED_CALL(MPI_Reduce_local, const void *in, void *inout, count_t count, MPI_Datatype type,
             MPI_Op op)
{
    struct operation operation;
    int result;

    if (!(result = check_buffer(in, count, type)) && !(result = check_buffer(inout, count, type)) &&
        !(result = operation_begin(op, type, &operation)))
        result = operation_end(
            &operation, &(struct start){MPJDEV_BLOCKING, NULL},
            mpjdev_reduce_local(in, inout, (size_t)count, operation.type, operation.dev));
    return PLAIN_OUTCOME(result);
}

COLLECTIVE(MPI_Reduce, MPI_Ireduce, (in, out, count, type, op, root, handle), const void *in,
           void *out, count_t count, MPI_Datatype type, MPI_Op op, int root, MPI_Comm handle)
{
    struct operation operation = {0};
    struct role role;
    int result;

    if ((result = role_under_root(handle, root, &role)) ||
        (result = check_operands(&role, &in, count, out, count, type)) ||
        (root != MPI_PROC_NULL && (result = operation_begin(op, type, &operation))))
        return result;
    result = mpjdev_ireduce(role.comm->dev, in, out, (size_t)count, operation.type, operation.dev,
                            root, start->request);
    return operation_end(&operation, start, result);
}

/* ---- With a result of `count` items for every rank ---- */

typedef __typeof__(mpjdev_iallreduce) reduction_fn;

/* Whose operands a rank's result covers. */
enum reach {
    ALL_RANKS,
    UP_TO_ITSELF,
    BELOW_ITSELF
};

ALWAYS_INLINE int reduce_for_all(reduction_fn *call, enum reach reach, const void *in, void *out,
                                 MPI_Count count, MPI_Datatype type, MPI_Op op, MPI_Comm handle,
                                 struct start *start)
{
    struct operation operation;
    struct role role;
    int result = role_of_peer(handle, &role);

    if (result)
        return result;
    if (reach != ALL_RANKS && role.comm->is_inter)
        return mpj_fail(MPI_ERR_COMM, "an intercommunicator has no scan");

    bool has_result = reach != BELOW_ITSELF || role.comm->rank;
    if ((result = check_operands(&role, &in, count, out, has_result ? count : 0, type)) ||
        (result = operation_begin(op, type, &operation)))
        return result;
    result =
        call(role.comm->dev, in, out, (size_t)count, operation.type, operation.dev, start->request);
    return operation_end(&operation, start, result);
}

#define REDUCTION_FOR_ALL(name, nonblocking_name, call, reach)                             \
    COLLECTIVE(name, nonblocking_name, (in, out, count, type, op, handle), const void *in, \
               void *out, count_t count, MPI_Datatype type, MPI_Op op, MPI_Comm handle)    \
    {                                                                                      \
        return reduce_for_all(call, reach, in, out, count, type, op, handle, start);       \
    }

REDUCTION_FOR_ALL(MPI_Allreduce, MPI_Iallreduce, mpjdev_iallreduce, ALL_RANKS)
REDUCTION_FOR_ALL(MPI_Scan, MPI_Iscan, mpjdev_iscan, UP_TO_ITSELF)
REDUCTION_FOR_ALL(MPI_Exscan, MPI_Iexscan, mpjdev_iexscan, BELOW_ITSELF)
REDUCTION_FOR_ALL(MPI_Reduce_scatter_block, MPI_Ireduce_scatter_block, mpjdev_ireduce_scatter,
                  ALL_RANKS)

/* ---- With a count for each ---- */

COLLECTIVE(MPI_Reduce_scatter, MPI_Ireduce_scatter, (in, out, counts, type, op, handle),
           const void *in, void *out, const count_t counts[], MPI_Datatype type, MPI_Op op,
           MPI_Comm handle)
{
    LOCAL_PARTS(parts);
    struct operation operation;
    struct role role;
    MPI_Count total;
    int result;

    if ((result = role_of_peer(handle, &role)) ||
        (result = parts_counted(LISTED(counts), role.comm->size, &parts, &total)) ||
        (result = check_operands(&role, &in, total, out, counts[role.comm->rank], type)) ||
        (result = operation_begin(op, type, &operation)))
        return result;
    result = mpjdev_ireduce_scatterv(role.comm->dev, in, out, parts.dev.counts, operation.type,
                                     operation.dev, start->request);
    return operation_end(&operation, start, result);
}
