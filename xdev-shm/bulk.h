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
    uint32_t current, used; /* the block being filled, and its bytes taken */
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

void bulk_init(struct bulk *bulk);

/* Room for the frame that the reader has passed once its position is `until`; false for now. */
bool bulk_take(struct bulk *bulk, struct bulk_user *user, size_t size, uint32_t until,
               uint32_t *offset);

/* Drops all of a user's pins, when its reader has gone. */
void bulk_leave(struct bulk *bulk, struct bulk_user *user);

#endif
