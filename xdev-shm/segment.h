/* A rank's shared memory: one sparse memfd that only this rank writes and its peers map to read.
 *
 *     header | read positions | batons | trays | rings | bulk blocks | board | lendable space
 *
 * There is a position, a baton and a ring for each rank. Peers write batons and trays too.
 *
 * Pages that are never touched cost nothing, so a rank pays only for the peers that it talks to. */
#ifndef XDEV_SHM_SEGMENT_H
#define XDEV_SHM_SEGMENT_H

#include <stdalign.h>
#include <xdev.h>

enum {
    CACHE_LINE = 64,
    SLOT_PAYLOAD = CACHE_LINE - 8,
    BATON_LINES = 4,
    BATON_PAYLOAD = BATON_LINES * CACHE_LINE - 8,
    PIECE = 16 * 1024,
    BULK_BLOCKS = 32,
    BULK_BLOCK_BYTES = 68 * 1024,
    TRAYS = 32,
    TRAY_BYTES = PIECE + CACHE_LINE, /* with its frame's own header */
    BULK_BYTES = BULK_BLOCKS * BULK_BLOCK_BYTES,
};

/* One frame. Flag and data share a cache line, so a small frame crosses cores in one transfer. */
struct slot {
    alignas(CACHE_LINE) _Atomic uint32_t sequence; /* its position in the ring, plus one */
    uint32_t size;
    union {
        uint8_t payload[SLOT_PAYLOAD];
        uint32_t place; /* of a frame too long for the slot; see trays.h */
    };
};

/* A slot that two ranks write in turn. Only the lines that a frame fills change hands. */
struct baton {
    alignas(BATON_LINES *CACHE_LINE) _Atomic uint32_t sequence;
    uint16_t size;
    uint16_t turn; /* how many frames its writer had passed by baton before */
    union {
        uint8_t payload[BATON_PAYLOAD];
        uint32_t place; /* of a longer frame, which is in a tray */
    };
};

/* How many frames the owner has consumed from one peer's ring. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the pulse has its own lines */
struct read_position {
    alignas(CACHE_LINE) _Atomic uint32_t frames;
    atomic_bool has_left; /* the owner ended the link while alive */
    /* Apart from the above, since lines are fetched in pairs. See distance.h. */
    alignas(2 * CACHE_LINE) _Atomic uint32_t pulse;
};

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the doorbell has its own line */
struct segment_header {
    uint64_t ranks, ring_slots, space_bytes;
    uint64_t cookie;         /* random: whoever has it at `cookie_address` is the owner */
    uint64_t cookie_address; /* in the owner's address space */
    /* An enum xdev_bells in the low two bits, and above them a count of armings. */
    alignas(CACHE_LINE) _Atomic uint64_t doorbell;
};

struct segment {
    struct xdev_space space; /* its mapping is that of the whole segment */
    struct segment_header *header;
    struct read_position *positions;
    struct baton *batons;
    uint8_t *trays;
    struct slot *rings;
    uint8_t *bulk;
};

/* Makes this rank's segment. The caller closes *fd, and releases the mapping. */
int segment_create(const struct xdev_config *config, struct segment *segment, int *fd);

/* Maps a peer's, for reading. */
int segment_map(int fd, int ranks, struct segment *segment);

static inline struct slot *segment_ring(const struct segment *segment, int rank)
{
    return segment->rings + (size_t)rank * segment->header->ring_slots;
}

#endif
