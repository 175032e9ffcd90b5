/* Requests come from slabs that last until finish, so that starting one allocates nothing. */
#include "p2p/request.h"

#include "p2p/peer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    SLAB_REQUESTS = 128,
    MAX_SLABS = INT32_MAX / SLAB_REQUESTS
};

struct request_pool request_pool = {.to_continue = LIST_INIT(request_pool.to_continue)};

static bool make_room_for_a_slab(void)
{
    size_t count = request_pool.slab_count;

    if (count & (count - 1))
        return count < MAX_SLABS;

    /* The array doubles whenever its count reaches a power of two. */
    struct mpjdev_request **slabs =
        reallocarray(request_pool.slabs, count ? 2 * count : 1, sizeof *slabs);
    if (slabs)
        request_pool.slabs = slabs;
    return slabs;
}

bool requests_grow(void)
{
    struct mpjdev_request *slab =
        make_room_for_a_slab() ? calloc(SLAB_REQUESTS, sizeof *slab) : NULL;

    if (!slab) {
        mpj_set_error("no memory for more than %zu requests",
                      request_pool.slab_count * SLAB_REQUESTS);
        return false;
    }
    for (size_t i = SLAB_REQUESTS; i-- > 0;) {
        slab[i].id = (uint32_t)(request_pool.slab_count * SLAB_REQUESTS + i + 1);
        list_init(&slab[i].entry.node);
        request_free(&slab[i]);
    }
    request_pool.slabs[request_pool.slab_count++] = slab;
    return true;
}

void requests_stop(void)
{
    for (size_t slab = 0; slab < request_pool.slab_count; slab++) {
        for (size_t i = 0; i < SLAB_REQUESTS; i++)
            request_tidy(&request_pool.slabs[slab][i]);
        free(request_pool.slabs[slab]);
    }
    free(request_pool.slabs);
    request_pool = (struct request_pool){.to_continue = LIST_INIT(request_pool.to_continue)};
}

void requests_continue(void)
{
    while (!list_is_empty(&request_pool.to_continue)) {
        struct mpjdev_request *request = request_at(request_pool.to_continue.next);

        list_remove(&request->entry.node);
        request->then(request);
        request_pool.events++;
    }
}

struct mpjdev_request *request_by_id(uint64_t id)
{
    if (!id || id > request_pool.slab_count * SLAB_REQUESTS)
        return NULL;
    return &request_pool.slabs[(id - 1) / SLAB_REQUESTS][(id - 1) % SLAB_REQUESTS];
}

void request_set_error(struct mpjdev_request *request, int code, const char *format, ...)
{
    va_list values;

    if (request->error)
        return;
    request->error = code;
    va_start(values, format);
    if (vasprintf(&request->sentence, format, values) < 0)
        request->sentence = NULL;
    va_end(values);
}

int request_report_error(const struct mpjdev_request *request)
{
    if (request->error == MPJ_ECANCELED && request->is_receive)
        return mpj_fail(MPJ_ECANCELED, "the receive was cancelled");
    return mpj_fail(request->error, "%s",
                    request->sentence ? request->sentence : mpj_strerror(request->error));
}

const char *request_call(const struct mpjdev_request *request)
{
    if (request->is_receive)
        return request->state == RECEIVE_PROBING ? "probe" : "recv";
    return request->synchronous ? "ssend" : "send";
}

void request_tidy(struct mpjdev_request *request)
{
    if (request->traced && tracing)
        trace_message(TRACE_RECEIVED,
                      (struct match_key){request->entry.key.context, request->peer->rank,
                                         request->entry.key.tag},
                      request->traced, request->message.size);
    request->traced = 0;
    if (request->held_type)
        mpjbuf_type_free(request->held_type);
    request->held_type = NULL;
    if (request->holds_comm)
        comm_release(request->comm);
    request->holds_comm = false;
    free(request->sentence);
    request->sentence = NULL;
    request->error = MPJ_OK;
}
