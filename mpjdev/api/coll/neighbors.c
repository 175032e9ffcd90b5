/* The public exchange between neighbours. */
#include "api/coll/calls.h"

static void draft_neighbors(struct draft *draft, struct side *side, const void *data,
                            const mpjdev_neighbors_t *neighbors, const char *role)
{
    if (draft->error)
        return;
    if (!neighbors || neighbors->count < 0 || (neighbors->count && !neighbors->ranks)) {
        draft->error =
            mpj_fail(MPJ_EINVAL, "the list of each %s is NULL, or its count negative", role);
        return;
    }
    for (int i = 0; i < neighbors->count && !draft->error; i++)
        if (neighbors->ranks[i] != MPJDEV_NO_RANK)
            draft->error = comm_check_rank(draft->comm, neighbors->ranks[i], role);
    if (!neighbors->count)
        return;
    draft_parts(draft, side, data, &neighbors->parts, neighbors->count);
    side->partners = (struct partners){neighbors->ranks, 0, neighbors->count};
}

int mpjdev_ineighbor_exchange(mpjdev_comm_t comm, const void *in, const mpjdev_neighbors_t *dests,
                              void *out, const mpjdev_neighbors_t *sources,
                              mpjdev_request_t *request)
{
    struct draft draft;

    draft_begin(&draft, CALL_NEIGHBORS, comm, request);
    draft_neighbors(&draft, &draft.call.in, in, dests, "destination");
    draft_neighbors(&draft, &draft.call.out, out, sources, "source");
    draft.call.signature.bytes = 0;
    return draft_end(&draft);
}

int mpjdev_neighbor_exchange(mpjdev_comm_t comm, const void *in, const mpjdev_neighbors_t *dests,
                             void *out, const mpjdev_neighbors_t *sources)
{
    return mpjdev_ineighbor_exchange(comm, in, dests, out, sources, MPJDEV_BLOCKING);
}
