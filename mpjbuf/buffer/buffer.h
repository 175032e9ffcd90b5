/* The inside of a buffer.
 * Invariants: `bytes` is never NULL. The writer has a section only while the mode is writing, and
 * the reader only while it is frozen, so a call whose type matches a section's needs no look at
 * the mode. A frozen buffer's bytes are a sound message.
 * Names shared between files start with mpjb_, because a static link sees hidden symbols too. */
#ifndef MPJBUF_BUFFER_H
#define MPJBUF_BUFFER_H

#include "buffer/format.h"
#include "buffer/storage.h"
#include "copy/copy.h"
#include "types/element.h"

/* A short message's calls are each a quick test and the work. Growth, byte swaps and failures are
 * kept in other functions, so that the quick path saves no registers for them. */
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define QUICK static inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((cold, noinline))
#define APART __attribute__((noinline)) /* off the quick path, but still compiled for speed */

enum mode {
    MODE_WRITING,
    MODE_FILLING,
    MODE_FROZEN
};

enum origin {
    ORIGIN_ALLOCATED, /* `storage`, or nothing yet */
    ORIGIN_WRAPPED,
    ORIGIN_OPENED,
    ORIGIN_ADOPTED
};

/* The section being written or read. The other fields mean nothing while `type` is NULL. */
struct section {
    mpjbuf_type_t type;
    size_t element_size; /* 0 for blobs */
    bool foreign;
};

struct writer {
    struct section section;
    size_t header_offset; /* the header is stored when the section ends */
    size_t count;
    size_t begun; /* sections so far */
};

struct reader {
    struct section section;
    size_t offset;
    size_t unread;  /* elements of the section */
    size_t entered; /* sections so far */
};

struct mpjbuf {
    unsigned char *bytes;
    size_t size;
    size_t capacity; /* of `bytes`, where they may be written; at most PTRDIFF_MAX */
    enum mode mode;
    enum origin origin;
    int write_error;
    bool writes_foreign;
    mpjbuf_storage_t *storage; /* from the allocator; set aside while bytes are adopted */
    struct writer writer;
    struct reader reader;

    mpjbuf_storage_t *adopted;
    size_t usual_capacity; /* what to ask for once shared storage has been let go */
    struct spares spares;
    mpjbuf_allocator_t allocator;
    char write_error_sentence[200];
};

/* Moves to storage of its own with room for `needed` bytes, keeping the first `kept`.
 * Errors, which change nothing: MPJ_ENOMEM. */
int mpjb_buffer_grow(mpjbuf_t *buf, size_t needed, size_t kept);

/* Lets go of bytes that may not be written, and goes back to what storage of its own is left. */
void mpjb_buffer_let_go(mpjbuf_t *buf);

/* Each sets the sentence and returns its code. */
__attribute__((cold)) int mpjb_buffer_recall_error(const mpjbuf_t *buf);
__attribute__((cold)) int mpjb_buffer_not_frozen(const mpjbuf_t *buf);
#define null_argument(what) mpj_fail(MPJ_EINVAL, "%s is NULL", what)

/* Each says why the buffer, which may be NULL, is not in a section of the element type `type`. */
__attribute__((cold)) int mpjb_writer_mismatch(const mpjbuf_t *buf, mpjbuf_type_t type);
__attribute__((cold)) int mpjb_reader_mismatch(const mpjbuf_t *buf, mpjbuf_type_t type);

/* Keeps the first failed write, with its sentence, and returns `error`. `buf` may be NULL. */
__attribute__((cold)) int mpjb_buffer_remember(mpjbuf_t *buf, int error);

/* Each makes room after the contents: for `more` bytes, or for `count` more elements within the
 * open section's limit (blobs take no room here). Errors: MPJ_EOVERFLOW, MPJ_ENOMEM. */
int mpjb_buffer_make_room(mpjbuf_t *buf, size_t more);
int mpjb_writer_make_room_for(mpjbuf_t *buf, size_t count);

/* MPJ_OK if a pointer to the elements at `offset` can be used as it is, or else MPJ_ESTATE. */
int mpjb_buffer_check_in_place(const mpjbuf_t *buf, const struct section *section, size_t offset);

QUICK bool buffer_may_overwrite(const mpjbuf_t *buf)
{
    if (LIKELY(buf->origin == ORIGIN_ALLOCATED))
        return !buf->storage || !storage_is_shared(buf->storage);
    return buf->origin == ORIGIN_WRAPPED;
}

QUICK void buffer_rewind(mpjbuf_t *buf)
{
    buf->reader = (struct reader){0};
}

/* Forgets all about the old contents. */
QUICK void buffer_restart(mpjbuf_t *buf, enum mode mode, size_t size)
{
    buf->mode = mode;
    buf->size = size;
    buf->write_error = MPJ_OK;
    buf->writer.section.type = NULL;
    buf->writer.begun = 0;
    buf->reader.section.type = NULL;
}

QUICK void buffer_freeze(mpjbuf_t *buf)
{
    buf->mode = MODE_FROZEN;
    buf->writer.section.type = NULL;
    buffer_rewind(buf);
}

QUICK struct section section_of(mpjbuf_type_t type, bool foreign)
{
    return (struct section){type, mpjbuf_element_size(type), foreign};
}

/* Whether it holds elements of `type`, and they have a fixed size. */
QUICK bool section_holds(const struct section *section, mpjbuf_type_t type)
{
    return type && type == section->type && section->element_size;
}

/* Whether the elements at `place` can be used as they lie. */
QUICK bool section_is_plain_at(const struct section *section, const unsigned char *place)
{
    return !section->foreign && ((uintptr_t)place & (element_width(section->type) - 1)) == 0;
}

QUICK struct copy_block section_element(const struct section *section)
{
    return (struct copy_block){section->element_size,
                               section->foreign ? element_width(section->type) : 0};
}

#endif
