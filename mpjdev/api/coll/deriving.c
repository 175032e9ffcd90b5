/* The public calls that make communicators out of ordinary collectives. */
#include "api/coll/calls.h"
#include "api/coll/making.h"
#include "boot/host.h"

#include <stdlib.h>

/* Every rank that takes part in making a communicator from this one. */
static struct mpjdev_comm *everyone_in(struct mpjdev_comm *comm)
{
    return comm->both ? comm->both : comm;
}

static int draw_ids(uint64_t *ids, size_t count)
{
    int result = MPJ_OK;

    for (size_t i = 0; i < count && !result; i++)
        result = comm_draw_id(&ids[i]);
    return result;
}

static int agree_on_ids(mpjdev_comm_t comm, uint64_t *ids, size_t count)
{
    int result = draw_ids(ids, count);

    return result ? result : mpjdev_allreduce(comm, ids, ids, count, MPJBUF_UINT64, MPJDEV_MAX);
}

static int make_inter(const uint64_t ids[2], mpjdev_group_t group, mpjdev_group_t remote,
                      mpjdev_group_t both_groups, mpjdev_comm_t *made)
{
    struct mpjdev_comm *both;
    int result = comm_new(ids[1], both_groups, both_groups, NULL, &both);

    return result ? result : comm_new(ids[0], group, remote, both, made);
}

/* `ids` are those that each group has drawn. */
static int join_sides(uint64_t ids[2], mpjdev_group_t group, mpjdev_group_t remote,
                      mpjdev_comm_t *made)
{
    bool is_first = ids[0] < ids[1];
    mpjdev_group_t both;
    int result = mpjdev_group_union(is_first ? group : remote, is_first ? remote : group, &both);

    if (!result && both->size != group->size + remote->size)
        result = mpj_fail(MPJ_EINVAL, "the two groups have %d ranks in common",
                          group->size + remote->size - both->size);
    if (!result)
        result = make_inter((uint64_t[]){ids[!is_first], ids[is_first]}, group, remote, both, made);
    mpjdev_group_free(both);
    return result;
}

/* ---- Duplicating ---- */

static size_t ids_needed(const struct mpjdev_comm *parent)
{
    return parent->both ? 2 : 1;
}

static int make_copy(const struct mpjdev_comm *parent, const uint64_t ids[2], mpjdev_comm_t *made)
{
    return parent->both ? make_inter(ids, parent->group, parent->others, parent->both->group, made)
                        : comm_new(ids[0], parent->group, parent->group, NULL, made);
}

int mpjdev_comm_dup(mpjdev_comm_t comm, mpjdev_comm_t *made)
{
    int result;
    struct mpjdev_comm *parent = begin_making(comm, made, &result);
    uint64_t ids[2];

    if (!parent)
        return result;
    result = agree_on_ids(everyone_in(parent), ids, ids_needed(parent));
    return end_making(result ? result : make_copy(parent, ids, made));
}

/* With the lock. Until now the copy has had the ids that this rank drew, which nobody uses. */
static void take_agreed_ids(void *context, int result)
{
    struct mpjdev_comm *copy = context;

    if (result)
        everyone_in(copy)->failure.code = result;
    else
        copy->context = copy->agreed_ids[0] << CONTEXT_CALL_BITS;
    if (!result && copy->both)
        copy->both->context = copy->agreed_ids[1] << CONTEXT_CALL_BITS;
    comm_release(copy);
    end_making(result);
}

static int begin_agreeing(struct mpjdev_comm *parent, struct mpjdev_comm *copy,
                          mpjdev_request_t *request)
{
    struct draft draft;

    draft_begin(&draft, CALL_ALLREDUCE, everyone_in(parent), request);
    draft_array(&draft, &draft.call.in, copy->agreed_ids, ids_needed(parent), 1, MPJBUF_UINT64);
    draft_operation(&draft, MPJDEV_MAX);
    draft.call.out = draft.call.in;
    draft.call.on_end = take_agreed_ids;
    draft.call.context = copy;
    /* No other thread knows of it yet. */
    copy->references++;

    int result = draft_end(&draft);
    if (result)
        copy->references--;
    return result;
}

int mpjdev_comm_idup(mpjdev_comm_t comm, mpjdev_comm_t *made, mpjdev_request_t *request)
{
    if (request == MPJDEV_BLOCKING)
        return mpjdev_comm_dup(comm, made);

    int result;
    struct mpjdev_comm *parent = begin_making(comm, made, &result);
    uint64_t ids[2] = {0};
    if (request)
        *request = MPJDEV_REQUEST_NULL;
    if (!parent)
        return result;
    if ((result = draw_ids(ids, ids_needed(parent))) || (result = make_copy(parent, ids, made)))
        return end_making(result);
    memcpy((*made)->agreed_ids, ids, sizeof ids);
    if (!(result = begin_agreeing(parent, *made, request)))
        return MPJ_OK;
    mpjdev_comm_free(*made);
    *made = MPJDEV_COMM_NULL;
    return end_making(result);
}

/* ---- Splitting ---- */

struct wish {
    int32_t color, key;
    int64_t rank; /* in its group */
    uint64_t id;
};

static int by_key_then_rank(const void *first, const void *second)
{
    const struct wish *a = first, *b = second;

    return a->key != b->key ? (a->key > b->key) - (a->key < b->key) : (int)(a->rank - b->rank);
}

/* Those of `from` that wish for `color`, perhaps none. Their wishes move to the front, in order. */
static int group_by_wish(mpjdev_group_t from, struct wish *wishes, int color, mpjdev_group_t *group)
{
    size_t size = 0;

    for (int rank = 0; rank < from->size; rank++)
        if (wishes[rank].color == color)
            wishes[size++] = wishes[rank];
    qsort(wishes, size, sizeof *wishes, by_key_then_rank);

    int *members = group_members_new(size);
    for (size_t i = 0; members && i < size; i++)
        members[i] = group_world_rank(from, (int)wishes[i].rank);
    return group_new(members, (int)size, group);
}

static int make_part(struct mpjdev_comm *parent, struct wish *wishes, int color,
                     mpjdev_comm_t *made)
{
    struct wish *own = wishes + (everyone_in(parent)->rank - parent->rank);
    struct wish *others = own == wishes ? wishes + parent->group->size : wishes;
    mpjdev_group_t group, remote = NULL;
    int result = group_by_wish(parent->group, own, color, &group);

    if (!result && !parent->both)
        result = comm_new(own->id, group, group, NULL, made);
    else if (!result && !(result = group_by_wish(parent->others, others, color, &remote)) &&
             remote->size)
        result = join_sides((uint64_t[]){own->id, others->id}, group, remote, made);
    mpjdev_group_free(group);
    mpjdev_group_free(remote);
    return result;
}

static int split(struct mpjdev_comm *parent, int color, int key, mpjdev_comm_t *made)
{
    struct mpjdev_comm *everyone = everyone_in(parent);
    struct wish own = {color, key, parent->rank, 0};

    if (color < 0 && color != MPJDEV_NO_COLOR)
        return mpj_fail(MPJ_EINVAL, "the color is %d, but must be 0 or more, or MPJDEV_NO_COLOR",
                        color);

    struct wish *wishes = calloc((size_t)everyone->size, sizeof *wishes);
    int result = wishes ? comm_draw_id(&own.id)
                        : mpj_fail(MPJ_ENOMEM, "no memory to split %d ranks", everyone->size);
    if (!result)
        result = mpjdev_allgather(everyone, &own, wishes, sizeof own, MPJBUF_BYTE);
    if (!result && color != MPJDEV_NO_COLOR)
        result = make_part(parent, wishes, color, made);
    free(wishes);
    return result;
}

int mpjdev_comm_split(mpjdev_comm_t comm, int color, int key, mpjdev_comm_t *part)
{
    int result;
    struct mpjdev_comm *parent = begin_making(comm, part, &result);

    return parent ? end_making(split(parent, color, key, part)) : result;
}

/* The lowest rank on this host, by the kernel's account: the launcher's may miss a namespace. */
static int find_first_on_host(mpjdev_comm_t handle, int size, int *first)
{
    char own[HOST_IDENTITY_SIZE] = "",
         (*all)[HOST_IDENTITY_SIZE] = calloc((size_t)size, sizeof *all);

    if (!all)
        return mpj_fail(MPJ_ENOMEM, "no memory to split %d ranks", size);
    host_identity(own);

    int result = mpjdev_allgather(handle, own, all, sizeof own, MPJBUF_BYTE);
    for (*first = 0; !result && memcmp(all[*first], own, sizeof own) != 0;)
        ++*first;
    free(all);
    return result;
}

int mpjdev_comm_split_by_host(mpjdev_comm_t comm, int key, mpjdev_comm_t *part)
{
    int result, first;
    struct mpjdev_comm *parent = begin_making(comm, part, &result);

    if (!parent)
        return result;
    result = find_first_on_host(everyone_in(parent), everyone_in(parent)->size, &first);
    return end_making(result ? result : split(parent, first, key, part));
}

/* Groups that do not overlap have different first members, so those serve as colors. Each side of
 * an intercommunicator gives only one. */
static int color_of(mpjdev_comm_t comm, mpjdev_group_t group)
{
    if (group->rank == MPJDEV_NO_RANK)
        return MPJDEV_NO_COLOR;
    return mpjdev_remote_size(comm) ? 0 : group_world_rank(group, 0);
}

int mpjdev_comm_from_group(mpjdev_comm_t comm, mpjdev_group_t group, mpjdev_comm_t *made)
{
    if (made)
        *made = MPJDEV_COMM_NULL;
    if (!group)
        return mpj_fail(MPJ_EINVAL, "the group is NULL");

    int result = mpjdev_comm_split(comm, color_of(comm, group), group->rank, made);
    if (result || !*made || group_compare(group, (*made)->group) == MPJDEV_IDENTICAL)
        return result;

    int found = (*made)->group->size;
    mpjdev_comm_free(*made);
    *made = MPJDEV_COMM_NULL;
    return mpj_fail(
        MPJ_EINVAL,
        "the group has %d ranks, but they are not the %d of the communicator that gave it",
        group->size, found);
}

/* ---- Joining and merging ---- */

static int describe_side(mpjbuf_t *buf, uint64_t id, mpjdev_group_t group)
{
    mpjbuf_write_section(buf, &id, 1);
    mpjbuf_put_section_header(buf, MPJBUF_INT32);
    for (int rank = 0; rank < group->size; rank++)
        mpjbuf_write(buf, &(int32_t){group_world_rank(group, rank)}, 1);
    return mpjbuf_commit(buf);
}

static int read_side(mpjbuf_t *buf, uint64_t *id, mpjdev_group_t *group)
{
    size_t size;

    if (mpjbuf_read_section(buf, id, 1, NULL) ||
        mpjbuf_get_section_header(buf, MPJBUF_INT32, &size) || !size ||
        size > (size_t)comms.world.size)
        return mpj_fail(MPJ_EPEER, "the leader has not heard from the remote leader");

    int *members = group_members_new(size);
    bool is_sound = !members || !mpjbuf_read(buf, members, size);
    for (size_t i = 0; members && i < size; i++)
        is_sound &= members[i] >= 0 && members[i] < comms.world.size;
    if (is_sound)
        return group_new(members, (int)size, group);
    free(members);
    return mpj_fail(MPJ_EFORMAT,
                    "the remote leader's message is not a group; is its tag in other use?");
}

struct bridge {
    mpjdev_comm_t comm;
    int remote_leader, tag;
};

/* A leader that fails still broadcasts, an empty buffer, so that its group fails with it. */
static int hear_of_remote_side(mpjdev_comm_t comm, int leader, struct bridge bridge, uint64_t id,
                               mpjbuf_t *buf)
{
    const struct mpjdev_comm *local = comm_find(comm);
    int result = MPJ_OK;

    if (local->rank == leader && !(result = describe_side(buf, id, local->group)))
        result = mpjdev_sendrecv(bridge.comm, buf, bridge.remote_leader, bridge.tag, buf,
                                 bridge.remote_leader, bridge.tag, NULL);
    if (result && mpjbuf_fill(buf, NULL, 0, true))
        return result;

    int told = mpjdev_bcast(comm, buf, leader);
    return result ? result : told;
}

int mpjdev_intercomm_new(mpjdev_comm_t comm, int leader, mpjdev_comm_t bridge, int remote_leader,
                         int tag, mpjdev_comm_t *made)
{
    int result;
    const struct mpjdev_comm *local = begin_making(comm, made, &result);
    mpjdev_group_t remote = NULL;
    mpjbuf_t *buf = NULL;
    uint64_t ids[2];

    if (!local)
        return result;
    if (!(result = comm_check_one_group(local, "each side of an intercommunicator")) &&
        !(result = comm_check_rank(local, leader, "leader")) && !(result = mpjbuf_new(0, &buf)) &&
        !(result = agree_on_ids(comm, ids, 1)) &&
        !(result = hear_of_remote_side(comm, leader, (struct bridge){bridge, remote_leader, tag},
                                       ids[0], buf)) &&
        !(result = read_side(buf, &ids[1], &remote)))
        result = join_sides(ids, local->group, remote, made);
    mpjdev_group_free(remote);
    mpjbuf_free(buf);
    return end_making(result);
}

int mpjdev_intercomm_merge(mpjdev_comm_t comm, bool high, mpjdev_comm_t *made)
{
    int result;
    const struct mpjdev_comm *inter = begin_making(comm, made, &result);

    if (!inter)
        return result;
    if (!inter->both)
        return end_making(mpj_fail(MPJ_EINVAL, "only an intercommunicator can be merged"));
    return end_making(split(inter->both, 0, high, made));
}
