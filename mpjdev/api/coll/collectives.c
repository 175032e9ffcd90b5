/* The public collectives that only move data. */
#include "api/coll/calls.h"

static void draft_own_buffer(struct draft *draft, struct side *side, const mpjbuf_t *buf,
                             bool is_sent)
{
    if (!draft->has_own_part)
        return;
    draft_buffer(draft, buf, is_sent);
    side->buf = (mpjbuf_t *)buf;
}

/* The root's buffer for each rank. */
static void draft_buffers(struct draft *draft, struct side *side, mpjbuf_t *const *bufs,
                          bool are_sent)
{
    if (draft->is_root && !draft->error && !bufs)
        draft->error = mpj_fail(MPJ_EINVAL, "the root's array of buffers is NULL");
    for (int rank = 0; draft->is_root && !draft->error && rank < draft->size; rank++)
        draft_buffer(draft, bufs[rank], are_sent);
    side->bufs = draft->is_root ? bufs : NULL;
    side->part_count = draft->is_root ? draft->size : 0;
}

/* This rank's own part, and every rank's unless `all` is NULL. */
static void draft_one_and_all(struct draft *draft, struct side *one, const void *own_data,
                              size_t count, mpjbuf_type_t type, struct side *all,
                              const void *all_data, const mpjdev_parts_t *parts)
{
    /* Two arrays at NULL lie wherever their datatypes say. */
    draft->call.in_place =
        all && own_data == all_data && (own_data || !count) && !call_is_across(&draft->call);
    if (!draft->call.in_place && draft->has_own_part)
        draft_array(draft, one, own_data, count, 1, type);
    if (all) {
        draft_parts(draft, all, all_data, parts, draft->size);
        draft_own_part(draft);
    }
    draft->call.signature.bytes = 0;
}

int mpjdev_ibarrier(mpjdev_comm_t comm, mpjdev_request_t *request)
{
    return call_uniformly(
        comm, &(struct arguments){CALL_BARRIER, -1, NULL, NULL, 0, MPJBUF_BYTE, NULL}, request);
}

int mpjdev_barrier(mpjdev_comm_t comm)
{
    return mpjdev_ibarrier(comm, MPJDEV_BLOCKING);
}

int mpjdev_ibcast(mpjdev_comm_t comm, mpjbuf_t *buf, int root, mpjdev_request_t *request)
{
    struct draft draft;

    draft_begin(&draft, CALL_BCAST_BUFFER, comm, request);
    draft_root(&draft, root);
    draft_own_buffer(&draft, &draft.call.out, buf, draft.is_root);
    return draft_end_with_buffers(&draft);
}

int mpjdev_bcast(mpjdev_comm_t comm, mpjbuf_t *buf, int root)
{
    return mpjdev_ibcast(comm, buf, root, MPJDEV_BLOCKING);
}

int mpjdev_ibcast_array(mpjdev_comm_t comm, void *data, size_t count, mpjbuf_type_t type, int root,
                        mpjdev_request_t *request)
{
    return call_uniformly(
        comm, &(struct arguments){CALL_BCAST, root, NULL, data, count, type, NULL}, request);
}

int mpjdev_bcast_array(mpjdev_comm_t comm, void *data, size_t count, mpjbuf_type_t type, int root)
{
    return mpjdev_ibcast_array(comm, data, count, type, root, MPJDEV_BLOCKING);
}

int mpjdev_igather(mpjdev_comm_t comm, const mpjbuf_t *in, mpjbuf_t *const *out, int root,
                   mpjdev_request_t *request)
{
    struct draft draft;

    draft_begin(&draft, CALL_GATHER_BUFFERS, comm, request);
    draft_root(&draft, root);
    draft_own_buffer(&draft, &draft.call.in, in, true);
    draft_buffers(&draft, &draft.call.out, out, false);
    return draft_end_with_buffers(&draft);
}

int mpjdev_gather(mpjdev_comm_t comm, const mpjbuf_t *in, mpjbuf_t *const *out, int root)
{
    return mpjdev_igather(comm, in, out, root, MPJDEV_BLOCKING);
}

int mpjdev_igather_array(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                         mpjbuf_type_t type, int root, mpjdev_request_t *request)
{
    return call_uniformly(comm, &(struct arguments){CALL_GATHER, root, in, out, count, type, NULL},
                          request);
}

int mpjdev_gather_array(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                        mpjbuf_type_t type, int root)
{
    return mpjdev_igather_array(comm, in, out, count, type, root, MPJDEV_BLOCKING);
}

int mpjdev_igatherv(mpjdev_comm_t comm, const void *in, size_t count, mpjbuf_type_t type, void *out,
                    const mpjdev_parts_t *parts, int root, mpjdev_request_t *request)
{
    struct arguments arguments = {CALL_GATHERV, root, in, out, count, type, NULL};
    struct draft draft;

    if (!draft_unless_known(&draft, comm, &arguments, (struct lists){.out = parts}, request))
        return draft.error;
    draft_root(&draft, root);
    draft_one_and_all(&draft, &draft.call.in, in, count, type,
                      draft.is_root ? &draft.call.out : NULL, out, parts);
    return draft_end(&draft);
}

int mpjdev_gatherv(mpjdev_comm_t comm, const void *in, size_t count, mpjbuf_type_t type, void *out,
                   const mpjdev_parts_t *parts, int root)
{
    return mpjdev_igatherv(comm, in, count, type, out, parts, root, MPJDEV_BLOCKING);
}

int mpjdev_iscatter(mpjdev_comm_t comm, mpjbuf_t *const *in, mpjbuf_t *out, int root,
                    mpjdev_request_t *request)
{
    struct draft draft;

    draft_begin(&draft, CALL_SCATTER_BUFFERS, comm, request);
    draft_root(&draft, root);
    draft_buffers(&draft, &draft.call.in, in, true);
    draft_own_buffer(&draft, &draft.call.out, out, false);
    return draft_end_with_buffers(&draft);
}

int mpjdev_scatter(mpjdev_comm_t comm, mpjbuf_t *const *in, mpjbuf_t *out, int root)
{
    return mpjdev_iscatter(comm, in, out, root, MPJDEV_BLOCKING);
}

int mpjdev_iscatter_array(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                          mpjbuf_type_t type, int root, mpjdev_request_t *request)
{
    return call_uniformly(comm, &(struct arguments){CALL_SCATTER, root, in, out, count, type, NULL},
                          request);
}

int mpjdev_scatter_array(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                         mpjbuf_type_t type, int root)
{
    return mpjdev_iscatter_array(comm, in, out, count, type, root, MPJDEV_BLOCKING);
}

int mpjdev_iscatterv(mpjdev_comm_t comm, const void *in, const mpjdev_parts_t *parts, void *out,
                     size_t count, mpjbuf_type_t type, int root, mpjdev_request_t *request)
{
    struct arguments arguments = {CALL_SCATTERV, root, in, out, count, type, NULL};
    struct draft draft;

    if (!draft_unless_known(&draft, comm, &arguments, (struct lists){.in = parts}, request))
        return draft.error;
    draft_root(&draft, root);
    draft_one_and_all(&draft, &draft.call.out, out, count, type,
                      draft.is_root ? &draft.call.in : NULL, in, parts);
    return draft_end(&draft);
}

int mpjdev_scatterv(mpjdev_comm_t comm, const void *in, const mpjdev_parts_t *parts, void *out,
                    size_t count, mpjbuf_type_t type, int root)
{
    return mpjdev_iscatterv(comm, in, parts, out, count, type, root, MPJDEV_BLOCKING);
}

int mpjdev_iallgather(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                      mpjbuf_type_t type, mpjdev_request_t *request)
{
    return call_uniformly(comm, &(struct arguments){CALL_ALLGATHER, -1, in, out, count, type, NULL},
                          request);
}

int mpjdev_allgather(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                     mpjbuf_type_t type)
{
    return mpjdev_iallgather(comm, in, out, count, type, MPJDEV_BLOCKING);
}

int mpjdev_iallgatherv(mpjdev_comm_t comm, const void *in, size_t count, mpjbuf_type_t type,
                       void *out, const mpjdev_parts_t *parts, mpjdev_request_t *request)
{
    struct arguments arguments = {CALL_ALLGATHERV, -1, in, out, count, type, NULL};
    struct draft draft;

    if (!draft_unless_known(&draft, comm, &arguments, (struct lists){.out = parts}, request))
        return draft.error;
    draft_one_and_all(&draft, &draft.call.in, in, count, type, &draft.call.out, out, parts);
    draft_counts(&draft);
    return draft_end(&draft);
}

int mpjdev_allgatherv(mpjdev_comm_t comm, const void *in, size_t count, mpjbuf_type_t type,
                      void *out, const mpjdev_parts_t *parts)
{
    return mpjdev_iallgatherv(comm, in, count, type, out, parts, MPJDEV_BLOCKING);
}

int mpjdev_ialltoall(mpjdev_comm_t comm, const void *in, void *out, size_t count,
                     mpjbuf_type_t type, mpjdev_request_t *request)
{
    return call_uniformly(comm, &(struct arguments){CALL_ALLTOALL, -1, in, out, count, type, NULL},
                          request);
}

int mpjdev_alltoall(mpjdev_comm_t comm, const void *in, void *out, size_t count, mpjbuf_type_t type)
{
    return mpjdev_ialltoall(comm, in, out, count, type, MPJDEV_BLOCKING);
}

int mpjdev_ialltoallv(mpjdev_comm_t comm, const void *in, const mpjdev_parts_t *in_parts, void *out,
                      const mpjdev_parts_t *out_parts, mpjdev_request_t *request)
{
    bool has_one_list = !in_parts || in_parts == out_parts;
    struct arguments arguments = {CALL_ALLTOALLV, -1, in, out, has_one_list ? 1 : 2, NULL, NULL};
    struct draft draft;

    if (!draft_unless_known(&draft, comm, &arguments,
                            (struct lists){.in = in_parts, .out = out_parts}, request))
        return draft.error;
    draft.call.in_place = in == out && has_one_list && !call_is_across(&draft.call);
    if (!draft.call.in_place)
        draft_parts(&draft, &draft.call.in, in, in_parts, draft.size);
    draft_parts(&draft, &draft.call.out, out, out_parts, draft.size);
    draft_own_part(&draft);
    draft.call.signature.bytes = 0;
    return draft_end(&draft);
}

int mpjdev_alltoallv(mpjdev_comm_t comm, const void *in, const mpjdev_parts_t *in_parts, void *out,
                     const mpjdev_parts_t *out_parts)
{
    return mpjdev_ialltoallv(comm, in, in_parts, out, out_parts, MPJDEV_BLOCKING);
}

int mpjdev_igather_mixed(mpjdev_comm_t comm, const void *in, size_t in_count, mpjbuf_type_t in_type,
                         void *out, size_t out_count, mpjbuf_type_t out_type, int root,
                         mpjdev_request_t *request)
{
    return call_mixed(comm,
                      &(struct arguments){CALL_GATHER, root, in, out, in_count, in_type, NULL},
                      (struct amount){out_count, out_type}, request);
}

int mpjdev_iscatter_mixed(mpjdev_comm_t comm, const void *in, size_t in_count,
                          mpjbuf_type_t in_type, void *out, size_t out_count,
                          mpjbuf_type_t out_type, int root, mpjdev_request_t *request)
{
    return call_mixed(comm,
                      &(struct arguments){CALL_SCATTER, root, in, out, in_count, in_type, NULL},
                      (struct amount){out_count, out_type}, request);
}

int mpjdev_iallgather_mixed(mpjdev_comm_t comm, const void *in, size_t in_count,
                            mpjbuf_type_t in_type, void *out, size_t out_count,
                            mpjbuf_type_t out_type, mpjdev_request_t *request)
{
    return call_mixed(comm,
                      &(struct arguments){CALL_ALLGATHER, -1, in, out, in_count, in_type, NULL},
                      (struct amount){out_count, out_type}, request);
}

int mpjdev_ialltoall_mixed(mpjdev_comm_t comm, const void *in, size_t in_count,
                           mpjbuf_type_t in_type, void *out, size_t out_count,
                           mpjbuf_type_t out_type, mpjdev_request_t *request)
{
    return call_mixed(comm,
                      &(struct arguments){CALL_ALLTOALL, -1, in, out, in_count, in_type, NULL},
                      (struct amount){out_count, out_type}, request);
}
