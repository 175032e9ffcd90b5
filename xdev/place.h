/* Socket addresses as text: "@name" for an abstract Unix socket, "127.0.0.1:5000" or "[::1]:5000"
 * for TCP. */
#ifndef XDEV_PLACE_H
#define XDEV_PLACE_H

#include <stdbool.h>
#include <sys/socket.h>

enum {
    XDEV_PLACE_TEXT = 64
};

struct xdev_place {
    struct sockaddr_storage address;
    socklen_t size;
};

void xdev_place_format(const struct xdev_place *place, char text[XDEV_PLACE_TEXT]);
bool xdev_place_parse(const char *text, struct xdev_place *place);

/* For TCP. `host` is an address in digits. */
bool xdev_place_of_host(const char *host, int port, struct xdev_place *place);
int xdev_place_port(const struct xdev_place *place);

#endif
