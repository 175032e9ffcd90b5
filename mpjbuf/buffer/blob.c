/* Writes and views blobs, and strings as blobs that end in their NUL.
 * Invariant: padding is added and passed together with the blob after it, so none follows the last.
 */
#include "buffer/buffer.h"

/* ---- Writing ---- */

static int check_blob(mpjbuf_t *buf, const void *bytes, size_t size)
{
    if (!buf || buf->writer.section.type != MPJBUF_BLOB)
        return mpjb_writer_mismatch(buf, MPJBUF_BLOB);
    if (!bytes && size)
        return mpj_fail(MPJ_EINVAL, "the blob of %zu bytes is NULL", size);
    if (size > PTRDIFF_MAX)
        return mpj_fail(MPJ_EINVAL, "no blob can have %zu bytes", size);
    if (buf->writer.count == mpjbuf_count_limit(format_order(buf->writer.section.foreign)))
        return mpjb_writer_make_room_for(buf, 1);
    return MPJ_OK;
}

/* Growing frees the old storage, so a source that lies in it moves along. */
static int make_room_keeping(mpjbuf_t *buf, size_t more, const void **source)
{
    uintptr_t offset = (uintptr_t)*source - (uintptr_t)buf->bytes;
    int error = mpjb_buffer_make_room(buf, more);

    if (offset < buf->size)
        *source = buf->bytes + offset;
    return error;
}

static int append_blob(mpjbuf_t *buf, const void *bytes, size_t size)
{
    size_t length_offset = format_align(buf->size);
    size_t end = length_offset + FORMAT_WORD + size;
    int error = make_room_keeping(buf, end - buf->size, &bytes);

    if (error)
        return error;
    /* First, since the source may be the unused part of wrapped memory. */
    if (size)
        memmove(buf->bytes + length_offset + FORMAT_WORD, bytes, size);
    /* One word covers any padding, and the rest of it falls on the length. */
    format_store(buf->bytes + buf->size, 0);
    format_store(buf->bytes + length_offset,
                 mpjbuf_in_order(size, format_order(buf->writer.section.foreign)));
    buf->size = end;
    buf->writer.count++;
    return MPJ_OK;
}

int mpjbuf_write_blob(mpjbuf_t *buf, const void *bytes, size_t size)
{
    int error = check_blob(buf, bytes, size);

    if (!error)
        error = append_blob(buf, bytes, size);
    return error ? mpjb_buffer_remember(buf, error) : MPJ_OK;
}

int mpjbuf_write_string(mpjbuf_t *buf, const char *string)
{
    if (!string)
        return mpjb_buffer_remember(buf, null_argument("the string"));
    return mpjbuf_write_blob(buf, string, strlen(string) + 1);
}

/* ---- Reading ---- */

static int peek_blob(const mpjbuf_t *buf, struct format_blob *blob)
{
    if (!buf || buf->reader.section.type != MPJBUF_BLOB)
        return mpjb_reader_mismatch(buf, MPJBUF_BLOB);
    if (!buf->reader.unread)
        return mpj_fail(MPJ_EUNDERFLOW, "section %zu has no blob left", buf->reader.entered - 1);
    *blob = format_blob_after(buf->bytes, buf->reader.offset, buf->reader.section.foreign);
    return MPJ_OK;
}

static const void *take_blob(mpjbuf_t *buf, struct format_blob blob)
{
    buf->reader.offset = blob.offset + blob.size;
    buf->reader.unread--;
    return buf->bytes + blob.offset;
}

int mpjbuf_view_blob(mpjbuf_t *buf, const void **bytes, size_t *size)
{
    struct format_blob blob = {0};
    int error =
        bytes && size ? peek_blob(buf, &blob) : null_argument("the place for the blob or its size");

    if (error)
        return error;
    *bytes = take_blob(buf, blob);
    *size = blob.size;
    return MPJ_OK;
}

static int check_string(const mpjbuf_t *buf, struct format_blob blob)
{
    size_t length = strnlen((const char *)buf->bytes + blob.offset, blob.size);

    if (length == blob.size)
        return mpj_fail(MPJ_EFORMAT,
                        "the next blob of section %zu is no string: none of its %zu bytes is NUL",
                        buf->reader.entered - 1, blob.size);
    if (length + 1 < blob.size)
        return mpj_fail(MPJ_EFORMAT,
                        "the next blob of section %zu is no string: byte %zu of its %zu is NUL",
                        buf->reader.entered - 1, length, blob.size);
    return MPJ_OK;
}

int mpjbuf_view_string(mpjbuf_t *buf, const char **string)
{
    struct format_blob blob = {0};
    int error = string ? peek_blob(buf, &blob) : null_argument("the place for the string");

    if (!error)
        error = check_string(buf, blob);
    if (!error)
        *string = take_blob(buf, blob);
    return error;
}
