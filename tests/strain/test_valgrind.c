/* Valgrind finds no leak, and takes what arrived as initialised even where the peer wrote it. */
#include "observe.h"

#include <stdlib.h>

static const size_t sizes[] = {8, 3 * KIB, 100 * KIB, MIB, 5 * MIB};

/* With a stride of 2, only every other run of 8 bytes is sent and received. */
static void exchange_into_fresh_memory(int peer, size_t size, ptrdiff_t stride)
{
    size_t step = 8 * (size_t)stride, span = size * (size_t)stride;
    const uint8_t *out = payload(span, 0);
    uint8_t *in = malloc(span);
    mpjbuf_type_t type;

    ASSERT_OK(mpjbuf_type_vector(size / 8, 8, (ptrdiff_t)step, MPJBUF_BYTE, &type));
    ASSERT_OK(mpjdev_sendrecv_array(WORLD, out, 1, type, peer, TAG, in, 1, type, peer, TAG, NULL));
    for (size_t offset = 0; offset < span; offset += step)
        ASSERT_EQUAL(memcmp(in + offset, out + offset, 8), 0);
    mpjbuf_type_free(type);
    free(in);
}

static void send_before_receiving(int peer, size_t size)
{
    send_payload(size, 1, peer, TAG);

    struct parcel in = parcel_irecv(IN_PLAIN_BUFFER, 0, peer, TAG);
    parcel_end_receive(&in, size, 1);
}

static void take_every_path(int rank)
{
    exchange_on_every_path(rank);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        exchange_into_fresh_memory(1 - rank, sizes[i], 1);
        exchange_into_fresh_memory(1 - rank, sizes[i], 2);
        send_before_receiving(1 - rank, sizes[i]);
    }
}

JOB_TEST(every_path_is_clean_under_valgrind, 2, .under_valgrind = true,
         .settings = {"VALGRIND_OPTS=-q --show-leak-kinds=all --default-suppressions=no"})
{
    take_every_path(rank);
}

JOB_TEST(announced_messages_are_clean_under_valgrind, 2, .under_valgrind = true,
         .settings = {"VALGRIND_OPTS=-q --show-leak-kinds=all --default-suppressions=no",
                      "MPJ_EAGER_LIMIT=64", "MPJ_RING_SLOTS=4"})
{
    take_every_path(rank);
}
