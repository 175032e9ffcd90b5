/* Arrays described by datatypes, at either end of a message. */
#include "traffic.h"

#include <stddef.h>
#include <stdlib.h>

enum {
    GAP = -1
};

/* One for each way that a body can travel, on either transport. */
static const size_t counts[] = {0, 1, 3, 500, 4099, 40000, 300007, 1500000};

/* `count` triples of int32, `stride` elements apart; with a stride of 3 there are no gaps. */
struct triples {
    int32_t *memory, *first;
    size_t count, length;
    ptrdiff_t stride;
    mpjbuf_type_t type;
};

static struct triples triples_new(size_t count, ptrdiff_t stride)
{
    struct triples triples = {.count = count, .stride = stride};

    triples.length = (count + 1) * (size_t)labs(stride);
    triples.memory = malloc(triples.length * sizeof(int32_t));
    triples.first = triples.memory + (stride < 0 ? count * (size_t)-stride : 0);
    for (size_t i = 0; i < triples.length; i++)
        triples.memory[i] = GAP;
    ASSERT_OK(mpjbuf_type_vector(count, 3, stride, MPJBUF_INT32, &triples.type));
    return triples;
}

static int32_t *element(const struct triples *triples, size_t index)
{
    return triples->first + (ptrdiff_t)(index / 3) * triples->stride + index % 3;
}

static struct triples triples_filled(size_t count, ptrdiff_t stride)
{
    struct triples triples = triples_new(count, stride);

    for (size_t i = 0; i < 3 * count; i++)
        *element(&triples, i) = (int32_t)i;
    return triples;
}

/* The first `elements` count up, and nothing else was written. Frees the memory. */
static void assert_filled(struct triples *triples, size_t elements)
{
    for (size_t i = 0; i < elements; i++) {
        ASSERT_EQUAL(*element(triples, i), i);
        *element(triples, i) = GAP;
    }
    for (size_t i = 0; i < triples->length; i++)
        ASSERT_EQUAL(triples->memory[i], GAP);
    free(triples->memory);
}

/* Each end frees its datatype while the request still needs it. */
static void transfer(int rank, size_t count, ptrdiff_t stride, bool expected)
{
    struct triples triples = rank ? triples_new(count, stride) : triples_filled(count, stride);
    mpjdev_request_t request;
    mpjdev_status_t status;

    if (rank == expected)
        ASSERT_OK(
            rank ? mpjdev_irecv_array(WORLD, triples.first, 1, triples.type, 0, TAG, &request)
                 : mpjdev_isend_array(WORLD, triples.first, 1, triples.type, 1, TAG, &request));
    ASSERT_OK(mpjdev_barrier(WORLD));
    if (rank != expected)
        ASSERT_OK(
            rank ? mpjdev_irecv_array(WORLD, triples.first, 1, triples.type, 0, TAG, &request)
                 : mpjdev_isend_array(WORLD, triples.first, 1, triples.type, 1, TAG, &request));
    mpjbuf_type_free(triples.type);
    ASSERT_OK(mpjdev_wait(&request, &status));
    if (rank)
        ASSERT_EQUAL(status.count, 3 * count);
    assert_filled(&triples, 3 * count);
}

JOB_TEST(any_layout_meets_any_other, 2, .slow_paths = true)
{
    static const ptrdiff_t strides[][2] = {{3, 5}, {4, 3}, {-7, 4}};

    for (size_t i = 0; i < COUNT_OF(counts); i++)
        for (size_t pair = 0; pair < COUNT_OF(strides); pair++)
            transfer(rank, counts[i], strides[pair][rank], (i + pair) % 2);
}

static void send_counting_buffer(size_t elements, mpjbuf_byte_order_t order)
{
    mpjbuf_t *buf;

    ASSERT_OK(mpjdev_buffer_new(0, &buf));
    mpjbuf_set_byte_order(buf, order);
    mpjbuf_put_section_header(buf, MPJBUF_INT32);
    for (int32_t i = 0; i < (int32_t)elements; i++)
        mpjbuf_write(buf, &i, 1);
    ASSERT_OK(mpjbuf_commit(buf));
    ASSERT_OK(mpjdev_send(WORLD, buf, 1, TAG));
    mpjbuf_free(buf);
}

JOB_TEST(a_buffer_of_either_order_may_end_inside_an_item, 2)
{
    for (size_t i = 2; i < 2 * COUNT_OF(counts) - 2; i++) {
        size_t count = counts[i / 2], elements = 3 * count - 1;

        if (rank == 0) {
            send_counting_buffer(elements, i % 2 ? MPJBUF_BIG_ENDIAN : MPJBUF_LITTLE_ENDIAN);
            continue;
        }

        struct triples triples = triples_new(count, 5);
        ASSERT_OK(mpjdev_recv_array(WORLD, triples.first, 1, triples.type, 0, TAG, NULL));
        assert_filled(&triples, elements);
        mpjbuf_type_free(triples.type);
    }
}

JOB_TEST(a_datatype_is_checked_by_its_elements, 2)
{
    struct triples triples = triples_new(2, 5);

    if (rank == 0) {
        ASSERT_OK(mpjdev_send_array(WORLD, (float[6]){0}, 6, MPJBUF_FLOAT, 1, TAG));
        ASSERT_OK(mpjdev_send_array(WORLD, (int32_t[7]){0}, 7, MPJBUF_INT32, 1, TAG));
    } else {
        ASSERT_FAILS(mpjdev_recv_array(WORLD, triples.first, 1, triples.type, 0, TAG, NULL),
                     MPJ_ETYPE, "6 float, not int32");
        ASSERT_FAILS(mpjdev_recv_array(WORLD, triples.first, 1, triples.type, 0, TAG, NULL),
                     MPJ_ETRUNCATE, "7 int32, but the array has room for 6");
    }
    ck_assert_int_eq(mpjdev_send_array(WORLD, triples.first, SIZE_MAX / 2, triples.type, 0, TAG),
                     MPJ_EINVAL);
    assert_filled(&triples, 0);
    mpjbuf_type_free(triples.type);
}

JOB_TEST(structs_are_broadcast, 3)
{
    struct particle {
        char kind;
        double place[3];
        int32_t id;
    } *particles = calloc(20000, sizeof *particles);
    mpjbuf_type_t type;

    ASSERT_OK(mpjbuf_type_struct(
        3, (size_t[]){1, 3, 1},
        (ptrdiff_t[]){0, offsetof(struct particle, place), offsetof(struct particle, id)},
        (mpjbuf_type_t[]){MPJBUF_BYTE, MPJBUF_DOUBLE, MPJBUF_INT32}, &type));
    for (int i = 0; rank == 1 && i < 20000; i++)
        particles[i] = (struct particle){(char)(i % 100), {i, i + 1, i + 2}, -i};
    ASSERT_OK(mpjdev_bcast_array(WORLD, particles, 20000, type, 1));
    for (int i = 0; i < 20000; i++) {
        ASSERT_EQUAL(particles[i].kind, i % 100);
        ASSERT_EQUAL(particles[i].place[2], i + 2);
        ASSERT_EQUAL(particles[i].id, -i);
    }
    mpjbuf_type_free(type);
    free(particles);
}
