#include "api/coll/calls.h"

#include "coll/schedule.h"

void draft_begin(struct draft *draft, enum call_kind kind, mpjdev_comm_t comm,
                 mpjdev_request_t *request)
{
    static const struct draft blank = {.call.signature.root = -1};

    *draft = blank;
    draft->call.signature.kind = kind;
    draft->comm = comm_find(comm);
    draft->request = request == BLOCKING ? NULL : request;
    if (request != BLOCKING && clear_request(request)) {
        draft->error = MPJ_EINVAL;
    } else if (!draft->comm) {
        draft->error = comm_refuse(comm);
    } else if (draft->comm->both && kind != CALL_BARRIER) {
        draft->error = mpj_fail(MPJ_EINVAL, "%s needs one group; merge the intercommunicator first",
                                call_name(kind));
    } else {
        draft->comm = draft->comm->both ? draft->comm->both : draft->comm;
        draft->rank = draft->comm->rank;
        draft->size = draft->comm->size;
    }
}

void draft_root(struct draft *draft, int root)
{
    if (!draft->error)
        draft->error = comm_check_rank(draft->comm, root, "root");
    draft->call.signature.root = root;
    draft->is_root = !draft->error && draft->rank == root;
}

void draft_array(struct draft *draft, struct side *side, const void *data, size_t count,
                 size_t times, mpjbuf_type_t type)
{
    size_t total;

    if (draft->error)
        return;
    side->items.base = (uint8_t *)data;
    side->items.type = type;
    side->count = count;
    if (__builtin_mul_overflow(count, times, &total))
        draft->error = mpj_fail(
            MPJ_EINVAL, "%zu items for each of %zu ranks are more than memory holds", count, times);
    else
        draft->error = check_array(data, total, type, &side->items.layout);
    draft->call.signature.bytes = count * side->items.layout.size;
}

void draft_parts(struct draft *draft, struct side *side, const void *data,
                 const mpjdev_parts_t *parts)
{
    if (!draft->error && (!parts || !parts->counts || !parts->places))
        draft->error = mpj_fail(MPJ_EINVAL, "the parts, or their counts or places, are NULL");
    for (int rank = 0; rank < draft->size && !draft->error; rank++)
        draft_array(draft, side, data, parts->counts[rank], 1,
                    parts->types ? parts->types[rank] : parts->type);
    if (!draft->error)
        side->parts = *parts;
}

void draft_buffer(struct draft *draft, const mpjbuf_t *buf, bool is_sent)
{
    if (!draft->error)
        draft->error = is_sent ? outgoing_of_buffer(buf, &(struct outgoing){0})
                               : buffer_as_target((mpjbuf_t *)buf, &(struct target){0});
}

void draft_own_part(struct draft *draft, int in_rank, int out_rank)
{
    if (draft->error || draft->call.in_place)
        return;

    struct target in = side_part(&draft->call.in, in_rank),
                  out = side_part(&draft->call.out, out_rank);
    bool types_agree = in.type == out.type || in.type == MPJBUF_PACKED || out.type == MPJBUF_PACKED;
    if (in.capacity != out.capacity || (in.capacity && !types_agree))
        draft->error =
            mpj_fail(MPJ_EMISMATCH, "rank %d gives itself %zu %s, but takes %zu %s", draft->rank,
                     in.capacity >> in.size_shift, mpjbuf_type_name(in.type),
                     out.capacity >> out.size_shift, mpjbuf_type_name(out.type));
}

void draft_counts(struct draft *draft)
{
    const struct side *out = &draft->call.out;
    uint64_t *shape = &draft->call.signature.shape;

    for (int rank = 0; rank < draft->size && !draft->error; rank++)
        *shape = *shape * 1000003 +
                 (out->parts.places ? side_part(out, rank).capacity : out->parts.counts[rank]);
}

void draft_operation(struct draft *draft, mpjdev_op_t op)
{
    struct call *call = &draft->call;
    const struct items *items = &call->in.items;

    if (!draft->error)
        draft->error = op_fit(op, items->type, &items->layout, &call->fold);
    call->signature.bytes = call->in.count * items->layout.size;
    call->signature.op = op_number(op);
    call->signature.item_bytes = (uint32_t)items->layout.size;
    /* Segments are cut by the room that items take. */
    call->signature.shape = call->fold.works_on_items ? (uint64_t)items->layout.extent : 0;
}

int draft_end(struct draft *draft)
{
    return draft->error ? draft->error : schedule_start(draft->comm, &draft->call, draft->request);
}

/* ---- Calls with one count for every rank ---- */

/* How many parts an array has. */
enum extent {
    NO_PART,
    ONE,
    ALL,
    ONE_AT_ROOT,
    ALL_AT_ROOT,
    ONE_BEYOND_RANK_0
};

static const struct form {
    enum extent in, out;
    bool is_rooted, reduces;
} forms[CALL_KINDS] = {
    [CALL_BARRIER] = {ONE, ONE, false, false},
    [CALL_BCAST] = {NO_PART, ONE, true, false},
    [CALL_GATHER] = {ONE, ALL_AT_ROOT, true, false},
    [CALL_SCATTER] = {ALL_AT_ROOT, ONE, true, false},
    [CALL_ALLGATHER] = {ONE, ALL, false, false},
    [CALL_ALLTOALL] = {ALL, ALL, false, false},
    [CALL_REDUCE] = {ONE, ONE_AT_ROOT, true, true},
    [CALL_ALLREDUCE] = {ONE, ONE, false, true},
    [CALL_REDUCE_SCATTER] = {ALL, ONE, false, true},
    [CALL_SCAN] = {ONE, ONE, false, true},
    [CALL_EXSCAN] = {ONE, ONE_BEYOND_RANK_0, false, true},
};

/* False if this rank has no such array. */
static bool draft_side(struct draft *draft, struct side *side, const void *data, enum extent extent,
                       const struct arguments *arguments)
{
    if (extent == NO_PART ||
        ((extent == ONE_AT_ROOT || extent == ALL_AT_ROOT) && !draft->is_root) ||
        (extent == ONE_BEYOND_RANK_0 && !draft->rank))
        return false;
    draft_array(draft, side, data, arguments->count,
                extent == ALL || extent == ALL_AT_ROOT ? (size_t)draft->size : 1, arguments->type);
    return true;
}

OUT_OF_LINE int draft_uniformly(mpjdev_comm_t handle, const struct arguments *arguments,
                                mpjdev_request_t *request)
{
    const struct form *form = &forms[arguments->kind];
    struct draft draft;
    struct call *call = &draft.call;

    draft_begin(&draft, arguments->kind, handle, request);
    if (form->is_rooted)
        draft_root(&draft, arguments->root);

    bool has_in = draft_side(&draft, &call->in, arguments->in, form->in, arguments);
    bool has_out = draft_side(&draft, &call->out, arguments->out, form->out, arguments);
    call->in_place = has_in && has_out && arguments->in == arguments->out;
    if (form->reduces && form->in == ALL)
        call->in.count *= (size_t)draft.size;
    if (form->reduces)
        draft_operation(&draft, arguments->op);
    /* The handle of a datatype or of a user's operation may come to mean another. */
    if (mpjbuf_element_size(arguments->type) && (!form->reduces || call->fold.kernel))
        call->arguments = *arguments;
    return draft_end(&draft);
}

int call_uniformly(mpjdev_comm_t handle, const struct arguments *arguments,
                   mpjdev_request_t *request)
{
    struct mpjdev_comm *comm = comm_find(handle);
    int result;

    if (comm && request &&
        schedule_repeat(comm, arguments, request == BLOCKING ? NULL : request, &result))
        return result;
    return draft_uniformly(handle, arguments, request);
}
