/* Plays any callers and any listener against one gate, on Unix sockets of its own. A link needs the
 * right tokens, the secret goes only to a listener that has shown its identity, and each rank is
 * settled once. The input is also read as a place, which is never dialed. */
#include "fuzz.h"

#include <gate.h>
#include <greeting.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    RANKS = 4,
    OWN_RANK = 1,
    MOST_CONNECTIONS = 8,
    MOST_STEPS = 48
};

enum step {
    STEP_VISIT,
    STEP_DIAL,   /* rank, and number of places */
    STEP_ANSWER, /* a dial */
    STEP_GREET,  /* connection, rank, and which bit to spoil, where to cut and whether to give */
    STEP_WRITE,  /* connection, length, bytes */
    STEP_HANG_UP,
    STEPS
};

/* This side of one. */
struct connection {
    int fd;
    bool is_visit;
    size_t said_size, heard_size;
    struct greeting said[2], heard[3];
};

static const struct token peer_identity = {1, 2};
static const struct xdev_place any_place = {.address.ss_family = AF_UNIX,
                                            .size = sizeof(sa_family_t)};

static struct world {
    uv_loop_t loop;
    struct xdev dev;
    struct xdev_gate *gate;
    struct token secret;
    int listener;
    struct connection connections[MOST_CONNECTIONS];
    size_t count;
    struct xdev_link links[RANKS];
    bool is_dialed[RANKS], is_settled[RANKS];
} world;

/* ---- What the gate does ---- */

static bool has_shown(const struct connection *connection, size_t index, struct token token)
{
    return connection->said_size >= (index + 1) * sizeof(struct greeting) &&
           connection->said[index].protocol == connection->said[0].protocol &&
           !memcmp(&connection->said[index].token, &token, sizeof token);
}

static void listen_on(struct connection *connection)
{
    ssize_t got = recv(connection->fd, (char *)connection->heard + connection->heard_size,
                       sizeof connection->heard - connection->heard_size, MSG_DONTWAIT);

    connection->heard_size += got > 0 ? (size_t)got : 0;

    size_t greetings = connection->heard_size / sizeof(struct greeting);
    if (connection->is_visit)
        REQUIRE(greetings <= 1U + has_shown(connection, 0, world.secret));
    else
        REQUIRE(greetings <= has_shown(connection, 0, peer_identity));
    for (size_t i = 0; i < greetings; i++)
        REQUIRE(!greeting_shows(&connection->heard[i], world.secret));
}

/* A stray byte marks the connection whose other end this is. */
static struct connection *other_end_of(int fd)
{
    if (send(fd, "", 1, MSG_NOSIGNAL) < 0)
        return NULL;
    for (size_t i = 0; i < world.count; i++) {
        struct connection *connection = &world.connections[i];
        size_t before = connection->heard_size;

        listen_on(connection);
        if (connection->heard_size > before && connection->heard_size % sizeof(struct greeting))
            return connection;
    }
    break_off("a link is one of the connections");
}

static struct xdev_link *make_link(struct xdev *dev, int rank, struct xdev_socket *socket, int gift)
{
    const struct connection *connection = other_end_of(socket->fd);

    (void)dev;
    (void)gift;
    REQUIRE(rank >= 0 && rank < RANKS && rank != OWN_RANK);
    if (connection && connection->is_visit)
        REQUIRE(has_shown(connection, 0, world.secret) && connection->said[0].rank == rank);
    else if (connection)
        REQUIRE(has_shown(connection, 1, peer_identity) && world.is_dialed[rank]);
    xdev_socket_close(socket);
    world.links[rank].rank = rank;
    return &world.links[rank];
}

static void opened(struct xdev_link *link)
{
    REQUIRE(!world.is_settled[link->rank]);
    world.is_settled[link->rank] = true;
}

static void unreachable(int rank, const char *reason)
{
    REQUIRE(world.is_dialed[rank] && !world.is_settled[rank] && *reason);
    world.is_settled[rank] = true;
}

/* ---- What is done to it ---- */

static void add_connection(int fd, bool is_visit)
{
    if (fd >= 0)
        world.connections[world.count++] = (struct connection){.fd = fd, .is_visit = is_visit};
}

static void visit(void)
{
    const struct xdev_place *place = xdev_gate_place(world.gate);
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);

    REQUIRE(!connect(fd, (const struct sockaddr *)&place->address, place->size));
    add_connection(fd, true);
}

static void dial(int rank, bool twice)
{
    struct xdev_place place = {.size = sizeof place.address};
    char text[XDEV_PLACE_TEXT], address[XDEV_MAX_ADDRESS];

    if (rank == OWN_RANK || world.is_dialed[rank] || world.is_settled[rank])
        return;
    REQUIRE(!getsockname(world.listener, (struct sockaddr *)&place.address, &place.size));
    xdev_place_format(&place, text);
    snprintf(address, sizeof address, "%016x%016x%016x%016x%s/%s", 1, 2, 3, 4, text,
             twice ? text : "");
    world.is_dialed[rank] = true;
    xdev_gate_dial(world.gate, rank, address);
}

static void say(struct connection *connection, const void *bytes, size_t size, bool gives)
{
    size_t room = sizeof connection->said - connection->said_size;
    size_t kept = size < room ? size : room;
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof(int))];
    } control = {.header = {CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS}};

    memcpy(CMSG_DATA(&control.header), &(int){STDERR_FILENO}, sizeof(int));
    memcpy((char *)connection->said + connection->said_size, bytes, kept);
    connection->said_size += kept;
    sendmsg(connection->fd,
            &(struct msghdr){.msg_iov = &(struct iovec){(void *)bytes, size},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = gives ? sizeof control : 0},
            MSG_NOSIGNAL);
}

static struct greeting greeting_of(int rank, struct token token)
{
    struct hearing hearing = {.gift = -1};
    int ends[2];

    REQUIRE(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
    REQUIRE(!greeting_say(ends[0], rank, token, -1) && !greeting_hear(ends[1], &hearing));
    close(ends[0]);
    close(ends[1]);
    return hearing.greeting;
}

/* The tokens are random, so an input says how to spoil the right greeting. */
static void greet(struct connection *connection, struct input *input)
{
    struct greeting greeting =
        greeting_of((int8_t)take_byte(input), connection->is_visit ? world.secret : peer_identity);
    uint8_t *bytes = (uint8_t *)&greeting;
    size_t spoiled = take_byte(input), manner = take_byte(input);
    size_t cut = manner / 4 % sizeof greeting;

    if (spoiled < 8 * sizeof greeting)
        bytes[spoiled / 8] ^= (uint8_t)(1 << spoiled % 8);
    say(connection, bytes, cut, manner & 1);
    uv_run(&world.loop, UV_RUN_NOWAIT);
    say(connection, bytes + cut, sizeof greeting - cut, manner & 2);
}

static void use_connection(enum step step, struct input *input)
{
    struct connection *connection = &world.connections[take_byte(input) % world.count];

    if (step == STEP_GREET) {
        greet(connection, input);
    } else if (step == STEP_WRITE) {
        struct input said = take_bytes(input, take_byte(input));

        say(connection, said.bytes, said.size, false);
    } else {
        shutdown(connection->fd, take_byte(input) % 2 ? SHUT_WR : SHUT_RDWR);
    }
}

static void take_step(struct input *input)
{
    enum step step = (enum step)(take_byte(input) % STEPS);
    bool has_room = world.count < MOST_CONNECTIONS;

    if (step == STEP_DIAL) {
        uint8_t choice = take_byte(input);

        dial(choice % RANKS, choice / RANKS % 2);
    } else if (step == STEP_VISIT && has_room) {
        visit();
    } else if (step == STEP_ANSWER && has_room) {
        add_connection(accept(world.listener, NULL, NULL), false);
    } else if (step > STEP_ANSWER && world.count) {
        use_connection(step, input);
    }
    uv_run(&world.loop, UV_RUN_NOWAIT);
    for (size_t i = 0; i < world.count; i++)
        listen_on(&world.connections[i]);
}

static void open_world(void)
{
    static const struct xdev_transport transport = {.name = "test"};
    static const struct xdev_config config = {.loop = &world.loop,
                                              .rank = OWN_RANK,
                                              .size = RANKS,
                                              .connect_timeout_ms = 10,
                                              .opened = opened,
                                              .unreachable = unreachable};
    const struct xdev_gate_owner owner = {.dev = &world.dev, .gift = -1, .make_link = make_link};

    world = (struct world){.dev.transport = &transport,
                           .listener = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0)};
    REQUIRE(!bind(world.listener, (const struct sockaddr *)&any_place.address, any_place.size));
    REQUIRE(!listen(world.listener, MOST_CONNECTIONS) && !uv_loop_init(&world.loop));
    REQUIRE(xdev_gate_open(&config, owner, &any_place, &world.gate) == MPJ_OK);
    REQUIRE(sscanf(world.dev.address, "%*32c%16" SCNx64 "%16" SCNx64, &world.secret.high,
                   &world.secret.low) == 2);
}

static void close_world(void)
{
    xdev_gate_close(world.gate);
    uv_run(&world.loop, UV_RUN_NOWAIT);
    REQUIRE(!uv_loop_close(&world.loop));
    for (size_t i = 0; i < world.count; i++)
        close(world.connections[i].fd);
    close(world.listener);
}

static void check_place(const uint8_t *bytes, size_t size)
{
    char *text = text_of(bytes, size), first[XDEV_PLACE_TEXT], second[XDEV_PLACE_TEXT];
    struct xdev_place place;

    if (xdev_place_parse(text, &place)) {
        REQUIRE(place.size <= sizeof place.address);
        xdev_place_format(&place, first);
        REQUIRE(xdev_place_parse(first, &place));
        xdev_place_format(&place, second);
        REQUIRE(!strcmp(first, second));
    }
    free(text);
}

void try_input(const uint8_t *bytes, size_t size)
{
    struct input input = {bytes, size};

    check_place(bytes, size);
    open_world();
    for (int i = 0; i < MOST_STEPS && input.size; i++)
        take_step(&input);
    close_world();
}

void write_seeds(void)
{
#define GREET(connection, rank, manner) STEP_GREET, connection, rank, UINT8_MAX, manner
    static const uint8_t visited[] = {STEP_VISIT, GREET(0, 2, 0), STEP_VISIT, GREET(1, 0, 43)};
    static const uint8_t dialed[] = {STEP_DIAL,   RANKS + 2,      STEP_ANSWER,
                                     STEP_ANSWER, GREET(1, 2, 0), GREET(1, 2, 2)};
    static const uint8_t crossed[] = {STEP_DIAL,      0,          STEP_ANSWER,
                                      GREET(0, 0, 0), STEP_VISIT, GREET(1, 0, 0)};

    write_seed(visited, sizeof visited);
    write_seed(dialed, sizeof dialed);
    write_seed(crossed, sizeof crossed);
    write_text_seed("127.0.0.1:5000");
    write_text_seed("[::1]:5000");
    write_text_seed("@name");
}
