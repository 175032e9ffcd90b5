/* The listener's side of a handshake. A visitor may be anyone, until it has shown the secret.
 * Invariant: visits are bounded in number and in time, and stand in the order in which they end. */
#include "handshake.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    VISITOR_PATIENCE_MS = 10000,
    /* Beyond one for each rank. More push out the oldest, who tries again if it is a rank. */
    SPARE_VISITORS = 64,
};

static bool is_welcome(struct xdev_gate *gate, const struct greeting *greeting)
{
    int rank = greeting->rank;

    return greeting_shows(greeting, gate->secret) && rank >= 0 && rank < gate->config->size &&
           rank != gate->config->rank && !gate->settled[rank] &&
           (rank < gate->config->rank || !dial_to(gate, rank, NULL));
}

void visit_hear_secret(struct handshake *visit)
{
    struct xdev_gate *gate = visit->gate;
    int error = greeting_hear(visit->socket->fd, &visit->hearing);

    if (error == EAGAIN)
        return;
    if (error || !is_welcome(gate, &visit->hearing.greeting) ||
        greeting_say(visit->socket->fd, gate->config->rank, gate->identity, gate->owner.gift)) {
        handshake_free(visit);
        return;
    }

    dials_drop(gate, visit->hearing.greeting.rank, NULL);
    handshake_become_link(visit, visit->hearing.greeting.rank);
}

static void greet_visitor(struct xdev_gate *gate, int fd)
{
    if (gate->visitors >= gate->config->size + SPARE_VISITORS)
        handshake_free(handshake_at(gate->visits.next));

    struct handshake *visit = handshake_new(gate, &gate->visits);
    if (!visit) {
        close(fd);
        return;
    }
    gate->visitors++;
    visit->socket = xdev_socket_new(gate->config->loop, fd, gate_on_ready, visit);
    handshake_enter(visit, VISIT_AWAITS_SECRET, UV_READABLE, VISITOR_PATIENCE_MS);
    if (!visit->socket || gate_meets_another_user(gate, fd) ||
        greeting_say(fd, gate->config->rank, gate->identity, -1))
        handshake_free(visit);
}

/* Left in the backlog, the visitor would wait for ever and keep the loop awake. */
static void turn_visitor_away(struct xdev_gate *gate)
{
    if (gate->spare_fd >= 0)
        close(gate->spare_fd);

    int fd = accept4(gate->listener->fd, NULL, NULL, SOCK_CLOEXEC);
    if (fd >= 0)
        close(fd);
    gate->spare_fd = open("/", O_PATH | O_CLOEXEC);
}

void visits_on_knock(void *owner)
{
    struct xdev_gate *gate = owner;
    int fd = accept4(gate->listener->fd, NULL, NULL, SOCK_CLOEXEC);

    if (fd >= 0)
        greet_visitor(gate, fd);
    else if (errno == EMFILE || errno == ENFILE)
        turn_visitor_away(gate);
    gate_set_timer(gate);
}
