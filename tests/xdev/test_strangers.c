/* Only the job's ranks get in. The strangers are sockets of this process at the test's own
 * listeners, so unlike the rest of the suite this file knows the handshake of gate.h. */
#include "rig.h"

#include <errno.h>
#include <greeting.h>
#include <netinet/tcp.h>
#include <place.h>
#include <stdlib.h>
#include <unistd.h>
#include <xdev_tcp.h>

/* An address is an identity, a secret and a place. */
enum {
    HALF_DIGITS = 16,
    SECRET_AT = 2 * HALF_DIGITS,
    PLACE_AT = 4 * HALF_DIGITS,
    CROWD = 200,
};

static uint64_t half_at(const char *text)
{
    char digits[HALF_DIGITS + 1] = {0};

    return strtoull(memcpy(digits, text, HALF_DIGITS), NULL, 16);
}

static struct token secret_of(int rank)
{
    const char *text = ranks[rank].dev->address + SECRET_AT;

    return (struct token){half_at(text), half_at(text + HALF_DIGITS)};
}

static struct xdev_place place_of(int rank)
{
    struct xdev_place place;

    ck_assert(xdev_place_parse(ranks[rank].dev->address + PLACE_AT, &place));
    return place;
}

static int visit(int rank)
{
    struct xdev_place place = place_of(rank);
    int fd = socket(place.address.ss_family, SOCK_STREAM, 0);

    ck_assert_int_eq(connect(fd, (struct sockaddr *)&place.address, place.size), 0);
    return fd;
}

static bool has_hung_up(int fd, size_t *heard)
{
    char bytes[256];
    ssize_t got = recv(fd, bytes, sizeof bytes, MSG_DONTWAIT);

    *heard += got > 0 ? (size_t)got : 0;
    return got == 0 || (got < 0 && errno != EAGAIN);
}

/* Gives the number of bytes that came first. */
static size_t await_hang_up(int fd)
{
    size_t heard = 0;

    AWAIT(has_hung_up(fd, &heard));
    close(fd);
    return heard;
}

static void assert_turned_away(int claimed_rank, struct token token)
{
    int fd = visit(0);

    ck_assert_int_eq(greeting_say(fd, claimed_rank, token, -1), 0);
    ck_assert_uint_le(await_hang_up(fd), sizeof(struct greeting));
    ck_assert(!ranks[0].answered[0] && !ranks[0].answered[1]);
}

LOOP_TEST(a_wrong_secret_or_an_impossible_rank_is_turned_away, rig_count(STRANGERS))
{
    rig_start(_i, 2, USUAL_RING);
    struct token secret = secret_of(0);

    assert_turned_away(1, (struct token){secret.high ^ 1, secret.low});
    assert_turned_away(1, (struct token){secret.high, secret.low ^ 1});
    assert_turned_away(1, secret_of(1));
    assert_turned_away(-1, secret);
    assert_turned_away(0, secret);
    assert_turned_away(RANKS, secret);
    assert_talks_both_ways(1, 0);
    rig_stop();
}

LOOP_TEST(junk_of_any_length_is_turned_away, rig_count(STRANGERS))
{
    uint8_t junk[4 * sizeof(struct greeting)];

    rig_start(_i, 2, USUAL_RING);
    for (size_t size = 0; size <= sizeof junk; size++) {
        int fd = visit(0);

        pattern_write(junk, size, size);
        ck_assert_int_eq(send(fd, junk, size, 0), (ssize_t)size);
        if (size < sizeof(struct greeting))
            shutdown(fd, SHUT_WR);
        ck_assert_uint_le(await_hang_up(fd), sizeof(struct greeting));
    }
    ck_assert(!ranks[0].answered[1] && !ranks[0].answered[2]);
    assert_talks_both_ways(1, 0);
    rig_stop();
}

LOOP_TEST(a_silent_or_vanishing_crowd_does_not_delay_a_rank, rig_count(STRANGERS))
{
    int crowd[CROWD];
    size_t heard = 0;

    rig_start(_i, 2, USUAL_RING);
    for (int i = 0; i < CROWD; i++) {
        close(visit(0));
        rank_turn(0);
        crowd[i] = visit(0);
        rank_turn(0);
    }
    assert_talks_both_ways(1, 0);
    /* The last is still waited for, so the rank did not have to outwait it. */
    ck_assert(!has_hung_up(crowd[CROWD - 1], &heard) && !has_hung_up(crowd[CROWD - 1], &heard));
    ck_assert(!ranks[0].answered[2]);
    rig_stop();
    for (int i = 0; i < CROWD; i++)
        close(crowd[i]);
}

LOOP_TEST(a_listener_with_another_identity_hears_nothing, rig_count(STRANGERS))
{
    char address[XDEV_MAX_ADDRESS];

    rig_start(_i, 2, USUAL_RING);
    struct xdev_place place = place_of(1);
    struct sockaddr *name = (struct sockaddr *)&place.address;
    int listener = socket(name->sa_family, SOCK_STREAM | SOCK_NONBLOCK, 0), fd;

    /* It takes over the place of a rank that has gone. */
    memcpy(address, ranks[1].dev->address, sizeof address);
    rank_close(1);
    ck_assert_int_eq(bind(listener, name, place.size), 0);
    ck_assert_int_eq(listen(listener, 1), 0);
    rank_dial(0, 1, address);
    AWAIT((fd = accept(listener, NULL, NULL)) >= 0);
    ck_assert_int_eq(greeting_say(fd, 1, (struct token){1, 2}, -1), 0);
    ck_assert_uint_eq(await_hang_up(fd), 0);
    ck_assert_ptr_nonnull(strstr(ranks[0].unreachable[1], "something else listens"));
    close(listener);
    rig_stop();
}

/* The kernel does this to a dial that arrives just as its listener closes. Deferring the accept
 * makes that moment last. */
TEST(a_tcp_dial_that_is_dropped_without_a_reset_is_refused)
{
    char address[XDEV_MAX_ADDRESS];

    for (int row = 0; transport != &xdev_tcp; row++)
        rig_start(row, 0, USUAL_RING);
    rank_open(0);
    rank_open(1);

    struct xdev_place place = place_of(1);
    int listener = socket(place.address.ss_family, SOCK_STREAM, 0);
    memcpy(address, ranks[1].dev->address, sizeof address);
    rank_close(1);
    ck_assert(!setsockopt(listener, IPPROTO_TCP, TCP_DEFER_ACCEPT, &(int){60}, sizeof(int)));
    ck_assert_int_eq(bind(listener, (struct sockaddr *)&place.address, place.size), 0);
    ck_assert_int_eq(listen(listener, 1), 0);
    rank_dial(0, 1, address);
    close(listener);
    AWAIT(ranks[0].answered[1]);
    ck_assert_ptr_nonnull(strstr(ranks[0].unreachable[1], strerror(ECONNREFUSED)));
    rig_stop();
}

LOOP_TEST(a_tcp_frame_that_is_too_long_ends_the_link, 2)
{
    static const uint8_t body[XDEV_MAX_FRAME + 1];
    uint32_t length = _i ? UINT32_MAX : sizeof body;

    for (int row = 0; transport != &xdev_tcp; row++)
        rig_start(row, 0, USUAL_RING);
    rank_open(0);

    int fd = visit(0);
    ck_assert_int_eq(greeting_say(fd, 1, secret_of(0), -1), 0);
    ck_assert_int_eq(send(fd, &length, sizeof length, 0), sizeof length);
    ck_assert_int_eq(send(fd, body, sizeof body, 0), sizeof body);
    AWAIT(ranks[0].links[1]);
    await_end(ranks[0].links[1]);
    ck_assert_ptr_nonnull(strstr(ranks[0].links[1]->end_reason, "too long"));
    close(fd);
    rig_stop();
}
