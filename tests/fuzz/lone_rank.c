/* The linker puts each __wrap_ function in the place of the library's own. */
#include "lone_rank.h"

#include "fuzz.h"

#include "boot/job.c" /* NOLINT(bugprone-suspicious-include): to undo `has_left` */

#include <gate.h>
#include <stdlib.h>

static struct xdev_gate_owner tcp;

#define WRAP(name) __typeof__(name) __wrap_##name
WRAP(pmi_open);
WRAP(pmi_put);
WRAP(pmi_barrier);
WRAP(helper_start);
WRAP(helper_stop);
WRAP(fork_guard);
int __wrap_listener_open(const struct xdev_config *tcp_config, struct xdev_gate_owner owner,
                         struct xdev_gate **gate);

int __wrap_pmi_open(struct pmi_client *client, int timeout_ms)
{
    *client =
        (struct pmi_client){.fd = -1, .size = 2, .ranks_on_host = 1, .timeout_ms = timeout_ms};
    return MPJ_OK;
}

int __wrap_pmi_put(struct pmi_client *client, const char *key, const char *value)
{
    (void)client;
    (void)key;
    (void)value;
    return MPJ_OK;
}

int __wrap_pmi_barrier(struct pmi_client *client)
{
    (void)client;
    return MPJ_OK;
}

int __wrap_helper_start(void)
{
    return MPJ_OK;
}

void __wrap_helper_stop(void)
{
}

void __wrap_fork_guard(struct pmi_client *client)
{
    (void)client;
}

/* Opens no port. */
int __wrap_listener_open(const struct xdev_config *tcp_config, struct xdev_gate_owner owner,
                         struct xdev_gate **gate)
{
    tcp = owner;
    return xdev_gate_open(
        tcp_config, owner,
        &(struct xdev_place){.address.ss_family = AF_UNIX, .size = sizeof(sa_family_t)}, gate);
}

int lone_rank_init(void)
{
    int ends[2];

    /* Small limits, so that short inputs reach announcements, lack of credit and a full socket. */
    REQUIRE(!setenv("MPJ_DEVICE", "tcp", 1) && !setenv("MPJ_EAGER_LIMIT", "256", 1) &&
            !setenv("MPJ_UNEXPECTED_CAP", "64K", 1));
    has_left = false;
    REQUIRE(mpjdev_init() == MPJ_OK);
    REQUIRE(!socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends));
    REQUIRE(!setsockopt(ends[0], SOL_SOCKET, SO_SNDBUF, &(int){4096}, sizeof(int)));
    progress_enter();
    peer_opened(tcp.make_link(tcp.dev, 1, xdev_socket_new(config.loop, ends[0], NULL, NULL), -1));
    progress_leave();
    return ends[1];
}
