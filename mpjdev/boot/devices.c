/* The one file that names the transports. Each rank publishes a card, its host and an address for
 * each transport, and reads a peer's only when it first needs that peer. */
#include "boot/devices.h"

#include "boot/host.h"
#include "settings/settings.h"

#include <pmi_inquiry.h>
#include <stdio.h>
#include <string.h>
#include <xdev_shm.h>
#include <xdev_tcp.h>

enum {
    KEY_SIZE = 32,
    CARD_SIZE = PMI_MAX_VALUE + 1
};

#define SPREAD_KEY "mpj-spread"
#define CROWDED_MARK ",crowded"

struct devices devices;

static struct xdev_config *config;
static struct pmi_client *pmi;
static char own_host[HOST_IDENTITY_SIZE];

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

static void close_devices_beyond(int count)
{
    devices.merging = NULL;
    while (devices.count > count) {
        struct xdev *dev = devices.open[--devices.count];

        dev->transport->close(dev);
    }
}

void devices_close(void)
{
    close_devices_beyond(0);
}

/* ---- Cards ---- */

/* A job that turns out to span hosts publishes a second card, under another key. */
static const char *card_key(int rank, char key[KEY_SIZE])
{
    snprintf(key, KEY_SIZE, "mpj-%s%d", config->spans_hosts ? "wide-" : "", rank);
    return key;
}

static int publish_card(void)
{
    char key[KEY_SIZE], card[CARD_SIZE];
    size_t length = (size_t)snprintf(card, sizeof card, "%s%s", own_host,
                                     devices.is_crowded ? CROWDED_MARK : "");

    for (int i = 1; i < devices.count && length < sizeof card; i++)
        length += (size_t)snprintf(card + length, sizeof card - length, ",%s:%s",
                                   devices.open[i]->transport->name, devices.open[i]->address);

    int result = pmi_put(pmi, card_key(config->rank, key), card);
    return result ? result : pmi_barrier(pmi);
}

static int read_card(int rank, char card[CARD_SIZE])
{
    char key[KEY_SIZE];

    return pmi_get(pmi, card_key(rank, key), card, CARD_SIZE);
}

static bool share_a_host(const char *card, const char *other_card)
{
    size_t length = strcspn(card, ",");

    return length == strcspn(other_card, ",") && !strncmp(card, other_card, length);
}

/* ---- Opening ---- */

static int open_and_publish(void)
{
    int result = settings.device == DEVICE_TCP ? MPJ_OK : open_device(&xdev_shm);

    if (!result &&
        (settings.device == DEVICE_TCP || (settings.device == DEVICE_AUTO && config->spans_hosts)))
        result = open_device(&xdev_tcp);
    return result ? result : publish_card();
}

/* A launcher may say nothing of hosts, or not know that its ranks are in separate network
 * namespaces. So a rank that is not with rank 0, and is the first of a run of such, tells all. */
static int find_out_if_spread(bool *is_spread)
{
    char first[CARD_SIZE], previous[CARD_SIZE];
    int result = config->rank ? read_card(0, first) : MPJ_OK;

    if (config->rank && !result)
        devices.is_crowded = strstr(first, CROWDED_MARK);
    if (config->rank && !result && !share_a_host(own_host, first) &&
        !(result = read_card(config->rank - 1, previous)) && share_a_host(previous, first))
        (void)pmi_put(pmi, SPREAD_KEY, "1"); /* Some launchers refuse all but the first. */
    if (result || (result = pmi_barrier(pmi)))
        return result;
    result = pmi_get(pmi, SPREAD_KEY, first, sizeof first);
    *is_spread = !result;
    return pmi->fd < 0 ? result : MPJ_OK;
}

int devices_open(struct xdev_config *job_config, struct pmi_client *job_pmi, int cores)
{
    config = job_config;
    pmi = job_pmi;

    int result = open_device(&xdev_self);
    if (result || config->size == 1)
        return result;
    host_identity(own_host);
    config->spans_hosts = pmi->ranks_on_host < pmi->size;
    devices.is_crowded = pmi->ranks_on_host > cores && !config->spans_hosts;
    devices.is_packed = pmi->ranks_on_host > 2 * cores;
    if ((result = open_and_publish()) || config->spans_hosts)
        return result;

    bool is_spread = false;
    result = find_out_if_spread(&is_spread);
    devices.all_share_memory = !is_spread && devices.open[1]->transport->space;
    if (result || !is_spread)
        return result;
    close_devices_beyond(1);
    config->spans_hosts = true;
    devices.is_crowded = false;
    return open_and_publish();
}

/* ---- Connecting ---- */

/* Cuts the card after the address that it gives; NULL if it has none for that transport. */
static const char *address_in(char *card, const struct xdev_transport *transport)
{
    char label[KEY_SIZE];
    int length = snprintf(label, sizeof label, ",%s:", transport->name);
    char *address = strstr(card, label);

    if (!address)
        return NULL;
    address += length;
    address[strcspn(address, ",")] = '\0';
    return address;
}

static int connect_by_card(int rank, char *card)
{
    bool is_near = share_a_host(own_host, card);

    for (int i = 1; i < devices.count; i++) {
        struct xdev *dev = devices.open[i];
        const char *address =
            is_near || dev->transport != &xdev_shm ? address_in(card, dev->transport) : NULL;

        if (address) {
            dev->transport->connect(dev, rank, address);
            return MPJ_OK;
        }
    }
    if (!is_near && settings.device == DEVICE_SHM)
        return mpj_fail(MPJ_EPEER, "it is on another host, which MPJ_DEVICE=shm cannot reach");
    return mpj_fail(
        MPJ_EPEER,
        "it has no transport in common with this rank; give every rank the same MPJ_DEVICE");
}

void devices_connect(int rank)
{
    char card[CARD_SIZE];

    if (rank == config->rank)
        xdev_self.connect(devices.open[0], rank, "");
    else if (read_card(rank, card) || connect_by_card(rank, card))
        config->unreachable(rank, mpj_last_error());
}

/* It awaits no reply, since the launcher may be behind the same cut. */
void devices_report_loss(int rank)
{
    static bool has_reported;

    if (!has_reported && config->spans_hosts && pmi->is_mpjexec)
        pmi_tell(pmi, "cmd=" PMI_LOST " rank=%d\n", rank);
    has_reported = true;
}
