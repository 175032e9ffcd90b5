/* Invariant: between calls, `partial` holds less than one frame, so it is bounded by the limit. */
#include "frame.h"

#include <arpa/inet.h>
#include <limits.h>
#include <stdint.h>
#include <string.h>
#include <sys/param.h>

enum {
    GREETING_BYTES = sizeof FRAME_GREETING - 1
};

struct header {
    uint32_t kind, rank, value, length;
};

void frame_encode(const struct frame *frame, struct bytes *bytes)
{
    struct header header = {htonl(frame->kind), htonl((uint32_t)frame->rank),
                            htonl((uint32_t)frame->value), htonl((uint32_t)frame->length)};

    bytes_append(bytes, (const char *)&header, sizeof header);
    bytes_append(bytes, frame->data, frame->length);
}

bool frame_reader_is_greeted(const struct frame_reader *reader)
{
    return reader->matched == GREETING_BYTES;
}

static void seek_greeting(struct frame_reader *reader, char byte)
{
    if (byte == FRAME_GREETING[reader->matched])
        reader->matched++;
    else if (reader->matched == GREETING_BYTES - 1)
        reader->fault = "runs another version of mpjexec";
    else
        reader->matched = byte == FRAME_GREETING[0];
    if (++reader->skipped > FRAME_MAX_PREAMBLE)
        reader->fault = "printed more than 1 MiB before mpjexec started";
}

static struct header read_header(const struct bytes *partial)
{
    struct header raw;

    memcpy(&raw, partial->data, sizeof raw);
    return (struct header){ntohl(raw.kind), ntohl(raw.rank), ntohl(raw.value), ntohl(raw.length)};
}

static size_t bytes_missing(const struct bytes *partial)
{
    size_t payload = partial->length < sizeof(struct header) ? 0 : read_header(partial).length;

    return sizeof(struct header) + payload - partial->length;
}

/* False if the frame is bad, which its header may show before it is whole. */
static bool deliver_if_whole(struct frame_reader *reader)
{
    struct header header = read_header(&reader->partial);

    if (header.kind >= FRAME_KINDS || header.rank > INT_MAX || header.value > INT_MAX ||
        header.length > FRAME_MAX_BYTES)
        return false;
    if (bytes_missing(&reader->partial) > 0)
        return true;
    reader->partial.length = 0;
    return reader->take(reader->context,
                        &(struct frame){header.kind, (int)header.rank, (int)header.value,
                                        reader->partial.data + sizeof header, header.length});
}

void frame_reader_consume(struct frame_reader *reader, const char *data, size_t length)
{
    size_t used = 0;

    while (used < length && !reader->fault && !frame_reader_is_greeted(reader))
        seek_greeting(reader, data[used++]);
    while (used < length && !reader->fault) {
        size_t share = MIN(bytes_missing(&reader->partial), length - used);

        bytes_append(&reader->partial, data + used, share);
        used += share;
        if (reader->partial.length >= sizeof(struct header) && !deliver_if_whole(reader))
            reader->fault = "sent something that is not mpjexec's protocol";
    }
}
