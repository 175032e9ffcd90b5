/* Turns a listening socket and the peers' addresses into one connected socket for each peer,
 * admitting only the job's ranks.
 *
 *     listener: my identity       so a wrong address is noticed before anything is revealed
 *     dialer:   your secret       with its gift, a descriptor, if it has one
 *     listener: my identity       with its gift: the welcome
 *
 * All of a peer's places are dialed at once, and the first to show the right identity is used.
 * When two dials cross, the lower rank hangs up on the higher one. A dialer that is hung up on
 * tries again until a link exists, so only a refused connection means that the peer has gone. */
#ifndef XDEV_GATE_H
#define XDEV_GATE_H

#include "place.h"
#include "socket.h"
#include "xdev.h"

struct xdev_gate_owner {
    struct xdev *dev;
    int gift; /* shown to every peer, and still the owner's; or -1 */
    /* Makes the link, and keeps `socket`; or sets the last error and gives NULL. It only borrows
     * `gift`, which is the peer's or -1. */
    struct xdev_link *(*make_link)(struct xdev *dev, int rank, struct xdev_socket *socket,
                                   int gift);
    const char *interface;   /* the only one to listen on; or NULL */
    void (*prepare)(int fd); /* for each socket, before it listens or connects; or NULL */
};

struct xdev_gate;

/* Listens at `place`, whose name or port the kernel chooses if it has none, and fills in the
 * device's address. MPJ_ESYSTEM leaves its cause in errno. */
int xdev_gate_open(const struct xdev_config *config, struct xdev_gate_owner owner,
                   const struct xdev_place *place, struct xdev_gate **opened);

/* Where it listens. */
const struct xdev_place *xdev_gate_place(const struct xdev_gate *gate);

/* Puts a place in the device's address, if there is room. Index 0 replaces those that were there.
 */
void xdev_gate_offer(struct xdev_gate *gate, int index, const struct xdev_place *place);

/* Ends in the configuration's `opened` or `unreachable`. */
void xdev_gate_dial(struct xdev_gate *gate, int rank, const char *address);

void xdev_gate_close(struct xdev_gate *gate);

#endif
