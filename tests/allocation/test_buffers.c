/* Refuses each allocation in turn, of every mpjbuf call that makes one. */
#include "allocator.h"
#include "suite.h"

#include <mpjbuf_ext.h>
#include <stdio.h>

enum {
    LENGTH = 4096,
    CONSTRUCTORS = MPJBUF_MADE_DUP
};

/* Gives MPJ_OK, having checked what it made, or the first error. It frees everything. */
typedef int attempt_fn(int variant);

static int numbers[LENGTH];
static bool is_short; /* of memory, perhaps; each variant is first tried with plenty */

/* Gives the number of allocations in an undisturbed attempt. */
static long refuse_each(attempt_fn *attempt, int variant, enum shortage shortage)
{
    for (long nth = 1;; nth++) {
        long blocks = allocator_live_blocks();

        mpj_set_error("no call has failed");
        allocator_refuse(shortage, nth);
        int result = attempt(variant);
        bool has_refused = allocator_has_refused();
        allocator_refuse(shortage, 0);

        blocks = allocator_live_blocks() - blocks;
        ck_assert_msg(!blocks, "refusing allocation %ld leaks %ld blocks", nth, blocks);
        if (result)
            ASSERT_FAILS(result, MPJ_ENOMEM, "memory");
        if (!has_refused) {
            ASSERT_OK(result);
            return nth - 1;
        }
    }
}

static void refuse_in_every_variant(attempt_fn *attempt, int variants)
{
    long allocations = 0;

    if (allocator_obstacle(false)) {
        suite_skip(allocator_obstacle(false));
        return;
    }
    for (int i = 0; i < LENGTH; i++)
        numbers[i] = i;
    for (int variant = 0; variant < variants; variant++) {
        is_short = false;
        ASSERT_OK(attempt(variant));
        is_short = true;
        allocations += refuse_each(attempt, variant, ONLY_THE_NTH);
        refuse_each(attempt, variant, FROM_THE_NTH_ON);
    }
    ck_assert_int_ge(allocations, variants);
    printf("%s: %ld allocations\n", tcase_name(), allocations);
}

/* Unlike ck_assert, allocates nothing when it holds. */
#define REQUIRE(condition) ((condition) ? (void)0 : (void)ck_abort_msg("not so: %s", #condition))

/* ---- Buffers ---- */

/* Each write outgrows the storage that the one before it left. */
static int write_sections(mpjbuf_t *buf)
{
    int *space;

    mpjbuf_write_section(buf, numbers, 100);
    mpjbuf_put_section_header(buf, MPJBUF_INT32);
    mpjbuf_gather(buf, numbers, LENGTH, numbers, 400);
    mpjbuf_put_section_header(buf, MPJBUF_INT32);
    mpjbuf_str_gather(buf, numbers, LENGTH, 0, &(mpjbuf_dim_t){1200, 1}, 1);
    mpjbuf_put_section_header(buf, MPJBUF_INT32);
    if (!mpjbuf_reserve(buf, LENGTH, &space))
        memcpy(space, numbers, sizeof numbers);
    mpjbuf_put_section_header(buf, MPJBUF_BLOB);
    for (int i = 0; i < 4; i++)
        mpjbuf_write_blob(buf, numbers, sizeof numbers);
    return mpjbuf_commit(buf);
}

static void check_sections(mpjbuf_t *buf)
{
    static const size_t counts[] = {100, 400, 1200, LENGTH};
    int found[LENGTH];
    const void *blob;
    size_t size;

    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        ASSERT_OK(mpjbuf_read_section(buf, found, LENGTH, &size));
        REQUIRE(size == counts[i] && !memcmp(found, numbers, size * sizeof *found));
    }
    ASSERT_OK(mpjbuf_get_section_header(buf, MPJBUF_BLOB, &size));
    REQUIRE(size == 4);
    while (!mpjbuf_at_end(buf)) {
        ASSERT_OK(mpjbuf_view_blob(buf, &blob, &size));
        REQUIRE(size == sizeof numbers && !memcmp(blob, numbers, size));
    }
}

static void release_nothing(void *context)
{
    (void)context;
}

enum copying {
    OPENED,
    FILLED,
    ADOPTED,
    WRAPPED,
    REUSED_AFTER_OPENING,
    REUSED_WHILE_SHARED,
    COPYINGS
};

static int rewrite_while_shared(mpjbuf_t *buf)
{
    mpjbuf_storage_t *storage = mpjbuf_storage_retain(buf);

    mpjbuf_clear(buf);
    int result = write_sections(buf);
    mpjbuf_storage_release(storage);
    return result;
}

static int copy(enum copying how, const void *bytes, size_t size, mpjbuf_t **buf)
{
    static int memory[8 * LENGTH];
    int result = how == WRAPPED ? mpjbuf_wrap(memory, sizeof memory, buf)
                 : how == OPENED || how == REUSED_AFTER_OPENING ? mpjbuf_open(bytes, size, buf)
                                                                : mpjbuf_new(16, buf);

    REQUIRE(!result == !!*buf);
    if (result || how == OPENED)
        return result;
    if (how == ADOPTED)
        return mpjbuf_adopt(*buf, bytes, size, release_nothing, NULL);
    if (how == REUSED_AFTER_OPENING) {
        mpjbuf_clear(*buf);
        return write_sections(*buf);
    }
    result = mpjbuf_fill(*buf, bytes, size, false);
    return !result && how == REUSED_WHILE_SHARED ? rewrite_while_shared(*buf) : result;
}

static int write_and_copy(int how)
{
    mpjbuf_t *original, *copied = NULL;
    const void *bytes;
    size_t size;
    int result = mpjbuf_new(0, &original);

    if (!result && !(result = write_sections(original))) {
        ASSERT_OK(mpjbuf_bytes(original, &bytes, &size));
        result = copy((enum copying)how, bytes, size, &copied);
        check_sections(original);
    }
    if (!result)
        check_sections(copied);
    mpjbuf_free(copied);
    mpjbuf_free(original);
    return result;
}

TEST(a_buffer_is_whole_or_says_that_memory_ran_out)
{
    refuse_in_every_variant(write_and_copy, COPYINGS);
}

/* ---- Datatypes ---- */

static int construct(int constructor, mpjbuf_type_t old, mpjbuf_type_t *type)
{
    static const size_t blocks[] = {1, 3, 2}, sizes[] = {5, 4}, parts[] = {2, 2}, starts[] = {1, 1};
    static const ptrdiff_t places[] = {7, 0, 4}, offsets[] = {400, 0, 240};
    static const mpjbuf_distribution_t dealt[] = {MPJBUF_DISTRIBUTE_CYCLIC,
                                                  MPJBUF_DISTRIBUTE_BLOCK};

    switch (constructor) {
    case MPJBUF_MADE_CONTIGUOUS:
        return mpjbuf_type_contiguous(3, old, type);
    case MPJBUF_MADE_VECTOR:
        return mpjbuf_type_vector(3, 2, 3, old, type);
    case MPJBUF_MADE_HVECTOR:
        return mpjbuf_type_hvector(3, 2, 100, old, type);
    case MPJBUF_MADE_INDEXED:
        return mpjbuf_type_indexed(3, blocks, places, old, type);
    case MPJBUF_MADE_HINDEXED:
        return mpjbuf_type_hindexed(3, blocks, offsets, old, type);
    case MPJBUF_MADE_INDEXED_BLOCK:
        return mpjbuf_type_indexed_block(3, 2, places, old, type);
    case MPJBUF_MADE_HINDEXED_BLOCK:
        return mpjbuf_type_hindexed_block(3, 2, offsets, old, type);
    case MPJBUF_MADE_STRUCT:
        return mpjbuf_type_struct(3, blocks, offsets, (mpjbuf_type_t[]){old, MPJBUF_INT32, old},
                                  type);
    case MPJBUF_MADE_SUBARRAY:
        return mpjbuf_type_subarray(2, sizes, parts, starts, MPJBUF_ORDER_C, old, type);
    case MPJBUF_MADE_DARRAY:
        return mpjbuf_type_darray(4, 0, 2, sizes, dealt, parts, parts, MPJBUF_ORDER_C, old, type);
    case MPJBUF_MADE_RESIZED:
        return mpjbuf_type_resized(old, 0, 24, type);
    default:
        return mpjbuf_type_dup(old, type);
    }
}

/* Packs one item of a pair of constructors, one inside the other. */
static int pack_nested(int pair, int packed[LENGTH])
{
    mpjbuf_type_t inner, outer = NULL;
    size_t size;
    int result = construct(1 + pair / CONSTRUCTORS, MPJBUF_INT32, &inner);

    REQUIRE(!result == !!inner);
    if (!result)
        result = construct(1 + pair % CONSTRUCTORS, inner, &outer);
    REQUIRE(!result == !!outer);
    mpjbuf_type_free(inner);
    if (result)
        return result;
    ASSERT_OK(mpjbuf_type_size(outer, &size));
    memset(packed, 0, sizeof numbers);
    mpjbuf_pack(outer, numbers, 0, packed, size);
    mpjbuf_type_free(outer);
    return MPJ_OK;
}

/* A constructor that makes do without a block must still make the same layout. */
static int pack_as_with_plenty(int pair)
{
    static int expected[LENGTH];
    int packed[LENGTH];

    if (!is_short)
        return pack_nested(pair, expected);

    int result = pack_nested(pair, packed);
    REQUIRE(result || !memcmp(packed, expected, sizeof packed));
    return result;
}

TEST(a_datatype_is_right_or_says_that_memory_ran_out)
{
    refuse_in_every_variant(pack_as_with_plenty, CONSTRUCTORS * CONSTRUCTORS);
}
