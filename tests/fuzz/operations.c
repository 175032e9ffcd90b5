#include "operations.h"

#include "fuzz.h"

#include <mpjdev.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_OPERATIONS = 12,
    PEER = 1,
    UNTOUCHED = 0x5a
};

static struct operation {
    enum action action;
    enum memory memory;
    int tag;
    bool is_cancelled;
    size_t count, size;
    uint8_t *bytes;
    mpjbuf_t *buf;
    mpjdev_request_t request;
} operations[MOST_OPERATIONS];
static size_t started;

static bool is_receive(const struct operation *operation)
{
    return operation->action <= ACTION_RECEIVE_PROBED;
}

static mpjbuf_type_t type_of(enum memory memory)
{
    static mpjbuf_type_t every_other;

    if (!every_other)
        REQUIRE(mpjbuf_type_resized(MPJBUF_INT32, 0, 2 * sizeof(int), &every_other) == MPJ_OK);
    return memory == MEMORY_WITH_GAPS ? every_other : MPJBUF_INT32;
}

/* ---- Starting ---- */

static void start_receive(struct operation *o)
{
    bool takes_any = o->action == ACTION_RECEIVE_ANY;
    int source = takes_any ? MPJDEV_ANY_SOURCE : PEER, tag = takes_any ? MPJDEV_ANY_TAG : o->tag;

    REQUIRE(!(o->buf ? mpjdev_irecv(MPJDEV_WORLD, o->buf, source, tag, &o->request)
                     : mpjdev_irecv_array(MPJDEV_WORLD, o->bytes, o->count, type_of(o->memory),
                                          source, tag, &o->request)));
}

static void start_probed_receive(struct operation *o)
{
    mpjdev_message_t message;
    int result = mpjdev_improbe(MPJDEV_WORLD, PEER, o->tag, &message, NULL);

    REQUIRE(result == MPJ_OK || result == MPJ_EPEER);
    if (result || !message)
        return;
    REQUIRE(!(o->buf ? mpjdev_imrecv(&message, o->buf, &o->request)
                     : mpjdev_imrecv_array(&message, o->bytes, o->count, type_of(o->memory),
                                           &o->request)));
}

static void start_send(struct operation *o)
{
    bool waits = o->action == ACTION_SEND_SYNCHRONOUSLY;

    if (!o->buf) {
        REQUIRE(!(waits ? mpjdev_issend_array : mpjdev_isend_array)(
            MPJDEV_WORLD, o->bytes, o->count, type_of(o->memory), PEER, o->tag, &o->request));
        return;
    }
    if (o->memory == MEMORY_BUFFER)
        mpjbuf_write_section_as(o->buf, o->bytes, o->count, MPJBUF_INT32);
    REQUIRE(mpjbuf_commit(o->buf) == MPJ_OK);
    REQUIRE(
        !(waits ? mpjdev_issend : mpjdev_isend)(MPJDEV_WORLD, o->buf, PEER, o->tag, &o->request));
}

/* An earlier failure, which the peer may simply claim, is reported at once. */
static void start_reduction(struct operation *o)
{
    if (mpjdev_iallreduce(MPJDEV_WORLD, o->bytes, o->bytes, o->count, MPJBUF_INT32, MPJDEV_MAX,
                          &o->request))
        REQUIRE(!o->request);
}

void operation_start(enum action action, enum memory memory, enum length length, int tag)
{
    static const size_t counts[LENGTHS] = {0, 4, 100, 6000};

    if (started == MOST_OPERATIONS)
        return;

    struct operation *o = &operations[started++];
    size_t size = counts[length] * sizeof(int) * (memory == MEMORY_WITH_GAPS ? 2 : 1);
    *o = (struct operation){action,       memory,
                            tag,          .count = counts[length],
                            .size = size, .bytes = allocate_exactly(size)};
    memset(o->bytes, UNTOUCHED, size);
    if (memory == MEMORY_BUFFER)
        REQUIRE(mpjbuf_new(0, &o->buf) == MPJ_OK);
    if (memory == MEMORY_FIXED_BUFFER)
        REQUIRE(mpjbuf_wrap(o->bytes, size, &o->buf) == MPJ_OK);

    if (action == ACTION_RECEIVE_PROBED)
        start_probed_receive(o);
    else if (is_receive(o))
        start_receive(o);
    else if (action == ACTION_REDUCE)
        start_reduction(o);
    else
        start_send(o);
}

void operation_cancel(uint8_t number)
{
    struct operation *o = started ? &operations[number % started] : NULL;

    if (!o || !o->request || o->action == ACTION_REDUCE)
        return;
    REQUIRE(mpjdev_cancel(o->request) == MPJ_OK);
    o->is_cancelled = true;
}

/* ---- Ending ---- */

/* Nothing but the first `count` elements has been written. */
static void check_untouched(const struct operation *o, size_t count)
{
    static uint8_t untouched[64 * 1024];
    size_t stride = sizeof(int) * (o->memory == MEMORY_WITH_GAPS ? 2 : 1);

    if (!*untouched)
        memset(untouched, UNTOUCHED, sizeof untouched);
    REQUIRE(count <= o->count);
    REQUIRE(!memcmp(o->bytes + count * stride, untouched, o->size - count * stride));
    for (size_t i = 0; o->memory == MEMORY_WITH_GAPS && i < count; i++)
        REQUIRE(!memcmp(o->bytes + i * stride + sizeof(int), untouched, sizeof(int)));
}

static void check_buffer(const mpjbuf_t *buf, const mpjdev_status_t *status)
{
    const void *bytes;
    size_t size;
    mpjbuf_t *opened;

    REQUIRE(mpjbuf_bytes(buf, &bytes, &size) == MPJ_OK && size == status->bytes);
    REQUIRE(mpjbuf_open(bytes, size, &opened) == MPJ_OK);
    mpjbuf_free(opened);
}

static void check_received(const struct operation *o, int result, const mpjdev_status_t *status)
{
    if (result == MPJ_OK) {
        REQUIRE(status->source == PEER && status->tag >= 0);
        REQUIRE(status->tag == o->tag || o->action == ACTION_RECEIVE_ANY);
    }
    if (o->buf && result == MPJ_OK)
        check_buffer(o->buf, status);
    else if (o->buf)
        REQUIRE(mpjbuf_at_end(o->buf));
    else if (result == MPJ_OK)
        check_untouched(o, status->bytes ? (status->bytes - 8 + sizeof(int) - 1) / sizeof(int) : 0);
    else
        check_untouched(o, result == MPJ_EPEER ? o->count : 0);
}

static void check_ended(const struct operation *o, int result, const mpjdev_status_t *status)
{
    bool is_refusal = result == MPJ_ETYPE || result == MPJ_ETRUNCATE || result == MPJ_EFORMAT ||
                      result == MPJ_ENOMEM;

    REQUIRE(result <= MPJ_OK && status->error == result);
    if (o->action == ACTION_REDUCE)
        return;
    REQUIRE(result == MPJ_OK || result == MPJ_EPEER || (is_refusal && is_receive(o)) ||
            (result == MPJ_ECANCELED && o->is_cancelled));
    if (is_receive(o))
        check_received(o, result, status);
    else
        check_untouched(o, 0);
}

int operations_test(void)
{
    int running = 0;

    for (struct operation *o = operations; o < operations + started; o++) {
        mpjdev_status_t status;
        bool done;

        if (!o->request)
            continue;

        int result = mpjdev_test(&o->request, &done, &status);
        if (done)
            check_ended(o, result, &status);
        running += !done;
    }
    return running;
}

void operations_free(void)
{
    for (; started; started--) {
        mpjbuf_free(operations[started - 1].buf);
        free(operations[started - 1].bytes);
    }
}
