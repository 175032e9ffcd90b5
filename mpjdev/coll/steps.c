#include "coll/steps.h"

#include "coll/board.h"
#include "lend/pool.h"
#include "p2p/matching/prompt.h"
#include "p2p/moving/send.h"

enum {
    /* Between these sizes, what goes to several ranks is copied once and lent to all of them. */
    SMALLEST_SHARED = 16 * 1024,
    LARGEST_SHARED = 16 * 1024 * 1024,
};

/* Sends of the same data follow each other with nothing between, so one buffer serves every plan.
 */
static mpjbuf_t *shared;

void steps_stop(void)
{
    mpjbuf_free(shared);
    shared = NULL;
}

static struct match_key key_for(const struct schedule *schedule, const struct step *step)
{
    return (struct match_key){schedule->context, comm_to_world(schedule->comm, step->rank),
                              schedule_tag(schedule)};
}

/* ---- Sending ---- */

/* Leaves the shared buffer empty if that does not work, and then each rank gets its own copy. */
static void share(struct outgoing message)
{
    void *room;

    if (!shared && mpjbuf_new_with(&pool_allocator, 0, &shared))
        return;
    if (mpjbuf_fill_begin(shared, message.size, &room) || !pool_can_lend(room, message.size)) {
        mpjbuf_clear(shared);
        return;
    }
    memcpy(room, &message.head, MPJBUF_HEADER_SIZE);
    body_read(&message.body, 0, (uint8_t *)room + MPJBUF_HEADER_SIZE, body_size(message.size));
    if (mpjbuf_fill_end(shared, true))
        mpjbuf_clear(shared);
}

static bool may_be_shared(const struct step *step)
{
    return (step->same_as_before || step->same_as_next) && step->data.capacity >= SMALLEST_SHARED &&
           step->data.capacity <= LARGEST_SHARED && pool_span.size;
}

/* The buffer to send in place of the step's array; or NULL. */
static const mpjbuf_t *shared_copy(const struct step *step)
{
    if (!step->same_as_before)
        share(outgoing_of_array(&step->data));
    return shared && !mpjbuf_at_end(shared) ? shared : NULL;
}

ALWAYS_INLINE int message_of(const struct step *step, const mpjbuf_t *buf, struct outgoing *message)
{
    *message = outgoing_of_array(&step->data);
    return buf ? outgoing_of_buffer(buf, message) : MPJ_OK;
}

/* Not for a message that can be lent. */
ALWAYS_INLINE bool send_now(const struct schedule *schedule, const struct step *step)
{
    struct outgoing message;

    if (message_of(step, step->data.buf, &message) || may_be_shared(step) ||
        (step->data.buf && pool_can_lend(message.body.bytes, message.size)))
        return false;
    return send_at_once(key_for(schedule, step), &message);
}

int step_send(const struct schedule *schedule, struct step *step)
{
    const mpjbuf_t *buf = may_be_shared(step) ? shared_copy(step) : step->data.buf;
    struct outgoing message;
    int result = message_of(step, buf, &message);

    if (result)
        return result;
    step->request = request_new();
    if (!step->request)
        return MPJ_ENOMEM;
    step->request->comm = schedule->comm;
    send_start(step->request, key_for(schedule, step), &message,
               buf ? mpjbuf_storage_retain(buf) : NULL, false);
    return MPJ_OK;
}

/* ---- Receiving ---- */

static int check_size(const struct step *step, size_t message_size)
{
    if (LIKELY(body_size(message_size) == step->data.capacity) || step->data.buf ||
        (step->takes_less && body_size(message_size) < step->data.capacity))
        return MPJ_OK;
    return mpj_fail(MPJ_EMISMATCH,
                    "the ranks disagree on a count: rank %d sent %zu bytes where %zu were expected",
                    step->rank, body_size(message_size), step->data.capacity);
}

int step_receive(const struct schedule *schedule, struct step *step)
{
    step->request = request_new();
    if (!step->request)
        return MPJ_ENOMEM;
    step->request->comm = schedule->comm;
    step->request->target = step->data;
    receive_post(step->request, key_for(schedule, step));
    return MPJ_OK;
}

int step_refuse_type(const struct step *step, mpjbuf_type_t sent)
{
    return mpj_fail(MPJ_EMISMATCH,
                    "the ranks disagree on the element type: rank %d sent %s where %s was expected",
                    step->rank, mpjbuf_type_name(sent), mpjbuf_type_name(step->data.type));
}

static int check_received(const struct step *step, const struct mpjdev_request *request)
{
    bool is_about_types = request->error == MPJ_ETYPE && !step->data.buf;

    /* Where there are no elements, their types do not matter. */
    if (is_about_types && !(step->data.capacity && body_size(request->message.size)))
        return check_size(step, request->message.size);
    if (is_about_types)
        return step_refuse_type(step, mpjbuf_header_decode(request->message.head).type);
    if (request->error && (request->error != MPJ_ETRUNCATE || step->data.buf))
        return request_report_error(request);
    return check_size(step, request->message.size);
}

int step_end(const struct schedule *schedule, struct step *step)
{
    struct mpjdev_request *request = step->request;
    int result = MPJ_OK;

    if (!schedule->outcome->error && request->is_receive)
        result = check_received(step, request);
    else if (!schedule->outcome->error && request->error)
        result = request_report_error(request);
    request_free(request);
    step->request = NULL;
    return result;
}

/* ---- Copying ---- */

static void copy(const struct step *step)
{
    body_copy(&step->copy.from, step->copy.from_offset, &step->copy.to, step->copy.to_offset,
              step->copy.size);
}

static int copy_buffer(const struct step *step)
{
    const void *bytes;
    size_t size;
    int result = mpjbuf_bytes(step->buffers.from, &bytes, &size);

    return result ? result : mpjbuf_fill(step->buffers.to, bytes, size, true);
}

/* ---- Steps that are over at once ---- */

void step_fold(const struct schedule *schedule, const struct step *step)
{
    op_fold(&schedule->call.fold, step->fold.lower, step->fold.upper, step->fold.out,
            step->fold.count);
}

ALWAYS_INLINE int do_at_once(struct schedule *schedule, const struct step *step, bool may_spin)
{
    struct receipt receipt;

    switch (step->kind) {
    case STEP_SEND:
        return send_now(schedule, step) ? MPJ_OK : STEP_NOT_YET;
    case STEP_RECEIVE:
        return may_spin && receive_promptly(key_for(schedule, step), &step->data, &receipt)
                   ? check_size(step, receipt.size)
                   : STEP_NOT_YET;
    case STEP_COPY:
        copy(step);
        return MPJ_OK;
    case STEP_COPY_BUFFER:
        return copy_buffer(step);
    case STEP_FOLD:
        if (!schedule->call.fold.kernel)
            return STEP_NOT_YET;
        step_fold(schedule, step);
        return MPJ_OK;
    case STEP_WAIT:
        return schedule->pending ? STEP_NOT_YET : MPJ_OK;
    case STEP_POST:
        return board_post(schedule, step, may_spin);
    case STEP_READ:
        return board_read(schedule, step);
    }
    return MPJ_OK;
}

int steps_do_at_once(struct schedule *schedule, bool may_spin)
{
    for (; schedule->next_step < schedule->plan.step_count; schedule->next_step++) {
        int result = do_at_once(schedule, &schedule->plan.steps[schedule->next_step], may_spin);

        if (result)
            return result;
    }
    return MPJ_OK;
}
