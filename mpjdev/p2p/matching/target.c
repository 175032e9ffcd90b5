#include "p2p/matching/target.h"

#include <stdio.h>
#include <stdlib.h>

static bool refuse(struct mpjdev_request *receive, int code)
{
    struct match_key key = receive->entry.key;

    request_set_error(receive, code, "the message from rank %d with tag %d: %s",
                      comm_from_world(receive->comm, key.source), key.tag, mpj_last_error());
    return false;
}

static void point_body_into(struct outgoing *message, uint8_t *room)
{
    if (message->size)
        memcpy(room, &message->head, MPJBUF_HEADER_SIZE);
    message->body = (struct body){.bytes = message->size ? room + MPJBUF_HEADER_SIZE : room};
}

static int prepare_buffer(struct mpjdev_request *receive)
{
    void *room;
    int result = mpjbuf_fill_begin(receive->target.buf, receive->message.size, &room);

    if (result)
        return result;
    receive->fills_buffer = true;
    point_body_into(&receive->message, room);
    return MPJ_OK;
}

static int check_fit(const struct target *target, mpjbuf_header_t header, size_t body_bytes)
{
    const char *found = header.type ? mpjbuf_type_name(header.type) : "of an unknown type";
    const char *wanted = mpjbuf_type_name(target->type);
    size_t element_size = mpjbuf_element_size(header.type);

    if (!element_size || !elements_agree(header.type, target->type))
        return mpj_fail(MPJ_ETYPE, "it holds %zu %s, not %s", header.count, found, wanted);
    if (header.count * element_size != body_bytes)
        return mpj_fail(MPJ_ETYPE,
                        "it has several sections (%zu bytes, starting with %zu %s), "
                        "but an array takes only one",
                        MPJBUF_HEADER_SIZE + body_bytes, header.count, found);
    if (body_bytes > target->capacity)
        return mpj_fail(MPJ_ETRUNCATE, "it holds %zu %s, but the array has room for %zu %s",
                        header.count, found, target->capacity >> target->size_shift, wanted);
    return MPJ_OK;
}

static int prepare_array(struct mpjdev_request *receive)
{
    struct outgoing *message = &receive->message;
    mpjbuf_header_t header = mpjbuf_header_decode(message->head);

    message->body = receive->target.body;
    if (!message->size)
        return MPJ_OK;

    size_t body_bytes = message->size - MPJBUF_HEADER_SIZE;
    int result = check_fit(&receive->target, header, body_bytes);
    if (result || !header.foreign || !body_bytes || receive->target.type == MPJBUF_PACKED)
        return result;
    receive->staging = malloc(body_bytes);
    if (!receive->staging)
        return mpj_fail(MPJ_ENOMEM, "no memory to convert the byte order of %zu bytes", body_bytes);
    message->body = (struct body){.bytes = receive->staging};
    return MPJ_OK;
}

bool target_prepare(struct mpjdev_request *receive)
{
    receive->staging = NULL;
    receive->fills_buffer = false;

    int result = receive->target.buf ? prepare_buffer(receive) : prepare_array(receive);
    return !result || refuse(receive, result);
}

static void convert_staged(struct mpjdev_request *receive)
{
    mpjbuf_header_t header = mpjbuf_header_decode(receive->message.head);

    if (!receive->error) {
        mpjbuf_copy_swapped(receive->staging, receive->staging, header.count, header.type);
        body_write(&receive->target.body, 0, receive->staging,
                   receive->message.size - MPJBUF_HEADER_SIZE);
    }
    free(receive->staging);
}

void target_finish(struct mpjdev_request *receive, bool trusted)
{
    if (receive->staging) {
        convert_staged(receive);
    } else if (receive->fills_buffer && receive->error) {
        mpjbuf_clear(receive->target.buf);
    } else if (receive->fills_buffer) {
        int result = mpjbuf_fill_end(receive->target.buf, trusted);

        if (result)
            refuse(receive, result);
    }
}
