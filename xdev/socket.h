/* A non-blocking socket that the loop watches. Callers read and write the descriptor themselves,
 * because libuv's streams raise SIGPIPE and cannot be spun on. */
#ifndef XDEV_SOCKET_H
#define XDEV_SOCKET_H

#include <stdbool.h>
#include <uv.h>

struct xdev_socket {
    uv_poll_t poll;
    int fd;
    int events;                 /* what it is watched for */
    bool failed;                /* an error is pending, and libuv has stopped watching */
    void (*ready)(void *owner); /* may be called falsely; may close the socket */
    void *owner;
};

/* Takes `fd`, and closes it if it fails. NULL, with errno, then and when `fd` is negative. */
struct xdev_socket *xdev_socket_new(uv_loop_t *loop, int fd, void (*ready)(void *), void *owner);

/* `events` is any of UV_READABLE and UV_WRITABLE, or 0. */
void xdev_socket_watch(struct xdev_socket *socket, int events);

/* The descriptor closes now; the memory goes in the loop's next turn. NULL is ignored. */
void xdev_socket_close(struct xdev_socket *socket);

/* Makes a TCP socket fail once the other host has answered no probe for `seconds`, or with 0 stops
 * probing. The kernel probes only while no output is pending. A socket that `is_dialing` is probed
 * every second, and output that is pending for so long fails it too. */
void xdev_socket_keep_alive(const struct xdev_socket *socket, int seconds, bool is_dialing);

/* Whether errno, after a failed read or write, only means "not now". */
bool xdev_socket_would_block(void);

#endif
