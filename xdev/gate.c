/* Runs the handshakes that gate.h describes.
 * Invariant: a rank has at most one dial past its identity, and none once it is settled. */
#include "gate.h"

#include "greeting.h"
#include "list.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    RETRY_MS = 10,
    VISITOR_PATIENCE_MS = 10000,
    /* Beyond one for each rank. More push out the oldest, who tries again if it is a rank. */
    SPARE_VISITORS = 64,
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

static void on_timer(uv_timer_t *timer);
static void on_ready(void *owner);

static struct handshake *handshake_at(struct list *node)
{
    return CONTAINER_OF(node, struct handshake, node);
}

/* NOLINTBEGIN(clang-analyzer-unix.Malloc): it misses that a freed handshake has left its list */
static void set_timer(struct xdev_gate *gate)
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

static void enter(struct handshake *handshake, enum stage stage, int events, int limit_ms)
{
    uv_loop_t *loop = handshake->gate->config->loop;

    uv_update_time(loop);
    handshake->stage = stage;
    handshake->due = limit_ms ? uv_now(loop) + (uint64_t)limit_ms : NEVER;
    if (handshake->socket)
        xdev_socket_watch(handshake->socket, events);
}

static struct handshake *handshake_new(struct xdev_gate *gate, struct list *list)
{
    struct handshake *handshake = calloc(1, sizeof *handshake);

    if (handshake) {
        handshake->gate = gate;
        handshake->hearing.gift = -1;
        list_append(list, &handshake->node);
    }
    return handshake;
}

static void hang_up(struct handshake *handshake)
{
    xdev_socket_close(handshake->socket);
    handshake->socket = NULL;
    if (handshake->hearing.gift >= 0)
        close(handshake->hearing.gift);
    handshake->hearing = (struct hearing){.gift = -1};
}

static void handshake_free(struct handshake *handshake)
{
    handshake->gate->visitors -= handshake->stage == VISIT_AWAITS_SECRET;
    hang_up(handshake);
    list_remove(&handshake->node);
    free(handshake->failures);
    free(handshake);
}

static void become_link(struct handshake *handshake, int rank)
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

/* Anyone on the host can reach an abstract socket, or take over its name once it is free. */
static bool is_another_user(const struct xdev_gate *gate, int fd)
{
    struct ucred peer;

    return gate->place.address.ss_family == AF_UNIX &&
           (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) ||
            peer.uid != geteuid());
}

/* ---- Dialing ---- */

static struct handshake *dial_to(struct xdev_gate *gate, int rank,
                                 const struct handshake *other_than)
{
    LIST_EACH (node, &gate->dials)
        if (handshake_at(node)->rank == rank && handshake_at(node) != other_than)
            return handshake_at(node);
    return NULL;
}

static void drop_dials_to(struct xdev_gate *gate, int rank, const struct handshake *other_than)
{
    LIST_EACH (node, &gate->dials)
        if (handshake_at(node)->rank == rank && handshake_at(node) != other_than)
            handshake_free(handshake_at(node));
}

static void report_unreachable(struct xdev_gate *gate, int rank, const char *reason)
{
    gate->settled[rank] = true;
    gate->config->unreachable(rank, reason);
}

/* Its story passes to another dial to the same rank, and the last one tells them all. */
static void give_up(struct handshake *dial, const char *cause)
{
    struct xdev_gate *gate = dial->gate;
    int rank = dial->rank;
    struct handshake *heir = dial_to(gate, rank, dial);
    char place[XDEV_PLACE_TEXT], story[1024];

    xdev_place_format(&dial->place, place);
    snprintf(story, sizeof story, "%s%s%s %s: %s%s", heir && heir->failures ? heir->failures : "",
             dial->failures ? dial->failures : "", gate->owner.dev->transport->name, place, cause,
             heir ? "; " : "");
    handshake_free(dial);
    if (heir) {
        free(heir->failures);
        heir->failures = strdup(story);
    } else {
        report_unreachable(gate, rank, story);
    }
}

static void give_up_for_errno(struct handshake *dial, int error)
{
    struct rlimit limit;
    char cause[96];

    if (error == EMFILE && !getrlimit(RLIMIT_NOFILE, &limit))
        snprintf(cause, sizeof cause,
                 "this rank has reached its limit of %zu open files (ulimit -n)",
                 (size_t)limit.rlim_cur);
    else
        snprintf(cause, sizeof cause, "%s", strerror(error));
    give_up(dial, cause);
}

static void dial_failed(struct handshake *dial, int error)
{
    bool may_pass =
        error == EAGAIN || error == ECONNRESET || error == EPIPE || error == ETOOMANYREFS;

    dial->paused_ms += RETRY_MS;
    if (!may_pass || dial->paused_ms > dial->gate->config->connect_timeout_ms) {
        give_up_for_errno(dial, error);
        return;
    }
    hang_up(dial);
    enter(dial, DIAL_PAUSED, 0, RETRY_MS);
}

static void start_dial(struct handshake *dial)
{
    const struct xdev_config *config = dial->gate->config;
    int fd = socket(dial->place.address.ss_family, SOCK_STREAM | SOCK_CLOEXEC, 0);

    dial->socket = xdev_socket_new(config->loop, fd, on_ready, dial);
    if (dial->socket && (!connect(fd, (struct sockaddr *)&dial->place.address, dial->place.size) ||
                         errno == EINPROGRESS))
        enter(dial, DIAL_CONNECTING, UV_WRITABLE, config->connect_timeout_ms);
    else
        dial_failed(dial, errno);
}

static int socket_error(int fd)
{
    int error;

    return getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &(socklen_t){sizeof error}) ? errno : error;
}

static bool is_connected(int fd)
{
    struct sockaddr_storage address;

    return !getpeername(fd, (struct sockaddr *)&address, &(socklen_t){sizeof address});
}

static void check_connected(struct handshake *dial)
{
    const struct xdev_config *config = dial->gate->config;
    int error = socket_error(dial->socket->fd);

    if (error) {
        dial_failed(dial, error);
        return;
    }
    /* From here on only its host must answer: a listener that does not is busy or stopped. */
    if (config->spans_hosts && dial->place.address.ss_family != AF_UNIX)
        xdev_socket_keep_alive(dial->socket, config->silence_seconds, true);
    enter(dial, DIAL_AWAITS_IDENTITY, UV_READABLE, 0);
}

/* True once the listener has shown who it is. Otherwise the dial may be gone. */
static bool hear_identity(struct handshake *dial)
{
    int error = greeting_hear(dial->socket->fd, &dial->hearing);

    if (error == EAGAIN)
        return false;
    if (error) {
        dial_failed(dial, error);
        return false;
    }
    if (!greeting_shows(&dial->hearing.greeting, dial->identity) ||
        is_another_user(dial->gate, dial->socket->fd)) {
        give_up(dial, "something else listens there");
        return false;
    }
    return true;
}

static void show_secret(struct handshake *dial)
{
    struct xdev_gate *gate = dial->gate;
    int error = greeting_say(dial->socket->fd, gate->config->rank, dial->secret, gate->owner.gift);

    drop_dials_to(gate, dial->rank, dial);
    if (error)
        dial_failed(dial, error);
    else
        enter(dial, DIAL_AWAITS_WELCOME, UV_READABLE, 0);
}

static uint64_t parse_half(const char *text)
{
    char digits[TOKEN_DIGITS / 2 + 1] = {0};

    memcpy(digits, text, TOKEN_DIGITS / 2);
    return strtoull(digits, NULL, 16);
}

static struct token parse_token(const char *text)
{
    return (struct token){parse_half(text), parse_half(text + TOKEN_DIGITS / 2)};
}

/* False if the place cannot be read, or memory is short. */
static bool add_dial(struct xdev_gate *gate, int rank, const char *address, const char *text)
{
    struct xdev_place place;
    struct handshake *dial =
        xdev_place_parse(text, &place) ? handshake_new(gate, &gate->dials) : NULL;

    if (!dial)
        return false;
    dial->rank = rank;
    dial->place = place;
    dial->identity = parse_token(address);
    dial->secret = parse_token(address + TOKEN_DIGITS);
    dial->due = NEVER;
    return true;
}

void xdev_gate_dial(struct xdev_gate *gate, int rank, const char *address)
{
    char text[XDEV_MAX_ADDRESS], *places = strlen(address) > TOKENS_TEXT ? text : NULL;
    bool any = false;

    if (places)
        snprintf(text, sizeof text, "%s", address + TOKENS_TEXT);
    while (places)
        any |= add_dial(gate, rank, address, strsep(&places, "/"));
    if (!any)
        report_unreachable(gate, rank, "its address is malformed, or memory is short");
    /* Only now, so that one that fails at once does not take itself for the last. */
    LIST_EACH (node, &gate->dials)
        if (handshake_at(node)->rank == rank)
            start_dial(handshake_at(node));
    set_timer(gate);
}

/* ---- Being dialed ---- */

static bool is_welcome(struct xdev_gate *gate, const struct greeting *greeting)
{
    int rank = greeting->rank;

    return greeting_shows(greeting, gate->secret) && rank >= 0 && rank < gate->config->size &&
           rank != gate->config->rank && !gate->settled[rank] &&
           (rank < gate->config->rank || !dial_to(gate, rank, NULL));
}

static void hear_secret(struct handshake *visit)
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

    drop_dials_to(gate, visit->hearing.greeting.rank, NULL);
    become_link(visit, visit->hearing.greeting.rank);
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
    visit->socket = xdev_socket_new(gate->config->loop, fd, on_ready, visit);
    enter(visit, VISIT_AWAITS_SECRET, UV_READABLE, VISITOR_PATIENCE_MS);
    if (!visit->socket || is_another_user(gate, fd) ||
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

static void on_visitor(void *owner)
{
    struct xdev_gate *gate = owner;
    int fd = accept4(gate->listener->fd, NULL, NULL, SOCK_CLOEXEC);

    if (fd >= 0)
        greet_visitor(gate, fd);
    else if (errno == EMFILE || errno == ENFILE)
        turn_visitor_away(gate);
    set_timer(gate);
}

/* ---- Events ---- */

static void advance(struct handshake *handshake)
{
    switch (handshake->stage) {
    case DIAL_PAUSED:
        start_dial(handshake);
        break;
    case DIAL_CONNECTING:
        check_connected(handshake);
        break;
    case DIAL_AWAITS_IDENTITY:
        if (hear_identity(handshake))
            show_secret(handshake);
        break;
    case DIAL_AWAITS_WELCOME:
        if (hear_identity(handshake))
            become_link(handshake, handshake->rank);
        break;
    case VISIT_AWAITS_SECRET:
        hear_secret(handshake);
        break;
    }
}

static void on_ready(void *owner)
{
    struct xdev_gate *gate = ((struct handshake *)owner)->gate;

    advance(owner);
    set_timer(gate);
}

static void on_timer(uv_timer_t *timer)
{
    struct xdev_gate *gate = (struct xdev_gate *)timer;
    uint64_t now = uv_now(gate->config->loop);

    LIST_EACH (node, &gate->visits)
        if (handshake_at(node)->due <= now)
            handshake_free(handshake_at(node));
    LIST_EACH (node, &gate->dials) {
        struct handshake *dial = handshake_at(node);

        if (dial->due > now)
            continue;
        if (dial->stage == DIAL_CONNECTING && !is_connected(dial->socket->fd))
            give_up(dial, strerror(ETIMEDOUT));
        else
            advance(dial);
    }
    set_timer(gate);
}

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
    int fd = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);

    gate->listener = xdev_socket_new(gate->config->loop, fd, on_visitor, gate);
    if (!gate->listener || !set_options(fd, address->sa_family, gate->owner.interface) ||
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
