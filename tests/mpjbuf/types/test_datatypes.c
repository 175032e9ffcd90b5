/* Datatypes in particular cases: everyday ones, huge ones, and those that are refused. */
#include "../buffers.h"

static mpjbuf_type_t vector(size_t count, size_t block, ptrdiff_t stride, mpjbuf_type_t old)
{
    mpjbuf_type_t type;

    ASSERT_OK(mpjbuf_type_vector(count, block, stride, old, &type));
    return type;
}

static void assert_bounds(mpjbuf_type_t type, ptrdiff_t lower_bound, ptrdiff_t extent)
{
    ptrdiff_t found[2];

    ASSERT_OK(mpjbuf_type_bounds(type, &found[0], &found[1]));
    ck_assert_int_eq(found[0], lower_bound);
    ck_assert_int_eq(found[1], extent);
}

TEST(a_vector_of_stride_minus_one_reverses_an_array)
{
    int32_t in[] = {1, 2, 3, 4, 5}, out[5] = {0};
    mpjbuf_type_t backwards = vector(5, 1, -1, MPJBUF_INT32);
    mpjbuf_t *buf = writing(backwards);

    assert_bounds(backwards, -16, 20);
    ASSERT_OK(mpjbuf_write_as(buf, &in[4], 1, backwards));
    ck_assert_uint_eq(turn_to_reading(buf, MPJBUF_INT32), 5);
    ASSERT_OK(mpjbuf_read(buf, out, 5));
    ck_assert(!memcmp(out, (int32_t[]){5, 4, 3, 2, 1}, sizeof out));
    ASSERT_OK(mpjbuf_rewind(buf));
    ASSERT_OK(mpjbuf_read_section_as(buf, &out[4], 1, backwards, NULL));
    ck_assert(!memcmp(out, in, sizeof out));
    mpjbuf_free(buf);
    mpjbuf_type_free(backwards);
}

TEST(a_struct_has_its_c_size_and_may_hold_addresses)
{
    struct particle {
        int32_t id;
        double at[3];
        char kind;
    } in = {7, {1, 2, 3}, 'x'};
    ptrdiff_t places[] = {(ptrdiff_t)&in.id, (ptrdiff_t)in.at, (ptrdiff_t)&in.kind};
    mpjbuf_type_t type, fields[] = {MPJBUF_INT32, MPJBUF_DOUBLE, MPJBUF_BYTE};
    char packed[29];

    ASSERT_OK(mpjbuf_type_struct(3, (size_t[]){1, 3, 1}, places, fields, &type));
    assert_bounds(type, places[0], sizeof in);
    ck_assert_str_eq(mpjbuf_type_name(type), "packed");
    mpjbuf_pack(type, NULL, 0, packed, sizeof packed);
    ck_assert_mem_eq(packed, &in.id, 4);
    ck_assert_mem_eq(packed + 4, in.at, 24);
    ck_assert_int_eq(packed[28], 'x');
    mpjbuf_type_free(type);
}

TEST(a_section_may_end_within_an_item_but_not_pass_the_capacity)
{
    mpjbuf_type_t ends = vector(2, 1, 2, MPJBUF_INT32), floats = vector(2, 1, 2, MPJBUF_FLOAT);
    mpjbuf_t *buf = writing(MPJBUF_INT32);
    int32_t out[6] = {0};
    size_t count;

    ASSERT_OK(mpjbuf_write(buf, (int32_t[]){1, 2, 3}, 3));
    ASSERT_OK(mpjbuf_commit(buf));
    ASSERT_FAILS(mpjbuf_read_section_as(buf, out, 1, ends, NULL), MPJ_ETRUNCATE, "room for 2");
    ASSERT_FAILS(mpjbuf_read_section_as(buf, out, 2, floats, NULL), MPJ_ETYPE, "int32, not float");
    ASSERT_OK(mpjbuf_read_section_as(buf, out, 2, ends, &count));
    ck_assert_uint_eq(count, 3);
    ck_assert(!memcmp(out, (int32_t[]){1, 0, 2, 3, 0, 0}, sizeof out));
    mpjbuf_free(buf);
    mpjbuf_type_free(ends);
    mpjbuf_type_free(floats);
}

TEST(only_items_without_gaps_are_reserved_and_viewed)
{
    mpjbuf_type_t point = vector(3, 1, 1, MPJBUF_DOUBLE), gappy = vector(3, 1, 2, MPJBUF_DOUBLE);
    mpjbuf_t *buf = writing(point);
    const void *view;
    void *space;

    ASSERT_OK(mpjbuf_reserve_as(buf, 2, point, &space));
    ck_assert_uint_eq(turn_to_reading(buf, point), 6);
    ASSERT_FAILS(mpjbuf_view_as(buf, 1, gappy, &view), MPJ_ETYPE, "size 24 and extent 40");
    ASSERT_FAILS(mpjbuf_view_as(buf, 3, point, &view), MPJ_EUNDERFLOW, "6 double left, not 9");
    ASSERT_OK(mpjbuf_view_as(buf, 2, point, &view));
    ck_assert(view == space && mpjbuf_at_end(buf));
    mpjbuf_free(buf);
    mpjbuf_type_free(point);
    mpjbuf_type_free(gappy);
}

TEST(items_outside_the_array_are_refused_and_a_failed_write_is_remembered)
{
    mpjbuf_type_t pair = vector(2, 1, 1, MPJBUF_INT32);
    mpjbuf_t *buf = writing(pair);
    int32_t array[8] = {0};

    ASSERT_OK(mpjbuf_write_as(buf, array, 1, pair));
    turn_to_reading(buf, pair);
    ASSERT_FAILS(mpjbuf_scatter_as(buf, array, 4, &array[7], 1, MPJBUF_INT32, pair), MPJ_EINVAL,
                 "inside the array");
    ASSERT_FAILS(mpjbuf_str_scatter_as(buf, array, 4, 4, NULL, 0, pair), MPJ_EBOUNDS, "array of 4");
    ASSERT_OK(mpjbuf_clear(buf));
    ASSERT_OK(mpjbuf_put_section_header(buf, pair));
    ASSERT_FAILS(mpjbuf_gather_as(buf, array, 4, (int[]){4}, 1, MPJBUF_INT32, pair), MPJ_EBOUNDS,
                 "indexes[0] is 4");
    ASSERT_FAILS(mpjbuf_str_gather_as(buf, array, SIZE_MAX, SIZE_MAX / 8, NULL, 0, pair),
                 MPJ_EBOUNDS, "outside");
    ASSERT_FAILS(mpjbuf_write_as(buf, array, SIZE_MAX / 2 + 2, pair), MPJ_EINVAL, "overflow");
    ASSERT_FAILS(mpjbuf_commit(buf), MPJ_EBOUNDS, "indexes[0] is 4");
    mpjbuf_free(buf);
    mpjbuf_type_free(pair);
}

/* Written out, the tree would have 2^50 leaves. */
TEST(huge_types_are_made_and_entered_at_once)
{
    mpjbuf_type_t type = vector(1000000000, 2, 0, MPJBUF_BYTE);
    char packed[3];

    mpjbuf_pack(type, "ab", 1999999997, packed, 3);
    ck_assert_mem_eq(packed, "bab", 3);
    mpjbuf_type_free(type);

    type = MPJBUF_BYTE;
    for (int i = 0; i < 50; i++) {
        mpjbuf_type_t parts[] = {type, MPJBUF_BYTE, type};

        ASSERT_OK(mpjbuf_type_struct(3, (size_t[]){1, 1, 1}, (ptrdiff_t[]){0, 1, 0}, parts, &type));
        mpjbuf_type_free(parts[0]);
    }
    mpjbuf_pack(type, "ab", (size_t)1 << 49, packed, 3);
    ck_assert_mem_eq(packed, "aba", 3);
    mpjbuf_type_free(type);
}

TEST(nesting_past_the_limit_is_refused)
{
    mpjbuf_type_t type = MPJBUF_FLOAT, next;

    for (int i = 0; i < MPJBUF_MAX_NESTING; i++, type = next) {
        ASSERT_OK(mpjbuf_type_dup(type, &next));
        mpjbuf_type_free(type);
    }
    ASSERT_FAILS(mpjbuf_type_dup(type, &next), MPJ_EINVAL, "nests 129 deep");
    ck_assert_ptr_null(next);
    mpjbuf_type_free(type);
}

TEST(sizes_and_offsets_that_overflow_are_refused)
{
    ptrdiff_t apart[] = {PTRDIFF_MIN, PTRDIFF_MAX - 8};
    mpjbuf_type_t type, wide = vector(2, 1, PTRDIFF_MAX / 4, MPJBUF_BYTE);
    mpjbuf_layout_t layout;

    ASSERT_FAILS(mpjbuf_type_contiguous(SIZE_MAX, MPJBUF_BYTE, &type), MPJ_EINVAL, "overflows");
    ASSERT_FAILS(mpjbuf_type_vector(SIZE_MAX / 4, 1, 0, MPJBUF_FLOAT, &type), MPJ_EINVAL,
                 "overflows");
    ASSERT_FAILS(mpjbuf_type_vector(2, 2, 3, wide, &type), MPJ_EINVAL, "overflows");
    ASSERT_FAILS(mpjbuf_type_hindexed_block(2, 1, apart, MPJBUF_BYTE, &type), MPJ_EINVAL,
                 "overflows");
    ASSERT_FAILS(mpjbuf_type_hindexed(2, (size_t[]){1, 9}, apart, MPJBUF_BYTE, &type), MPJ_EINVAL,
                 "overflows");
    ASSERT_FAILS(mpjbuf_type_indexed(2, (size_t[]){1, 2}, apart, MPJBUF_FLOAT, &type), MPJ_EINVAL,
                 "overflows");
    ASSERT_FAILS(mpjbuf_type_indexed(3, (size_t[]){PTRDIFF_MAX, PTRDIFF_MAX, 3}, (ptrdiff_t[3]){0},
                                     MPJBUF_BYTE, &type),
                 MPJ_EINVAL, "overflows");
    ASSERT_FAILS(mpjbuf_type_resized(wide, PTRDIFF_MAX, 1, &type), MPJ_EINVAL, "overflows");
    ASSERT_OK(mpjbuf_type_layout(wide, 3, &layout));
    ASSERT_FAILS(mpjbuf_type_layout(wide, 4, &layout), MPJ_EINVAL, "4 items");
    ASSERT_FAILS(mpjbuf_type_layout(MPJBUF_INT16, SIZE_MAX / 2, &layout), MPJ_EINVAL, "overflow");
    mpjbuf_type_free(wide);
}

TEST(bad_arguments_are_refused_with_their_values)
{
    mpjbuf_distribution_t block[] = {MPJBUF_DISTRIBUTE_BLOCK};
    size_t two[] = {2}, nine[] = {9};
    mpjbuf_type_t type, old = MPJBUF_FLOAT;
    mpjbuf_order_t c = MPJBUF_ORDER_C;

    ASSERT_FAILS(mpjbuf_type_contiguous(1, MPJBUF_BLOB, &type), MPJ_ETYPE, "no fixed size");
    ASSERT_FAILS(mpjbuf_type_contiguous(1, NULL, &type), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjbuf_type_vector(2, 1, 2, old, NULL), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjbuf_type_indexed(1, two, NULL, old, &type), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjbuf_type_struct(1, two, (ptrdiff_t[]){0}, NULL, &type), MPJ_EINVAL, "NULL");
    ASSERT_FAILS(mpjbuf_type_subarray(1, nine, nine, two, c, old, &type), MPJ_EINVAL,
                 "9 starting at 2");
    ASSERT_FAILS(mpjbuf_type_subarray(33, two, two, two, c, old, &type), MPJ_EINVAL, "not 33");
    ASSERT_FAILS(mpjbuf_type_darray(2, 0, 1, nine, block, two, two, c, old, &type), MPJ_EINVAL,
                 "2 blocks of 2");
    ASSERT_FAILS(mpjbuf_type_darray(3, 0, 1, two, block, two, two, c, old, &type), MPJ_EINVAL,
                 "2 places for 3");
    ASSERT_FAILS(mpjbuf_type_darray(2, 2, 1, two, block, two, two, c, old, &type), MPJ_EINVAL,
                 "no rank 2");
}

TEST(an_element_type_answers_named)
{
    mpjbuf_envelope_t envelope;

    ASSERT_OK(mpjbuf_type_envelope(MPJBUF_DOUBLE, &envelope));
    ck_assert(envelope.constructor == MPJBUF_MADE_NAMED && envelope.types == 0);
    ASSERT_FAILS(mpjbuf_type_contents(MPJBUF_DOUBLE, NULL, NULL, NULL), MPJ_EINVAL, "double");
}

TEST(a_list_may_reach_from_static_memory_to_the_stack)
{
    static char far[] = "abc";
    char near[] = "xyz", packed[3];
    ptrdiff_t places[] = {(ptrdiff_t)&near[2], (ptrdiff_t)&far[1], (ptrdiff_t)near};
    mpjbuf_type_t type;

    ASSERT_OK(mpjbuf_type_hindexed_block(3, 1, places, MPJBUF_BYTE, &type));
    mpjbuf_pack(type, NULL, 0, packed, 3);
    ck_assert_mem_eq(packed, "zbx", 3);
    mpjbuf_unpack(type, NULL, 1, "12", 2);
    ck_assert_str_eq(far, "a1c");
    ck_assert_str_eq(near, "2yz");
    mpjbuf_type_free(type);
}

/* Each round has another length, and so may get the memory that the round before freed. */
TEST(long_lists_of_uneven_blocks_pack_in_order)
{
    enum {
        MOST = 6000,
        LONGEST = 20,
        CELLS = 40000
    };
    static int32_t cells[CELLS], packed[MOST * LONGEST];
    static size_t lengths[MOST];
    static ptrdiff_t places[MOST];
    uint64_t seed = 1;

    for (int32_t i = 0; i < CELLS; i++)
        cells[i] = i * 40503;
    for (size_t round = 0; round < 12; round++) {
        size_t count = MOST - random_below(&seed, MOST / 2), size = 0;
        mpjbuf_type_t type;

        for (size_t i = 0; i < count; i++) {
            lengths[i] = random_below(&seed, round % 2 || i % 50 == 0 ? LONGEST : 4);
            places[i] = (ptrdiff_t)random_below(&seed, CELLS - LONGEST - 1) * 4;
            size += lengths[i] * sizeof *cells;
        }
        places[count / 2] += round % 3 == 0; /* one block between cells */
        ASSERT_OK(mpjbuf_type_hindexed(count, lengths, places, MPJBUF_INT32, &type));
        mpjbuf_pack(type, cells, 0, packed, size);
        mpjbuf_type_free(type);

        bool same = true;
        for (size_t i = 0, at = 0; i < count; at += lengths[i++])
            same &= !memcmp(packed + at, (char *)cells + places[i], lengths[i] * sizeof *cells);
        ck_assert(same);
    }
}

/* Items of a 16-byte value that is aligned to its size, and then three int16. */
static mpjbuf_type_t wide_and_narrow(void)
{
    mpjbuf_type_t bytes, wide, both;

    ASSERT_OK(mpjbuf_type_contiguous(16, MPJBUF_BYTE, &bytes));
    ASSERT_FAILS(mpjbuf_type_opaque(bytes, 12, &wide), MPJ_EINVAL, "12 bytes");
    ASSERT_OK(mpjbuf_type_opaque(bytes, 16, &wide));
    ck_assert_str_eq(mpjbuf_type_name(wide), "packed");
    ASSERT_OK(mpjbuf_type_struct(3, (size_t[]){1, 0, 3}, (ptrdiff_t[]){0, 16, 16},
                                 (mpjbuf_type_t[]){wide, MPJBUF_DOUBLE, MPJBUF_INT16}, &both));
    mpjbuf_type_free(bytes);
    mpjbuf_type_free(wide);
    return both;
}

TEST(a_struct_is_padded_for_an_opaque_value)
{
    mpjbuf_type_t type = wide_and_narrow();
    ptrdiff_t extent;

    ASSERT_OK(mpjbuf_type_bounds(type, NULL, &extent));
    ck_assert_int_eq(extent, 32);
    mpjbuf_type_free(type);
}

TEST(values_are_counted_up_to_any_byte)
{
    const size_t widths[] = {16, 2, 2, 2};
    mpjbuf_type_t item = wide_and_narrow(), type;
    size_t whole = 0, start = 0, values, left_over;

    ASSERT_OK(mpjbuf_type_vector(3, 2, 5, item, &type));
    for (size_t size = 0; size < 400; size++) {
        if (size == start + widths[whole % 4])
            start += widths[whole++ % 4];
        ASSERT_OK(mpjbuf_type_values(type, size, &values, &left_over));
        ck_assert(values == whole && left_over == size - start);
    }
    mpjbuf_type_free(item);
    mpjbuf_type_free(type);
}
