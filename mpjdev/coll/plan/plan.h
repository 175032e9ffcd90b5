/* A collective's algorithm is a planner: it lists one rank's steps, and moves no data itself. So
 * one list serves the blocking and the nonblocking call, and can be walked for ranks that do not
 * exist. Long data goes in passes, each planned when the one before it is over.
 *
 * Steps start in order. Sends and receives then run side by side, until a wait or the pass's end.
 * A planner never fails: if memory is short, the plan only counts, and is made again with more. */
#ifndef MPJDEV_PLAN_H
#define MPJDEV_PLAN_H

#include "coll/plan/call.h"
#include "coll/plan/team.h"

enum step_kind {
    STEP_SEND,
    STEP_RECEIVE,
    STEP_COPY,
    STEP_COPY_BUFFER,
    STEP_FOLD,
    STEP_WAIT,
    STEP_POST, /* on this rank's board, once and before any read */
    STEP_READ  /* from another's, once it has posted; every other rank's must be read */
};

enum {
    PLAN_BOARD_BYTES = 64 * 1024
};

struct step {
    enum step_kind kind;
    union {
        struct {
            int rank;
            bool same_as_before, same_as_next; /* of sends that follow each other */
            bool takes_less;                   /* of a receive that need not be filled */
            struct target data;
            struct mpjdev_request *request; /* while it runs */
            size_t offset;                  /* of a read, in what was posted */
        };
        struct {
            struct body from, to;
            size_t from_offset, to_offset, size;
        } copy;
        struct {
            mpjbuf_t *from, *to;
        } buffers;
        struct {
            const void *lower, *upper;
            void *out;
            size_t count;
        } fold;
    };
};

struct plan {
    const struct team *team;
    const struct call *call;
    bool has_board; /* see board.h; the team then has one level */
    size_t pass;
    bool has_more; /* the planner sets it if another pass follows */

    struct step *steps;
    size_t step_count, step_capacity;
    uint8_t *scratch;
    size_t scratch_used, scratch_capacity;
    struct step overflow;
};

/* Plans pass `plan->pass` of `plan->call`. Errors: MPJ_ENOMEM. */
int plan_make(struct plan *plan);
void plan_free(struct plan *plan);

const char *call_name(uint32_t kind);

/* ---- For planners ---- */

#define AS_DECLARATION(kind, name, planner) void planner(struct plan *plan);
COLLECTIVES(AS_DECLARATION) /* NOLINT(readability-redundant-declaration) */
#undef AS_DECLARATION

/* In place of those, between two groups. */
void plan_across(struct plan *plan);

void plan_send(struct plan *plan, int rank, struct target data);
void plan_receive(struct plan *plan, int rank, struct target data);
void plan_post(struct plan *plan, struct target data);
void plan_read(struct plan *plan, int rank, size_t offset, struct target data);
void plan_wait(struct plan *plan);
void plan_copy_bytes(struct plan *plan, struct body from, size_t from_offset, struct body to,
                     size_t to_offset, size_t size);
/* The two have the same size. Nothing happens if they are the same memory. */
void plan_copy(struct plan *plan, struct target from, struct target to);
void plan_copy_buffer(struct plan *plan, mpjbuf_t *from, mpjbuf_t *to);
void plan_fold(struct plan *plan, const void *lower, const void *upper, void *out, size_t count);

/* Room, until the end of the pass, for `count` items like these: packed, or in their own layout. */
struct items plan_packed_scratch(struct plan *plan, const struct items *like, size_t count);
struct items plan_shaped_scratch(struct plan *plan, const struct items *like, size_t count);

/* Single elements at no address, as a pattern for scratch. */
struct items plan_elements(mpjbuf_type_t element);

static inline size_t at_most(size_t size, size_t limit)
{
    return size < limit ? size : limit;
}

#endif
