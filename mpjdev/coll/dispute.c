#include "coll/dispute.h"

#include "p2p/matching/receive.h"
#include "p2p/moving/send.h"
#include "progress/progress.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    TICK_MS = 500,
    TICKS_PER_INQUIRY = 2,
    MOST_INQUIRIES_PER_TICK = 64,
    LEFTOVERS_SOUGHT_AMONG = 8, /* of the oldest unexpected messages */
    SENTENCE_SIZE = 320
};

enum notice_kind {
    NOTICE_INQUIRY,
    NOTICE_ENDED,
    NOTICE_FAILED
};

struct notice {
    uint32_t kind; /* an enum notice_kind */
    int32_t code;
    uint64_t comm_id, number;
    struct signature signature;
    char sentence[SENTENCE_SIZE];
};

static const struct match_key any_notice = {(uint64_t)NOTICE_ID << CONTEXT_CALL_BITS,
                                            MPJDEV_ANY_SOURCE, 0};

static uv_timer_t timer;
static bool is_ticking;
static int inquiries_left;

/* ---- Notices ---- */

static struct target as_array(struct notice *notice)
{
    return (struct target){
        .body.bytes = (uint8_t *)notice, .capacity = sizeof *notice, .type = MPJBUF_BYTE};
}

/* A request with a notice as its context; or NULL. A notice that is lost is asked for again. */
static struct mpjdev_request *carrier_new(void)
{
    struct notice *notice = malloc(sizeof *notice);
    struct mpjdev_request *request = notice ? request_new() : NULL;

    if (!request) {
        free(notice);
        return NULL;
    }
    request->comm = &comms.world;
    request->context = notice;
    return request;
}

static void carrier_free(struct mpjdev_request *request)
{
    free(request->context);
    request_free(request);
}

static void notify(int world_rank, const struct notice *notice)
{
    struct mpjdev_request *request = peers.leaving ? NULL : carrier_new();

    if (!request)
        return;

    struct target array = as_array(memcpy(request->context, notice, sizeof *notice));
    struct outgoing message = outgoing_of_array(&array);
    send_start(request, (struct match_key){any_notice.context, world_rank, any_notice.tag},
               &message, NULL, false);
    request_then(request, carrier_free, request->context);
}

/* ---- Failing ---- */

static int recall_failure(const struct mpjdev_comm *comm, uint64_t number)
{
    return mpj_fail(comm->failure.code, "%s%s",
                    number > comm->failure.from ? "an earlier collective failed: " : "",
                    comm->failure.sentence ? comm->failure.sentence
                                           : mpj_strerror(comm->failure.code));
}

static bool has_failed(const struct mpjdev_comm *comm, uint64_t number)
{
    return comm->failure.code && number >= comm->failure.from;
}

/* With the last error as the reason. False if that is no news. */
static bool fail_from(struct mpjdev_comm *comm, uint64_t number, int code)
{
    if (has_failed(comm, number))
        return false;
    free(comm->failure.sentence);
    comm->failure.code = code;
    comm->failure.from = number;
    comm->failure.sentence = strdup(mpj_last_error());
    LIST_EACH (node, &schedules) {
        struct schedule *schedule = schedule_at(node);

        if (schedule->comm == comm && schedule->number >= number)
            schedule_fail(schedule, recall_failure(comm, schedule->number));
    }
    return true;
}

static void notify_of_failure(const struct mpjdev_comm *comm, int world_rank)
{
    struct notice notice = {
        NOTICE_FAILED, comm->failure.code, comm_id(comm), comm->failure.from, {0}, ""};

    recall_failure(comm, comm->failure.from);
    snprintf(notice.sentence, sizeof notice.sentence, "%s", mpj_last_error());
    notify(world_rank, &notice);
}

static void fail_everywhere(struct schedule *schedule, int code)
{
    struct mpjdev_comm *comm = schedule->comm;

    if (!fail_from(comm, schedule->number, code))
        return;
    for (int rank = 0; rank < comm->size; rank++)
        if (rank != comm->rank)
            notify_of_failure(comm, comm_to_world(comm, rank));
}

/* ---- Saying what differs ---- */

struct description signature_describe(const struct signature *signature)
{
    struct description description;
    char bytes[32] = "", root[32] = "", op[64] = "";

    if (signature->bytes)
        snprintf(bytes, sizeof bytes, " of %zu bytes", (size_t)signature->bytes);
    if (signature->root >= 0)
        snprintf(root, sizeof root, " with root %d", signature->root);
    if (signature->item_bytes)
        snprintf(op, sizeof op, " by %s on %u-byte items", op_name(signature->op),
                 signature->item_bytes);
    snprintf(description.text, sizeof description.text, "%s%s%s%s", call_name(signature->kind),
             bytes, root, op);
    return description;
}

static int disagree(const struct schedule *schedule, int world_rank, const char *theirs)
{
    return mpj_fail(MPJ_EMISMATCH, "the ranks disagree: rank %d called %s, but rank %d called %s",
                    schedule->comm->rank, signature_describe(&schedule->call.signature).text,
                    comm_from_world(schedule->comm, world_rank), theirs);
}

static struct schedule *running(const struct mpjdev_comm *comm, uint64_t number)
{
    LIST_EACH (node, &schedules)
        if (comm && schedule_at(node)->comm == comm && schedule_at(node)->number == number)
            return schedule_at(node);
    return NULL;
}

/* The kind of collective on this communicator that a message is for; or CALL_NONE. */
static uint32_t kind_of(struct match_key key, const struct mpjdev_comm *comm)
{
    return context_id(key.context) == comm_id(comm) ? context_call_kind(key.context) : CALL_NONE;
}

/* Looks for a message that was meant for this collective, but has another signature. */
static int find_stray(const struct schedule *schedule)
{
    LIST_EACH (node, &unexpected.entries) {
        struct match_key key = match_entry_at(node)->key;
        uint32_t kind = kind_of(key, schedule->comm);

        if (kind && key.tag == schedule_tag(schedule) && key.context != schedule->context)
            return disagree(schedule, key.source,
                            kind == schedule->call.signature.kind
                                ? "it with another count, type, root or operation"
                                : call_name(kind));
    }
    return MPJ_OK;
}

int dispute_find_leftover(const struct schedule *schedule)
{
    int sought = 0;

    LIST_EACH (node, &unexpected.entries) {
        struct match_key key = match_entry_at(node)->key;
        uint32_t kind = kind_of(key, schedule->comm);
        uint64_t age = (schedule->number - (uint64_t)key.tag) & INT32_MAX;

        if (++sought > LEFTOVERS_SOUGHT_AMONG)
            break;
        if (kind && age < INT32_MAX / 2 &&
            (!age || !running(schedule->comm, schedule->number - age)))
            return mpj_fail(MPJ_EMISMATCH,
                            "the ranks disagree: in %s collective rank %d called %s, and sent what "
                            "rank %d did not expect",
                            age ? "an earlier" : "this",
                            comm_from_world(schedule->comm, key.source), call_name(kind),
                            schedule->comm->rank);
    }
    return MPJ_OK;
}

void dispute_fail(struct schedule *schedule, int code)
{
    /* A rank that disagreed may have had nothing to wait for, and have finished since. */
    int stray = code == MPJ_EPEER ? find_stray(schedule) : MPJ_OK;

    fail_everywhere(schedule, stray ? stray : code);
}

/* ---- Inquiring ---- */

/* The ranks that it waits for may be alive, and too late to have noticed. */
static int find_dead_member(const struct mpjdev_comm *comm)
{
    for (int rank = 0; rank < comm->size; rank++) {
        const struct peer *peer = &peers.all[comm_to_world(comm, rank)];

        if (peer->broke_off)
            return mpj_fail(MPJ_EPEER, "rank %d %s", peer->rank, peer_fate(peer));
    }
    return MPJ_OK;
}

static void inquire(struct schedule *schedule)
{
    struct notice inquiry = {NOTICE_INQUIRY,           MPJ_OK,
                             comm_id(schedule->comm),  schedule->number,
                             schedule->call.signature, ""};

    if (find_dead_member(schedule->comm)) {
        dispute_fail(schedule, MPJ_EPEER);
        return;
    }
    for (size_t i = 0; i <= schedule->next_step; i++) {
        const struct peer *peer = schedule_awaited_peer(schedule, i);

        if (peer)
            notify(peer->rank, &inquiry);
    }
}

static void inquire_in_turn(void)
{
    LIST_EACH (node, &schedules) {
        if (inquiries_left && schedule_at(node)->ticks >= TICKS_PER_INQUIRY) {
            inquiries_left--;
            schedule_at(node)->ticks = 0;
            inquire(schedule_at(node));
            list_move(&schedules, node);
        }
    }
    inquiries_left = 0;
}

static void on_tick(uv_timer_t *unused)
{
    (void)unused;
    if (list_is_empty(&schedules)) {
        uv_timer_stop(&timer);
        is_ticking = false;
    }
    inquiries_left = MOST_INQUIRIES_PER_TICK;
    /* The inquiries wait for the next step, so that no link is used in the middle of a turn. */
    LIST_EACH (node, &schedules) {
        if (++schedule_at(node)->ticks >= TICKS_PER_INQUIRY)
            progress_ask(CHORE_DISPUTES);
    }
}

bool dispute_watch(struct schedule *schedule)
{
    if (UNLIKELY(!is_ticking)) {
        uv_update_time(&progress.loop);
        is_ticking = !uv_timer_start(&timer, on_tick, TICK_MS, TICK_MS);
    }
    if (LIKELY(!has_failed(schedule->comm, schedule->number)))
        return true;
    schedule_fail(schedule, recall_failure(schedule->comm, schedule->number));
    return false;
}

/* ---- Hearing ---- */

static void compare(struct schedule *schedule, int world_rank, const struct signature *theirs)
{
    const struct signature *own = &schedule->call.signature;

    if (memcmp(own, theirs, offsetof(struct signature, shape)) != 0)
        fail_everywhere(schedule, disagree(schedule, world_rank, signature_describe(theirs).text));
    else if (own->shape != theirs->shape)
        fail_everywhere(schedule,
                        disagree(schedule, world_rank, "it with other counts, or another extent"));
}

static void on_inquiry(struct mpjdev_comm *comm, int world_rank, struct notice *notice)
{
    struct schedule *schedule = running(comm, notice->number);
    /* A communicator that is not here has been freed, unless it is still being made. */
    bool has_ended = comm ? notice->number < comm->collectives : !atomic_load(&comms.being_made);

    if (comm && has_failed(comm, notice->number)) {
        notify_of_failure(comm, world_rank);
    } else if (schedule) {
        compare(schedule, world_rank, &notice->signature);
    } else if (has_ended) {
        notice->kind = NOTICE_ENDED;
        notify(world_rank, notice);
    }
}

static void on_ended(struct schedule *schedule, int world_rank)
{
    for (size_t i = 0; i <= schedule->next_step; i++) {
        if (schedule_awaited_peer(schedule, i) == &peers.all[world_rank]) {
            int stray = find_stray(schedule);

            fail_everywhere(schedule, stray ? stray
                                            : disagree(schedule, world_rank,
                                                       "something else, which it has ended"));
            return;
        }
    }
}

static void on_notice(struct mpjdev_request *request)
{
    struct notice *notice = request->context;

    if (!request->error && body_size(request->message.size) == sizeof *notice) {
        struct mpjdev_comm *comm = comm_by_id(notice->comm_id);
        struct schedule *schedule = running(comm, notice->number);

        if (notice->kind == NOTICE_INQUIRY)
            on_inquiry(comm, request->peer->rank, notice);
        else if (notice->kind == NOTICE_ENDED && schedule)
            on_ended(schedule, request->peer->rank);
        else if (notice->kind == NOTICE_FAILED && comm && notice->code < 0)
            fail_from(comm, notice->number,
                      mpj_fail(notice->code, "%.*s", SENTENCE_SIZE, notice->sentence));
    }
    carrier_free(request);
}

void disputes_hear(void)
{
    struct mpjdev_request *request;

    while (!peers.leaving && unexpected_find(any_notice) && (request = carrier_new())) {
        struct notice *notice = request->context;

        request->target = as_array(notice);
        receive_post(request, any_notice);
        request_then(request, on_notice, notice);
    }
    if (inquiries_left)
        inquire_in_turn();
}

void disputes_start(void)
{
    uv_timer_init(&progress.loop, &timer);
}

void disputes_stop(void)
{
    uv_close((uv_handle_t *)&timer, NULL);
}
