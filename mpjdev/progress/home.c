#include "progress/home.h"

#include <sched.h>
#include <uv.h>

/* Between moves, so that they cost little even where the kernel keeps undoing them. */
enum {
    PAUSE_NS = 4000000
};

static int home = -1;
static uint64_t next_move_ns;

void home_choose(int index, int count, bool is_packed)
{
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof allowed, &allowed) || count <= CPU_COUNT(&allowed))
        return;

    /* Neighbours talk most. On another core one can answer at once, unless that core is so full
     * that it is seldom running: then they do better to share a cache. */
    int cores = CPU_COUNT(&allowed), place = is_packed ? index * cores / count : index % cores;
    while (!CPU_ISSET((size_t)++home, &allowed) || place-- > 0)
        continue;
}

bool home_is_elsewhere(void)
{
    return home >= 0 && sched_getcpu() != home;
}

void home_return(void)
{
    cpu_set_t allowed, only;

    if (uv_hrtime() < next_move_ns)
        return;
    next_move_ns = uv_hrtime() + PAUSE_NS;
    if (sched_getaffinity(0, sizeof allowed, &allowed) || !CPU_ISSET((size_t)home, &allowed))
        return;
    CPU_ZERO(&only);
    CPU_SET((size_t)home, &only);
    if (!sched_setaffinity(0, sizeof only, &only))
        sched_setaffinity(0, sizeof allowed, &allowed);
}
