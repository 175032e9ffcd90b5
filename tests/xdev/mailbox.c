/* The worked example of docs/transports.md: a transport between ranks that share one thread, each
 * with a loop of its own. A writer puts frames straight into the reader's queue, and rings a bell.
 * Invariant: a pair of links lasts until both are closed, so each can always look at the other. */
#include "mailbox.h"

#include <errno.h>
#include <frame_queue.h>
#include <list.h>
#include <socket.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/eventfd.h>

struct mailbox {
    struct xdev base;
    const struct xdev_config *config;
    struct list in_directory;
    struct list arrivals; /* links that other ranks made, and that this one has yet to hear of */
    struct xdev_socket *bell;
    enum xdev_bells armed;
};

struct link {
    struct xdev_link base;
    struct link *other;
    struct list in_arrivals;
    bool shut_down, closed;
    struct frame_queue incoming;
};

static struct list directory = LIST_INIT(directory);

/* ---- The bell, which is what a sleeping rank's loop watches ---- */

static void ring(const struct mailbox *box)
{
    eventfd_write(box->bell->fd, 1);
}

static void wake_peer(const struct link *link, enum xdev_bells if_armed_for)
{
    const struct mailbox *peer = (struct mailbox *)link->other->base.dev;

    if (!link->other->closed && peer->armed >= if_armed_for)
        ring(peer);
}

static void answer_bell(void *owner)
{
    struct mailbox *box = owner;

    eventfd_read(box->bell->fd, &(eventfd_t){0});
    LIST_EACH (node, &box->arrivals) {
        list_remove(node);
        box->config->opened(&CONTAINER_OF(node, struct link, in_arrivals)->base);
    }
}

static void mailbox_arm(struct xdev *dev, enum xdev_bells bells)
{
    ((struct mailbox *)dev)->armed = bells;
}

/* ---- Frames ---- */

static void *mailbox_reserve(struct xdev_link *base, size_t size)
{
    return frame_queue_reserve(&((struct link *)base)->other->incoming, size);
}

static void mailbox_publish(struct xdev_link *base, size_t size, bool more)
{
    struct link *link = (struct link *)base;

    (void)more;
    frame_queue_publish(&link->other->incoming, size);
    wake_peer(link, XDEV_ON_FRAME);
}

/* Nothing is ever held back. */
static void mailbox_flush(struct xdev *dev)
{
    (void)dev;
}

static int mailbox_peek(struct xdev_link *base, struct xdev_frame *frame, enum xdev_look look)
{
    struct link *link = (struct link *)base;

    (void)look;
    if (frame_queue_peek(&link->incoming, frame))
        return XDEV_FRAME;
    if (!link->other->shut_down)
        return XDEV_NOTHING;
    base->end_reason = "it closed its mailbox";
    return XDEV_ENDED;
}

static void mailbox_consume(struct xdev_link *base)
{
    struct link *link = (struct link *)base;

    frame_queue_consume(&link->incoming);
    wake_peer(link, XDEV_ON_FRAME_OR_ROOM);
}

/* ---- Links ---- */

static struct mailbox *look_up(int rank, const char *address)
{
    LIST_EACH (node, &directory) {
        struct mailbox *box = CONTAINER_OF(node, struct mailbox, in_directory);

        if (box->config->rank == rank && strcmp(box->base.address, address) == 0)
            return box;
    }
    return NULL;
}

static bool has_arrival_from(struct mailbox *box, int rank)
{
    LIST_EACH (node, &box->arrivals)
        if (CONTAINER_OF(node, struct link, in_arrivals)->base.rank == rank)
            return true;
    return false;
}

static void link_init(struct link *link, struct mailbox *box, int rank, struct link *other)
{
    link->base = (struct xdev_link){.transport = &xdev_mailbox, .dev = &box->base, .rank = rank};
    link->other = other;
}

/* The dialer hears of its link now, and the peer from its own loop. */
static void join(struct mailbox *box, struct mailbox *peer, struct link pair[2])
{
    link_init(&pair[0], box, peer->config->rank, &pair[1]);
    link_init(&pair[1], peer, box->config->rank, &pair[0]);
    list_append(&peer->arrivals, &pair[1].in_arrivals);
    ring(peer);
    box->config->opened(&pair[0].base);
}

static void mailbox_connect(struct xdev *dev, int rank, const char *address)
{
    struct mailbox *box = (struct mailbox *)dev, *peer = look_up(rank, address);
    struct link *pair;

    if (has_arrival_from(box, rank))
        return; /* The dials crossed, and the peer's link serves both. */
    if (!peer)
        box->config->unreachable(rank, "no mailbox has that address");
    else if (!(pair = calloc(2, sizeof *pair)))
        box->config->unreachable(rank, "there is no memory for a link");
    else
        join(box, peer, pair);
}

static void mailbox_shut_down(struct xdev_link *base)
{
    struct link *link = (struct link *)base;

    link->shut_down = true;
    wake_peer(link, XDEV_SILENT);
}

static void mailbox_close_link(struct xdev_link *base)
{
    struct link *link = (struct link *)base;

    mailbox_shut_down(base);
    link->closed = true;
    if (link->other->closed)
        free(link < link->other ? link : link->other);
}

/* ---- The device ---- */

static int mailbox_open(const struct xdev_config *config, struct xdev **dev)
{
    static unsigned serial; /* so that the address of a rank that has gone leads nowhere */
    struct mailbox *box = calloc(1, sizeof *box);

    if (!box)
        return mpj_fail(MPJ_ENOMEM, "there is no memory for a mailbox");
    box->bell =
        xdev_socket_new(config->loop, eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), answer_bell, box);
    if (!box->bell) {
        free(box);
        return mpj_fail(MPJ_ESYSTEM, "cannot make a mailbox's bell: %s", strerror(errno));
    }
    xdev_socket_watch(box->bell, UV_READABLE);
    box->base.transport = &xdev_mailbox;
    snprintf(box->base.address, sizeof box->base.address, "mailbox-%u", serial++);
    box->config = config;
    list_init(&box->arrivals);
    list_append(&directory, &box->in_directory);
    *dev = &box->base;
    return MPJ_OK;
}

static void mailbox_close(struct xdev *dev)
{
    struct mailbox *box = (struct mailbox *)dev;

    LIST_EACH (node, &box->arrivals)
        mailbox_close_link(&CONTAINER_OF(node, struct link, in_arrivals)->base);
    list_remove(&box->in_directory);
    xdev_socket_close(box->bell);
    free(box);
}

const struct xdev_transport xdev_mailbox = {
    .name = "mailbox",
    .piece = XDEV_MAX_FRAME / 2,
    .eager_limit = XDEV_MAX_FRAME,
    .open = mailbox_open,
    .close = mailbox_close,
    .connect = mailbox_connect,
    .shut_down = mailbox_shut_down,
    .close_link = mailbox_close_link,
    .reserve = mailbox_reserve,
    .publish = mailbox_publish,
    .flush = mailbox_flush,
    .peek = mailbox_peek,
    .consume = mailbox_consume,
    .arm = mailbox_arm,
};
