/* The inside of a gate, and of its handshakes: dials to other ranks, and visits from them.
 * Invariant: a rank has at most one dial past its identity, and none once it is settled. */
#ifndef XDEV_HANDSHAKE_H
#define XDEV_HANDSHAKE_H

#include "gate.h"
#include "greeting.h"
#include "list.h"

enum {
    TOKEN_DIGITS = 32,
    TOKENS_TEXT = 2 * TOKEN_DIGITS, /* an address is its identity, its secret and its places */
};

#define NEVER UINT64_MAX

enum stage {
    DIAL_PAUSED,
    DIAL_CONNECTING,
    DIAL_AWAITS_IDENTITY,
    DIAL_AWAITS_WELCOME,
    VISIT_AWAITS_SECRET
};

struct handshake {
    struct list node; /* in the gate's `dials` or `visits` */
    struct xdev_gate *gate;
    enum stage stage;
    struct xdev_socket *socket;
    struct hearing hearing;
    uint64_t due; /* when the stage ends by itself, on the loop's clock */

    /* Dials only. */
    int rank;
    struct xdev_place place;
    struct token identity, secret;
    char *failures; /* of the rank's dials that have ended before this one; or NULL */
    int paused_ms;  /* counted, not timed, so that being stopped in a debugger costs nothing */
};

struct xdev_gate {
    uv_timer_t timer;
    const struct xdev_config *config;
    struct xdev_gate_owner owner;
    struct xdev_socket *listener;
    int spare_fd; /* given up to turn a visitor away when no descriptor is left */
    struct xdev_place place;
    struct token identity, secret;
    struct list dials, visits;
    int visitors;
    bool settled[]; /* by rank: it has had a link, or was reported unreachable */
};

static inline struct handshake *handshake_at(struct list *node)
{
    return CONTAINER_OF(node, struct handshake, node);
}

/* ---- Either kind (handshake.c) ---- */

/* At the end of `list`. NULL if memory is short. */
struct handshake *handshake_new(struct xdev_gate *gate, struct list *list);

/* Waits for `events` on its socket, for `limit_ms` or, if that is 0, for ever. */
void handshake_enter(struct handshake *handshake, enum stage stage, int events, int limit_ms);
void handshake_hang_up(struct handshake *handshake);
void handshake_free(struct handshake *handshake);

/* Frees the handshake, and settles the rank. */
void handshake_become_link(struct handshake *handshake, int rank);

/* One to listen or connect with. NULL leaves its cause in errno. */
struct xdev_socket *gate_socket_new(const struct xdev_gate *gate, int family, void (*ready)(void *),
                                    void *owner);

bool gate_meets_another_user(const struct xdev_gate *gate, int fd);

/* ---- Dials (dials.c). Each step may free its dial. ---- */

/* Each leaves out `other_than`, which may be NULL. */
struct handshake *dial_to(struct xdev_gate *gate, int rank, const struct handshake *other_than);
void dials_drop(struct xdev_gate *gate, int rank, const struct handshake *other_than);

void dial_start(struct handshake *dial);
void dial_check_connected(struct handshake *dial);

/* True once the listener has shown who it is. */
bool dial_hear_identity(struct handshake *dial);
void dial_show_secret(struct handshake *dial);

/* For a dial whose time is up: gives it up, and says so, if it is still not connected. */
bool dial_times_out(struct handshake *dial);

/* ---- Visits (visits.c) ---- */

/* The listening socket's `ready`, whose owner is the gate. */
void visits_on_knock(void *owner);

/* May free the visit. */
void visit_hear_secret(struct handshake *visit);

/* ---- Events (gate.c) ---- */

/* The `ready` of a handshake's socket, whose owner is the handshake. */
void gate_on_ready(void *owner);

/* Call after anything that may have changed when a handshake is due. */
void gate_set_timer(struct xdev_gate *gate);

#endif
