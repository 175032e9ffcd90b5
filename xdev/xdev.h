/* The transport interface. A transport moves ordered, reliable frames between two ranks, and
 * reports a peer's end only after that peer's last frame. It knows nothing of what frames mean.
 *
 * No entry blocks. One thread at a time calls them, and never while another turns the loop. */
#ifndef XDEV_H
#define XDEV_H

#include <mpj_error.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <uv.h>

enum {
    XDEV_MAX_ADDRESS = 720,     /* with its NUL; printable, with no space or comma */
    XDEV_MAX_FRAME = 32 * 1024, /* every transport carries frames of 1 to this many bytes */
    XDEV_BOARD_BYTES = 136 * 1024,
};

/* One rank's end of a transport. A transport's own state starts with it. */
struct xdev {
    const struct xdev_transport *transport;
    char address[XDEV_MAX_ADDRESS]; /* what the other ranks give to `connect`; holds a secret */
    bool holds_frames;              /* some published frames wait for `flush` */
};

/* An open connection to one rank. A transport's own state for it starts with it. */
struct xdev_link {
    const struct xdev_transport *transport;
    struct xdev *dev;
    int rank;
    bool
        bypasses_cache; /* a hint: the long frame just reserved is best written through to memory */
    const char *end_reason; /* static text, once XDEV_ENDED has been returned */
    bool peer_died;         /* by then: it is known to read no lent space any more */
};

struct xdev_config {
    uv_loop_t *loop;
    int rank, size;
    int connect_timeout_ms;
    int silence_seconds;   /* after which a host that answers nothing counts as dead; 2 or more */
    bool spans_hosts;      /* or else nothing need listen beyond this one */
    const char *interface; /* the only one to use between hosts; or NULL */
    int first_port, last_port; /* to listen on; both 0 for any */
    size_t ring_slots;         /* a power of two */
    size_t space_bytes;        /* how much lendable memory to offer; may be 0 */
    pid_t launcher;            /* its descendants may reach into this process; 0 for nobody */

    /* Called from `connect` or from the loop, at most one of them for each rank. `opened` also
     * comes unasked, when the other rank connects. The receiver closes the link. */
    void (*opened)(struct xdev_link *link);
    void (*unreachable)(int rank, const char *reason);
};

/* The bytes are not aligned, and last until `consume`. */
struct xdev_frame {
    const uint8_t *bytes;
    size_t size;
};

enum {
    XDEV_ENDED = -1,
    XDEV_NOTHING = 0,
    XDEV_FRAME = 1
};

/* How hard to look for a frame. */
enum xdev_look {
    XDEV_GLANCE,
    XDEV_INSIST, /* the caller expects one, and would pay a system call to see it sooner */
    XDEV_SPIN    /* and it will look again at once, so a frame may be shown a few looks late */
};

enum xdev_bells {
    XDEV_SILENT = 0,
    XDEV_ON_FRAME = 1,
    XDEV_ON_FRAME_OR_ROOM = 3
};

enum xdev_direction {
    XDEV_FROM_PEER,
    XDEV_TO_PEER
};

/* A mapping that lasts while anyone refers to it, whatever becomes of its transport or owner. */
struct xdev_mapping {
    atomic_size_t references;
    uint8_t *bytes;
    size_t size;
};

/* Memory that one rank writes, and that each rank linked to it can read at the same offsets. */
struct xdev_space {
    struct xdev_mapping *mapping;
    uint8_t *bytes; /* aligned to a page */
    size_t size;
    uint8_t *board; /* XDEV_BOARD_BYTES more, however small `size` is; zero at first */
    int fd;         /* of a rank's own space: what `mapping` maps, while the device is open */
};

struct xdev_transport {
    const char *name;
    size_t piece;       /* the frame payload that moves a long message fastest */
    size_t eager_limit; /* above this, asking the receiver first costs less than it saves */
    bool trusted;       /* peers share memory, so checking their buffers would protect nothing */
    bool needs_loop;    /* frames show only after a turn of the loop, or to an insistent `peek` */

    /* Starts to listen. `config` must outlast the device. Sets the last error if it fails. */
    int (*open)(const struct xdev_config *config, struct xdev **dev);
    /* After all links are closed. The loop must turn once more before it is closed itself. */
    void (*close)(struct xdev *dev);

    /* At most once for each rank, and not once it has a link. Both ranks may do so at once. */
    void (*connect)(struct xdev *dev, int rank, const char *address);
    /* Says that nothing more will be published, and that frames from the peer are no longer wanted.
     * The peer sees the end after the last frame. Go on peeking until the link has ended. */
    void (*shut_down)(struct xdev_link *link);
    /* Frees the link. Frames that the peer has not consumed may be lost, but are never damaged. */
    void (*close_link)(struct xdev_link *link);

    /* Room for a frame of `size` bytes, not aligned; or NULL for now. Publish it before the next
     * call on the device. */
    void *(*reserve)(struct xdev_link *link, size_t size);
    /* Sends the frame just reserved. With `more`, the caller is about to add to it. */
    void (*publish)(struct xdev_link *link, size_t size, bool more);
    /* Sends what was held back, and wakes each sleeping peer that has cause. A frame, or room
     * made by `consume`, is sure to be noticed only after this. */
    void (*flush)(struct xdev *dev);

    /* Shows the next frame, until it is consumed: XDEV_FRAME, XDEV_NOTHING or XDEV_ENDED. */
    int (*peek)(struct xdev_link *link, struct xdev_frame *frame, enum xdev_look look);
    void (*consume)(struct xdev_link *link);

    /* Chooses what makes the loop's descriptor readable from now on. To sleep safely: arm, turn
     * the loop, try every link once more, and only then wait for the descriptor, for no longer
     * than uv_backend_timeout says. */
    void (*arm)(struct xdev *dev, enum xdev_bells bells);

    /* ---- Optional, and NULL where the transport cannot ---- */

    /* Raw bytes between two frames, straight from and to the caller's memory. The frame before
     * them must tell the reader how many there are. Each gives the number moved, perhaps 0;
     * reading gives XDEV_ENDED if the rest will never come. */
    size_t (*write_bulk)(struct xdev_link *link, const void *bytes, size_t size);
    ssize_t (*read_bulk)(struct xdev_link *link, void *place, size_t size);

    /* Copies between `here` and the address `there` in the peer. On false, any part may have been
     * copied. A size of 0 asks whether it is worth trying. */
    bool (*copy)(struct xdev_link *link, enum xdev_direction direction, void *here, uint64_t there,
                 size_t size);

    /* The peer's lendable memory, or with no link this rank's own. Retain its mapping to keep it.
     */
    struct xdev_space (*space)(struct xdev *dev, struct xdev_link *link);
    /* With `space`: wakes the peer as a frame would, for something that is now on the board. */
    void (*wake)(struct xdev_link *link);
};

/* Maps all of a descriptor, shared, with one reference. NULL, with errno, if it cannot. */
struct xdev_mapping *xdev_mapping_new(int fd, size_t size, int protection);
/* Any thread. */
void xdev_mapping_retain(struct xdev_mapping *mapping);
void xdev_mapping_release(struct xdev_mapping *mapping);

/* Carries a rank's frames to itself. */
extern const struct xdev_transport xdev_self;

#endif
