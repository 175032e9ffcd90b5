/* Invariant: a socket owns its descriptor, and is freed only once libuv has let go of it. */
#include "socket.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <unistd.h>

struct xdev_socket *xdev_socket_new(uv_loop_t *loop, int fd, void (*ready)(void *), void *owner)
{
    if (fd < 0)
        return NULL;

    struct xdev_socket *socket = calloc(1, sizeof *socket);
    int result = socket ? uv_poll_init(loop, &socket->poll, fd) : UV_ENOMEM;
    if (result) {
        free(socket);
        close(fd);
        errno = -result;
        return NULL;
    }
    socket->fd = fd;
    socket->ready = ready;
    socket->owner = owner;
    return socket;
}

static void on_poll(uv_poll_t *poll, int status, int events)
{
    struct xdev_socket *socket = (struct xdev_socket *)poll;

    (void)events;
    if (status < 0) {
        socket->failed = true;
        socket->events = 0;
    }
    socket->ready(socket->owner);
}

void xdev_socket_watch(struct xdev_socket *socket, int events)
{
    if (events == socket->events)
        return;
    socket->events = events;
    uv_poll_start(&socket->poll, events, on_poll);
}

static void on_closed(uv_handle_t *handle)
{
    free(handle);
}

void xdev_socket_close(struct xdev_socket *socket)
{
    if (!socket)
        return;
    uv_close((uv_handle_t *)&socket->poll, on_closed);
    close(socket->fd);
}

void xdev_socket_keep_alive(const struct xdev_socket *socket, int seconds, bool is_dialing)
{
    /* At least six probes where there is time for them, so that lost packets kill nobody. */
    int interval = seconds < 16 || is_dialing ? 1 : seconds / 8, probes = seconds / interval - 1;
    int output_ms = is_dialing ? seconds * 1000 : 0;

    setsockopt(socket->fd, IPPROTO_TCP, TCP_KEEPIDLE, &interval, sizeof interval);
    setsockopt(socket->fd, IPPROTO_TCP, TCP_KEEPINTVL, &interval, sizeof interval);
    /* Where the kernel refuses this count, probing is off or the next option replaces it. */
    setsockopt(socket->fd, IPPROTO_TCP, TCP_KEEPCNT, &probes, sizeof probes);
    setsockopt(socket->fd, IPPROTO_TCP, TCP_USER_TIMEOUT, &output_ms, sizeof output_ms);
    setsockopt(socket->fd, SOL_SOCKET, SO_KEEPALIVE, &(int){seconds > 0}, sizeof(int));
}

bool xdev_socket_would_block(void)
{
    return errno == EAGAIN || errno == EINTR;
}
