/* Reference-counted memory behind a buffer.
 * Invariant: storage is written only while it has one reference, which is its buffer's. */
#ifndef MPJBUF_STORAGE_H
#define MPJBUF_STORAGE_H

#include <mpjbuf_ext.h>

#include <stdatomic.h>

struct mpjbuf_storage {
    atomic_size_t references;
    unsigned char *memory;
    size_t capacity;
    /* Exactly one of the two is set, and is given the context. */
    void (*release_allocated)(void *context, void *memory, size_t capacity);
    void (*release_adopted)(void *context);
    void *context;
    struct mpjbuf_storage *next; /* among its buffer's spares */
};

extern const mpjbuf_allocator_t mpjb_heap_allocator;

/* Each gives storage with one reference. Errors: MPJ_ENOMEM. */
int mpjb_storage_allocate(const mpjbuf_allocator_t *allocator, size_t capacity,
                          mpjbuf_storage_t **storage);
int mpjb_storage_adopt(void (*release)(void *context), void *context, mpjbuf_storage_t **storage);

static inline bool storage_is_shared(const mpjbuf_storage_t *storage)
{
    /* Acquire: pairs with the decrement in mpjbuf_storage_release, so that the other holders have
     * finished reading before the memory is used again. */
    return atomic_load_explicit(&storage->references, memory_order_acquire) > 1;
}

/* Storage that a buffer left while a send held it, oldest first. The buffer keeps its references,
 * and comes back to memory that is mapped and warm. */
struct spares {
    mpjbuf_storage_t *oldest;
    mpjbuf_storage_t *newest;
    size_t count;
    size_t capacity; /* of them all */
};

/* Takes the reference. Storage that is not shared, or not the heap's, or NULL, is released. */
void mpjb_spares_add(struct spares *spares, mpjbuf_storage_t *storage);
/* Storage of at least `capacity` bytes that nobody else holds, or NULL. */
mpjbuf_storage_t *mpjb_spares_take(struct spares *spares, size_t capacity);
void mpjb_spares_release(struct spares *spares);

#endif
