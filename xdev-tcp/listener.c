/* Invariant: a job on one host listens on loopback alone. */
#include "listener.h"

#include <errno.h>
#include <string.h>

/* The hosts that a socket may be bound to, best first: IPv6's wildcard takes IPv4 too. */
static const char *const everywhere[] = {"::", "0.0.0.0", NULL}, *const loopback[] = {"127.0.0.1",
                                                                                      "::1", NULL};

/* Ranks of one host start at different ports of the range, so that they seldom meet. */
static int open_in_range(const struct xdev_config *config, struct xdev_gate_owner owner,
                         const char *host, struct xdev_gate **gate)
{
    int ports = config->last_port - config->first_port + 1, result = MPJ_ESYSTEM;

    for (int tried = 0; tried < ports; tried++) {
        struct xdev_place place;

        xdev_place_of_host(host, config->first_port + (config->rank % ports + tried) % ports,
                           &place);
        result = xdev_gate_open(config, owner, &place, gate);
        if (!result || errno != EADDRINUSE)
            return result;
    }
    return mpj_fail(result, "cannot listen for tcp connections: ports %d to %d are all in use",
                    config->first_port, config->last_port);
}

static bool is_worth_offering(const uv_interface_address_t *interface, const char *wanted,
                              int listening_family)
{
    const struct sockaddr_in6 *address = &interface->address.address6;

    /* A link-local address means nothing without the peer's own name for the link. */
    if (address->sin6_family == AF_INET6 &&
        (listening_family != AF_INET6 || IN6_IS_ADDR_LINKLOCAL(&address->sin6_addr)))
        return false;
    return wanted ? !strcmp(interface->name, wanted) : !interface->is_internal;
}

/* False if there is none. IPv4 comes first, in case there is no room for all. */
static bool offer_addresses(const struct xdev_config *config, struct xdev_gate *gate)
{
    const struct xdev_place *bound = xdev_gate_place(gate);
    uv_interface_address_t *interfaces;
    int count, offered = 0;

    if (uv_interface_addresses(&interfaces, &count))
        return false;
    for (int i = 0; i < 2 * count; i++) {
        const uv_interface_address_t *interface = &interfaces[i % count];
        char host[INET6_ADDRSTRLEN];
        struct xdev_place place;

        if ((interface->address.address4.sin_family == AF_INET) == (i < count) &&
            is_worth_offering(interface, config->interface, bound->address.ss_family) &&
            !uv_ip_name((const struct sockaddr *)&interface->address, host, sizeof host) &&
            xdev_place_of_host(host, xdev_place_port(bound), &place))
            xdev_gate_offer(gate, offered++, &place);
    }
    uv_free_interface_addresses(interfaces, count);
    return offered;
}

int listener_open(const struct xdev_config *config, struct xdev_gate_owner owner,
                  struct xdev_gate **gate)
{
    int result = MPJ_ESYSTEM;

    owner.interface = config->spans_hosts ? config->interface : NULL;
    for (const char *const *host = config->spans_hosts ? everywhere : loopback; *host && result;
         host++)
        result = open_in_range(config, owner, *host, gate);
    if (result || !config->spans_hosts || offer_addresses(config, *gate))
        return result;
    if (config->interface) {
        xdev_gate_close(*gate);
        return mpj_fail(MPJ_EINVAL, "the interface \"%s\" is not up, or has no address",
                        config->interface);
    }

    /* The launcher's hosts may all be this one, under several names. */
    struct xdev_place place;
    xdev_place_of_host(loopback[0], xdev_place_port(xdev_gate_place(*gate)), &place);
    xdev_gate_offer(*gate, 0, &place);
    return MPJ_OK;
}
