/* Adds sections and elements to a buffer, and commits it.
 * Invariant: every byte below the size has been written or reserved, but for the open section's
 * header; and every failure of a public call here passes through mpjb_buffer_remember. */
#include "buffer/buffer.h"
#include "types/datatype.h"

#include <inttypes.h>
#include <stdio.h>

OUT_OF_LINE int mpjb_buffer_remember(mpjbuf_t *buf, int error)
{
    if (buf && !buf->write_error) {
        buf->write_error = error;
        snprintf(buf->write_error_sentence, sizeof buf->write_error_sentence, "%s",
                 mpj_last_error());
    }
    return error;
}

int mpjb_buffer_recall_error(const mpjbuf_t *buf)
{
    return mpj_fail(buf->write_error, "an earlier write to the buffer failed: %s",
                    buf->write_error_sentence);
}

static int check_writable(const mpjbuf_t *buf)
{
    if (buf && buf->mode == MODE_WRITING)
        return MPJ_OK;
    if (buf && buf->mode == MODE_FROZEN)
        return mpj_fail(
            MPJ_ESTATE,
            "the buffer is frozen, with %zu bytes committed: call mpjbuf_clear before writing",
            buf->size);
    return mpjb_buffer_not_frozen(buf);
}

int mpjb_buffer_make_room(mpjbuf_t *buf, size_t more)
{
    size_t needed;

    if (more <= buf->capacity - buf->size)
        return MPJ_OK;
    if (buf->origin == ORIGIN_WRAPPED)
        return mpj_fail(MPJ_EOVERFLOW,
                        "the write needs %zu bytes, but the wrapped memory has %zu of %zu left",
                        more, buf->capacity - buf->size, buf->capacity);
    if (__builtin_add_overflow(buf->size, more, &needed))
        return mpj_fail(MPJ_ENOMEM, "no memory for %zu more bytes", more);
    return mpjb_buffer_grow(buf, needed, buf->size);
}

/* ---- Sections ---- */

int mpjbuf_set_byte_order(mpjbuf_t *buf, mpjbuf_byte_order_t order)
{
    if (!buf)
        return null_argument("the buffer");
    if (order != MPJBUF_BIG_ENDIAN && order != MPJBUF_LITTLE_ENDIAN)
        return mpjb_buffer_remember(buf,
                                    mpj_fail(MPJ_EINVAL, "%d is not a byte order", (int)order));
    buf->writes_foreign = order != MPJBUF_HOST_ORDER;
    return MPJ_OK;
}

QUICK void end_section(mpjbuf_t *buf)
{
    const struct writer *writer = &buf->writer;

    if (writer->section.type)
        format_store(buf->bytes + writer->header_offset,
                     mpjbuf_header_encode_in(writer->section.type, writer->count,
                                             format_order(writer->section.foreign)));
}

QUICK size_t padded_header_size(const mpjbuf_t *buf)
{
    return format_align(buf->size) + MPJBUF_HEADER_SIZE - buf->size;
}

QUICK int begin_section(mpjbuf_t *buf, mpjbuf_type_t type)
{
    size_t end = buf->size;

    end_section(buf);
    buf->writer.section = section_of(type, buf->writes_foreign);
    buf->writer.header_offset = format_align(end);
    buf->writer.count = 0;
    buf->writer.begun++;
    buf->size = format_align(end) + MPJBUF_HEADER_SIZE;
    /* One word covers any padding, and the rest of it falls on the header. */
    format_store(buf->bytes + end, 0);
    return MPJ_OK;
}

static OUT_OF_LINE int put_header_slowly(mpjbuf_t *buf, mpjbuf_type_t type)
{
    int error = check_writable(buf);

    if (!error)
        error = mpjb_element_check(type);
    if (!error)
        error = mpjb_buffer_make_room(buf, padded_header_size(buf));
    return error ? mpjb_buffer_remember(buf, error) : begin_section(buf, type);
}

int mpjbuf_put_section_header(mpjbuf_t *buf, mpjbuf_type_t type)
{
    if (__builtin_expect(type_is_derived(type), 0))
        type = type->form.element;
    if (LIKELY(buf && buf->mode == MODE_WRITING && mpjbuf_element_size(type) &&
               padded_header_size(buf) <= buf->capacity - buf->size))
        return begin_section(buf, type);
    return put_header_slowly(buf, type);
}

int mpjbuf_commit(mpjbuf_t *buf)
{
    if (!buf || buf->mode == MODE_FILLING)
        return mpjb_buffer_not_frozen(buf);
    if (buf->write_error)
        return mpjb_buffer_recall_error(buf);
    end_section(buf);
    buffer_freeze(buf);
    return MPJ_OK;
}

/* ---- Elements ---- */

int mpjb_writer_mismatch(const mpjbuf_t *buf, mpjbuf_type_t type)
{
    int error = check_writable(buf);

    if (error)
        return error;
    if (!buf->writer.section.type)
        return mpj_fail(
            MPJ_ESTATE,
            "there is no section to write %s into: call mpjbuf_put_section_header first",
            mpjbuf_type_name(type));
    return mpj_fail(MPJ_ETYPE, "section %zu holds %s, not %s", buf->writer.begun - 1,
                    mpjbuf_type_name(buf->writer.section.type), mpjbuf_type_name(type));
}

static OUT_OF_LINE int explain_mismatch(const mpjbuf_t *buf, mpjbuf_type_t type)
{
    int error = mpjb_element_check_fixed(type);

    return error ? error : mpjb_writer_mismatch(buf, type);
}

QUICK int check_type(const mpjbuf_t *buf, mpjbuf_type_t type)
{
    return LIKELY(buf && section_holds(&buf->writer.section, type)) ? MPJ_OK
                                                                    : explain_mismatch(buf, type);
}

QUICK uint64_t count_limit(const struct writer *writer)
{
    return mpjbuf_count_limit(format_order(writer->section.foreign));
}

QUICK bool has_room_for(const mpjbuf_t *buf, size_t count)
{
    size_t size;

    return count <= count_limit(&buf->writer) - buf->writer.count &&
           !__builtin_mul_overflow(count, buf->writer.section.element_size, &size) &&
           size <= buf->capacity - buf->size;
}

OUT_OF_LINE int mpjb_writer_make_room_for(mpjbuf_t *buf, size_t count)
{
    const struct writer *writer = &buf->writer;
    size_t size;

    if (count > count_limit(writer) - writer->count ||
        __builtin_mul_overflow(count, writer->section.element_size, &size))
        return mpj_fail(MPJ_EOVERFLOW,
                        "section %zu has %zu %s and cannot take %zu more: the limit is %" PRIu64,
                        writer->begun - 1, writer->count, mpjbuf_type_name(writer->section.type),
                        count, count_limit(writer));
    return mpjb_buffer_make_room(buf, size);
}

/* Gets ready to append `count` elements that come from `src`. */
QUICK int prepare(mpjbuf_t *buf, const void *src, size_t count)
{
    if (!src && count)
        return mpj_fail(MPJ_EINVAL, "the array to write %zu elements from is NULL", count);
    return LIKELY(has_room_for(buf, count)) ? MPJ_OK : mpjb_writer_make_room_for(buf, count);
}

/* Counts the elements in, and says where they go. */
QUICK unsigned char *append(mpjbuf_t *buf, size_t count)
{
    unsigned char *space = buf->bytes + buf->size;

    buf->size += count * buf->writer.section.element_size;
    buf->writer.count += count;
    return space;
}

QUICK int append_copy(mpjbuf_t *buf, const void *src, size_t count)
{
    size_t size = count * buf->writer.section.element_size;

    mpjbuf_copy_bytes(append(buf, count), src, size);
    return MPJ_OK;
}

static OUT_OF_LINE int write_slowly(mpjbuf_t *buf, const void *src, size_t count,
                                    mpjbuf_type_t type)
{
    int error = check_type(buf, type);

    if (!error)
        error = prepare(buf, src, count);
    if (error)
        return mpjb_buffer_remember(buf, error);
    if (!buf->writer.section.foreign)
        return append_copy(buf, src, count);
    mpjbuf_copy_swapped(append(buf, count), src, count, type);
    return MPJ_OK;
}

/* ---- Items of derived datatypes ---- */

/* Appends the first `count` elements of `items`, once the section is known to hold their type. */
QUICK int append_items(mpjbuf_t *buf, const struct items *items, const void *src, size_t count)
{
    const struct section *section = &buf->writer.section;
    int error = prepare(buf, src, count);

    if (error)
        return mpjb_buffer_remember(buf, error);

    unsigned char *space = append(buf, count);
    items_move(items, COPY_GATHER, src, 0, space, count * section->element_size);
    if (section->foreign)
        mpjbuf_copy_swapped(space, space, count, section->type);
    return MPJ_OK;
}

static APART int write_items(mpjbuf_t *buf, const void *src, size_t count, mpjbuf_type_t type)
{
    int error = check_type(buf, type->form.element);

    if (!error)
        error = type_check_count(type, count);
    return error ? mpjb_buffer_remember(buf, error)
                 : append_items(buf, &type->items, src, count * type->elements);
}

static APART int gather_items(mpjbuf_t *buf, const void *src, size_t src_len, const void *indexes,
                              size_t count, mpjbuf_type_t index_type, mpjbuf_type_t type)
{
    struct selection chosen;
    int error = check_type(buf, type->form.element);

    if (!error)
        error = mpjb_select_list(type, src_len, indexes, count, index_type, NULL, &chosen);
    return error ? mpjb_buffer_remember(buf, error)
                 : append_items(buf, &chosen.items, src, chosen.elements);
}

static APART int str_gather_items(mpjbuf_t *buf, const void *src, size_t src_len, size_t offset,
                                  const mpjbuf_dim_t *dims, size_t ndims, mpjbuf_type_t type)
{
    struct selection chosen;
    int error = check_type(buf, type->form.element);

    if (!error)
        error = mpjb_select_region(type, src_len, offset, dims, ndims, &chosen);
    return error ? mpjb_buffer_remember(buf, error)
                 : append_items(buf, &chosen.items, src, chosen.elements);
}

/* Growing moves the bytes, and an allocator aligns them for elements but not for every item. */
static APART int make_room_in_place(mpjbuf_t *buf, size_t count, mpjbuf_type_t type)
{
    int error = mpjb_type_check_in_place(type, count, buf->bytes + buf->size);

    if (error || has_room_for(buf, count * type->elements))
        return error;
    error = mpjb_writer_make_room_for(buf, count * type->elements);
    return error ? error : mpjb_type_check_in_place(type, count, buf->bytes + buf->size);
}

/* ---- The calls, for either kind of type ---- */

int mpjbuf_write_as(mpjbuf_t *buf, const void *src, size_t count, mpjbuf_type_t type)
{
    if (LIKELY(buf && src && section_holds(&buf->writer.section, type) &&
               !buf->writer.section.foreign && has_room_for(buf, count)))
        return append_copy(buf, src, count);
    if (type_is_derived(type))
        return write_items(buf, src, count, type);
    return write_slowly(buf, src, count, type);
}

int mpjbuf_write_section_as(mpjbuf_t *buf, const void *src, size_t count, mpjbuf_type_t type)
{
    int error = mpjbuf_put_section_header(buf, type);

    return error ? error : mpjbuf_write_as(buf, src, count, type);
}

int mpjbuf_gather_as(mpjbuf_t *buf, const void *src, size_t src_len, const void *indexes,
                     size_t count, mpjbuf_type_t index_type, mpjbuf_type_t type)
{
    if (type_is_derived(type))
        return gather_items(buf, src, src_len, indexes, count, index_type, type);

    struct copy_list list;
    int error = check_type(buf, type);

    if (!error)
        error = mpjb_copy_plan_list(section_element(&buf->writer.section), src_len, indexes, count,
                                    index_type, &list);
    if (!error)
        error = prepare(buf, src, count);
    if (error)
        return mpjb_buffer_remember(buf, error);
    mpjb_copy_run_list(&list, COPY_GATHER, append(buf, count), src);
    return MPJ_OK;
}

int mpjbuf_str_gather_as(mpjbuf_t *buf, const void *src, size_t src_len, size_t offset,
                         const mpjbuf_dim_t *dims, size_t ndims, mpjbuf_type_t type)
{
    if (type_is_derived(type))
        return str_gather_items(buf, src, src_len, offset, dims, ndims, type);

    struct copy_loops loops;
    int error = check_type(buf, type);

    if (!error)
        error = mpjb_copy_plan_region(section_element(&buf->writer.section), src_len, offset, dims,
                                      ndims, &loops);
    if (!error)
        error = prepare(buf, src, loops.count);
    if (error)
        return mpjb_buffer_remember(buf, error);
    mpjb_copy_run_loops(&loops, COPY_GATHER, append(buf, loops.count), src);
    return MPJ_OK;
}

static APART int reserve_slowly(mpjbuf_t *buf, size_t count, mpjbuf_type_t type, void **space)
{
    if (!space)
        return mpjb_buffer_remember(buf, null_argument("the place for the reserved space"));
    *space = NULL;

    int error = check_type(buf, type_element(type));
    if (!error && type_is_derived(type)) {
        error = make_room_in_place(buf, count, type);
        count *= type->elements;
    }
    if (!error)
        error = mpjb_buffer_check_in_place(buf, &buf->writer.section, buf->size);
    if (!error && !has_room_for(buf, count))
        error = mpjb_writer_make_room_for(buf, count);
    if (error)
        return mpjb_buffer_remember(buf, error);
    *space = append(buf, count);
    return MPJ_OK;
}

int mpjbuf_reserve_as(mpjbuf_t *buf, size_t count, mpjbuf_type_t type, void **space)
{
    if (LIKELY(buf && space && section_holds(&buf->writer.section, type) &&
               section_is_plain_at(&buf->writer.section, buf->bytes + buf->size) &&
               has_room_for(buf, count))) {
        *space = append(buf, count);
        return MPJ_OK;
    }
    return reserve_slowly(buf, count, type, space);
}
