/* Runs a collective's plan, step by step, in whichever thread makes progress.
 *
 * Its messages have the communicator's count of collectives as their tag, and the kind and a hash
 * of the signature in their context. So several may run at once, and the messages of ranks that
 * disagree never match: they only wait, until dispute.c finds out why. */
#ifndef MPJDEV_SCHEDULE_H
#define MPJDEV_SCHEDULE_H

#include "coll/lists.h"
#include "coll/plan/plan.h"
#include "p2p/request.h"

enum {
    CONTEXT_HASH_BITS = 19
}; /* below the kind */

struct schedule {
    struct list node; /* among the running, or the kept */
    struct list board_node;
    struct call call;
    void *lists; /* see lists.h */
    struct plan plan;
    struct mpjdev_comm *comm;
    uint64_t number; /* among the communicator's collectives */
    uint64_t context;
    struct mpjdev_request *outcome; /* has its error, and is done when it is */
    size_t next_step, pending;
    bool is_blocking;
    bool holds_types;        /* so that their handles cannot come to mean others */
    bool is_planned;         /* its steps are the whole of its call, and are worth keeping */
    bool awaits_application; /* its next step calls a user's operation */
    bool is_folding;         /* and some thread is doing that now */
    unsigned ticks;          /* of dispute.c's timer */
};

extern HIDDEN struct list schedules; /* those that are running */
extern HIDDEN size_t schedules_due;  /* how many nonblocking ones await the application */

/* Without the lock. Gives a request in *handle, or with no `handle` waits and gives the result. */
int schedule_start(struct mpjdev_comm *comm, const struct call *call, mpjdev_request_t *handle);

/* The same, for a call that has been planned lately with just these arguments, and `lists` unless
 * that is NULL; or else false. */
bool schedule_repeat(struct mpjdev_comm *comm, const struct arguments *arguments,
                     const struct lists *lists, mpjdev_request_t *handle, int *result);

/* Gives it the last error as its own, and stops it as soon as its memory is no longer in use. */
void schedule_fail(struct schedule *schedule, int code);

/* On an application's thread: calls the users' operations that are due, leaving the lock for each.
 */
void schedules_call_users(void);

/* As this rank begins to leave, and once it has. */
void schedules_abandon(void);
void schedules_stop(void);

static inline struct schedule *schedule_at(struct list *node)
{
    return CONTAINER_OF(node, struct schedule, node);
}

/* The running collective whose result this request stands for; or NULL. */
struct schedule *schedule_with_outcome(const struct mpjdev_request *request);

/* CALL_NONE for a point-to-point message. */
static inline uint32_t context_call_kind(uint64_t context)
{
    return (uint32_t)(context % (1 << CONTEXT_CALL_BITS)) >> CONTEXT_HASH_BITS;
}

/* The peer that has yet to do its part of the step with this index, which is at most `next_step`;
 * or NULL. */
const struct peer *schedule_awaited_peer(const struct schedule *schedule, size_t index);

/* For a board_queue that is not empty: lets its first schedule go on. False if it could not. */
bool schedules_look_at_board(void);

static inline int schedule_tag(const struct schedule *schedule)
{
    return (int)(schedule->number & INT32_MAX);
}

#endif
