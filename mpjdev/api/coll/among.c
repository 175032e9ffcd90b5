/* Makes a communicator by its members alone. Each reports to the first, who answers with an id.
 * They use plain messages in a context beside the parent's, so its collectives may have failed. */
#include "api/coll/making.h"
#include "progress/progress.h"

/* In the bits of a context that a collective's hash takes, with no kind of collective above. */
enum {
    BESIDE = 1
};

struct verdict {
    int64_t code, culprit;
    uint64_t id;
};

static uint64_t hash_of(mpjdev_group_t group)
{
    uint64_t hash = 0;

    for (int rank = 0; rank < group->size; rank++)
        hash = hash * 1000003 + (uint64_t)group_world_rank(group, rank) + 1;
    return hash;
}

/* It hears and answers every member, whatever fails, so that none is left waiting. */
static struct verdict preside(mpjdev_comm_t meeting, int tag)
{
    struct verdict verdict = {0};
    uint64_t own = hash_of(meeting->group), theirs;

    verdict.code = comm_draw_id(&verdict.id);
    for (int rank = 1; rank < meeting->size; rank++) {
        int result = mpjdev_recv_array(meeting, &theirs, 1, MPJBUF_UINT64, rank, tag, NULL);

        if (!verdict.code && (result || theirs != own))
            verdict = (struct verdict){result ? result : MPJ_EMISMATCH, rank, 0};
    }
    /* A member that has gone since is noticed on the new communicator. */
    for (int rank = 1; rank < meeting->size; rank++)
        if (mpjdev_send_array(meeting, &verdict, sizeof verdict, MPJBUF_BYTE, rank, tag))
            continue;
    return verdict;
}

static struct verdict attend(mpjdev_comm_t meeting, int tag)
{
    struct verdict verdict;
    uint64_t own = hash_of(meeting->group);
    int result = mpjdev_sendrecv_array(meeting, &own, 1, MPJBUF_UINT64, 0, tag, &verdict,
                                       sizeof verdict, MPJBUF_BYTE, 0, tag, NULL);

    return result ? (struct verdict){.code = result} : verdict;
}

static int meet(const struct mpjdev_comm *parent, mpjdev_group_t group, int tag,
                mpjdev_comm_t *made)
{
    struct mpjdev_comm *meeting;
    int result = comm_new(comm_id(parent), group, group, NULL, &meeting);

    if (result)
        return result;
    progress_enter();
    meeting->context |= BESIDE;
    progress_leave();

    struct verdict verdict = group->rank ? attend(meeting, tag) : preside(meeting, tag);
    /* Not mpjdev_comm_free, which would drop the reports for the next meeting. */
    progress_enter();
    comm_release(meeting);
    progress_leave();
    if (verdict.code)
        return mpj_fail((int)verdict.code, "rank %d of the group did not join: %s",
                        (int)verdict.culprit,
                        verdict.code == MPJ_EMISMATCH ? "it gave another group than rank 0"
                                                      : mpj_strerror((int)verdict.code));
    return comm_new(verdict.id, group, group, NULL, made);
}

static int check_meeting(const struct mpjdev_comm *parent, mpjdev_group_t group, int tag)
{
    if (!group)
        return mpj_fail(MPJ_EINVAL, "the group is NULL");
    if (tag < 0)
        return mpj_fail(MPJ_EINVAL, "the tag is %d, but must be 0 or more", tag);
    for (int rank = 0; rank < group->size; rank++)
        if (group_search(parent->group, group_world_rank(group, rank)) == MPJDEV_NO_RANK)
            return mpj_fail(MPJ_EINVAL, "rank %d of the group is not in the communicator", rank);
    return comm_check_one_group(parent, "a communicator among members");
}

int mpjdev_comm_among(mpjdev_comm_t comm, mpjdev_group_t group, int tag, mpjdev_comm_t *made)
{
    int result;
    const struct mpjdev_comm *parent = begin_making(comm, made, &result);

    if (!parent)
        return result;
    result = check_meeting(parent, group, tag);
    if (!result && group->rank != MPJDEV_NO_RANK)
        result = meet(parent, group, tag, made);
    return end_making(result);
}
