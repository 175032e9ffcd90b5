/* Keeps the last large block that was freed, for each power of two.
 * Invariant: a block has the whole size of its slot, and whoever exchanges it out owns it. */
#include "shapes/memory.h"

#include <stdatomic.h>

enum {
    SLOTS = 8 /* up to 4 MiB, so under 8 MiB are kept in all */
};

static _Atomic(void *) kept[SLOTS];

/* SLOTS if none is large enough. */
static size_t slot_for(size_t size)
{
    size_t slot = 0;

    while (slot < SLOTS && size > (size_t)LEAST_KEPT << slot)
        slot++;
    return slot;
}

/* Pairs with itself in other threads, so a block's last owner has finished with it. */
static void *exchange(size_t slot, void *memory)
{
    return atomic_exchange_explicit(&kept[slot], memory, memory_order_acq_rel);
}

void *mpjb_memory_take_large(size_t size)
{
    size_t slot = slot_for(size);

    if (slot == SLOTS)
        return malloc(size);

    void *memory = exchange(slot, NULL);
    return memory ? memory : malloc((size_t)LEAST_KEPT << slot);
}

void mpjb_memory_keep_large(void *memory, size_t size)
{
    size_t slot = slot_for(size);

    free(slot == SLOTS ? memory : exchange(slot, memory));
}

__attribute__((destructor)) static void free_kept(void)
{
    for (size_t slot = 0; slot < SLOTS; slot++)
        free(exchange(slot, NULL));
}
