/* Gives any bytes to the reader of the frames between mpjexec and its agents. The frames that it
 * yields, written out again, are the bytes after the greeting, wherever those were cut. */
#include "fuzz.h"

#include <protocol/frame.h>
#include <string.h>

#define GREETING_BYTES strlen(FRAME_GREETING)

static bool take(void *rewritten, const struct frame *frame)
{
    REQUIRE(frame->kind < FRAME_KINDS && frame->rank >= 0 && frame->value >= 0);
    REQUIRE(frame->length <= FRAME_MAX_BYTES);
    frame_encode(frame, rewritten);
    return true;
}

/* Gives how many bytes became frames. */
static size_t read_frames(struct input input, size_t most_at_once)
{
    struct bytes rewritten = {0};
    struct frame_reader reader = {.take = take, .context = &rewritten};
    const uint8_t *greeting = memmem(input.bytes, input.size, FRAME_GREETING, GREETING_BYTES);

    while (input.size) {
        struct input part = take_bytes(&input, most_at_once);

        frame_reader_consume(&reader, (const char *)part.bytes, part.size);
    }

    size_t length = rewritten.length;
    REQUIRE(reader.fault || frame_reader_is_greeted(&reader) == !!greeting);
    REQUIRE(!length || (greeting && !memcmp(rewritten.data, greeting + GREETING_BYTES, length)));
    if (greeting && !reader.fault)
        REQUIRE(greeting + GREETING_BYTES + length + reader.partial.length == input.bytes);
    bytes_free(&rewritten);
    bytes_free(&reader.partial);
    return length;
}

void try_input(const uint8_t *bytes, size_t size)
{
    struct input input = {bytes, size};

    REQUIRE(read_frames(input, SIZE_MAX) == read_frames(input, 1 + size % 7));
}

void write_seeds(void)
{
    struct bytes seed = {0};

    bytes_append(&seed, "Welcome\n" FRAME_GREETING, strlen("Welcome\n") + GREETING_BYTES);
    frame_encode(&(struct frame){FRAME_DATA, 1, 2, "output", 6}, &seed);
    frame_encode(&(struct frame){.kind = FRAME_EXITED, .rank = 1}, &seed);
    write_seed(seed.data, seed.length);
    bytes_free(&seed);
}
