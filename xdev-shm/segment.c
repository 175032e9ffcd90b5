#include "segment.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_PAGE = 64 * 1024
};

#define GIB (UINT64_C(1) << 30)

struct layout {
    size_t batons, trays, rings, bulk, board, space, size;
};

static size_t whole_pages(size_t bytes)
{
    return (bytes + LARGEST_PAGE - 1) / LARGEST_PAGE * LARGEST_PAGE;
}

static struct layout layout_of(const struct segment_header *header)
{
    struct layout layout;

    layout.batons = whole_pages(sizeof *header + header->ranks * sizeof(struct read_position));
    layout.trays = layout.batons + header->ranks * sizeof(struct baton);
    layout.rings = whole_pages(layout.trays + TRAYS * TRAY_BYTES);
    layout.bulk = whole_pages(layout.rings + header->ranks * header->ring_slots * CACHE_LINE);
    layout.board = layout.bulk + BULK_BYTES;
    layout.space = whole_pages(layout.board + XDEV_BOARD_BYTES);
    layout.size = layout.space + header->space_bytes;
    return layout;
}

static int map(int fd, const struct segment_header *header, int protection, struct segment *segment)
{
    struct layout layout = layout_of(header);
    struct xdev_mapping *mapping = xdev_mapping_new(fd, layout.size, protection);

    if (mapping && mprotect(mapping->bytes + layout.batons, layout.rings - layout.batons,
                            PROT_READ | PROT_WRITE)) {
        xdev_mapping_release(mapping);
        mapping = NULL;
    }
    if (!mapping)
        return mpj_fail(MPJ_ESYSTEM, "cannot map %zu bytes of shared memory: %s", layout.size,
                        strerror(errno));
    segment->space = (struct xdev_space){mapping, mapping->bytes + layout.space,
                                         header->space_bytes, mapping->bytes + layout.board, -1};
    segment->header = (struct segment_header *)(void *)mapping->bytes;
    segment->positions = (struct read_position *)(segment->header + 1);
    segment->batons = (struct baton *)(void *)(mapping->bytes + layout.batons);
    segment->trays = mapping->bytes + layout.trays;
    segment->rings = (struct slot *)(void *)(mapping->bytes + layout.rings);
    segment->bulk = mapping->bytes + layout.bulk;
    return MPJ_OK;
}

static uint64_t limit_on(int resource)
{
    struct rlimit limit;

    return getrlimit((__rlimit_resource_t)resource, &limit) ? RLIM_INFINITY : limit.rlim_cur;
}

/* Lendable space only saves copies, so it gives way to `ulimit -f` and `ulimit -v`. Growing a file
 * past the first would raise SIGXFSZ; and every peer's space counts against the second. */
static int fit_to_limits(struct segment_header *header)
{
    uint64_t needed = layout_of(header).space, file_limit = limit_on(RLIMIT_FSIZE);

    if (file_limit < needed)
        return mpj_fail(MPJ_ESYSTEM,
                        "shared memory needs a file of %zu bytes, but `ulimit -f` allows %zu",
                        (size_t)needed, (size_t)file_limit);
    /* Valgrind and ThreadSanitizer give a process far less address space than the kernel does. */
    header->space_bytes =
        MIN(header->space_bytes, header->ranks < 32 ? (32 * GIB) / header->ranks : GIB);
    header->space_bytes = MIN(header->space_bytes, file_limit - needed);
    header->space_bytes = MIN(header->space_bytes, limit_on(RLIMIT_AS) / 8 / header->ranks);
    return MPJ_OK;
}

int segment_create(const struct xdev_config *config, struct segment *segment, int *fd)
{
    struct segment_header header = {.ranks = (uint64_t)config->size,
                                    .ring_slots = config->ring_slots,
                                    .space_bytes = config->space_bytes};
    int result = fit_to_limits(&header);

    if (result)
        return result;
    *fd = memfd_create("mpj", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (*fd < 0 || ftruncate(*fd, (off_t)layout_of(&header).size) ||
        fcntl(*fd, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_SEAL) ||
        getentropy(&header.cookie, sizeof header.cookie))
        result = mpj_fail(MPJ_ESYSTEM, "cannot make shared memory: %s", strerror(errno));
    else
        result = map(*fd, &header, PROT_READ | PROT_WRITE, segment);
    if (result) {
        if (*fd >= 0)
            close(*fd);
        return result;
    }
    segment->space.fd = *fd;
    header.cookie_address = (uintptr_t)&segment->header->cookie;
    memcpy(segment->header, &header, offsetof(struct segment_header, doorbell));
    return MPJ_OK;
}

int segment_map(int fd, int ranks, struct segment *segment)
{
    struct segment_header header;
    struct stat file;

    if (fstat(fd, &file) || pread(fd, &header, sizeof header, 0) != sizeof header ||
        header.ranks != (uint64_t)ranks || layout_of(&header).size != (size_t)file.st_size)
        return mpj_fail(MPJ_EFORMAT, "what it sent is not the shared memory of one of %d ranks",
                        ranks);
    return map(fd, &header, PROT_READ, segment);
}
