/* Bounces a counter in a page that the two ranks share and that has no name to leave behind.
 * Invariant: rank 0 writes the odd counts and rank 1 the even ones. */
#include "distance.h"

#include "clock.h"
#include "comm.h"

#include <err.h>
#include <fcntl.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    BATCHES = 5, /* their median ignores an interrupt, or a partner that came late */
    CROSSINGS = 128,
    SPINS_BEFORE_YIELD = 20000 /* reached only when the ranks share a core */
};

static atomic_uint *line;
static unsigned count;

static int open_shared_page(void)
{
    char path[64] = "";
    int fd = -1;

    if (comm_rank() == 0) {
        fd = memfd_create("distance", MFD_CLOEXEC);
        if (fd < 0 || ftruncate(fd, sizeof *line) != 0)
            err(EXIT_FAILURE, "cannot make a page to share");
        snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), fd);
    }
    comm_bcast(path, sizeof path, 0);
    return fd >= 0 ? fd : open(path, O_RDWR | O_CLOEXEC);
}

void distance_open(void)
{
    int fd = open_shared_page();

    line = mmap(NULL, sizeof *line, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    if (line == MAP_FAILED)
        err(EXIT_FAILURE, "cannot map rank 0's page; both ranks must be on one host");
    comm_barrier(); /* rank 0's descriptor must outlast rank 1's open */
    close(fd);
}

/* Relaxed throughout: the count is the only thing shared. */
static void await_count(unsigned wanted)
{
    for (unsigned spins = 0; atomic_load_explicit(line, memory_order_relaxed) != wanted; spins++)
        if (spins > SPINS_BEFORE_YIELD)
            sched_yield();
}

static double time_batch(unsigned rank)
{
    double start = now_us();

    for (int i = 0; i < CROSSINGS; i += 2, count += 2) {
        await_count(count + rank);
        atomic_store_explicit(line, count + rank + 1, memory_order_relaxed);
    }
    return (now_us() - start) / CROSSINGS;
}

double distance_measure(void)
{
    unsigned rank = (unsigned)comm_rank();
    double times[BATCHES];

    for (int i = 0; i < BATCHES; i++)
        times[i] = time_batch(rank);
    return median_time(times, BATCHES);
}
