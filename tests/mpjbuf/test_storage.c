/* Allocators, shared storage, filling and adopting. */
#include "buffers.h"

#include <pthread.h>
#include <stdlib.h>

static const unsigned char message[11] = "\0\0\0\0\0\0\0\3abc";

static struct {
    int allocated;
    int released;
    size_t capacity;
    bool refusing;
} heap;

static void *allocate(void *context, size_t *capacity)
{
    ck_assert_ptr_eq(context, &heap);
    if (heap.refusing)
        return NULL;
    heap.allocated++;
    heap.capacity = *capacity;
    return malloc(*capacity);
}

static void release(void *context, void *memory, size_t capacity)
{
    ck_assert(context == &heap && capacity > 0);
    heap.released++;
    free(memory);
}

static void write_text(mpjbuf_t *buf, const char *text)
{
    mpjbuf_clear(buf);
    mpjbuf_write_section(buf, text, strlen(text));
    ASSERT_OK(mpjbuf_commit(buf));
}

static mpjbuf_t *holding_message(void)
{
    mpjbuf_t *buf;

    ASSERT_OK(mpjbuf_new_with(&(mpjbuf_allocator_t){allocate, release, &heap}, 500, &buf));
    mpjbuf_set_byte_order(buf, MPJBUF_BIG_ENDIAN);
    write_text(buf, "abc");
    return buf;
}

TEST(storage_is_reused_unless_it_is_shared)
{
    mpjbuf_t *buf = holding_message();

    write_text(buf, "abc");
    const void *bytes = assert_bytes(buf, message, sizeof message);
    mpjbuf_storage_t *storage = mpjbuf_storage_retain(buf);
    ASSERT_OK(mpjbuf_clear(buf));
    ck_assert(heap.allocated == 1 && !mpjbuf_storage_retain(buf));
    write_text(buf, "other");
    ck_assert(heap.allocated == 2 && heap.capacity == 500);
    mpjbuf_free(buf);
    ck_assert_mem_eq(bytes, message, sizeof message);
    mpjbuf_storage_release(storage);
    ck_assert_int_eq(heap.released, 2);
}

TEST(a_buffer_comes_back_to_storage_once_its_holders_let_go)
{
    mpjbuf_storage_t *held[100] = {0}; /* more than a buffer keeps */
    const char *texts[COUNT_OF(held)];
    const void *bytes, *first = NULL;
    char text[2];
    size_t size;
    mpjbuf_t *buf;

    ASSERT_OK(mpjbuf_new(0, &buf));
    for (size_t i = 0; i < 3 * COUNT_OF(held); i++) {
        size_t slot = i % COUNT_OF(held);

        if (held[slot])
            ck_assert_mem_eq(texts[slot], ((char[]){'x', (char)(i - COUNT_OF(held) + 1)}), 2);
        mpjbuf_storage_release(held[slot]);
        void *rival = malloc(64); /* would get the memory, had it been freed */
        text[0] = 'x';
        text[1] = (char)(i + 1);
        mpjbuf_clear(buf);
        mpjbuf_write_section(buf, text, 2);
        free(rival);
        ASSERT_OK(mpjbuf_commit(buf));
        ASSERT_OK(mpjbuf_bytes(buf, &bytes, &size));
        first = first ? first : bytes;
        ck_assert((bytes == first) == (slot == 0));
        texts[slot] = (const char *)bytes + MPJBUF_HEADER_SIZE;
        held[slot] = mpjbuf_storage_retain(buf);
    }
    mpjbuf_free(buf);
    for (size_t i = 0; i < COUNT_OF(held); i++)
        mpjbuf_storage_release(held[i]);
}

TEST(growth_is_geometric_and_keeps_the_contents)
{
    mpjbuf_t *buf = holding_message();
    int value;

    mpjbuf_clear(buf);
    mpjbuf_put_section_header(buf, MPJBUF_INT32);
    for (int i = 0; i < 100000; i++)
        mpjbuf_write(buf, &i, 1);
    ck_assert_uint_eq(turn_to_reading(buf, MPJBUF_INT32), 100000);
    for (int i = 0; i < 100000; i++)
        ck_assert(mpjbuf_read(buf, &value, 1) == MPJ_OK && value == i);
    ck_assert_int_le(heap.allocated, 11);
    mpjbuf_free(buf);
}

TEST(a_failed_allocation_leaves_the_buffer_valid)
{
    static const char large[1000];
    mpjbuf_t *buf = holding_message();
    void *room;

    heap.refusing = true;
    ASSERT_FAILS(mpjbuf_fill_begin(buf, 2000, &room), MPJ_ENOMEM, "2000 bytes");
    assert_bytes(buf, message, sizeof message);
    mpjbuf_clear(buf);
    ASSERT_FAILS(mpjbuf_write_section(buf, large, sizeof large), MPJ_ENOMEM, "1008 bytes");
    ASSERT_FAILS(mpjbuf_commit(buf), MPJ_ENOMEM, "1008 bytes");
    write_text(buf, "abc");
    assert_bytes(buf, message, sizeof message);
    mpjbuf_free(buf);
    ck_assert_int_eq(heap.released, heap.allocated);
    ASSERT_FAILS(mpjbuf_new(SIZE_MAX, &buf), MPJ_ENOMEM, "no memory");
}

TEST(filling_spares_shared_storage_and_checks_untrusted_bytes)
{
    mpjbuf_t *buf = holding_message();
    const void *old = assert_bytes(buf, message, sizeof message);
    mpjbuf_storage_t *storage = mpjbuf_storage_retain(buf);
    void *room;

    ASSERT_OK(mpjbuf_fill_begin(buf, sizeof message - 1, &room));
    ck_assert_ptr_ne(room, old);
    memcpy(room, message, sizeof message - 1);
    ASSERT_FAILS(mpjbuf_commit(buf), MPJ_ESTATE, "received into");
    ASSERT_FAILS(mpjbuf_fill_end(buf, false), MPJ_EFORMAT, "claims 3 byte");
    ASSERT_FAILS(mpjbuf_fill_end(buf, true), MPJ_ESTATE, "not being filled");
    ASSERT_OK(mpjbuf_fill_begin(buf, sizeof message, &room));
    memcpy(room, message, sizeof message);
    ASSERT_OK(mpjbuf_fill_end(buf, false));
    assert_bytes(buf, message, sizeof message);
    mpjbuf_storage_release(storage);
    mpjbuf_free(buf);
}

static void count_call(void *calls)
{
    ++*(int *)calls;
}

TEST(adopted_bytes_are_released_once_by_their_last_holder)
{
    mpjbuf_t *buf = holding_message();
    int calls = 0;

    ASSERT_OK(mpjbuf_adopt(buf, message, sizeof message, count_call, &calls));
    ck_assert_ptr_eq(assert_bytes(buf, message, sizeof message), message);
    mpjbuf_storage_t *storage = mpjbuf_storage_retain(buf);
    write_text(buf, "other");
    ck_assert(calls == 0 && heap.allocated == 1);
    mpjbuf_storage_release(storage);
    mpjbuf_free(buf);
    ck_assert_int_eq(calls, 1);
}

TEST(the_callers_own_memory_is_neither_shared_nor_replaced)
{
    unsigned char memory[8];
    mpjbuf_t *buf;
    void *room;

    ASSERT_OK(mpjbuf_open(message, sizeof message, &buf));
    ck_assert(mpjbuf_is_fixed(buf) && !mpjbuf_storage_retain(buf));
    ASSERT_FAILS(mpjbuf_fill_begin(buf, 0, &room), MPJ_ESTATE, "read-only");
    mpjbuf_free(buf);
    ASSERT_OK(mpjbuf_wrap(memory, sizeof memory, &buf));
    ASSERT_FAILS(mpjbuf_fill_begin(buf, 9, &room), MPJ_ETRUNCATE, "9 bytes");
    ASSERT_FAILS(mpjbuf_adopt(buf, message, sizeof message, count_call, NULL), MPJ_ESTATE,
                 "wrapped");
    mpjbuf_free(buf);
}

struct holder {
    const void *bytes;
    mpjbuf_storage_t *storage;
    bool intact;
};

static void *read_and_release(void *argument)
{
    struct holder *holder = argument;

    holder->intact = !memcmp(holder->bytes, message, sizeof message);
    mpjbuf_storage_release(holder->storage);
    return NULL;
}

TEST(another_thread_may_hold_storage_while_the_buffer_is_rewritten)
{
    mpjbuf_t *buf = holding_message();

    for (int round = 0; round < 200; round++) {
        struct holder holder = {assert_bytes(buf, message, sizeof message),
                                mpjbuf_storage_retain(buf), false};
        pthread_t thread;

        ck_assert_int_eq(pthread_create(&thread, NULL, read_and_release, &holder), 0);
        write_text(buf, "other");
        pthread_join(thread, NULL);
        ck_assert(holder.intact);
        write_text(buf, "abc");
    }
    mpjbuf_free(buf);
}

/* Each piece starts 8 bytes further into a cache line than the last. */
static void *allocate_askew(void *context, size_t *capacity)
{
    static _Alignas(64) unsigned char pieces[2][1024];
    size_t next = (*(size_t *)context)++;

    ck_assert(next < COUNT_OF(pieces) && *capacity <= 1000);
    return pieces[next] + 8 * (next + 1);
}

static void release_nothing(void *context, void *memory, size_t capacity)
{
    (void)context, (void)memory, (void)capacity;
}

TEST(a_reserve_is_refused_if_growth_would_misalign_it)
{
    size_t allocated = 0;
    mpjbuf_type_t bytes, wide;
    mpjbuf_t *buf;
    void *space;

    ASSERT_OK(mpjbuf_type_contiguous(16, MPJBUF_BYTE, &bytes));
    ASSERT_OK(mpjbuf_type_opaque(bytes, 16, &wide));
    ASSERT_OK(mpjbuf_new_with(&(mpjbuf_allocator_t){allocate_askew, release_nothing, &allocated},
                              64, &buf));
    ASSERT_OK(mpjbuf_put_section_header(buf, wide));
    ASSERT_OK(mpjbuf_reserve_as(buf, 1, wide, &space));
    ck_assert_uint_eq((uintptr_t)space % 16, 0);
    ASSERT_FAILS(mpjbuf_reserve_as(buf, 10, wide, &space), MPJ_ESTATE, "not aligned to 16 bytes");
    ck_assert_ptr_null(space);
    mpjbuf_free(buf);
    mpjbuf_type_free(wide);
    mpjbuf_type_free(bytes);
}
