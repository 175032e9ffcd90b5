/* Opens and closes a gate, and moves its handshakes on when their socket is ready or their time is
 * up. Invariant: between events, the timer is set for the handshake that is due first. */
#include "handshake.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ---- Events ---- */

static void advance(struct handshake *handshake)
{
    switch (handshake->stage) {
    case DIAL_PAUSED:
        dial_start(handshake);
        break;
    case DIAL_CONNECTING:
        dial_check_connected(handshake);
        break;
    case DIAL_AWAITS_IDENTITY:
        if (dial_hear_identity(handshake))
            dial_show_secret(handshake);
        break;
    case DIAL_AWAITS_WELCOME:
        if (dial_hear_identity(handshake))
            handshake_become_link(handshake, handshake->rank);
        break;
    case VISIT_AWAITS_SECRET:
        visit_hear_secret(handshake);
        break;
    }
}

void gate_on_ready(void *owner)
{
    struct xdev_gate *gate = ((struct handshake *)owner)->gate;

    advance(owner);
    gate_set_timer(gate);
}

static void on_timer(uv_timer_t *timer)
{
    struct xdev_gate *gate = (struct xdev_gate *)timer;
    uint64_t now = uv_now(gate->config->loop);

    LIST_EACH (node, &gate->visits)
        if (handshake_at(node)->due <= now)
            handshake_free(handshake_at(node));
    LIST_EACH (node, &gate->dials)
        if (handshake_at(node)->due <= now && !dial_times_out(handshake_at(node)))
            advance(handshake_at(node));
    gate_set_timer(gate);
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it misses that a freed handshake has left its list */
void gate_set_timer(struct xdev_gate *gate)
{
    uint64_t now = uv_now(gate->config->loop);
    uint64_t due = list_is_empty(&gate->visits) ? NEVER : handshake_at(gate->visits.next)->due;

    LIST_EACH (node, &gate->dials)
        if (handshake_at(node)->due < due)
            due = handshake_at(node)->due;
    if (due == NEVER)
        uv_timer_stop(&gate->timer);
    else
        uv_timer_start(&gate->timer, on_timer, due > now ? due - now : 0, 0);
}
/* NOLINTEND(clang-analyzer-unix.Malloc) */

/* ---- The gate itself ---- */

static bool set_options(int fd, int family, const char *interface)
{
    if (family == AF_INET6 && setsockopt(fd, IPPROTO_IPV6, IPV6_V6ONLY, &(int){0}, sizeof(int)))
        return false;
    if (interface &&
        setsockopt(fd, SOL_SOCKET, SO_BINDTODEVICE, interface, (socklen_t)strlen(interface)))
        return false;
    /* Or a fixed port would stay taken for a minute after the last job. */
    return !setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
}

static bool start_listening(struct xdev_gate *gate)
{
    struct xdev_place *place = &gate->place;
    struct sockaddr *address = (struct sockaddr *)&place->address;

    gate->listener = gate_socket_new(gate, address->sa_family, visits_on_knock, gate);
    if (!gate->listener)
        return false;

    int fd = gate->listener->fd;
    if (!set_options(fd, address->sa_family, gate->owner.interface) ||
        bind(fd, address, place->size) || listen(fd, SOMAXCONN))
        return false;
    place->size = sizeof place->address;
    if (getsockname(fd, address, &place->size))
        return false;
    xdev_socket_watch(gate->listener, UV_READABLE);
    snprintf(gate->owner.dev->address, XDEV_MAX_ADDRESS,
             "%016" PRIx64 "%016" PRIx64 "%016" PRIx64 "%016" PRIx64, gate->identity.high,
             gate->identity.low, gate->secret.high, gate->secret.low);
    xdev_gate_offer(gate, 0, place);
    return true;
}

const struct xdev_place *xdev_gate_place(const struct xdev_gate *gate)
{
    return &gate->place;
}

void xdev_gate_offer(struct xdev_gate *gate, int index, const struct xdev_place *place)
{
    char *address = gate->owner.dev->address, text[XDEV_PLACE_TEXT];
    size_t length = index ? strlen(address) : TOKENS_TEXT;

    xdev_place_format(place, text);
    if (length + 1 + strlen(text) < XDEV_MAX_ADDRESS)
        snprintf(address + length, XDEV_MAX_ADDRESS - length, "%s%s", index ? "/" : "", text);
}

int xdev_gate_open(const struct xdev_config *config, struct xdev_gate_owner owner,
                   const struct xdev_place *place, struct xdev_gate **opened)
{
    struct xdev_gate *gate = calloc(1, sizeof *gate + (size_t)config->size * sizeof(bool));

    if (!gate)
        return mpj_fail(MPJ_ENOMEM, "no memory to listen for %d ranks", config->size);
    gate->config = config;
    gate->owner = owner;
    gate->place = *place;
    gate->spare_fd = open("/", O_PATH | O_CLOEXEC);
    list_init(&gate->dials);
    list_init(&gate->visits);
    uv_timer_init(config->loop, &gate->timer);
    if (getentropy(&gate->identity, sizeof gate->identity) ||
        getentropy(&gate->secret, sizeof gate->secret) || !start_listening(gate)) {
        int error = errno;

        mpj_set_error("cannot listen for %s connections%s%s: %s", owner.dev->transport->name,
                      owner.interface ? " on the interface " : "",
                      owner.interface ? owner.interface : "", strerror(error));
        xdev_gate_close(gate);
        errno = error;
        return MPJ_ESYSTEM;
    }
    *opened = gate;
    return MPJ_OK;
}

static void on_closed(uv_handle_t *timer)
{
    free(timer);
}

void xdev_gate_close(struct xdev_gate *gate)
{
    LIST_EACH (node, &gate->dials)
        handshake_free(handshake_at(node));
    LIST_EACH (node, &gate->visits)
        handshake_free(handshake_at(node));
    xdev_socket_close(gate->listener);
    if (gate->spare_fd >= 0)
        close(gate->spare_fd);
    uv_close((uv_handle_t *)&gate->timer, on_closed);
}
