/* Moves whole messages out of a buffer and into one: showing and sharing its bytes, filling it,
 * and adopting bytes. A call that cannot get room leaves the old contents as they were. */
#include "buffer/buffer.h"

int mpjbuf_bytes(const mpjbuf_t *buf, const void **bytes, size_t *size)
{
    if (buf && buf->write_error)
        return mpjb_buffer_recall_error(buf);
    if (!buf || buf->mode != MODE_FROZEN)
        return mpjb_buffer_not_frozen(buf);
    if (!bytes || !size)
        return null_argument("the place for the bytes or their size");
    *bytes = buf->bytes;
    *size = buf->size;
    return MPJ_OK;
}

mpjbuf_storage_t *mpjbuf_storage_retain(const mpjbuf_t *buf)
{
    if (!buf || buf->mode != MODE_FROZEN)
        return NULL;

    mpjbuf_storage_t *storage = buf->adopted ? buf->adopted : buf->storage;
    /* Relaxed: the buffer's own reference keeps the storage alive meanwhile. */
    if (storage)
        atomic_fetch_add_explicit(&storage->references, 1, memory_order_relaxed);
    return storage;
}

bool mpjbuf_is_fixed(const mpjbuf_t *buf)
{
    return buf && (buf->origin == ORIGIN_WRAPPED || buf->origin == ORIGIN_OPENED);
}

static int make_room_to_fill(mpjbuf_t *buf, size_t size)
{
    if (buf->origin == ORIGIN_OPENED)
        return mpj_fail(MPJ_ESTATE,
                        "the buffer was opened on read-only bytes, so it cannot be received into");
    if (buf->origin == ORIGIN_WRAPPED)
        return mpj_fail(MPJ_ETRUNCATE, "the message has %zu bytes, but the wrapped memory only %zu",
                        size, buf->capacity);
    if (size && (!buf->storage || storage_is_shared(buf->storage) || size > buf->storage->capacity))
        return mpjb_buffer_grow(buf, size, 0);
    mpjb_buffer_let_go(buf);
    return MPJ_OK;
}

QUICK int begin_filling(mpjbuf_t *buf, size_t size, void **room)
{
    buffer_restart(buf, MODE_FILLING, size);
    *room = buf->bytes;
    return MPJ_OK;
}

static OUT_OF_LINE int fill_begin_slowly(mpjbuf_t *buf, size_t size, void **room)
{
    if (!buf || !room)
        return null_argument(buf ? "the place for the room" : "the buffer");

    int error = make_room_to_fill(buf, size);
    return error ? error : begin_filling(buf, size, room);
}

int mpjbuf_fill_begin(mpjbuf_t *buf, size_t size, void **room)
{
    if (LIKELY(buf && room && size <= buf->capacity && buffer_may_overwrite(buf)))
        return begin_filling(buf, size, room);
    return fill_begin_slowly(buf, size, room);
}

static __attribute__((noinline)) int check_and_freeze(mpjbuf_t *buf)
{
    int error = mpjb_format_check(buf->bytes, buf->size);

    if (error)
        buffer_restart(buf, MODE_WRITING, 0);
    else
        buffer_freeze(buf);
    return error;
}

QUICK int end_filling(mpjbuf_t *buf, bool trusted)
{
    /* A write that was refused meanwhile has nothing to do with these contents. */
    buf->write_error = MPJ_OK;
    if (!trusted)
        return check_and_freeze(buf);
    buffer_freeze(buf);
    return MPJ_OK;
}

int mpjbuf_fill_end(mpjbuf_t *buf, bool trusted)
{
    if (!buf)
        return null_argument("the buffer");
    if (buf->mode != MODE_FILLING)
        return mpj_fail(
            MPJ_ESTATE,
            "the buffer is not being filled: it was cleared, or mpjbuf_fill_begin was not called");
    return end_filling(buf, trusted);
}

int mpjbuf_fill(mpjbuf_t *buf, const void *bytes, size_t size, bool trusted)
{
    void *room;
    int error = bytes || !size ? mpjbuf_fill_begin(buf, size, &room) : null_argument("the bytes");

    if (error)
        return error;
    mpjbuf_copy_across(room, bytes, size);
    return end_filling(buf, trusted);
}

int mpjbuf_adopt(mpjbuf_t *buf, const void *bytes, size_t size, void (*release)(void *context),
                 void *context)
{
    mpjbuf_storage_t *adopted;

    if (!buf || !bytes || !release)
        return null_argument(buf ? "the memory to adopt, or its release function," : "the buffer");
    if (mpjbuf_is_fixed(buf))
        return mpj_fail(MPJ_ESTATE, "a wrapped or opened buffer cannot adopt other bytes");

    int error = mpjb_storage_adopt(release, context, &adopted);
    if (error)
        return error;
    mpjb_buffer_let_go(buf);
    buf->origin = ORIGIN_ADOPTED;
    buf->adopted = adopted;
    buf->bytes = (unsigned char *)bytes;
    buf->capacity = 0;
    buffer_restart(buf, MODE_FROZEN, size);
    buffer_rewind(buf);
    return MPJ_OK;
}
