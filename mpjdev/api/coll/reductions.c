/* The public collectives that combine data. */
#include "api/coll/calls.h"
#include "coll/plan/plan.h"

#include <stdlib.h>

static size_t sum_of(struct draft *draft, const size_t *counts)
{
    size_t total = 0;

    if (!draft->error && !counts)
        draft->error = mpj_fail(MPJ_EINVAL, "the counts are NULL");
    for (int rank = 0; rank < draft->size && !draft->error; rank++)
        if (__builtin_add_overflow(total, counts[rank], &total))
            draft->error = mpj_fail(MPJ_EINVAL, "rank %d's count of %zu makes the total overflow",
                                    rank, counts[rank]);
    return total;
}

int mpjdev_ireduce(mpjdev_comm_t comm, const void *in, void *out, size_t count, mpjbuf_type_t type,
                   mpjdev_op_t op, int root, mpjdev_request_t *request)
{
    return call_uniformly(comm, &(struct arguments){CALL_REDUCE, root, in, out, count, type, op},
                          request);
}

int mpjdev_reduce(mpjdev_comm_t comm, const void *in, void *out, size_t count, mpjbuf_type_t type,
                  mpjdev_op_t op, int root)
{
    return mpjdev_ireduce(comm, in, out, count, type, op, root, MPJDEV_BLOCKING);
}

int mpjdev_iallreduce(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                      mpjbuf_type_t type, mpjdev_op_t op, mpjdev_request_t *request)
{
    return call_uniformly(comm, &(struct arguments){CALL_ALLREDUCE, -1, in, out, count, type, op},
                          request);
}

int mpjdev_allreduce(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                     mpjbuf_type_t type, mpjdev_op_t op)
{
    return mpjdev_iallreduce(comm, in, out, count, type, op, MPJDEV_BLOCKING);
}

int mpjdev_ireduce_scatter(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                           mpjbuf_type_t type, mpjdev_op_t op, mpjdev_request_t *request)
{
    return call_uniformly(
        comm, &(struct arguments){CALL_REDUCE_SCATTER, -1, in, out, count, type, op}, request);
}

int mpjdev_reduce_scatter(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                          mpjbuf_type_t type, mpjdev_op_t op)
{
    return mpjdev_ireduce_scatter(comm, in, out, count, type, op, MPJDEV_BLOCKING);
}

int mpjdev_ireduce_scatterv(mpjdev_comm_t comm, const void *in, void *out, const size_t *counts,
                            mpjbuf_type_t type, mpjdev_op_t op, mpjdev_request_t *request)
{
    mpjdev_parts_t parts = {.counts = counts};
    struct arguments arguments = {CALL_REDUCE_SCATTERV, -1, in, out, 0, type, op};
    struct draft draft;

    if (!draft_unless_known(&draft, comm, &arguments, (struct lists){.out = &parts}, request))
        return draft.error;
    size_t total = sum_of(&draft, counts);
    draft_array(&draft, &draft.call.in, in, total, 1, type);
    draft_array(&draft, &draft.call.out, out, draft.error ? 0 : counts[draft.rank], 1, type);
    draft_operation(&draft, op);
    draft.call.out.parts = parts;
    draft.call.out.part_count = draft.size;
    draft_counts(&draft);
    return draft_end(&draft);
}

int mpjdev_reduce_scatterv(mpjdev_comm_t comm, const void *in, void *out, const size_t *counts,
                           mpjbuf_type_t type, mpjdev_op_t op)
{
    return mpjdev_ireduce_scatterv(comm, in, out, counts, type, op, MPJDEV_BLOCKING);
}

int mpjdev_iscan(mpjdev_comm_t comm, const void *in, void *out, size_t count, mpjbuf_type_t type,
                 mpjdev_op_t op, mpjdev_request_t *request)
{
    return call_uniformly(comm, &(struct arguments){CALL_SCAN, -1, in, out, count, type, op},
                          request);
}

int mpjdev_scan(mpjdev_comm_t comm, const void *in, void *out, size_t count, mpjbuf_type_t type,
                mpjdev_op_t op)
{
    return mpjdev_iscan(comm, in, out, count, type, op, MPJDEV_BLOCKING);
}

int mpjdev_iexscan(mpjdev_comm_t comm, const void *in, void *out, size_t count, mpjbuf_type_t type,
                   mpjdev_op_t op, mpjdev_request_t *request)
{
    return call_uniformly(comm, &(struct arguments){CALL_EXSCAN, -1, in, out, count, type, op},
                          request);
}

int mpjdev_exscan(mpjdev_comm_t comm, const void *in, void *out, size_t count, mpjbuf_type_t type,
                  mpjdev_op_t op)
{
    return mpjdev_iexscan(comm, in, out, count, type, op, MPJDEV_BLOCKING);
}

/* A kernel works on packed elements, so items with gaps go through a copy, a piece at a time. */
static void fold_in_pieces(const struct fold *fold, const struct target *in,
                           const struct target *inout)
{
    _Alignas(max_align_t) uint8_t lower[4096], upper[sizeof lower];

    for (size_t offset = 0; offset < in->capacity; offset += sizeof lower) {
        size_t size = at_most(in->capacity - offset, sizeof lower);

        body_read(&in->body, offset, lower, size);
        body_read(&inout->body, offset, upper, size);
        fold->kernel(lower, upper, upper, size >> in->size_shift);
        body_write(&inout->body, offset, upper, size);
    }
}

OUT_OF_LINE int reduce_items(const void *in, void *inout, size_t count, mpjbuf_type_t type,
                             mpjdev_op_t op)
{
    mpjbuf_layout_t layout;
    struct fold fold;
    int result;

    if ((result = check_array(in, count, type, &layout)) ||
        (result = check_array(inout, count, type, &layout)) ||
        (result = op_fit(op, type, &layout, &fold)) || !count)
        return result;

    struct target lower = target_of_items(in, count, type, &layout),
                  upper = target_of_items(inout, count, type, &layout);
    if (fold.works_on_items)
        op_fold(&fold, in, inout, inout, count);
    else if (lower.body.layout)
        fold_in_pieces(&fold, &lower, &upper);
    else
        op_fold(&fold, lower.body.bytes, upper.body.bytes, upper.body.bytes, count);
    return MPJ_OK;
}

int mpjdev_reduce_local(const void *in, void *inout, size_t count, mpjbuf_type_t type,
                        mpjdev_op_t op)
{
    bool is_plain = in && inout && mpjbuf_element_size(type) && (uintptr_t)op < OP_MINLOC &&
                    count <= mpjbuf_count_limit(MPJBUF_HOST_ORDER);
    op_kernel *kernel = is_plain ? op_kernel_for((enum op_code)(uintptr_t)op, type) : NULL;

    if (!kernel)
        return reduce_items(in, inout, count, type, op);
    kernel(in, inout, inout, count);
    return MPJ_OK;
}
