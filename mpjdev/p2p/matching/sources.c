#include "p2p/matching/sources.h"

#include "p2p/matching/receive.h"
#include "progress/progress.h"

enum {
    PATIENCE_MS = 1000
};

static struct list probes = LIST_INIT(probes);
static uv_timer_t patience;
static bool awaits_own_mail;

/* The rank whose leaving means that nothing can match the request; or NULL. */
static const struct peer *missing_source(const struct mpjdev_request *request)
{
    const struct peer *last = NULL;

    if (request->peer)
        return peer_has_left(request->peer) ? request->peer : NULL;
    for (int rank = 0; rank < request->comm->size; rank++) {
        if (comm_to_world(request->comm, rank) == peers.rank)
            continue;
        last = &peers.all[comm_to_world(request->comm, rank)];
        if (!peer_has_left(last))
            return NULL;
    }
    /* What this rank has sent to itself may still be on its way. */
    if (!last || !peer_has_mail_for_itself())
        return last;
    awaits_own_mail = true;
    return NULL;
}

bool sources_have_left(const struct mpjdev_request *request)
{
    return missing_source(request);
}

void sources_blame(struct mpjdev_request *request)
{
    const struct peer *source = missing_source(request);

    if (!request->peer)
        request_set_error(request, MPJ_EPEER,
                          "every other rank, up to rank %d, has finished or died", source->rank);
    peer_blame(source, request);
    request->message.size = 0;
}

static void fail_if_hopeless(struct mpjdev_request *request)
{
    if (!sources_have_left(request))
        return;
    match_remove(&posted, &request->entry);
    sources_blame(request);
    request_complete(request);
}

void sources_fail_hopeless(void)
{
    LIST_EACH (node, &posted.entries)
        fail_if_hopeless(request_at(node));
}

void sources_after_own_mail(void)
{
    if (!awaits_own_mail || peer_has_mail_for_itself())
        return;
    awaits_own_mail = false;
    sources_fail_hopeless();
    request_pool.events++;
}

/* ---- Connecting ---- */

void sources_meet_everyone(struct mpjdev_comm *comm)
{
    comm->has_met_everyone = true;
    for (int rank = 0; rank < comm->size; rank++)
        if (comm_to_world(comm, rank) != peers.rank)
            peer_connect(&peers.all[comm_to_world(comm, rank)]);
}

/* Marks each wildcard in the list, and gives the communicator of one that was already marked. */
static struct mpjdev_comm *find_overdue(struct list *list, bool *any_wildcard)
{
    LIST_EACH (node, list) {
        struct mpjdev_request *request = request_at(node);

        if (request->peer || request->comm->has_met_everyone)
            continue;
        *any_wildcard = true;
        if (request->overdue)
            return request->comm;
        request->overdue = true;
    }
    return NULL;
}

/* Runs twice in PATIENCE_MS, while there are wildcards. */
static void check_on_wildcards(uv_timer_t *timer)
{
    bool any_wildcard = false;
    struct mpjdev_comm *comm = find_overdue(&probes, &any_wildcard);

    if (comm || (comm = find_overdue(&posted.entries, &any_wildcard)))
        sources_meet_everyone(comm);
    if (!any_wildcard)
        uv_timer_stop(timer);
}

static void watch(struct mpjdev_request *request)
{
    request->overdue = false;
    if (request->peer)
        peer_connect(request->peer);
    else if (!request->comm->has_met_everyone && !uv_is_active((uv_handle_t *)&patience))
        uv_timer_start(&patience, check_on_wildcards, PATIENCE_MS / 2, PATIENCE_MS / 2);
}

void sources_watch_receive(struct mpjdev_request *request)
{
    watch(request);
    if (request->state == RECEIVE_POSTED)
        fail_if_hopeless(request);
}

void sources_watch_probe(struct mpjdev_request *request)
{
    request_move(request, RECEIVE_PROBING, &probes);
    watch(request);
}

void sources_note_look(const struct mpjdev_request *request, bool found)
{
    static uint64_t in_vain_since;

    if (request->peer || request->comm->has_met_everyone)
        return;
    if (found || !in_vain_since)
        in_vain_since = found ? 0 : uv_now(&progress.loop);
    else if (uv_now(&progress.loop) - in_vain_since >= PATIENCE_MS)
        sources_meet_everyone(request->comm);
}

void sources_start(void)
{
    uv_timer_init(&progress.loop, &patience);
}

void sources_stop(void)
{
    uv_close((uv_handle_t *)&patience, NULL);
}
