/* The shared-memory transport. Two ranks trade their segments over a Unix socket, which stays open
 * as their doorbell and as the notice of either one's end. */
#include "xdev_shm.h"

#include "doorbell.h"
#include "link.h"

#include <stdlib.h>
#include <unistd.h>

static void shm_shut_down(struct xdev_link *base)
{
    struct shm_link *link = (struct shm_link *)base;

    link->is_shut_down = true;
    atomic_store(&link->position->has_left, true);
    shutdown(link->socket->fd, SHUT_WR);
}

static bool shm_copy(struct xdev_link *base, enum xdev_direction direction, void *here,
                     uint64_t there, size_t size)
{
    struct shm_link *link = (struct shm_link *)base;

    /* A peer that has left the link has given the memory back to its program. */
    return !atomic_load(&link->bulk.read->has_left) &&
           reach_copy(&link->reach, direction, here, there, size) &&
           (direction == XDEV_TO_PEER || !atomic_load(&link->bulk.read->has_left));
}

static struct xdev_space shm_space(struct xdev *dev, struct xdev_link *link)
{
    return link ? ((struct shm_link *)link)->peer.space : ((struct shm *)dev)->segment.space;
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
    rings_start(link);
    link->reach = reach_new(socket->fd, link->peer.header);
    link->socket = socket;
    socket->ready = doorbell_answer;
    socket->owner = link;
    list_append(&shm->links, &link->node);
    return &link->link;
}

static void shm_close_link(struct xdev_link *base)
{
    struct shm_link *link = (struct shm_link *)base;

    atomic_store(&link->position->has_left, true);
    bulk_leave(&shm_of(link)->bulk, &link->bulk, link->hung_up);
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
    bulk_init(&shm->bulk, shm->segment.bulk);
    list_init(&shm->links);
    reach_allow(config->launcher);
    result = xdev_gate_open(
        config,
        (struct xdev_gate_owner){.dev = &shm->dev, .gift = shm->segment_fd, .make_link = make_link},
        &unnamed, &shm->gate);
    if (result)
        shm_close(&shm->dev);
    else
        *dev = &shm->dev;
    return result;
}

const struct xdev_transport xdev_shm = {
    .name = "shm",
    .piece = PIECE,
    .eager_limit = 256 * 1024,
    .trusted = true,
    .open = shm_start,
    .close = shm_close,
    .connect = shm_connect,
    .shut_down = shm_shut_down,
    .close_link = shm_close_link,
    .reserve = rings_reserve,
    .publish = rings_publish,
    .flush = doorbell_flush,
    .peek = rings_peek,
    .consume = rings_consume,
    .arm = doorbell_arm,
    .copy = shm_copy,
    .space = shm_space,
    .wake = doorbell_wake,
    /* No bulk entries: frames already lie where the reader can see them. */
};
