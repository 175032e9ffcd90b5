/* The transport from a rank to itself, so that such messages need no protocol of their own. Its
 * writer is its reader, so nobody ever needs waking. */
#include "frame_queue.h"
#include "xdev.h"

#include <stdlib.h>

struct self {
    struct xdev dev;
    struct xdev_link link;
    const struct xdev_config *config;
    struct frame_queue queue;
};

static struct frame_queue *queue_of(struct xdev_link *link)
{
    return &((struct self *)link->dev)->queue;
}

static int self_open(const struct xdev_config *config, struct xdev **dev)
{
    struct self *self = calloc(1, sizeof *self);

    if (!self)
        return mpj_fail(MPJ_ENOMEM, "no memory for a rank's link to itself");
    self->dev.transport = &xdev_self;
    self->config = config;
    *dev = &self->dev;
    return MPJ_OK;
}

static void self_close(struct xdev *dev)
{
    free(dev);
}

static void self_connect(struct xdev *dev, int rank, const char *address)
{
    struct self *self = (struct self *)dev;

    (void)address;
    self->link = (struct xdev_link){.transport = &xdev_self, .dev = dev, .rank = rank};
    self->config->opened(&self->link);
}

static void self_shut_down(struct xdev_link *link)
{
    link->end_reason = "it closed the connection";
}

static void *self_reserve(struct xdev_link *link, size_t size)
{
    return frame_queue_reserve(queue_of(link), size);
}

static void self_publish(struct xdev_link *link, size_t size, bool more)
{
    (void)more;
    frame_queue_publish(queue_of(link), size);
}

static void self_flush(struct xdev *dev)
{
    (void)dev;
}

static int self_peek(struct xdev_link *link, struct xdev_frame *frame, enum xdev_look look)
{
    (void)look;
    if (frame_queue_peek(queue_of(link), frame))
        return XDEV_FRAME;
    return link->end_reason ? XDEV_ENDED : XDEV_NOTHING;
}

static void self_consume(struct xdev_link *link)
{
    frame_queue_consume(queue_of(link));
}

static void self_arm(struct xdev *dev, enum xdev_bells bells)
{
    (void)dev, (void)bells;
}

static bool self_copy(struct xdev_link *link, enum xdev_direction direction, void *here,
                      uint64_t there, size_t size)
{
    void *other = (void *)(uintptr_t)there;

    (void)link;
    if (size)
        memmove(direction == XDEV_TO_PEER ? other : here, direction == XDEV_TO_PEER ? here : other,
                size);
    return true;
}

const struct xdev_transport xdev_self = {
    .name = "self",
    .piece = 16 * 1024,
    .eager_limit = 16 * 1024,
    .trusted = true,
    .open = self_open,
    .close = self_close,
    .connect = self_connect,
    .shut_down = self_shut_down,
    .close_link = self_shut_down,
    .reserve = self_reserve,
    .publish = self_publish,
    .flush = self_flush,
    .peek = self_peek,
    .consume = self_consume,
    .arm = self_arm,
    .copy = self_copy,
};
