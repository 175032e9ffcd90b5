/* Checks the arguments of a collective, and puts them together as a call. The first error sticks,
 * and makes the later steps do nothing, so that a call needs only one test, at its end. */
#ifndef MPJDEV_CALLS_H
#define MPJDEV_CALLS_H

#include "api/arguments.h"
#include "coll/lists.h"

struct draft {
    struct call call;
    struct mpjdev_comm *comm;
    mpjdev_request_t *request; /* NULL for a blocking call */
    int error;
    int rank;
    int size; /* how many ranks have a part in an array; 0 after an error */
    bool is_root;
    bool has_own_part; /* between two groups, those of the root's do not */
};

void draft_begin(struct draft *draft, enum call_kind kind, mpjdev_comm_t comm,
                 mpjdev_request_t *request);

/* The same, but a call that has been planned lately needs no draft: it starts at once, its result
 * is left in `error`, and this gives false. */
bool draft_unless_known(struct draft *draft, mpjdev_comm_t comm, const struct arguments *arguments,
                        struct lists lists, mpjdev_request_t *request);

void draft_root(struct draft *draft, int root);

/* `count` items, `times` over. */
void draft_array(struct draft *draft, struct side *side, const void *data, size_t count,
                 size_t times, mpjbuf_type_t type);
void draft_parts(struct draft *draft, struct side *side, const void *data,
                 const mpjdev_parts_t *parts, int count);

/* One to be sent must be committed. */
void draft_buffer(struct draft *draft, const mpjbuf_t *buf, bool is_sent);

/* What this rank gives to itself must be what it takes from itself. */
void draft_own_part(struct draft *draft);

/* For a call where every rank knows the size of each part of `out`. */
void draft_counts(struct draft *draft);

void draft_operation(struct draft *draft, mpjdev_op_t op);

/* Starts it, or gives its error. */
int draft_end(struct draft *draft);

/* The same for a call on whole buffers, which must be checked even if it has been planned lately.
 */
int draft_end_with_buffers(struct draft *draft);

/* All of the above, for a call with one count for every rank. */
int call_uniformly(mpjdev_comm_t handle, const struct arguments *arguments,
                   mpjdev_request_t *request);

/* What one part of an array holds. */
struct amount {
    size_t count;
    mpjbuf_type_t type;
};

/* The same, where those of `out` may be described otherwise than in `arguments`. */
int call_mixed(mpjdev_comm_t handle, const struct arguments *arguments, struct amount out,
               mpjdev_request_t *request);

#endif
