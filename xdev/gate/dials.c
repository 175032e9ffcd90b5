/* The dialer's side of a handshake, with one dial for each of a peer's places.
 * Invariant: a rank is reported unreachable by the last of its dials to fail, with all the causes.
 */
#include "handshake.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum {
    RETRY_MS = 10
};

struct handshake *dial_to(struct xdev_gate *gate, int rank, const struct handshake *other_than)
{
    LIST_EACH (node, &gate->dials)
        if (handshake_at(node)->rank == rank && handshake_at(node) != other_than)
            return handshake_at(node);
    return NULL;
}

void dials_drop(struct xdev_gate *gate, int rank, const struct handshake *other_than)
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
    handshake_hang_up(dial);
    handshake_enter(dial, DIAL_PAUSED, 0, RETRY_MS);
}

void dial_start(struct handshake *dial)
{
    const struct xdev_config *config = dial->gate->config;

    dial->socket = gate_socket_new(dial->gate, dial->place.address.ss_family, gate_on_ready, dial);
    if (dial->socket &&
        (!connect(dial->socket->fd, (struct sockaddr *)&dial->place.address, dial->place.size) ||
         errno == EINPROGRESS))
        handshake_enter(dial, DIAL_CONNECTING, UV_WRITABLE, config->connect_timeout_ms);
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

bool dial_times_out(struct handshake *dial)
{
    if (dial->stage != DIAL_CONNECTING || is_connected(dial->socket->fd))
        return false;
    give_up(dial, strerror(ETIMEDOUT));
    return true;
}

void dial_check_connected(struct handshake *dial)
{
    const struct xdev_config *config = dial->gate->config;
    int error = socket_error(dial->socket->fd);

    if (error) {
        dial_failed(dial, error);
        return;
    }
    /* From here on only its host must answer: a listener that does not is busy or stopped. One that
     * closed just as this dial came may have dropped it with no reset, which only a probe shows. */
    if (dial->place.address.ss_family != AF_UNIX)
        xdev_socket_keep_alive(dial->socket, config->silence_seconds, true);
    handshake_enter(dial, DIAL_AWAITS_IDENTITY, UV_READABLE, 0);
}

bool dial_hear_identity(struct handshake *dial)
{
    int error = greeting_hear(dial->socket->fd, &dial->hearing);

    if (error == EAGAIN)
        return false;
    if (error) {
        dial_failed(dial, error);
        return false;
    }
    if (!greeting_shows(&dial->hearing.greeting, dial->identity) ||
        gate_meets_another_user(dial->gate, dial->socket->fd)) {
        give_up(dial, "something else listens there");
        return false;
    }
    return true;
}

void dial_show_secret(struct handshake *dial)
{
    struct xdev_gate *gate = dial->gate;
    int error = greeting_say(dial->socket->fd, gate->config->rank, dial->secret, gate->owner.gift);

    dials_drop(gate, dial->rank, dial);
    if (error)
        dial_failed(dial, error);
    else
        handshake_enter(dial, DIAL_AWAITS_WELCOME, UV_READABLE, 0);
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
            dial_start(handshake_at(node));
    gate_set_timer(gate);
}
