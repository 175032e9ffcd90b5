#include "boot/host.h"

#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Gives "" if the file cannot be read. */
static char *read_text(const char *folder, const char *name, char *text, size_t capacity)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/%s", folder, name);

    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = fd < 0 ? 0 : read(fd, text, capacity - 1);
    if (fd >= 0)
        close(fd);
    text[size < 0 ? 0 : size] = '\0';
    return text;
}

void host_identity(char identity[HOST_IDENTITY_SIZE])
{
    char boot[sizeof "01234567-89ab-cdef-0123-456789abcdef"];
    struct stat network = {0};

    stat("/proc/self/ns/net", &network);
    snprintf(identity, HOST_IDENTITY_SIZE, "%s.%lu",
             read_text("/proc/sys/kernel/random", "boot_id", boot, sizeof boot),
             (unsigned long)network.st_ino);
}

static long least(long a, long b)
{
    return a < b ? a : b;
}

static long whole_cores(long quota, long period)
{
    return quota > 0 && period > 0 ? (quota + period - 1) / period : LONG_MAX;
}

static long quota_of_v1_group(const char *folder)
{
    char text[32];
    long quota = strtol(read_text(folder, "cpu.cfs_quota_us", text, sizeof text), NULL, 10);

    return whole_cores(quota,
                       strtol(read_text(folder, "cpu.cfs_period_us", text, sizeof text), NULL, 10));
}

static long quota_of_v2_group(const char *folder)
{
    char text[64], *period;
    long quota = strtol(read_text(folder, "cpu.max", text, sizeof text), &period, 10);

    return whole_cores(quota, strtol(period, NULL, 10));
}

/* The tightest quota from this process's control group up to `root`. `marker` comes before the
 * group's path in `groups`, the text of /proc/self/cgroup. */
static long tightest_quota(const char *groups, const char *marker, const char *root,
                           long (*quota_of)(const char *folder))
{
    const char *line = strstr(groups, marker);
    char folder[PATH_MAX / 2];
    long cores = LONG_MAX;

    if (!line)
        return cores;
    line += strlen(marker);
    snprintf(folder, sizeof folder, "%s%.*s", root, (int)strcspn(line, "\n"), line);
    for (; strlen(folder) >= strlen(root); *strrchr(folder, '/') = '\0')
        cores = least(cores, quota_of(folder));
    return cores;
}

static long quota_in_cores(void)
{
    char groups[4096];

    read_text("/proc/self", "cgroup", groups, sizeof groups);
    return least(tightest_quota(groups, "0::", "/sys/fs/cgroup", quota_of_v2_group),
                 tightest_quota(groups, "cpu,cpuacct:", "/sys/fs/cgroup/cpu", quota_of_v1_group));
}

int host_usable_cores(pid_t launcher)
{
    cpu_set_t own, launchers;

    if (sched_getaffinity(0, sizeof own, &own))
        return (int)least(CPU_SETSIZE, quota_in_cores());
    /* A rank bound to one core still shares all of the launcher's with the other ranks. */
    if (!sched_getaffinity(launcher, sizeof launchers, &launchers))
        CPU_OR(&own, &own, &launchers);
    return (int)least(CPU_COUNT(&own), quota_in_cores());
}
