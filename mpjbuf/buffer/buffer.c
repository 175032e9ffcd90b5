/* Makes, clears and frees buffers, and decides which memory lies behind one.
 * Invariant: a buffer that is being written or filled shares its bytes with nobody. */
#include "buffer/buffer.h"

#include <stdlib.h>
#include <sys/param.h>

enum {
    LEAST_CAPACITY = 64
};

/* Stands in while there is no memory. Its capacity is 0, so it is never written. */
static _Alignas(FORMAT_WORD) unsigned char no_bytes[FORMAT_WORD];

static void use_own_storage(mpjbuf_t *buf)
{
    buf->origin = ORIGIN_ALLOCATED;
    buf->bytes = buf->storage ? buf->storage->memory : no_bytes;
    buf->capacity = buf->storage ? buf->storage->capacity : 0;
}

int mpjb_buffer_grow(mpjbuf_t *buf, size_t needed, size_t kept)
{
    size_t usual = buf->usual_capacity;
    size_t capacity = needed <= usual ? usual : MAX(needed, 2 * usual);
    mpjbuf_storage_t *storage = mpjb_spares_take(&buf->spares, capacity);
    int error =
        storage ? MPJ_OK
                : mpjb_storage_allocate(&buf->allocator, MAX(capacity, LEAST_CAPACITY), &storage);

    if (error)
        return error;
    memcpy(storage->memory, buf->bytes, kept);
    mpjb_spares_add(&buf->spares, buf->storage);
    buf->storage = storage;
    buf->usual_capacity = storage->capacity;
    mpjb_buffer_let_go(buf);
    return MPJ_OK;
}

__attribute__((noinline)) void mpjb_buffer_let_go(mpjbuf_t *buf)
{
    mpjbuf_storage_release(buf->adopted);
    buf->adopted = NULL;
    if (buf->storage && storage_is_shared(buf->storage)) {
        mpjbuf_storage_t *spare = mpjb_spares_take(&buf->spares, buf->usual_capacity);

        mpjb_spares_add(&buf->spares, buf->storage);
        buf->storage = spare;
    }
    use_own_storage(buf);
}

/* Sets *buf to NULL, which is what every failure leaves there. */
static int check_output(mpjbuf_t **buf)
{
    if (!buf)
        return null_argument("the place for the new buffer");
    *buf = NULL;
    return MPJ_OK;
}

static int check_memory(const void *memory, size_t size)
{
    if (!memory && size)
        return mpj_fail(MPJ_EINVAL, "the memory of %zu bytes is NULL", size);
    if (size > PTRDIFF_MAX)
        return mpj_fail(MPJ_EINVAL, "no memory can have %zu bytes", size);
    return MPJ_OK;
}

static int buffer_new(enum origin origin, const void *bytes, size_t capacity, mpjbuf_t **buf)
{
    *buf = malloc(sizeof **buf);
    if (!*buf)
        return mpj_fail(MPJ_ENOMEM, "no memory for a new buffer");
    **buf = (mpjbuf_t){.bytes = bytes ? (unsigned char *)bytes : no_bytes,
                       .capacity = capacity,
                       .origin = origin,
                       .allocator = mpjb_heap_allocator};
    return MPJ_OK;
}

int mpjbuf_new_with(const mpjbuf_allocator_t *allocator, size_t capacity_hint, mpjbuf_t **buf)
{
    int error = check_output(buf);

    if (error)
        return error;
    if (!allocator || !allocator->allocate || !allocator->release)
        return null_argument("the allocator, or one of its functions,");
    error = buffer_new(ORIGIN_ALLOCATED, NULL, 0, buf);
    if (error)
        return error;
    (*buf)->allocator = *allocator;
    error = capacity_hint ? mpjb_buffer_grow(*buf, capacity_hint, 0) : MPJ_OK;
    if (error) {
        free(*buf);
        *buf = NULL;
    }
    return error;
}

int mpjbuf_new(size_t capacity_hint, mpjbuf_t **buf)
{
    return mpjbuf_new_with(&mpjb_heap_allocator, capacity_hint, buf);
}

int mpjbuf_wrap(void *memory, size_t capacity, mpjbuf_t **buf)
{
    int error = check_output(buf);

    if (!error)
        error = check_memory(memory, capacity);
    return error ? error : buffer_new(ORIGIN_WRAPPED, memory, capacity, buf);
}

int mpjbuf_open(const void *bytes, size_t size, mpjbuf_t **buf)
{
    int error = check_output(buf);

    if (!error)
        error = check_memory(bytes, size);
    if (!error)
        error = mpjb_format_check(bytes, size);
    if (!error)
        error = buffer_new(ORIGIN_OPENED, bytes, 0, buf);
    if (!error)
        buffer_restart(*buf, MODE_FROZEN, size);
    return error;
}

void mpjbuf_free(mpjbuf_t *buf)
{
    if (!buf)
        return;
    mpjbuf_storage_release(buf->adopted);
    mpjbuf_storage_release(buf->storage);
    mpjb_spares_release(&buf->spares);
    free(buf);
}

int mpjbuf_clear(mpjbuf_t *buf)
{
    if (!buf)
        return null_argument("the buffer");
    buffer_restart(buf, MODE_WRITING, 0);
    if (!buffer_may_overwrite(buf))
        mpjb_buffer_let_go(buf);
    return MPJ_OK;
}

int mpjb_buffer_not_frozen(const mpjbuf_t *buf)
{
    if (!buf)
        return null_argument("the buffer");
    if (buf->mode == MODE_FILLING)
        return mpj_fail(MPJ_ESTATE, "the buffer is still being received into");
    return mpj_fail(MPJ_ESTATE, "the buffer is still being written: call mpjbuf_commit first");
}

int mpjb_buffer_check_in_place(const mpjbuf_t *buf, const struct section *section, size_t offset)
{
    size_t width = element_width(section->type);
    const unsigned char *elements = buf->bytes + offset;

    if (section->foreign && width > 1)
        return mpj_fail(
            MPJ_ESTATE,
            "the %s elements are not in this host's byte order: copy them with a read or a write",
            mpjbuf_type_name(section->type));
    if ((uintptr_t)elements & (width - 1))
        return mpj_fail(
            MPJ_ESTATE,
            "the %s elements at %p are not aligned to %zu bytes: copy them with a read or a write",
            mpjbuf_type_name(section->type), (const void *)elements, width);
    return MPJ_OK;
}
