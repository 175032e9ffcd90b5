/* Reads /proc, and sends the traffic that several suites disturb. */
#include "observe.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

static size_t bytes_listed(const char *path, const char *label)
{
    FILE *file = fopen(path, "re");
    char line[256];
    size_t kib = 0;

    ck_assert_ptr_nonnull(file);
    while (fgets(line, sizeof line, file))
        if (strncmp(line, label, strlen(label)) == 0)
            kib = strtoull(line + strlen(label), NULL, 10);
    fclose(file);
    ck_assert_msg(kib, "%s has no %s", path, label);
    return kib * KIB;
}

size_t peak_memory(void)
{
    return bytes_listed("/proc/self/status", "VmHWM:");
}

size_t available_memory(void)
{
    return bytes_listed("/proc/meminfo", "MemAvailable:");
}

void assert_peak_memory_below(size_t bound)
{
    size_t peak = peak_memory();

    ck_assert_msg(SANITIZED || peak < bound, "memory rose to %zu MiB, past %zu MiB", peak / MIB,
                  bound / MIB);
}

struct descriptors open_descriptors(void)
{
    struct descriptors open = {0};

    for (int fd = 0; fd < (int)sizeof open.bits * 8; fd++)
        if (fcntl(fd, F_GETFD) >= 0)
            open.bits[fd / 64] |= (uint64_t)1 << fd % 64;
    return open;
}

void exchange_on_every_path(int rank)
{
    static const size_t sizes[] = {8, 3 * KIB, 100 * KIB, MIB, 5 * MIB};
    int peer = 1 - rank;

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        for (enum holder holder = 0; holder < HOLDER_COUNT; holder++) {
            struct parcel out = parcel_isend(holder, sizes[i], i + (size_t)rank, peer, TAG);
            struct parcel in = parcel_irecv(HOLDER_COUNT - 1 - holder, sizes[i], peer, TAG);

            parcel_end_receive(&in, sizes[i], i + (size_t)peer);
            parcel_end_send(&out);
        }
    }
}
