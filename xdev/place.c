#include "place.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <uv.h>

/* An abstract name follows a NUL, and has none after it. */
enum {
    NAME_OFFSET = offsetof(struct sockaddr_un, sun_path) + 1
};

void xdev_place_format(const struct xdev_place *place, char text[XDEV_PLACE_TEXT])
{
    if (place->address.ss_family == AF_UNIX) {
        snprintf(text, XDEV_PLACE_TEXT, "@%.*s", (int)(place->size - NAME_OFFSET),
                 (const char *)&place->address + NAME_OFFSET);
        return;
    }

    const struct sockaddr_in *address = (const struct sockaddr_in *)&place->address;
    char host[INET_ADDRSTRLEN];
    uv_ip4_name(address, host, sizeof host);
    snprintf(text, XDEV_PLACE_TEXT, "%s:%d", host, ntohs(address->sin_port));
}

bool xdev_place_parse(const char *text, struct xdev_place *place)
{
    size_t length = strlen(text);

    *place = (struct xdev_place){0};
    if (length >= XDEV_PLACE_TEXT)
        return false;
    if (text[0] == '@') {
        place->address.ss_family = AF_UNIX;
        place->size = (socklen_t)(NAME_OFFSET + length - 1);
        memcpy((char *)&place->address + NAME_OFFSET, text + 1, length - 1);
        return true;
    }

    const char *colon = strrchr(text, ':');
    char host[XDEV_PLACE_TEXT];
    if (!colon)
        return false;
    snprintf(host, sizeof host, "%.*s", (int)(colon - text), text);
    place->size = sizeof(struct sockaddr_in);
    return !uv_ip4_addr(host, (int)strtol(colon + 1, NULL, 10),
                        (struct sockaddr_in *)&place->address);
}
