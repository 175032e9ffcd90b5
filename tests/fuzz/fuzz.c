#include "fuzz.h"

#include <mpj_error.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    DESCRIPTORS_WATCHED = 64
};

static const char *seed_folder;

void write_seed(const void *bytes, size_t size)
{
    static int written;
    char path[FILENAME_MAX];

    snprintf(path, sizeof path, "%s/seed-%d", seed_folder, ++written);

    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && !fclose(file));
}

void write_text_seed(const char *text)
{
    write_seed(text, strlen(text));
}

void *allocate_exactly(size_t size)
{
    void *memory = malloc(size ? size : 1);

    REQUIRE(memory != NULL);
    return memory;
}

char *text_of(const void *bytes, size_t size)
{
    char *text = strndup(bytes, size);

    REQUIRE(text != NULL);
    return text;
}

struct input take_bytes(struct input *input, size_t size)
{
    struct input taken = {input->bytes, size < input->size ? size : input->size};

    input->bytes += taken.size;
    input->size -= taken.size;
    return taken;
}

uint8_t take_byte(struct input *input)
{
    return input->size ? *take_bytes(input, 1).bytes : 0;
}

static int closed_descriptors(void)
{
    struct pollfd all[DESCRIPTORS_WATCHED];
    int closed = 0;

    for (int fd = 0; fd < DESCRIPTORS_WATCHED; fd++)
        all[fd] = (struct pollfd){.fd = fd};
    while (poll(all, DESCRIPTORS_WATCHED, 0) < 0)
        continue;
    for (int fd = 0; fd < DESCRIPTORS_WATCHED; fd++)
        closed += all[fd].revents == POLLNVAL;
    return closed;
}

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    seed_folder = getenv("FUZZ_SEEDS");
    if (seed_folder)
        write_seeds();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static bool is_first = true; /* libuv keeps a pipe from its first loop on */
    int closed = closed_descriptors();

    try_input(bytes, size);
    REQUIRE(is_first || closed_descriptors() == closed);
    is_first = false;
    return 0;
}
