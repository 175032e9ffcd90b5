/* Moves through a frozen buffer's sections and hands out their elements.
 * Invariant: a call checks everything before it moves the reader or touches the caller's array. */
#include "buffer/buffer.h"
#include "types/datatype.h"

QUICK bool is_frozen(const mpjbuf_t *buf)
{
    return buf && buf->mode == MODE_FROZEN;
}

static OUT_OF_LINE int wrong_type(size_t index, mpjbuf_header_t found, mpjbuf_type_t expected)
{
    return mpj_fail(MPJ_ETYPE, "section %zu holds %zu %s, not %s", index, found.count,
                    mpjbuf_type_name(found.type), mpjbuf_type_name(expected));
}

static OUT_OF_LINE int no_more_sections(const mpjbuf_t *buf)
{
    return mpj_fail(MPJ_EUNDERFLOW, "there is no section %zu: the message ends before it",
                    buf->reader.entered);
}

#define null_array(count) mpj_fail(MPJ_EINVAL, "the array to read %zu elements into is NULL", count)

/* ---- Sections ---- */

/* The header that follows the byte before `offset`, which is below the size. */
QUICK mpjbuf_header_t header_after(const mpjbuf_t *buf, size_t offset)
{
    return mpjbuf_header_decode(format_load(buf->bytes + format_align(offset)));
}

static mpjbuf_header_t unread_part(const struct reader *reader)
{
    return (mpjbuf_header_t){reader->section.type, reader->unread, reader->section.foreign};
}

static size_t end_of_section(const mpjbuf_t *buf)
{
    return mpjb_format_end_of(buf->bytes, buf->reader.offset, unread_part(&buf->reader));
}

QUICK void enter(struct reader *reader, mpjbuf_header_t header)
{
    reader->section = section_of(header.type, header.foreign);
    reader->offset = format_align(reader->offset) + MPJBUF_HEADER_SIZE;
    reader->unread = header.count;
    reader->entered++;
}

static OUT_OF_LINE int explain_no_entry(const mpjbuf_t *buf, mpjbuf_type_t expected)
{
    int error = is_frozen(buf) ? mpjb_element_check(expected) : mpjb_buffer_not_frozen(buf);

    if (error)
        return error;

    const struct reader *reader = &buf->reader;
    if (reader->unread)
        return mpj_fail(
            MPJ_ESTATE,
            "section %zu still has %zu %s unread: read them, or call mpjbuf_skip_section",
            reader->entered - 1, reader->unread, mpjbuf_type_name(reader->section.type));
    if (reader->offset >= buf->size)
        return no_more_sections(buf);
    return wrong_type(reader->entered, header_after(buf, reader->offset), expected);
}

/* Whether the reader stands right before a section of the expected type. */
QUICK bool may_enter(const mpjbuf_t *buf, mpjbuf_type_t expected, mpjbuf_header_t *header)
{
    if (!is_frozen(buf) || buf->reader.unread || buf->reader.offset >= buf->size)
        return false;
    *header = header_after(buf, buf->reader.offset);
    return header->type && header->type == expected;
}

int mpjbuf_get_section_header(mpjbuf_t *buf, mpjbuf_type_t expected, size_t *count)
{
    mpjbuf_header_t header;

    expected = type_element(expected);
    if (!may_enter(buf, expected, &header))
        return explain_no_entry(buf, expected);
    enter(&buf->reader, header);
    if (count)
        *count = header.count;
    return MPJ_OK;
}

int mpjbuf_peek_section(const mpjbuf_t *buf, mpjbuf_type_t *type, size_t *count)
{
    if (!is_frozen(buf))
        return mpjb_buffer_not_frozen(buf);

    size_t offset = end_of_section(buf);
    if (offset >= buf->size)
        return no_more_sections(buf);

    mpjbuf_header_t header = header_after(buf, offset);
    if (type)
        *type = header.type;
    if (count)
        *count = header.count;
    return MPJ_OK;
}

int mpjbuf_skip_section(mpjbuf_t *buf)
{
    if (!is_frozen(buf))
        return mpjb_buffer_not_frozen(buf);
    if (mpjbuf_at_end(buf))
        return no_more_sections(buf);
    if (!buf->reader.unread)
        enter(&buf->reader, header_after(buf, buf->reader.offset));
    buf->reader.offset = end_of_section(buf);
    buf->reader.unread = 0;
    return MPJ_OK;
}

bool mpjbuf_at_end(const mpjbuf_t *buf)
{
    return !is_frozen(buf) || buf->reader.offset >= buf->size;
}

int mpjbuf_rewind(mpjbuf_t *buf)
{
    if (!is_frozen(buf))
        return mpjb_buffer_not_frozen(buf);
    buffer_rewind(buf);
    return MPJ_OK;
}

/* ---- Elements ---- */

int mpjb_reader_mismatch(const mpjbuf_t *buf, mpjbuf_type_t type)
{
    if (!is_frozen(buf))
        return mpjb_buffer_not_frozen(buf);
    if (!buf->reader.section.type)
        return mpj_fail(MPJ_ESTATE,
                        "there is no section to read %s from: call mpjbuf_get_section_header first",
                        mpjbuf_type_name(type));
    return wrong_type(buf->reader.entered - 1, unread_part(&buf->reader), type);
}

static OUT_OF_LINE int explain_mismatch(const mpjbuf_t *buf, mpjbuf_type_t type)
{
    int error = mpjb_element_check_fixed(type);

    return error ? error : mpjb_reader_mismatch(buf, type);
}

QUICK int check_type(const mpjbuf_t *buf, mpjbuf_type_t type)
{
    return LIKELY(buf && section_holds(&buf->reader.section, type)) ? MPJ_OK
                                                                    : explain_mismatch(buf, type);
}

/* Whether `count` elements can be taken and put in `dst`. */
QUICK int check_take(const struct reader *reader, const void *dst, size_t count)
{
    if (count > reader->unread)
        return mpj_fail(MPJ_EUNDERFLOW, "section %zu has %zu %s left, not %zu", reader->entered - 1,
                        reader->unread, mpjbuf_type_name(reader->section.type), count);
    return !dst && count ? null_array(count) : MPJ_OK;
}

/* Counts the elements as read, and says where they are. */
QUICK const unsigned char *take(mpjbuf_t *buf, size_t count)
{
    const unsigned char *elements = buf->bytes + buf->reader.offset;

    buf->reader.offset += count * buf->reader.section.element_size;
    buf->reader.unread -= count;
    return elements;
}

QUICK int take_copy(mpjbuf_t *buf, void *dst, size_t count)
{
    size_t size = count * buf->reader.section.element_size;

    mpjbuf_copy_bytes(dst, take(buf, count), size);
    return MPJ_OK;
}

static OUT_OF_LINE int read_slowly(mpjbuf_t *buf, void *dst, size_t count, mpjbuf_type_t type)
{
    int error = check_type(buf, type);

    if (!error)
        error = check_take(&buf->reader, dst, count);
    /* What is left for here is foreign, or is nothing read into NULL. */
    if (!error)
        mpjbuf_copy_swapped(dst, take(buf, count), count, type);
    return error;
}

/* Enters the next section, if all of it can be read into `capacity` elements at `dst`. */
QUICK int enter_to_read(mpjbuf_t *buf, const void *dst, size_t capacity, mpjbuf_type_t type,
                        size_t *count)
{
    mpjbuf_header_t header;

    if (!may_enter(buf, type, &header))
        return explain_no_entry(buf, type);
    if (!mpjbuf_element_size(type))
        return mpjb_element_check_fixed(type);
    if (header.count > capacity)
        return mpj_fail(MPJ_ETRUNCATE, "section %zu holds %zu %s, but the array has room for %zu",
                        buf->reader.entered, header.count, mpjbuf_type_name(type), capacity);
    if (!dst && header.count)
        return null_array(header.count);
    enter(&buf->reader, header);
    if (count)
        *count = header.count;
    return MPJ_OK;
}

/* ---- Items of derived datatypes ---- */

/* Fills the first `count` elements of `items`, once the section is known to hold their type. */
QUICK int take_items(mpjbuf_t *buf, const struct items *items, void *dst, size_t count)
{
    struct copy_block element = section_element(&buf->reader.section);
    int error = check_take(&buf->reader, dst, count);

    if (error)
        return error;
    if (element.swap > 1)
        mpjb_items_scatter_swapped(items, dst, take(buf, count), count * element.size,
                                   element.swap);
    else
        items_move(items, COPY_SCATTER, dst, 0, take(buf, count), count * element.size);
    return MPJ_OK;
}

static APART int read_items(mpjbuf_t *buf, void *dst, size_t count, mpjbuf_type_t type)
{
    int error = check_type(buf, type->form.element);

    if (!error)
        error = type_check_count(type, count);
    return error ? error : take_items(buf, &type->items, dst, count * type->elements);
}

/* The section may end within an item. */
static APART int read_section_items(mpjbuf_t *buf, void *dst, size_t capacity, mpjbuf_type_t type,
                                    size_t *count)
{
    int error = type_check_count(type, capacity);

    if (!error)
        error = enter_to_read(buf, dst, capacity * type->elements, type->form.element, count);
    return error ? error : take_items(buf, &type->items, dst, buf->reader.unread);
}

static APART int scatter_items(mpjbuf_t *buf, void *dst, size_t dst_len, const void *indexes,
                               size_t count, mpjbuf_type_t index_type, mpjbuf_type_t type)
{
    struct selection chosen;
    int error = check_type(buf, type->form.element);

    if (!error)
        error = mpjb_select_list(type, dst_len, indexes, count, index_type, dst, &chosen);
    return error ? error : take_items(buf, &chosen.items, dst, chosen.elements);
}

static APART int str_scatter_items(mpjbuf_t *buf, void *dst, size_t dst_len, size_t offset,
                                   const mpjbuf_dim_t *dims, size_t ndims, mpjbuf_type_t type)
{
    struct selection chosen;
    int error = check_type(buf, type->form.element);

    if (!error)
        error = mpjb_select_region(type, dst_len, offset, dims, ndims, &chosen);
    return error ? error : take_items(buf, &chosen.items, dst, chosen.elements);
}

/* ---- The calls, for either kind of type ---- */

int mpjbuf_read_as(mpjbuf_t *buf, void *dst, size_t count, mpjbuf_type_t type)
{
    if (LIKELY(buf && dst && section_holds(&buf->reader.section, type) &&
               !buf->reader.section.foreign && count <= buf->reader.unread))
        return take_copy(buf, dst, count);
    if (type_is_derived(type))
        return read_items(buf, dst, count, type);
    return read_slowly(buf, dst, count, type);
}

int mpjbuf_read_section_as(mpjbuf_t *buf, void *dst, size_t capacity, mpjbuf_type_t type,
                           size_t *count)
{
    if (type_is_derived(type))
        return read_section_items(buf, dst, capacity, type, count);

    int error = enter_to_read(buf, dst, capacity, type, count);
    return error ? error : mpjbuf_read_as(buf, dst, buf->reader.unread, type);
}

int mpjbuf_scatter_as(mpjbuf_t *buf, void *dst, size_t dst_len, const void *indexes, size_t count,
                      mpjbuf_type_t index_type, mpjbuf_type_t type)
{
    if (type_is_derived(type))
        return scatter_items(buf, dst, dst_len, indexes, count, index_type, type);

    struct copy_list list;
    int error = check_type(buf, type);

    if (!error)
        error = check_take(&buf->reader, dst, count);
    if (!error)
        error = mpjb_copy_plan_list(section_element(&buf->reader.section), dst_len, indexes, count,
                                    index_type, &list);
    if (error)
        return error;
    if (mpjb_copy_list_lies_in(&list, dst, dst_len))
        return mpjb_indexes_in_the_way(count);
    mpjb_copy_run_list(&list, COPY_SCATTER, take(buf, count), dst);
    return MPJ_OK;
}

int mpjbuf_str_scatter_as(mpjbuf_t *buf, void *dst, size_t dst_len, size_t offset,
                          const mpjbuf_dim_t *dims, size_t ndims, mpjbuf_type_t type)
{
    if (type_is_derived(type))
        return str_scatter_items(buf, dst, dst_len, offset, dims, ndims, type);

    struct copy_loops loops;
    int error = check_type(buf, type);

    if (!error)
        error = mpjb_copy_plan_region(section_element(&buf->reader.section), dst_len, offset, dims,
                                      ndims, &loops);
    if (!error)
        error = check_take(&buf->reader, dst, loops.count);
    if (!error)
        mpjb_copy_run_loops(&loops, COPY_SCATTER, take(buf, loops.count), dst);
    return error;
}

static APART int view_slowly(mpjbuf_t *buf, size_t count, mpjbuf_type_t type, const void **data)
{
    if (!data)
        return null_argument("the place for the view");

    int error = check_type(buf, type_element(type));
    if (!error && type_is_derived(type)) {
        error = mpjb_type_check_in_place(type, count, buf->bytes + buf->reader.offset);
        count *= type->elements;
    }
    if (!error)
        error = check_take(&buf->reader, data, count);
    if (!error)
        error = mpjb_buffer_check_in_place(buf, &buf->reader.section, buf->reader.offset);
    if (!error)
        *data = take(buf, count);
    return error;
}

int mpjbuf_view_as(mpjbuf_t *buf, size_t count, mpjbuf_type_t type, const void **data)
{
    if (LIKELY(buf && data && section_holds(&buf->reader.section, type) &&
               section_is_plain_at(&buf->reader.section, buf->bytes + buf->reader.offset) &&
               count <= buf->reader.unread)) {
        *data = take(buf, count);
        return MPJ_OK;
    }
    return view_slowly(buf, count, type, data);
}
