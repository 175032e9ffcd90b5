/* What a message may hold: element types, sections, byte orders, or nothing. */
#include "traffic.h"

#include <stdlib.h>

static const struct element {
    mpjbuf_type_t type;
    size_t size;
} elements[] = {
    {MPJBUF_BYTE, 1},
    {MPJBUF_BOOL, 1},
    {MPJBUF_INT8, 1},
    {MPJBUF_INT16, 2},
    {MPJBUF_UINT16, 2},
    {MPJBUF_INT32, 4},
    {MPJBUF_UINT32, 4},
    {MPJBUF_INT64, 8},
    {MPJBUF_UINT64, 8},
    {MPJBUF_FLOAT, 4},
    {MPJBUF_DOUBLE, 8},
    {MPJBUF_FLOAT_COMPLEX, 8},
    {MPJBUF_DOUBLE_COMPLEX, 16},
};

static const size_t counts[] = {1, 3, 1000, 100003};

/* How one message of one section goes: either end uses an array, or else a buffer. */
struct route {
    bool from_array, to_array;
    mpjbuf_byte_order_t order; /* of a buffer that is sent */
};

static uint8_t *values_new(struct element element, size_t count)
{
    size_t size = count * element.size;
    uint8_t *values = memcpy(untouched_new(size), payload(size, count), size);

    if (element.type == MPJBUF_BOOL)
        for (size_t i = 0; i < size; i++)
            values[i] &= 1;
    return values;
}

static void send_values(struct route route, const void *values, size_t count, mpjbuf_type_t type)
{
    mpjbuf_t *buf;

    if (route.from_array) {
        ASSERT_OK(mpjdev_send_array(WORLD, values, count, type, 1, TAG));
        return;
    }
    ASSERT_OK(mpjbuf_new(0, &buf));
    ASSERT_OK(mpjbuf_set_byte_order(buf, route.order));
    mpjbuf_put_section_header(buf, type);
    mpjbuf_write_as(buf, values, count, type);
    ASSERT_OK(mpjbuf_commit(buf));
    ASSERT_OK(mpjdev_send(WORLD, buf, 1, TAG));
    mpjbuf_free(buf);
}

static mpjdev_status_t receive_values(struct route route, void *values, size_t count,
                                      mpjbuf_type_t type)
{
    mpjdev_status_t status;
    mpjbuf_t *buf;

    if (route.to_array) {
        ASSERT_OK(mpjdev_recv_array(WORLD, values, count, type, 0, TAG, &status));
        return status;
    }
    ASSERT_OK(mpjbuf_new(0, &buf));
    ASSERT_OK(mpjdev_recv(WORLD, buf, 0, TAG, &status));
    ASSERT_OK(mpjbuf_get_section_header(buf, type, NULL));
    ASSERT_OK(mpjbuf_read_as(buf, values, count, type));
    ASSERT_EQUAL(mpjbuf_at_end(buf), true);
    mpjbuf_free(buf);
    return status;
}

static void expect_values(struct route route, const void *values, size_t count,
                          struct element element)
{
    void *found = untouched_new(count * element.size);
    mpjdev_status_t status = receive_values(route, found, count, element.type);

    ck_assert_ptr_eq(status.type, element.type);
    ck_assert_uint_eq(status.count, count);
    ck_assert_uint_eq(status.bytes, SECTION_HEADER_SIZE + count * element.size);
    ck_assert_msg(memcmp(found, values, count * element.size) == 0,
                  "%zu elements of %zu bytes changed on the way", count, element.size);
    free(found);
}

static void carry_every_type(int rank, struct route route)
{
    for (size_t e = 0; e < COUNT_OF(elements); e++) {
        for (size_t c = 0; c < COUNT_OF(counts); c++) {
            uint8_t *values = values_new(elements[e], counts[c]);

            if (rank == 0)
                send_values(route, values, counts[c], elements[e].type);
            else
                expect_values(route, values, counts[c], elements[e]);
            free(values);
        }
    }
}

JOB_TEST(every_type_goes_from_array_to_array, 2)
{
    carry_every_type(rank, (struct route){.from_array = true, .to_array = true});
}

JOB_TEST(every_type_goes_from_array_to_buffer, 2)
{
    carry_every_type(rank, (struct route){.from_array = true});
}

JOB_TEST(every_type_goes_from_buffer_to_array_in_either_byte_order, 2, .slow_paths = true)
{
    carry_every_type(rank, (struct route){.to_array = true, .order = MPJBUF_LITTLE_ENDIAN});
    carry_every_type(rank, (struct route){.to_array = true, .order = MPJBUF_BIG_ENDIAN});
}

JOB_TEST(every_type_goes_from_buffer_to_buffer_in_either_byte_order, 2)
{
    carry_every_type(rank, (struct route){.order = MPJBUF_LITTLE_ENDIAN});
    carry_every_type(rank, (struct route){.order = MPJBUF_BIG_ENDIAN});
}

JOB_TEST(an_empty_array_needs_no_memory, 2)
{
    mpjdev_status_t status;

    if (rank == 0) {
        ASSERT_OK(mpjdev_send_array(WORLD, NULL, 0, MPJBUF_DOUBLE, 1, TAG));
        return;
    }
    ASSERT_OK(mpjdev_recv_array(WORLD, NULL, 0, MPJBUF_DOUBLE, 0, TAG, &status));
    ck_assert_ptr_eq(status.type, MPJBUF_DOUBLE);
    ck_assert_uint_eq(status.count, 0);
    ck_assert_uint_eq(status.bytes, SECTION_HEADER_SIZE);
}

JOB_TEST(a_buffer_with_no_section_empties_the_buffer_that_receives_it, 2)
{
    struct parcel parcel = parcel_filled(IN_PLAIN_BUFFER, 100, 0);
    mpjdev_status_t status;

    if (rank == 0) {
        ASSERT_OK(mpjbuf_clear(parcel.buf));
        ASSERT_OK(mpjbuf_commit(parcel.buf));
        ASSERT_OK(mpjdev_send(WORLD, parcel.buf, 1, TAG));
    } else {
        ASSERT_OK(mpjdev_recv(WORLD, parcel.buf, 0, TAG, &status));
        ck_assert(mpjbuf_at_end(parcel.buf));
        ck_assert_ptr_null(status.type);
        ck_assert_uint_eq(status.count, 0);
        ck_assert_uint_eq(status.bytes, 0);
    }
    parcel_free(&parcel);
}

static void send_three_sections(mpjbuf_t *buf, size_t middle)
{
    ASSERT_OK(mpjbuf_clear(buf));
    mpjbuf_write_section(buf, (int16_t[]){1, -2, 3}, 3);
    mpjbuf_write_section(buf, payload(middle, 1), middle);
    mpjbuf_write_section(buf, (double[]){0.5}, 1);
    ASSERT_OK(mpjbuf_commit(buf));
    ASSERT_OK(mpjdev_send(WORLD, buf, 1, TAG));
}

static void expect_three_sections(mpjbuf_t *buf, size_t middle)
{
    mpjdev_status_t status;
    const uint8_t *bytes;
    int16_t first[3];
    size_t count;
    double last;

    ASSERT_OK(mpjdev_recv(WORLD, buf, 0, TAG, &status));
    ck_assert_ptr_eq(status.type, MPJBUF_INT16);
    ck_assert_uint_eq(status.count, 3);
    ck_assert_uint_eq(status.bytes, 3 * SECTION_HEADER_SIZE + 8 + (middle + 7) / 8 * 8 + 8);

    ASSERT_OK(mpjbuf_read_section(buf, first, 3, &count));
    ck_assert(first[0] == 1 && first[1] == -2 && first[2] == 3);
    ASSERT_OK(mpjbuf_get_section_header(buf, MPJBUF_BYTE, &count));
    ck_assert_uint_eq(count, middle);
    ASSERT_OK(mpjbuf_view(buf, count, &bytes));
    assert_payload(bytes, middle, 1);
    ASSERT_OK(mpjbuf_read_section(buf, &last, 1, &count));
    ck_assert_double_eq(last, 0.5);
    ck_assert(mpjbuf_at_end(buf));
}

JOB_TEST(several_sections_arrive_and_the_status_describes_the_first, 2, .slow_paths = true)
{
    const size_t middles[] = {0, 5, 4 * MIB + 3, 5001, 100 * KIB, 1};

    for (enum holder holder = IN_PLAIN_BUFFER; holder < HOLDER_COUNT; holder++) {
        struct parcel parcel = parcel_empty(holder, 5 * MIB);

        for (size_t i = 0; i < COUNT_OF(middles); i++)
            (rank == 0 ? send_three_sections : expect_three_sections)(parcel.buf, middles[i]);
        parcel_free(&parcel);
    }
}

JOB_TEST(packed_on_either_side_matches_every_element_type, 2)
{
    const double sent[] = {1.5, -2.5};
    double found[2][2] = {{0}};

    if (rank == 0) {
        ASSERT_OK(mpjdev_send_array(WORLD, sent, 2, MPJBUF_DOUBLE, 1, TAG));
        ASSERT_OK(mpjdev_send_array(WORLD, sent, sizeof sent, MPJBUF_PACKED, 1, TAG));
        return;
    }
    ASSERT_OK(mpjdev_recv_array(WORLD, found[0], sizeof sent, MPJBUF_PACKED, 0, TAG, NULL));
    ASSERT_OK(mpjdev_recv_array(WORLD, found[1], 2, MPJBUF_DOUBLE, 0, TAG, NULL));
    for (int i = 0; i < 2; i++)
        ck_assert(found[i][0] == sent[0] && found[i][1] == sent[1]);
}
