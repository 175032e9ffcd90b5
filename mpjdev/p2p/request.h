/* A send, a receive or a loan in flight. Peers name one by its id, never by its address.
 * Invariant: a request is in at most one list, the one that its state names. */
#ifndef MPJDEV_REQUEST_H
#define MPJDEV_REQUEST_H

#include "comm/comm.h"
#include "inspect/trace.h"
#include "p2p/body.h"
#include "p2p/matching/match.h"

/* The handle of every send that ended as it started, and of every call on MPJDEV_NO_RANK. */
#define REQUEST_ALREADY_DONE ((mpjdev_request_t)1)

enum request_state {
    REQUEST_FREE,
    REQUEST_NEW,
    REQUEST_DONE,

    SEND_QUEUED,    /* in its peer's `openings`, with nothing sent yet */
    SEND_EAGER,     /* first in `openings`, sending its body unasked */
    SEND_OFFERED,   /* in `parked`, until the receiver first replies */
    SEND_SUPPLYING, /* in `transfers`, giving what was asked for */
    SEND_SUPPLIED,  /* in `parked`, while the receiver reads its own part */

    RECEIVE_POSTED,   /* in the posted queue */
    RECEIVE_PROBING,  /* among the probes */
    RECEIVE_FILLING,  /* in `parked`, while the sender gives the body */
    RECEIVE_PULLING,  /* in `transfers`, reading its own part from the sender's memory */
    RECEIVE_RESERVED, /* among those of matched probes, with its message as `context` */
    RECEIVE_CLAIMED,  /* in no list, while its message is being taken in */

    LOAN_OUT, /* in `loans` */
};

struct mpjdev_request {
    struct match_entry entry; /* its list node; the key is the envelope */
    uint32_t id;
    uint8_t state; /* an enum request_state */
    bool is_receive;
    bool holds_comm;
    bool overdue;        /* a wildcard receive, or a send, that has been found waiting before */
    bool fills_buffer;   /* a receive that has begun to fill its buffer */
    bool synchronous;    /* a send that ends only once it is matched */
    bool withdrawn;      /* a send that has been cancelled, perhaps too late */
    bool announced;      /* a send whose body may be asked for */
    bool awaits_verdict; /* a send that is under way, and also needs a TAKEN or an ASK_REST */
    int error;
    uint32_t step;      /* its index in a collective's plan */
    uint32_t traced;    /* the number of the message that it received, in a trace; or 0 */
    uint32_t remote_id; /* of the request at the other end */
    struct peer *peer;  /* NULL while a wildcard receive is posted */
    struct mpjdev_comm *comm;

    struct outgoing message; /* for a receive: what it matched, and where that goes */
    size_t position, end;    /* the part of the body that this side has yet to move */
    uint64_t remote_body;    /* its address at the other end, or 0 */
    union {
        struct {
            mpjbuf_storage_t *storage; /* keeps a sent buffer's bytes as they are */
            size_t receivers_part;     /* the body's first bytes, unless they are asked for too */
        };
        struct {
            struct target target;
            size_t missing;   /* bytes of the body */
            uint8_t *staging; /* the message, if it cannot go straight to the target */
        };
    };

    mpjbuf_type_t held_type; /* keeps a layout that the user may free meanwhile; or NULL */
    char *sentence;          /* of `error`; NULL if memory was short */
    /* If set, is called in a later step of progress, and owns the request from then on. */
    void (*then)(struct mpjdev_request *request);
    void *context;
};

struct request_pool {
    unsigned events; /* counts every change that a waiter may be waiting for */
    struct mpjdev_request *spare;
    struct list to_continue;             /* done, with a `then` still to call */
    struct mpjdev_request *awaited_send; /* one that some thread has found not done; or NULL */
    struct mpjdev_request **slabs;
    size_t slab_count;
};

extern HIDDEN struct request_pool request_pool;

/* Frees every request, wherever it is. */
void requests_stop(void);
bool requests_grow(void);
void requests_continue(void);

/* The request with this id, or NULL: ids come from peers. */
struct mpjdev_request *request_by_id(uint64_t id);

/* Gives the request an error, unless it has one. It does not end it. */
void request_set_error(struct mpjdev_request *request, int code, const char *format, ...)
    __attribute__((cold, format(printf, 3, 4)));

/* Makes the request's error this thread's last, and gives its code. */
int request_report_error(const struct mpjdev_request *request);

/* The blocking call that waits for such a request: "recv", "probe", "send" or "ssend". */
const char *request_call(const struct mpjdev_request *request);

static inline bool request_is_real(const struct mpjdev_request *request)
{
    return request != MPJDEV_REQUEST_NULL && request != REQUEST_ALREADY_DONE;
}

/* Whether it can only go on once the program at the other end makes a call. */
static inline bool request_awaits_its_peer(const struct mpjdev_request *request)
{
    return request->state == RECEIVE_POSTED || request->state == RECEIVE_PROBING ||
           request->state == SEND_OFFERED;
}

static inline struct mpjdev_request *request_at(struct list *node)
{
    return CONTAINER_OF(node, struct mpjdev_request, entry.node);
}

/* NULL, with the last error set, if memory is short. Its maker sets the fields that it will use. */
static inline struct mpjdev_request *request_new(void)
{
    if (UNLIKELY(!request_pool.spare) && !requests_grow())
        return NULL;

    struct mpjdev_request *request = request_pool.spare;
    request_pool.spare = request->context;
    request->state = REQUEST_NEW;
    return request;
}

static inline void request_hold_type(struct mpjdev_request *request, mpjbuf_type_t layout)
{
    if (UNLIKELY(layout)) {
        mpjbuf_type_retain(layout);
        request->held_type = layout;
    }
}

/* For a request that may outlive the user's handle of the communicator. */
static inline void request_set_comm(struct mpjdev_request *request, struct mpjdev_comm *comm)
{
    request->comm = comm;
    if (UNLIKELY(comm->references)) {
        comm->references++;
        request->holds_comm = true;
    }
}

/* Lets go of its error, its type and its communicator, and traces its message. */
void request_tidy(struct mpjdev_request *request);

static inline void request_free(struct mpjdev_request *request)
{
    if (UNLIKELY(request->error || request->held_type || request->holds_comm || request->traced))
        request_tidy(request);
    request->state = REQUEST_FREE;
    request->then = NULL;
    request->context = request_pool.spare;
    request_pool.spare = request;
}

static inline void request_move(struct mpjdev_request *request, enum request_state state,
                                struct list *list)
{
    request->state = (uint8_t)state;
    list_move(list, &request->entry.node);
}

/* For a request that is in no list. */
static inline void request_complete(struct mpjdev_request *request)
{
    request->state = REQUEST_DONE;
    request_pool.events++;
    if (request->then)
        list_append(&request_pool.to_continue, &request->entry.node);
}

/* Sets `then`, and calls it at once if the request is already done. */
static inline void request_then(struct mpjdev_request *request,
                                void (*then)(struct mpjdev_request *), void *context)
{
    request->then = then;
    request->context = context;
    if (request->state == REQUEST_DONE)
        then(request);
}

/* Whether it is done, for a caller that waits for that. */
static inline bool request_poll(struct mpjdev_request *request)
{
    if (request->state == REQUEST_DONE)
        return true;
    if (!request->is_receive && request->peer)
        request_pool.awaited_send = request;
    return false;
}

#endif
