/* The one file that names the transports. Each rank publishes a card, "host,transport,address",
 * and reads a peer's only when it first needs that peer. */
#include "boot/devices.h"

#include "boot/host.h"
#include "boot/settings.h"

#include <stdio.h>
#include <string.h>
#include <xdev_shm.h>
#include <xdev_tcp.h>

enum {
    KEY_SIZE = 32
};

struct devices devices;

static const struct xdev_config *config;
static struct pmi_client *pmi;
static char own_host[HOST_IDENTITY_SIZE];

static const char *card_key(int rank, char key[KEY_SIZE])
{
    snprintf(key, KEY_SIZE, "mpj-%d", rank);
    return key;
}

static int open_device(const struct xdev_transport *transport)
{
    int result = transport->open(config, &devices.open[devices.count]);

    if (result)
        return result;
    if (transport->needs_loop)
        devices.merging = devices.open[devices.count];
    devices.count++;
    return MPJ_OK;
}

static int publish_card(const struct xdev *dev)
{
    char key[KEY_SIZE], card[PMI_MAX_VALUE];

    host_identity(own_host);
    snprintf(card, sizeof card, "%s,%s,%s", own_host, dev->transport->name, dev->address);

    int result = pmi_put(pmi, card_key(config->rank, key), card);
    return result ? result : pmi_barrier(pmi);
}

int devices_open(const struct xdev_config *job_config, struct pmi_client *job_pmi)
{
    config = job_config;
    pmi = job_pmi;

    int result = open_device(&xdev_self);
    if (result || config->size == 1)
        return result;
    result = open_device(settings.device == DEVICE_TCP ? &xdev_tcp : &xdev_shm);
    return result ? result : publish_card(devices.open[1]);
}

void devices_close(void)
{
    devices.merging = NULL;
    while (devices.count) {
        struct xdev *dev = devices.open[--devices.count];

        dev->transport->close(dev);
    }
}

static int connect_by_card(int rank, char *card)
{
    struct xdev *dev = devices.open[1];
    const char *host = strsep(&card, ","), *transport = strsep(&card, ",");

    if (!card)
        return mpj_fail(MPJ_EPEER, "its address is malformed");
    if (strcmp(host, own_host) != 0)
        return mpj_fail(MPJ_EPEER, "it is on another host, and a job must stay on one");
    if (strcmp(transport, dev->transport->name) != 0)
        return mpj_fail(MPJ_EPEER,
                        "it uses %s and this rank %s; give every rank the same MPJ_DEVICE",
                        transport, dev->transport->name);
    dev->transport->connect(dev, rank, card);
    return MPJ_OK;
}

void devices_connect(int rank)
{
    char key[KEY_SIZE], card[PMI_MAX_VALUE];

    if (rank == config->rank)
        xdev_self.connect(devices.open[0], rank, "");
    else if (pmi_get(pmi, card_key(rank, key), card, sizeof card) || connect_by_card(rank, card))
        config->unreachable(rank, mpj_last_error());
}
