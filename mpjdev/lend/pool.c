/* A buddy allocator. Its bookkeeping is a binary tree apart from the space, so free blocks are
 * never touched. It gives the lowest block that fits, which is the likeliest to be warm. */
#include "lend/pool.h"

#include "boot/devices.h"

#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    SMALLEST_BLOCK = 2 * LARGEST_COPIED,
    /* Freed blocks below this offset keep their pages: faulting them in again would cost several
     * times the copy that lending saves. */
    KEPT_BYTES = 256 * 1024 * 1024,
};

struct pool_span pool_span;

static struct {
    pthread_mutex_t mutex;
    struct xdev_space space;
    bool is_withdrawn;
    size_t users; /* blocks given out, and the job */
    int height;   /* the root's: a block of height h has SMALLEST_BLOCK << h bytes */
    /* Node 1 is the root, and node n has the children 2n and 2n + 1. Each holds how many heights
     * its largest free block falls short of its own: 0 if wholly free, its height + 1 if full. */
    uint8_t *shortfall;
} pool = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static size_t bytes_at(int height)
{
    return (size_t)SMALLEST_BLOCK << height;
}

static int height_for(size_t capacity)
{
    int height = 0;

    while (height <= pool.height && bytes_at(height) < capacity)
        height++;
    return height;
}

static void set_shortfall(size_t node, int shortfall)
{
    pool.shortfall[node] = (uint8_t)shortfall;
    for (node /= 2; node; node /= 2) {
        uint8_t left = pool.shortfall[2 * node], right = pool.shortfall[2 * node + 1];

        pool.shortfall[node] = left || right ? (uint8_t)(1 + (left < right ? left : right)) : 0;
    }
}

static void *take_block(size_t *capacity)
{
    int wanted = height_for(*capacity);
    size_t node = 1;

    if (!pool.shortfall || pool.is_withdrawn || pool.height - pool.shortfall[1] < wanted)
        return NULL;
    for (int height = pool.height - 1; height >= wanted; height--)
        node = 2 * node + (height - pool.shortfall[2 * node] < wanted);
    set_shortfall(node, wanted + 1);
    pool.users++;
    *capacity = bytes_at(wanted);
    return pool.space.bytes + (node * bytes_at(wanted) - bytes_at(pool.height));
}

static void drop_user(void)
{
    if (--pool.users)
        return;
    xdev_mapping_release(pool.space.mapping);
    free(pool.shortfall);
    pool.shortfall = NULL;
    pool.space = (struct xdev_space){0};
}

static void return_block(size_t offset, size_t capacity)
{
    size_t kept = offset < KEPT_BYTES ? KEPT_BYTES - offset : 0;

    if (capacity > kept && capacity >= (size_t)getpagesize())
        madvise(pool.space.bytes + offset + kept, capacity - kept, MADV_REMOVE);
    set_shortfall((bytes_at(pool.height) + offset) / bytes_at(height_for(capacity)), 0);
}

static void *allocate(void *context, size_t *capacity)
{
    void *memory = NULL;

    (void)context;
    if (*capacity > LARGEST_COPIED) {
        pthread_mutex_lock(&pool.mutex);
        memory = take_block(capacity);
        pthread_mutex_unlock(&pool.mutex);
    }
    return memory ? memory : malloc(*capacity);
}

static void release(void *context, void *memory, size_t capacity)
{
    (void)context;
    pthread_mutex_lock(&pool.mutex);

    size_t offset = (uintptr_t)memory - (uintptr_t)pool.space.bytes;
    if (offset >= pool.space.size) {
        free(memory);
    } else {
        if (!pool.is_withdrawn)
            return_block(offset, capacity);
        drop_user();
    }
    pthread_mutex_unlock(&pool.mutex);
}

const mpjbuf_allocator_t pool_allocator = {.allocate = allocate, .release = release};

static struct xdev_space lendable_space(void)
{
    for (int i = 0; i < devices.count; i++)
        if (devices.open[i]->transport->space)
            return devices.open[i]->transport->space(devices.open[i], NULL);
    return (struct xdev_space){0};
}

int pool_start(void)
{
    struct xdev_space space = lendable_space();

    if (space.size < SMALLEST_BLOCK)
        return MPJ_OK;
    for (pool.height = 0; bytes_at(pool.height + 1) <= space.size;)
        pool.height++;
    pool.shortfall = calloc((size_t)2 << pool.height, 1);
    if (!pool.shortfall)
        return mpj_fail(MPJ_ENOMEM, "no memory to manage a loan pool of %zu bytes", space.size);
    xdev_mapping_retain(space.mapping);
    pool.space = space;
    pool.users = 1;
    pool_span = (struct pool_span){(uintptr_t)space.bytes, space.size};
    return MPJ_OK;
}

/* From now on this process's writes are its own, and a freed block is not wiped or used again. */
static bool withdraw(void)
{
    const struct xdev_space *space = &pool.space;

    pool.is_withdrawn = true;
    if (mmap(space->bytes, space->size, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, space->fd,
             space->bytes - space->mapping->bytes) == MAP_FAILED)
        return false;
    madvise(space->bytes, space->size, MADV_DONTDUMP);
    return true;
}

bool pool_stop(void)
{
    pthread_mutex_lock(&pool.mutex);

    bool is_private = pool.users <= 1 || withdraw();
    if (pool_span.size)
        drop_user();
    pool_span = (struct pool_span){0};
    pthread_mutex_unlock(&pool.mutex);
    return is_private;
}

void pool_before_fork(void)
{
    pthread_mutex_lock(&pool.mutex);
}

void pool_after_fork(bool in_child)
{
    if (in_child && pool.users && !pool.is_withdrawn && !withdraw())
        mprotect(pool.space.bytes, pool.space.size, PROT_READ);
    pthread_mutex_unlock(&pool.mutex);
}
