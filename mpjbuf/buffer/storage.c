/* Makes storage, keeps spares of it, and releases its memory exactly once, when the last reference
 * goes. */
#include "buffer/storage.h"

#include <stdlib.h>

enum {
    PAGE = 4096,
    LEAST_MID_PAGE = 256 << 10
};

/* What one buffer's spares may come to. A single spare may be of any size. */
enum {
    MOST_SPARES = 64,
    MOST_SPARE_BYTES = 16 << 20
};

/* A long copy is slower if its two sides lie at nearly the same place in their pages, and large
 * arrays mostly start near the start of one. So a large first section starts in the middle.
 * The word before the memory holds what malloc gave. */
static void *allocate_mid_page(size_t capacity)
{
    void **block = malloc(capacity + PAGE);

    if (!block)
        return NULL;

    size_t lead = PAGE - ((uintptr_t)block + MPJBUF_HEADER_SIZE + PAGE / 2) % PAGE;
    void **memory = block + lead / sizeof *block;
    memory[-1] = block;
    return memory;
}

static void *heap_allocate(void *context, size_t *capacity)
{
    (void)context;
    return *capacity < LEAST_MID_PAGE ? malloc(*capacity) : allocate_mid_page(*capacity);
}

static void heap_release(void *context, void *memory, size_t capacity)
{
    (void)context;
    free(capacity < LEAST_MID_PAGE ? memory : ((void **)memory)[-1]);
}

const mpjbuf_allocator_t mpjb_heap_allocator = {.allocate = heap_allocate, .release = heap_release};

static int storage_new(void *context, mpjbuf_storage_t **storage)
{
    *storage = malloc(sizeof **storage);
    if (!*storage)
        return mpj_fail(MPJ_ENOMEM, "no memory to keep track of a buffer's storage");
    **storage = (mpjbuf_storage_t){.references = 1, .context = context};
    return MPJ_OK;
}

int mpjb_storage_allocate(const mpjbuf_allocator_t *allocator, size_t capacity,
                          mpjbuf_storage_t **storage)
{
    mpjbuf_storage_t *made;
    int error = storage_new(allocator->context, &made);

    if (error)
        return error;
    made->capacity = capacity;
    made->release_allocated = allocator->release;
    if (capacity <= PTRDIFF_MAX)
        made->memory = allocator->allocate(allocator->context, &made->capacity);
    if (!made->memory) {
        free(made);
        return mpj_fail(MPJ_ENOMEM, "no memory for a buffer of %zu bytes", capacity);
    }
    *storage = made;
    return MPJ_OK;
}

int mpjb_storage_adopt(void (*release)(void *context), void *context, mpjbuf_storage_t **storage)
{
    int error = storage_new(context, storage);

    if (!error)
        (*storage)->release_adopted = release;
    return error;
}

void mpjbuf_storage_release(mpjbuf_storage_t *storage)
{
    if (!storage)
        return;
    /* Release pairs with storage_is_shared; acquire, with the other holders' decrements. A sole
     * holder needs no decrement, since nobody else could take a reference. */
    if (storage_is_shared(storage) &&
        atomic_fetch_sub_explicit(&storage->references, 1, memory_order_acq_rel) > 1)
        return;
    if (storage->release_allocated)
        storage->release_allocated(storage->context, storage->memory, storage->capacity);
    else
        storage->release_adopted(storage->context);
    free(storage);
}

/* ---- Spares ---- */

static mpjbuf_storage_t *take_oldest(struct spares *spares)
{
    mpjbuf_storage_t *storage = spares->oldest;

    spares->oldest = storage->next;
    spares->count--;
    spares->capacity -= storage->capacity;
    return storage;
}

/* Another allocator has its own idea of what to keep, and may have little to give. */
static bool is_worth_keeping(const struct spares *spares, const mpjbuf_storage_t *storage)
{
    return storage && storage->release_allocated == heap_release && storage_is_shared(storage) &&
           (spares->count == 0 || (spares->count < MOST_SPARES &&
                                   spares->capacity + storage->capacity <= MOST_SPARE_BYTES));
}

void mpjb_spares_add(struct spares *spares, mpjbuf_storage_t *storage)
{
    if (!is_worth_keeping(spares, storage)) {
        mpjbuf_storage_release(storage);
        return;
    }
    storage->next = NULL;
    *(spares->oldest ? &spares->newest->next : &spares->oldest) = storage;
    spares->newest = storage;
    spares->count++;
    spares->capacity += storage->capacity;
}

mpjbuf_storage_t *mpjb_spares_take(struct spares *spares, size_t capacity)
{
    /* A buffer never shrinks, so these would not serve again. */
    while (spares->oldest && spares->oldest->capacity < capacity)
        mpjbuf_storage_release(take_oldest(spares));
    return spares->oldest && !storage_is_shared(spares->oldest) ? take_oldest(spares) : NULL;
}

void mpjb_spares_release(struct spares *spares)
{
    while (spares->oldest)
        mpjbuf_storage_release(take_oldest(spares));
}
