/* What dials and visits have in common.
 * Invariant: a handshake owns its socket and the gift that it has heard, until a link is made. */
#include "handshake.h"

#include <stdlib.h>
#include <unistd.h>

void handshake_enter(struct handshake *handshake, enum stage stage, int events, int limit_ms)
{
    uv_loop_t *loop = handshake->gate->config->loop;

    uv_update_time(loop);
    handshake->stage = stage;
    handshake->due = limit_ms ? uv_now(loop) + (uint64_t)limit_ms : NEVER;
    if (handshake->socket)
        xdev_socket_watch(handshake->socket, events);
}

struct handshake *handshake_new(struct xdev_gate *gate, struct list *list)
{
    struct handshake *handshake = calloc(1, sizeof *handshake);

    if (handshake) {
        handshake->gate = gate;
        handshake->hearing.gift = -1;
        list_append(list, &handshake->node);
    }
    return handshake;
}

void handshake_hang_up(struct handshake *handshake)
{
    xdev_socket_close(handshake->socket);
    handshake->socket = NULL;
    if (handshake->hearing.gift >= 0)
        close(handshake->hearing.gift);
    handshake->hearing = (struct hearing){.gift = -1};
}

void handshake_free(struct handshake *handshake)
{
    handshake->gate->visitors -= handshake->stage == VISIT_AWAITS_SECRET;
    handshake_hang_up(handshake);
    list_remove(&handshake->node);
    free(handshake->failures);
    free(handshake);
}

void handshake_become_link(struct handshake *handshake, int rank)
{
    struct xdev_gate *gate = handshake->gate;
    struct xdev_link *link =
        gate->owner.make_link(gate->owner.dev, rank, handshake->socket, handshake->hearing.gift);

    if (link)
        handshake->socket = NULL;
    handshake_free(handshake);
    gate->settled[rank] = true;
    if (link)
        gate->config->opened(link);
    else
        gate->config->unreachable(rank, mpj_last_error());
}

struct xdev_socket *gate_socket_new(const struct xdev_gate *gate, int family, void (*ready)(void *),
                                    void *owner)
{
    int fd = socket(family, SOCK_STREAM | SOCK_CLOEXEC, 0);

    if (fd >= 0 && gate->owner.prepare)
        gate->owner.prepare(fd);
    return xdev_socket_new(gate->config->loop, fd, ready, owner);
}

/* Anyone on the host can reach an abstract socket, or take over its name once it is free. */
bool gate_meets_another_user(const struct xdev_gate *gate, int fd)
{
    struct ucred peer;

    return gate->place.address.ss_family == AF_UNIX &&
           (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) ||
            peer.uid != geteuid());
}
