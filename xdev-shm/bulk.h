/* Hands out a rank's bulk space, where frames too long for a slot lie. All links fill one current
 * block, so the memory in use follows the traffic and not the number of peers. A link pins each
 * block that holds an unread frame of its own, but only a quarter of them, so that one stalled
 * reader cannot stop the others. */
#ifndef XDEV_SHM_BULK_H
#define XDEV_SHM_BULK_H

#include "segment.h"

#include <list.h>

enum {
    PINS_PER_LINK = BULK_BLOCKS / 4
};

struct bulk {
    uint8_t *bytes;
    uint32_t current, used;  /* the block being filled, and its bytes taken */
    uint32_t burst;          /* bytes taken since the last warming began */
    uint32_t warm, warm_end; /* the offsets that are still to be warmed */
    uint32_t pace;           /* cache lines for each call */
    uint32_t pins[BULK_BLOCKS];
    struct list users; /* those with pins */
};

struct bulk_user {
    struct list node;
    const struct read_position *read; /* the peer's, in this link's ring */
    uint32_t oldest, count;           /* of `pins`, which is circular */
    struct {
        uint32_t block;
        uint32_t until; /* the read position that frees it */
    } pins[PINS_PER_LINK];
};

void bulk_init(struct bulk *bulk, uint8_t *bytes);

/* Room for the frame that the reader has passed once its position is `until`; NULL for now. */
void *bulk_take(struct bulk *bulk, struct bulk_user *user, size_t size, uint32_t until,
                uint32_t *offset);

/* For a rank with nothing to do: takes a few more cache lines of the free space back from their
 * last reader, up to the size of the last burst, so that the next is written at this core's speed.
 */
void bulk_warm(struct bulk *bulk);

static inline bool bulk_wants_warming(const struct bulk *bulk)
{
    return bulk->burst || bulk->warm < bulk->warm_end;
}

/* Due at least once in each lap of the user's ring, so that no pin outlasts the counters' range. */
void bulk_unpin_read(struct bulk *bulk, struct bulk_user *user);

/* Unless the reader has stopped, the blocks that it has yet to read stay pinned for good. */
void bulk_leave(struct bulk *bulk, struct bulk_user *user, bool reader_has_stopped);

#endif
