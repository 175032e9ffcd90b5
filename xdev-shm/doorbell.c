#include "doorbell.h"

enum {
    ONE_ARMING = XDEV_ON_FRAME_OR_ROOM + 1
};

void doorbell_arm(struct xdev *dev, enum xdev_bells bells)
{
    struct shm *shm = (struct shm *)dev;

    shm->bells = bells;
    shm->armings += ONE_ARMING;
    atomic_store_explicit(&shm->segment.header->doorbell, shm->armings | bells,
                          memory_order_relaxed);
    /* Pairs with the fence in doorbell_flush. */
    atomic_thread_fence(memory_order_seq_cst);
}

void doorbell_flush(struct xdev *dev)
{
    /* Pairs with the fence in doorbell_arm: the peer sees our stores, or we see its doorbell. */
    atomic_thread_fence(memory_order_seq_cst);
    LIST_EACH (node, &((struct shm *)dev)->links) {
        struct shm_link *link = CONTAINER_OF(node, struct shm_link, node);

        if (link->bells_due)
            doorbell_ring_if_armed(link, link->bells_due);
        link->bells_due = 0;
    }
}

void doorbell_wake(struct xdev_link *link)
{
    doorbell_notify((struct shm_link *)link, BELL_FRAME);
}

void doorbell_ring(struct shm_link *link, uint64_t doorbell)
{
    if (doorbell == link->rung)
        return;
    link->rung = doorbell;
    /* If this fails, the socket is already full of rings, or the link is ending. */
    send(link->socket->fd, "", 1, MSG_NOSIGNAL);
}

void doorbell_answer(void *owner)
{
    struct shm_link *link = owner;
    char rings[256];
    ssize_t got = recv(link->socket->fd, rings, sizeof rings, 0);

    if (got == 0 || (got < 0 && !xdev_socket_would_block()) || link->socket->failed) {
        link->hung_up = true;
        xdev_socket_watch(link->socket, 0);
    }
    /* The peer rings once for each arming, and may have rung for a frame that is long consumed. */
    if (shm_of(link)->bells)
        doorbell_arm(link->link.dev, shm_of(link)->bells);
}
