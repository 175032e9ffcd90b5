#include "api/coll/calls.h"

#include "coll/schedule.h"

/* A call on an intercommunicator runs on its two groups as one, where each is a run of ranks. */
static void draft_two_groups(struct draft *draft, enum call_kind kind)
{
    const struct mpjdev_comm *inter = draft->comm;
    int first = inter->both->rank - inter->rank, own_size = inter->group->size;

    if (kind == CALL_SCAN || kind == CALL_EXSCAN || kind == CALL_NEIGHBORS)
        draft->error = comm_check_one_group(inter, call_name(kind));
    if (kind == CALL_REDUCE_SCATTER || kind == CALL_REDUCE_SCATTERV)
        draft->size = own_size;
    draft->comm = inter->both;
    if (kind == CALL_BARRIER)
        return;
    draft->call.own_group = (struct block){first, first + own_size};
    draft->call.other_group =
        first ? (struct block){0, first} : (struct block){own_size, inter->both->size};
}

void draft_begin(struct draft *draft, enum call_kind kind, mpjdev_comm_t comm,
                 mpjdev_request_t *request)
{
    static const struct draft blank = {.call.signature.root = -1, .has_own_part = true};

    *draft = blank;
    draft->call.signature.kind = kind;
    draft->comm = comm_find(comm);
    draft->request = request == MPJDEV_BLOCKING ? NULL : request;
    if (request != MPJDEV_BLOCKING && clear_request(request)) {
        draft->error = MPJ_EINVAL;
    } else if (!draft->comm) {
        draft->error = comm_refuse(comm);
    } else {
        draft->rank = draft->comm->rank;
        draft->size = draft->comm->size;
        if (draft->comm->both)
            draft_two_groups(draft, kind);
    }
}

ALWAYS_INLINE bool repeat(mpjdev_comm_t handle, const struct arguments *arguments,
                          const struct lists *lists, mpjdev_request_t *request, int *result)
{
    struct mpjdev_comm *comm = comm_find(handle);

    return comm && request &&
           schedule_repeat(comm, arguments, lists, request == MPJDEV_BLOCKING ? NULL : request,
                           result);
}

bool draft_unless_known(struct draft *draft, mpjdev_comm_t comm, const struct arguments *arguments,
                        struct lists lists, mpjdev_request_t *request)
{
    if (repeat(comm, arguments, &lists, request, &draft->error))
        return false;
    draft_begin(draft, arguments->kind, comm, request);
    if (!call_is_across(&draft->call))
        draft->call.arguments = *arguments;
    return true;
}

static bool is_broadcast(const struct call *call)
{
    return call->signature.kind == CALL_BCAST || call->signature.kind == CALL_BCAST_BUFFER;
}

static void draft_root_across(struct draft *draft, int root)
{
    draft->is_root = root == MPJDEV_ROOT;
    draft->has_own_part = root >= 0 || (draft->is_root && is_broadcast(&draft->call));
    if (draft->is_root)
        draft->call.signature.root = draft->comm->rank;
    else if (root >= 0 && root < draft->size)
        draft->call.signature.root = draft->call.other_group.first + root;
    else if (root != MPJDEV_NO_RANK)
        draft->error = mpj_fail(MPJ_EINVAL,
                                "the root is %d, but must be MPJDEV_ROOT, MPJDEV_NO_RANK or one of "
                                "the other group's ranks 0 to %d",
                                root, draft->size - 1);
}

void draft_root(struct draft *draft, int root)
{
    if (draft->error)
        return;
    if (call_is_across(&draft->call)) {
        draft_root_across(draft, root);
        return;
    }
    draft->error = comm_check_rank(draft->comm, root, "root");
    draft->call.signature.root = root;
    draft->is_root = draft->rank == root;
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
                 const mpjdev_parts_t *parts, int count)
{
    if (!draft->error && (!parts || !parts->counts || !parts->places))
        draft->error = mpj_fail(MPJ_EINVAL, "the parts, or their counts or places, are NULL");
    for (int part = 0; part < count && !draft->error; part++) {
        /* Places in bytes from NULL are addresses. */
        const void *start = parts->types && !data ? (void *)parts->places[part] : data;

        draft_array(draft, side, start, parts->counts[part], 1,
                    parts->types ? parts->types[part] : parts->type);
    }
    side->items.base = (uint8_t *)data;
    side->part_count = count;
    if (!draft->error)
        side->parts = *parts;
}

void draft_buffer(struct draft *draft, const mpjbuf_t *buf, bool is_sent)
{
    if (!draft->error)
        draft->error = is_sent ? outgoing_of_buffer(buf, &(struct outgoing){0})
                               : buffer_as_target((mpjbuf_t *)buf, &(struct target){0});
}

static struct target own_part(const struct draft *draft, const struct side *side)
{
    return side_part(side, side->part_count ? draft->rank : 0);
}

void draft_own_part(struct draft *draft)
{
    if (draft->error || draft->call.in_place || call_is_across(&draft->call))
        return;

    struct target in = own_part(draft, &draft->call.in), out = own_part(draft, &draft->call.out);
    bool types_agree = in.type == out.type || in.type == MPJBUF_PACKED || out.type == MPJBUF_PACKED;
    bool fits = call_takes_less(&draft->call, out.type) ? in.capacity <= out.capacity
                                                        : in.capacity == out.capacity;
    if (!fits || (in.capacity && !types_agree))
        draft->error =
            mpj_fail(MPJ_EMISMATCH, "rank %d gives itself %zu %s, but takes %zu %s", draft->rank,
                     in.capacity >> in.size_shift, mpjbuf_type_name(in.type),
                     out.capacity >> out.size_shift, mpjbuf_type_name(out.type));
}

void draft_counts(struct draft *draft)
{
    const struct side *out = &draft->call.out;
    uint64_t *shape = &draft->call.signature.shape;

    if (call_is_across(&draft->call))
        return;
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

static void find_partners(const struct draft *draft, struct side *side)
{
    int root = draft->call.signature.root;

    if (!side->items.type && !side->buf && !side->bufs)
        return;
    side->partners = root < 0 || draft->is_root
                         ? (struct partners){NULL, draft->call.other_group.first, draft->size}
                         : (struct partners){NULL, root, 1};
}

static void draft_exchange_across(struct draft *draft)
{
    struct call *call = &draft->call;

    if (draft->is_root && is_broadcast(call)) {
        call->in = call->out;
        call->out = (struct side){0};
    }
    find_partners(draft, &call->in);
    find_partners(draft, &call->out);
    /* The two directions need not carry as much. */
    call->signature.bytes = 0;
}

int draft_end(struct draft *draft)
{
    if (call_is_across(&draft->call) && !draft->call.fold.op)
        draft_exchange_across(draft);
    return draft->error ? draft->error : schedule_start(draft->comm, &draft->call, draft->request);
}

int draft_end_with_buffers(struct draft *draft)
{
    struct call *call = &draft->call;
    struct lists lists = {.bufs = call->in.bufs ? call->in.bufs : call->out.bufs};
    int result;

    if (draft->error || call_is_across(call))
        return draft_end(draft);
    call->arguments = (struct arguments){.kind = call->signature.kind,
                                         .root = call->signature.root,
                                         .in = call->in.buf,
                                         .out = call->out.buf};
    return schedule_repeat(draft->comm, &call->arguments, &lists, draft->request, &result)
               ? result
               : draft_end(draft);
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
                       struct amount amount)
{
    bool has_all = extent == ALL || extent == ALL_AT_ROOT;

    if (extent == NO_PART || (extent == ONE && !draft->has_own_part) ||
        ((extent == ONE_AT_ROOT || extent == ALL_AT_ROOT) && !draft->is_root) ||
        (extent == ONE_BEYOND_RANK_0 && !draft->rank))
        return false;
    draft_array(draft, side, data, amount.count, has_all ? (size_t)draft->size : 1, amount.type);
    side->part_count = has_all ? draft->size : 0;
    return true;
}

static bool are_alike(const struct arguments *arguments, struct amount out)
{
    return arguments->count == out.count && arguments->type == out.type;
}

OUT_OF_LINE int draft_uniformly(mpjdev_comm_t handle, const struct arguments *arguments,
                                struct amount out, mpjdev_request_t *request)
{
    const struct form *form = &forms[arguments->kind];
    struct draft draft;
    struct call *call = &draft.call;

    draft_begin(&draft, arguments->kind, handle, request);
    if (form->is_rooted)
        draft_root(&draft, arguments->root);

    bool is_plain = are_alike(arguments, out) && !call_is_across(call);
    bool has_in = draft_side(&draft, &call->in, arguments->in, form->in,
                             (struct amount){arguments->count, arguments->type});
    bool has_out = draft_side(&draft, &call->out, arguments->out, form->out, out);
    call->in_place = has_in && has_out && is_plain && arguments->in == arguments->out;
    if (has_in && has_out && !is_plain)
        draft_own_part(&draft);
    if (form->reduces && form->in == ALL)
        call->in.count *= (size_t)draft.size;
    /* The root of another group's reduction gives nothing, but folds items like those it gets. */
    if (form->reduces && !has_in)
        call->in = call->out;
    if (form->reduces && (has_in || has_out))
        draft_operation(&draft, arguments->op);
    if (is_plain)
        call->arguments = *arguments;
    return draft_end(&draft);
}

int call_uniformly(mpjdev_comm_t handle, const struct arguments *arguments,
                   mpjdev_request_t *request)
{
    int result;

    if (repeat(handle, arguments, NULL, request, &result))
        return result;
    return draft_uniformly(handle, arguments, (struct amount){arguments->count, arguments->type},
                           request);
}

int call_mixed(mpjdev_comm_t handle, const struct arguments *arguments, struct amount out,
               mpjdev_request_t *request)
{
    return are_alike(arguments, out) ? call_uniformly(handle, arguments, request)
                                     : draft_uniformly(handle, arguments, out, request);
}
