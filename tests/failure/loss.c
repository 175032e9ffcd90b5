#include "loss.h"

#include <stdio.h>

enum {
    PROMISED_SECONDS = SANITIZED ? 10 : 2
};

double assert_loss(const char *call, int result, int gone, double since)
{
    double departure = board()->departure;
    double delay = seconds(CLOCK_MONOTONIC) - (since > departure ? since : departure);
    char name[32];

    snprintf(name, sizeof name, "rank %d", gone);
    if (result != MPJ_EPEER || !strstr(mpj_last_error(), name))
        ck_abort_msg("%s gave %s (\"%s\"), not MPJ_EPEER with \"%s\"", call, mpj_strerror(result),
                     result ? mpj_last_error() : "", name);
    if (departure <= 0)
        ck_abort_msg("%s gave \"%s\" while that rank was there", call, mpj_last_error());
    if (delay > PROMISED_SECONDS)
        ck_abort_msg("%s took %.1f s to give \"%s\"", call, delay, mpj_last_error());
    return delay;
}

void assert_only_one_is_gone(int gone)
{
    int first = -1;
    size_t count;

    ASSERT_OK(mpjdev_gone(WORLD, &first, 1, &count));
    ASSERT_EQUAL(count, 1);
    ASSERT_EQUAL(first, gone);
}

struct letter letter_empty(enum holder holder, size_t size)
{
    mpjbuf_type_t blocks;

    if (holder != IN_ARRAY_WITH_GAPS)
        return (struct letter){parcel_empty(holder, size), size, MPJBUF_BYTE};
    ASSERT_OK(mpjbuf_type_vector(size / BLOCK, BLOCK, 2 * BLOCK, MPJBUF_BYTE, &blocks));
    return (struct letter){parcel_empty(IN_ARRAY, 2 * size), 1, blocks};
}

struct letter letter_filled(enum holder holder, size_t size, size_t seed)
{
    if (holder != IN_ARRAY_WITH_GAPS)
        return (struct letter){parcel_filled(holder, size, seed), size, MPJBUF_BYTE};

    struct letter letter = letter_empty(holder, size);
    const uint8_t *bytes = payload(size, seed);
    for (size_t at = 0; at < size; at += BLOCK)
        memcpy(letter.parcel.memory + 2 * at, bytes + at, BLOCK);
    return letter;
}

void letter_free(struct letter *letter)
{
    parcel_free(&letter->parcel);
    mpjbuf_type_free(letter->type);
}

void letter_isend(struct letter *letter, int dest, int tag, bool synchronous)
{
    struct parcel *parcel = &letter->parcel;

    if (parcel->buf)
        ASSERT_OK((synchronous ? mpjdev_issend : mpjdev_isend)(WORLD, parcel->buf, dest, tag,
                                                               &parcel->request));
    else
        ASSERT_OK((synchronous ? mpjdev_issend_array : mpjdev_isend_array)(
            WORLD, parcel->memory, letter->count, letter->type, dest, tag, &parcel->request));
}

void letter_irecv(struct letter *letter, int source, int tag)
{
    struct parcel *parcel = &letter->parcel;

    if (parcel->buf)
        ASSERT_OK(mpjdev_irecv(WORLD, parcel->buf, source, tag, &parcel->request));
    else
        ASSERT_OK(mpjdev_irecv_array(WORLD, parcel->memory, letter->count, letter->type, source,
                                     tag, &parcel->request));
}

void letter_assert(struct letter *letter, const mpjdev_status_t *status, size_t size, size_t seed)
{
    if (letter->type == MPJBUF_BYTE) {
        parcel_assert(&letter->parcel, status, size, seed);
        return;
    }

    struct letter expected = letter_filled(IN_ARRAY_WITH_GAPS, size, seed);
    ASSERT_EQUAL(status->count, size);
    ASSERT_EQUAL(memcmp(letter->parcel.memory, expected.parcel.memory, 2 * size), 0);
    letter_free(&expected);
}
