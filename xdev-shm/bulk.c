#include "bulk.h"

void bulk_init(struct bulk *bulk)
{
    *bulk = (struct bulk){0};
    list_init(&bulk->users);
}

static void unpin_oldest(struct bulk *bulk, struct bulk_user *user)
{
    bulk->pins[user->pins[user->oldest].block]--;
    user->oldest = (user->oldest + 1) % PINS_PER_LINK;
    if (!--user->count)
        list_remove(&user->node);
}

static void unpin_what_was_read(struct bulk *bulk, struct bulk_user *user)
{
    /* Acquire: pairs with the release in shm_consume, so the reader is done with the bytes. */
    uint32_t read = atomic_load_explicit(&user->read->frames, memory_order_acquire);

    while (user->count && (int32_t)(read - user->pins[user->oldest].until) >= 0)
        unpin_oldest(bulk, user);
}

/* The lowest free block, so that light traffic keeps to a few warm ones. */
static bool start_block(struct bulk *bulk)
{
    LIST_EACH (node, &bulk->users)
        unpin_what_was_read(bulk, CONTAINER_OF(node, struct bulk_user, node));
    for (uint32_t block = 0; block < BULK_BLOCKS; block++) {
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
        unpin_what_was_read(bulk, user);
    if (user->count == PINS_PER_LINK)
        return false;
    if (!user->count++)
        list_append(&bulk->users, &user->node);
    user->pins[newest_pin(user)].block = bulk->current;
    bulk->pins[bulk->current]++;
    return true;
}

bool bulk_take(struct bulk *bulk, struct bulk_user *user, size_t size, uint32_t until,
               uint32_t *offset)
{
    uint32_t lines = (uint32_t)(size + CACHE_LINE - 1) / CACHE_LINE;

    if (bulk->used + lines * CACHE_LINE > BULK_BLOCK_BYTES && !start_block(bulk))
        return false;
    if (!pin_current(bulk, user))
        return false;
    user->pins[newest_pin(user)].until = until;
    *offset = bulk->current * BULK_BLOCK_BYTES + bulk->used;
    bulk->used += lines * CACHE_LINE;
    return true;
}

void bulk_leave(struct bulk *bulk, struct bulk_user *user)
{
    while (user->count)
        unpin_oldest(bulk, user);
}
