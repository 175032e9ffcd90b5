#include "bulk.h"

enum {
    BLOCKS_IN_TURN = BULK_BLOCKS / 2,
    SLOWEST_PACE = 2,
    FASTEST_PACE = 32
};

void bulk_init(struct bulk *bulk, uint8_t *bytes)
{
    *bulk = (struct bulk){.bytes = bytes, .pace = SLOWEST_PACE};
    list_init(&bulk->users);
}

static void unpin_oldest(struct bulk *bulk, struct bulk_user *user)
{
    bulk->pins[user->pins[user->oldest].block]--;
    user->oldest = (user->oldest + 1) % PINS_PER_LINK;
    if (!--user->count)
        list_remove(&user->node);
}

void bulk_unpin_read(struct bulk *bulk, struct bulk_user *user)
{
    /* Acquire: pairs with the release in rings_consume, so the reader is done with the bytes. */
    uint32_t read = atomic_load_explicit(&user->read->frames, memory_order_acquire);

    while (user->count && (int32_t)(read - user->pins[user->oldest].until) >= 0)
        unpin_oldest(bulk, user);
}

/* The blocks of the first half take turns, so that each has left its reader's own cache by the time
 * that it is written again, which doubles the rate of a stream. The rest are touched only in need.
 */
static bool start_block(struct bulk *bulk)
{
    LIST_EACH (node, &bulk->users)
        bulk_unpin_read(bulk, CONTAINER_OF(node, struct bulk_user, node));
    for (uint32_t i = 0; i < BULK_BLOCKS; i++) {
        uint32_t block = i < BLOCKS_IN_TURN ? (bulk->current + 1 + i) % BLOCKS_IN_TURN : i;

        if (!bulk->pins[block]) {
            bulk->current = block;
            bulk->used = 0;
            return true;
        }
    }
    return false;
}

static uint32_t newest_pin(const struct bulk_user *user)
{
    return (user->oldest + user->count - 1) % PINS_PER_LINK;
}

static bool pin_current(struct bulk *bulk, struct bulk_user *user)
{
    if (user->count && user->pins[newest_pin(user)].block == bulk->current)
        return true;
    if (user->count == PINS_PER_LINK)
        bulk_unpin_read(bulk, user);
    if (user->count == PINS_PER_LINK)
        return false;
    if (!user->count++)
        list_append(&bulk->users, &user->node);
    user->pins[newest_pin(user)].block = bulk->current;
    bulk->pins[bulk->current]++;
    return true;
}

void *bulk_take(struct bulk *bulk, struct bulk_user *user, size_t size, uint32_t until,
                uint32_t *offset)
{
    uint32_t lines = (uint32_t)(size + CACHE_LINE - 1) / CACHE_LINE;

    if (bulk->used + lines * CACHE_LINE > BULK_BLOCK_BYTES && !start_block(bulk))
        return NULL;
    if (!pin_current(bulk, user))
        return NULL;
    user->pins[newest_pin(user)].until = until;
    *offset = bulk->current * BULK_BLOCK_BYTES + bulk->used;
    bulk->used += lines * CACHE_LINE;
    bulk->burst =
        bulk->burst < BULK_BLOCK_BYTES ? bulk->burst + lines * CACHE_LINE : BULK_BLOCK_BYTES;
    return bulk->bytes + *offset;
}

void bulk_leave(struct bulk *bulk, struct bulk_user *user, bool reader_has_stopped)
{
    bulk_unpin_read(bulk, user);
    while (reader_has_stopped && user->count)
        unpin_oldest(bulk, user);
    if (user->count)
        list_remove(&user->node);
}

/* Warming competes with the peer's reading of what was just sent, so the best pace is the slowest
 * that ends in time. It depends on how far apart the cores are, and so is found by trial. */
static void adjust_pace(struct bulk *bulk)
{
    if (bulk->warm < bulk->warm_end)
        bulk->pace += bulk->pace < FASTEST_PACE;
    else
        bulk->pace -= bulk->pace > SLOWEST_PACE;
}

static void begin_warming(struct bulk *bulk)
{
    uint32_t expected = bulk->burst < BULK_BLOCK_BYTES ? bulk->burst : BULK_BLOCK_BYTES;

    adjust_pace(bulk);
    bulk->burst = bulk->warm = bulk->warm_end = 0;
    if (bulk->used + expected > BULK_BLOCK_BYTES && !start_block(bulk))
        return;
    bulk->warm = bulk->current * BULK_BLOCK_BYTES + bulk->used;
    bulk->warm_end = bulk->warm + expected;
}

void bulk_warm(struct bulk *bulk)
{
    if (bulk->burst)
        begin_warming(bulk);
    for (uint32_t i = 0; i < bulk->pace && bulk->warm < bulk->warm_end; i++) {
        __builtin_prefetch(bulk->bytes + bulk->warm, 1);
        bulk->warm += CACHE_LINE;
    }
}
