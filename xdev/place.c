/* Turns socket addresses into text and back. It asks no name service. */
#include "place.h"

#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/un.h>
#include <uv.h>

enum {
    /* An abstract name follows a NUL, and has none after it. */
    NAME_OFFSET = offsetof(struct sockaddr_un, sun_path) + 1
};

int xdev_place_port(const struct xdev_place *place)
{
    /* It lies at the same offset in both families. */
    return ntohs(((const struct sockaddr_in *)&place->address)->sin_port);
}

void xdev_place_format(const struct xdev_place *place, char text[XDEV_PLACE_TEXT])
{
    char host[INET6_ADDRSTRLEN] = "";

    if (place->address.ss_family == AF_UNIX) {
        snprintf(text, XDEV_PLACE_TEXT, "@%.*s", (int)(place->size - NAME_OFFSET),
                 (const char *)&place->address + NAME_OFFSET);
        return;
    }
    uv_ip_name((const struct sockaddr *)&place->address, host, sizeof host);
    snprintf(text, XDEV_PLACE_TEXT, place->address.ss_family == AF_INET6 ? "[%s]:%d" : "%s:%d",
             host, xdev_place_port(place));
}

bool xdev_place_of_host(const char *host, int port, struct xdev_place *place)
{
    bool is_v6 = strchr(host, ':');

    *place = (struct xdev_place){.size = is_v6 ? sizeof(struct sockaddr_in6)
                                               : sizeof(struct sockaddr_in)};
    return is_v6 ? !uv_ip6_addr(host, port, (struct sockaddr_in6 *)&place->address)
                 : !uv_ip4_addr(host, port, (struct sockaddr_in *)&place->address);
}

bool xdev_place_parse(const char *text, struct xdev_place *place)
{
    size_t length = strlen(text);
    const char *colon = strrchr(text, ':');
    int brackets = text[0] == '[';
    char host[XDEV_PLACE_TEXT];

    if (length >= XDEV_PLACE_TEXT)
        return false;
    if (text[0] == '@') {
        *place = (struct xdev_place){.address.ss_family = AF_UNIX,
                                     .size = (socklen_t)(NAME_OFFSET + length - 1)};
        memcpy((char *)&place->address + NAME_OFFSET, text + 1, length - 1);
        return true;
    }
    if (!colon || colon - text < 2 * brackets)
        return false;
    snprintf(host, sizeof host, "%.*s", (int)(colon - text) - 2 * brackets, text + brackets);
    return xdev_place_of_host(host, (int)strtol(colon + 1, NULL, 10), place);
}
