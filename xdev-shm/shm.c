/* Carries frames through single-writer rings in shared memory. The socket over which two ranks
 * traded their segments stays open as their doorbell, and as the notice of either one's end.
 *
 * No wake-up is lost: a sleeper stores its doorbell, fences, and looks at the rings; its peer
 * stores to a ring, fences, and looks at the doorbell. The peer's fence is put off until
 * shm_flush, since one for each frame would wait for a cache line each time. A look without the
 * fence comes first, and wakes everyone but a rank that is falling asleep at that instant. */
#include "xdev_shm.h"

#include "bulk.h"
#include "reach.h"
#include "segment.h"

#include <gate.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    BELL_FRAME = XDEV_ON_FRAME,
    BELL_ROOM = XDEV_ON_FRAME_OR_ROOM & ~XDEV_ON_FRAME,
    ONE_ARMING = XDEV_ON_FRAME_OR_ROOM + 1,
    BATCHES_PER_RING = 4,
};

struct shm {
    struct xdev dev;
    const struct xdev_config *config;
    struct xdev_gate *gate;
    struct segment segment;
    int segment_fd;
    struct bulk bulk;
    struct list links;
    uint64_t armings;
};

struct shm_link {
    struct xdev_link link;

    struct slot *out;   /* this rank's ring to the peer */
    uint32_t out_mask;  /* its slots, less one */
    uint32_t written;   /* frames published in it */
    uint32_t out_limit; /* `written` may reach this, by the last reading of the peer's position */
    uint32_t reserved;  /* the bulk offset of the frame being written */

    const struct slot *in; /* the peer's ring to this rank */
    uint32_t in_mask;
    uint32_t batch_mask;
    uint32_t read;
    struct read_position *position; /* where the peer sees `read`, a little late */

    struct segment peer;
    uint64_t rung; /* the peer's doorbell as last rung: once for each arming is enough */
    uint32_t flushed_written, flushed_read;
    bool hung_up;
    struct xdev_socket *socket;
    struct bulk_user bulk;
    struct reach reach;
    struct list node;
};

static struct shm *shm_of(const struct shm_link *link)
{
    return (struct shm *)link->link.dev;
}

/* ---- The doorbell ---- */

__attribute__((cold)) static void ring(struct shm_link *link, uint64_t doorbell)
{
    if (doorbell == link->rung)
        return;
    link->rung = doorbell;
    /* If this fails, the socket is already full of rings, or the peer has gone. */
    send(link->socket->fd, "", 1, MSG_NOSIGNAL);
}

static void ring_if_armed(struct shm_link *link, uint64_t bells)
{
    uint64_t doorbell = atomic_load_explicit(&link->peer.header->doorbell, memory_order_relaxed);

    if (doorbell & bells)
        ring(link, doorbell);
}

static void shm_flush(struct xdev *dev)
{
    /* Pairs with the fence in shm_arm: the peer sees our stores, or we see its doorbell. */
    atomic_thread_fence(memory_order_seq_cst);
    LIST_EACH (node, &((struct shm *)dev)->links) {
        struct shm_link *link = CONTAINER_OF(node, struct shm_link, node);

        if (link->written != link->flushed_written)
            ring_if_armed(link, BELL_FRAME);
        if (link->read != link->flushed_read)
            ring_if_armed(link, BELL_ROOM);
        link->flushed_written = link->written;
        link->flushed_read = link->read;
    }
}

static void shm_arm(struct xdev *dev, enum xdev_bells bells)
{
    struct shm *shm = (struct shm *)dev;

    shm->armings += ONE_ARMING;
    atomic_store_explicit(&shm->segment.header->doorbell, shm->armings | bells,
                          memory_order_relaxed);
    /* Pairs with the fence in shm_flush. */
    atomic_thread_fence(memory_order_seq_cst);
}

static void on_doorbell(void *owner)
{
    struct shm_link *link = owner;
    char rings[256];
    ssize_t got = recv(link->socket->fd, rings, sizeof rings, 0);

    if (got == 0 || (got < 0 && !xdev_socket_would_block()) || link->socket->failed) {
        link->hung_up = true;
        xdev_socket_watch(link->socket, 0);
    }
}

/* ---- Writing ---- */

static bool ring_has_room(struct shm_link *link)
{
    if (link->written != link->out_limit)
        return true;
    /* Acquire: pairs with the release in shm_consume, so the reader is done with the slots. */
    link->out_limit =
        atomic_load_explicit(&link->bulk.read->frames, memory_order_acquire) + link->out_mask + 1;
    return link->written != link->out_limit;
}

__attribute__((noinline)) static void *reserve_bulk(struct shm_link *link, size_t size)
{
    struct shm *shm = shm_of(link);

    if (!bulk_take(&shm->bulk, &link->bulk, size, link->written + 1, &link->reserved))
        return NULL;
    return shm->segment.bulk + link->reserved;
}

static void *shm_reserve(struct xdev_link *base, size_t size)
{
    struct shm_link *link = (struct shm_link *)base;

    if (!ring_has_room(link))
        return NULL;
    if (size > SLOT_PAYLOAD)
        return reserve_bulk(link, size);
    return link->out[link->written & link->out_mask].payload;
}

static void shm_publish(struct xdev_link *base, size_t size, bool more)
{
    struct shm_link *link = (struct shm_link *)base;
    struct slot *slot = &link->out[link->written++ & link->out_mask];

    (void)more;
    if (size > SLOT_PAYLOAD)
        slot->bulk_offset = link->reserved;
    slot->size = (uint32_t)size;
    /* Release: pairs with the acquire in shm_peek, which then sees the frame. */
    atomic_store_explicit(&slot->sequence, link->written, memory_order_release);
    ring_if_armed(link, BELL_FRAME);
}

static void shm_shut_down(struct xdev_link *base)
{
    shutdown(((struct shm_link *)base)->socket->fd, SHUT_WR);
}

/* ---- Reading ---- */

static int shm_peek(struct xdev_link *base, struct xdev_frame *frame, bool insist)
{
    struct shm_link *link = (struct shm_link *)base;
    const struct slot *slot = &link->in[link->read & link->in_mask];

    (void)insist;
    /* Acquire: pairs with the release in shm_publish. */
    if (atomic_load_explicit(&slot->sequence, memory_order_acquire) != link->read + 1) {
        if (!link->hung_up)
            return XDEV_NOTHING;
        base->end_reason = "it closed the connection";
        return XDEV_ENDED;
    }
    frame->size = slot->size;
    frame->bytes = frame->size > SLOT_PAYLOAD ? link->peer.bulk + slot->bulk_offset : slot->payload;
    return XDEV_FRAME;
}

/* Slots go back in batches, so that a writer which waits for them does not take the position's
 * cache line after every frame. It waits only on a full ring, which holds several batches. Bulk
 * space has no such floor, and goes back at once. */
static void shm_consume(struct xdev_link *base)
{
    struct shm_link *link = (struct shm_link *)base;
    bool was_bulk = link->in[link->read++ & link->in_mask].size > SLOT_PAYLOAD;

    if (!was_bulk && (link->read & link->batch_mask))
        return;
    /* Release: pairs with the acquires in ring_has_room and bulk.c. */
    atomic_store_explicit(&link->position->frames, link->read, memory_order_release);
    ring_if_armed(link, BELL_ROOM);
}

/* ---- Beyond frames ---- */

static bool shm_copy(struct xdev_link *base, enum xdev_direction direction, void *here,
                     uint64_t there, size_t size)
{
    return reach_copy(&((struct shm_link *)base)->reach, direction, here, there, size);
}

static struct xdev_space shm_space(struct xdev *dev, struct xdev_link *link)
{
    return link ? ((struct shm_link *)link)->peer.space : ((struct shm *)dev)->segment.space;
}

/* ---- Links and the device ---- */

static void find_rings(struct shm_link *link, const struct segment *own, int own_rank)
{
    link->out = segment_ring(own, link->link.rank);
    link->out_mask = (uint32_t)own->header->ring_slots - 1;
    link->bulk.read = &link->peer.positions[own_rank];
    link->in = segment_ring(&link->peer, own_rank);
    link->in_mask = (uint32_t)link->peer.header->ring_slots - 1;
    link->batch_mask = link->in_mask / BATCHES_PER_RING;
    link->position = &own->positions[link->link.rank];
}

static struct xdev_link *make_link(struct xdev *dev, int rank, struct xdev_socket *socket, int gift)
{
    struct shm *shm = (struct shm *)dev;
    struct shm_link *link = calloc(1, sizeof *link);

    if (!link) {
        mpj_set_error("no memory for a shared-memory link");
        return NULL;
    }
    if (segment_map(gift, shm->config->size, &link->peer)) {
        free(link);
        return NULL;
    }
    link->link = (struct xdev_link){.transport = &xdev_shm, .dev = dev, .rank = rank};
    find_rings(link, &shm->segment, shm->config->rank);
    link->reach = reach_new(socket->fd, link->peer.header);
    link->socket = socket;
    socket->ready = on_doorbell;
    socket->owner = link;
    list_append(&shm->links, &link->node);
    return &link->link;
}

static void shm_close_link(struct xdev_link *base)
{
    struct shm_link *link = (struct shm_link *)base;

    bulk_leave(&shm_of(link)->bulk, &link->bulk);
    list_remove(&link->node);
    xdev_socket_close(link->socket);
    xdev_mapping_release(link->peer.space.mapping);
    free(link);
}

static void shm_connect(struct xdev *dev, int rank, const char *address)
{
    xdev_gate_dial(((struct shm *)dev)->gate, rank, address);
}

static void shm_close(struct xdev *dev)
{
    struct shm *shm = (struct shm *)dev;

    if (shm->gate)
        xdev_gate_close(shm->gate);
    xdev_mapping_release(shm->segment.space.mapping);
    close(shm->segment_fd);
    free(shm);
}

static int shm_start(const struct xdev_config *config, struct xdev **dev)
{
    /* Bound with no name, a Unix socket is given an abstract one. */
    const struct xdev_place unnamed = {.address.ss_family = AF_UNIX, .size = sizeof(sa_family_t)};
    struct shm *shm = calloc(1, sizeof *shm);

    if (!shm)
        return mpj_fail(MPJ_ENOMEM, "no memory for the shared-memory transport");

    int result = segment_create(config, &shm->segment, &shm->segment_fd);
    if (result) {
        free(shm);
        return result;
    }
    shm->dev.transport = &xdev_shm;
    shm->config = config;
    bulk_init(&shm->bulk);
    list_init(&shm->links);
    reach_allow(config->launcher);
    result = xdev_gate_open(config, (struct xdev_gate_owner){&shm->dev, shm->segment_fd, make_link},
                            &unnamed, &shm->gate);
    if (result)
        shm_close(&shm->dev);
    else
        *dev = &shm->dev;
    return result;
}

const struct xdev_transport xdev_shm = {
    .name = "shm",
    .piece = 8 * 1024,
    .eager_limit = 256 * 1024,
    .trusted = true,
    .open = shm_start,
    .close = shm_close,
    .connect = shm_connect,
    .shut_down = shm_shut_down,
    .close_link = shm_close_link,
    .reserve = shm_reserve,
    .publish = shm_publish,
    .flush = shm_flush,
    .peek = shm_peek,
    .consume = shm_consume,
    .arm = shm_arm,
    .copy = shm_copy,
    .space = shm_space,
    /* No bulk entries: frames already lie where the reader can see them. */
};
