#include "inspect/report.h"

#include "inspect/words.h"
#include "p2p/matching/receive.h"
#include "progress/helper.h"
#include "progress/wait.h"

#include <pmi_inquiry.h>

enum {
    MOST_LISTED = 8, /* of each kind of thing; the rest are counted */
    MOST_WAITS = 16,
    MOST_AWAITS = (PMI_MOST_ANSWER_LINES - 4 * MOST_LISTED) / MOST_WAITS - 1, /* of one wait */
};

static struct pmi_client *pmi;
static uv_poll_t questions;

static const char *as_text(struct words *words)
{
    for (char *space = words->text; (space = strchr(space, ' '));)
        *space = '+';
    return words->text;
}

static bool is_pending(const struct mpjdev_request *request)
{
    return request_is_real(request) && request->state != REQUEST_DONE &&
           request->state != REQUEST_FREE;
}

/* ---- Whom a wait depends on ---- */

struct needs {
    bool tells;       /* or else only counts */
    bool are_partial; /* something that is not listed might end the wait */
    int count;
    struct words last;
};

static void need_one_of(struct needs *needs, const struct words *ranks)
{
    if (needs->count && !strcmp(ranks->text, needs->last.text))
        return;
    if (!ranks->length || words_are_cut(ranks) || needs->count == MOST_AWAITS) {
        needs->are_partial = true;
        return;
    }
    needs->count++;
    needs->last = *ranks;
    if (needs->tells)
        pmi_tell(pmi, "cmd=" PMI_AWAITS " ranks=%s\n", ranks->text);
}

static void need_peer(struct needs *needs, const struct peer *peer)
{
    struct words ranks = {0};

    if (peer)
        words_add(&ranks, "%d", peer->rank);
    need_one_of(needs, &ranks);
}

static bool may_send_to(const struct mpjdev_comm *comm, int world_rank)
{
    return world_rank < peers.size && comm_from_world(comm, world_rank) != MPJDEV_NO_RANK &&
           !peer_has_left(&peers.all[world_rank]);
}

static void need_any_member(struct needs *needs, const struct mpjdev_comm *comm)
{
    struct words ranks = {0};

    for (int first = 0, end; first < peers.size; first = end + 1) {
        for (end = first; may_send_to(comm, end);)
            end++;
        if (end > first)
            words_add(&ranks, "%s%d-%d", ranks.length ? "," : "", first, end - 1);
    }
    need_one_of(needs, &ranks);
}

static void need_steps(struct needs *needs, const struct schedule *schedule)
{
    bool awaits_any = false;

    for (size_t i = 0; i <= schedule->next_step; i++) {
        const struct peer *peer = schedule_awaited_peer(schedule, i);

        awaits_any |= peer != NULL;
        if (peer)
            need_peer(needs, peer);
    }
    needs->are_partial |= !awaits_any;
}

static struct needs needs_of(const struct wait *wait, bool tells)
{
    struct needs needs = {.tells = tells};

    for (size_t i = 0; i < wait->count; i++) {
        const struct mpjdev_request *request = wait->requests[i];

        if (!is_pending(request))
            needs.are_partial |= request != MPJDEV_REQUEST_NULL;
        else if (schedule_with_outcome(request))
            need_steps(&needs, schedule_with_outcome(request));
        else if (request->is_receive && !request->peer)
            need_any_member(&needs, request->comm);
        else
            need_peer(&needs, request_awaits_its_peer(request) ? request->peer : NULL);
    }
    return needs;
}

static const char *needs_word(const struct wait *wait)
{
    if (wait->deadline_ns || !wait->count)
        return "none";
    if (!wait->needs_only_one)
        return "all";
    return needs_of(wait, false).are_partial ? "none" : "any";
}

/* ---- Waits ---- */

static size_t steps_done_in(const struct wait *wait)
{
    size_t done = 0;

    for (size_t i = 0; i < wait->count; i++) {
        const struct schedule *schedule =
            is_pending(wait->requests[i]) ? schedule_with_outcome(wait->requests[i]) : NULL;

        done += schedule ? (schedule->plan.pass << 20) + schedule->next_step - schedule->pending
                         : !is_pending(wait->requests[i]);
    }
    return done;
}

static void add_pending_requests(struct words *words, const struct wait *wait)
{
    size_t pending = 0;

    for (size_t i = 0; i < wait->count; i++) {
        if (is_pending(wait->requests[i]) && pending++ < MOST_LISTED / 2) {
            words_add(words, pending == 1 ? " for " : "; ");
            words_add_request(words, wait->requests[i]);
        }
    }
    if (pending > MOST_LISTED / 2)
        words_add(words, "; and %zu more", pending - MOST_LISTED / 2);
}

static void add_live_peers(struct words *words)
{
    int named = 0;

    for (int rank = 0; rank < peers.size && named < MOST_LISTED; rank++)
        if (peers.all[rank].state == PEER_OPEN || peers.all[rank].state == PEER_CONNECTING)
            words_add(words, "%s rank %d", named++ ? "," : " for", rank);
}

static void add_wait(struct words *words, const struct wait *wait)
{
    const struct mpjdev_request *request = wait->count ? wait->requests[0] : NULL;

    words_add(words, "waits in ");
    if (wait->call) {
        words_add(words, "%s", wait->call);
        add_pending_requests(words, wait);
    } else if (request && schedule_with_outcome(request)) {
        words_add_collective(words, schedule_with_outcome(request));
    } else if (request && (request->is_receive || request->peer)) {
        words_add(words, "%s ", request_call(request));
        words_add_envelope(words, request);
    } else {
        words_add(words, "a collective that has just ended");
    }
    if (peers.leaving)
        add_live_peers(words);
}

static void tell_of_wait(struct wait *wait, void *told)
{
    static unsigned last_serial;
    struct words words = {0};

    if (++*(int *)told > MOST_WAITS)
        return;
    if (!wait->serial)
        wait->serial = ++last_serial;
    add_wait(&words, wait);
    /* A thread that goes unmentioned might yet move, and so then might the rank. */
    pmi_tell(pmi, "cmd=" PMI_WAIT " id=%u.%zu needs=%s text=%s\n", wait->serial,
             steps_done_in(wait), *(int *)told == MOST_WAITS ? "none" : needs_word(wait),
             as_text(&words));
    needs_of(wait, true);
}

/* ---- Notes ---- */

static void tell_note(struct words *words)
{
    pmi_tell(pmi, "cmd=" PMI_NOTE " text=%s\n", as_text(words));
}

static void tell_of_the_rest(size_t count, const char *what)
{
    struct words words = {0};

    if (count <= MOST_LISTED)
        return;
    words_add(&words, "has %zu more %s", count - MOST_LISTED, what);
    tell_note(&words);
}

static void tell_of_unasked_messages(void)
{
    size_t count = 0;

    LIST_EACH (node, &unexpected.entries) {
        const struct message *message = (struct message *)match_entry_at(node);

        if (context_id(message->entry.key.context) != NOTICE_ID && count++ < MOST_LISTED) {
            struct words words = {0};

            words_add(&words, "has a message that nobody asked for: ");
            words_add_message(&words, message);
            tell_note(&words);
        }
    }
    tell_of_the_rest(count, "messages that nobody asked for");
}

static void tell_of_request(const struct mpjdev_request *request, size_t *count)
{
    if ((*count)++ < MOST_LISTED) {
        struct words words = {0};

        words_add(&words, "has started ");
        words_add_request(&words, request);
        tell_note(&words);
    }
}

static void tell_of_users_requests_in(const struct list *list, size_t *count)
{
    LIST_EACH (node, list) {
        const struct mpjdev_request *request = request_at(node);
        uint64_t context = request->entry.key.context;

        if ((request->state == SEND_QUEUED || request_awaits_its_peer(request)) &&
            !context_is_collective(context) && context_id(context) != NOTICE_ID)
            tell_of_request(request, count);
    }
}

/* A rank that polls for its requests is in no wait that would name them. */
static void tell_of_open_requests(void)
{
    size_t count = 0;

    LIST_EACH (node, &schedules)
        tell_of_request(schedule_at(node)->outcome, &count);
    tell_of_users_requests_in(&posted.entries, &count);
    for (int rank = 0; rank < peers.size; rank++) {
        tell_of_users_requests_in(&peers.all[rank].openings, &count);
        tell_of_users_requests_in(&peers.all[rank].parked, &count);
    }
    tell_of_the_rest(count, "requests open");
}

void report_answer(void)
{
    int waits = 0;

    if (!pmi)
        return;
    waits_visit(tell_of_wait, &waits);
    if (!waits)
        tell_of_open_requests();
    tell_of_unasked_messages();
    pmi_tell(pmi, "cmd=" PMI_ANSWERED " busy=%d\n", !helper_is_this_thread());
}

/* ---- Hearing the question ---- */

static void answer_soon(void)
{
    progress_ask(CHORE_REPORT);
}

static void on_readable(uv_poll_t *poll, int status, int events)
{
    (void)events;
    if (status < 0 || !pmi_hear_questions(pmi))
        uv_poll_stop(poll);
}

int report_start(struct pmi_client *launcher)
{
    int result = uv_poll_init(&progress.loop, &questions, launcher->fd);

    if (result)
        return mpj_fail(MPJ_ESYSTEM, "cannot listen to mpjexec: %s", uv_strerror(result));
    pmi = launcher;
    pmi->on_question = answer_soon;
    uv_poll_start(&questions, UV_READABLE, on_readable);
    pmi_tell(pmi, "cmd=" PMI_LISTENING "\n");
    return MPJ_OK;
}

void report_stop(void)
{
    if (!pmi)
        return;
    uv_close((uv_handle_t *)&questions, NULL);
    pmi->on_question = NULL;
    pmi = NULL;
}
