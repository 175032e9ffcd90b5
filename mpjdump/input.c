/* Maps a file, so that only the pages that get listed are read, and collects a stream.
 * Invariant: a stream that never ends takes no more memory than the limit. */
#include "input.h"

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    STREAM_LIMIT = 1 << 30,
    FIRST_CAPACITY = 1 << 16
};

static void map(struct input *input, int fd, size_t size)
{
    input->bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
    if (input->bytes == MAP_FAILED)
        err(STATUS_TROUBLE, "%s", input->name);
    input->size = size;
    input->mapped = true;
}

/* Returns the new capacity. The last one has a spare byte, which tells a full stream from a long
 * one. */
static size_t grow(struct input *input)
{
    size_t capacity = input->size ? 2 * input->size : FIRST_CAPACITY;

    if (input->size > STREAM_LIMIT)
        errx(STATUS_TROUBLE, "%s: a stream may have at most 1 GiB; save it to a file", input->name);
    if (capacity >= STREAM_LIMIT)
        capacity = STREAM_LIMIT + 1;

    unsigned char *bytes = realloc(input->bytes, capacity);
    if (!bytes)
        err(STATUS_TROUBLE, "%s", input->name);
    input->bytes = bytes;
    return capacity;
}

static void collect(struct input *input, int fd)
{
    size_t capacity = 0;

    for (ssize_t got = -1; got != 0; input->size += (size_t)got) {
        if (input->size == capacity)
            capacity = grow(input);
        got = read(fd, input->bytes + input->size, capacity - input->size);
        if (got < 0)
            err(STATUS_TROUBLE, "%s", input->name);
    }
}

struct input input_load(const char *path)
{
    bool standard = strcmp(path, "-") == 0;
    struct input input = {.name = standard ? "standard input" : path};
    int fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat file;

    if (fd < 0 || fstat(fd, &file) != 0)
        err(STATUS_TROUBLE, "%s", input.name);
    if (S_ISREG(file.st_mode) && file.st_size > 0 && lseek(fd, 0, SEEK_CUR) == 0)
        map(&input, fd, (size_t)file.st_size);
    else
        collect(&input, fd);
    close(fd);
    return input;
}

void input_free(struct input *input)
{
    if (input->mapped)
        munmap(input->bytes, input->size);
    else
        free(input->bytes);
}
