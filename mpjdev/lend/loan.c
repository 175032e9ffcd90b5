#include "lend/loan.h"

#include "lend/pool.h"
#include "progress/progress.h"

#include <stdlib.h>

/* ---- The owner ---- */

/* Loans that a borrower may read for the rest of its life, so their storage is not used again. */
static struct list retired = LIST_INIT(retired);

static const uint8_t *start_of(const struct outgoing *message)
{
    return message->body.bytes - MPJBUF_HEADER_SIZE;
}

bool loan_is_possible(const struct mpjdev_request *send)
{
    return send->storage && send->peer->link->transport->space && send->message.size &&
           pool_can_lend(start_of(&send->message), send->message.size);
}

bool loan_out(struct mpjdev_request *send, struct frame_opening *opening)
{
    struct mpjdev_request *loan = request_new();

    if (!loan)
        return false;
    loan->peer = send->peer;
    loan->storage = send->storage;
    send->storage = NULL;
    request_move(loan, LOAN_OUT, &send->peer->loans);
    opening->loan = loan->id;
    opening->place = (uintptr_t)start_of(&send->message) - pool_span.start;
    return true;
}

static void end_loan(struct mpjdev_request *loan)
{
    mpjbuf_storage_release(loan->storage);
    list_remove(&loan->entry.node);
    request_free(loan);
}

int loan_on_return(struct peer *peer, uint32_t id)
{
    struct mpjdev_request *loan = request_by_id(id);

    if (!loan || loan->state != LOAN_OUT || loan->peer != peer)
        return MPJ_EFORMAT;
    end_loan(loan);
    return MPJ_OK;
}

/* Only a dead borrower has surely stopped reading. One that has finished, or whose link we ended,
 * keeps its buffers. */
void loans_settle(struct peer *peer)
{
    LIST_EACH (node, &peer->loans) {
        if (peer->has_died)
            end_loan(request_at(node));
        else
            list_move(&retired, node);
    }
}

/* ---- The borrower ---- */

static struct {
    pthread_mutex_t mutex;
    bool job_runs;
    struct borrowed *loans;
} released = {.mutex = PTHREAD_MUTEX_INITIALIZER};

int loan_borrow(struct peer *owner, uint32_t id, uint64_t offset, size_t size,
                struct borrowed **loan)
{
    struct xdev_link *link = owner->link;

    if (!link->transport->space)
        return MPJ_EFORMAT;

    struct xdev_space space = link->transport->space(link->dev, link);
    if (!size || size > space.size || offset > space.size - size)
        return MPJ_EFORMAT;
    *loan = malloc(sizeof **loan);
    if (!*loan)
        return MPJ_ENOMEM;
    **loan = (struct borrowed){space.bytes + offset, space.mapping, owner->rank, id, NULL};
    xdev_mapping_retain(space.mapping);
    return MPJ_OK;
}

static void borrowed_free(struct borrowed *loan)
{
    xdev_mapping_release(loan->mapping);
    free(loan);
}

void loan_give_back(struct borrowed *loan)
{
    peer_tell(&peers.all[loan->owner],
              (struct frame_control){.kind = FRAME_RETURN, .id = loan->id});
    borrowed_free(loan);
}

void loan_let_go(void *context)
{
    struct borrowed *loan = context;

    pthread_mutex_lock(&released.mutex);
    if (released.job_runs) {
        loan->next = released.loans;
        released.loans = loan;
        progress_ask(CHORE_RETURN_LOANS);
    } else {
        borrowed_free(loan);
    }
    pthread_mutex_unlock(&released.mutex);
}

static void set_running_and_return_released(bool job_runs)
{
    pthread_mutex_lock(&released.mutex);

    struct borrowed *loan = released.loans;
    released.loans = NULL;
    released.job_runs = job_runs;
    pthread_mutex_unlock(&released.mutex);
    while (loan) {
        struct borrowed *next = loan->next;

        loan_give_back(loan);
        loan = next;
    }
}

void loans_return_released(void)
{
    set_running_and_return_released(true);
}

void loans_start(void)
{
    set_running_and_return_released(true);
}

void loans_stop(void)
{
    set_running_and_return_released(false);
    if (!pool_stop())
        list_init(&retired);
    LIST_EACH (node, &retired)
        end_loan(request_at(node));
}

void loans_before_fork(void)
{
    pthread_mutex_lock(&released.mutex);
    pool_before_fork();
}

void loans_after_fork(bool in_child)
{
    pool_after_fork(in_child);
    released.job_runs &= !in_child;
    pthread_mutex_unlock(&released.mutex);
}
