/* Orders CPUs in rounds, each of which takes the lowest unused CPU of every core. */
#include "binding.h"

#include <stdio.h>
#include <stdlib.h>

size_t binding_core_of(size_t cpu)
{
    char path[96], siblings[32];
    size_t core = cpu;

    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%zu/topology/thread_siblings_list",
             cpu);
    FILE *file = fopen(path, "re");
    if (!file)
        return cpu;
    if (fgets(siblings, sizeof siblings, file))
        core = strtoul(siblings, NULL, 10);
    fclose(file);
    return core;
}

size_t binding_order(const cpu_set_t *allowed, size_t (*core_of)(size_t cpu),
                     size_t order[CPU_SETSIZE])
{
    cpu_set_t unused = *allowed;
    size_t count = 0;

    while (CPU_COUNT(&unused) > 0) {
        cpu_set_t cores_in_round;

        CPU_ZERO(&cores_in_round);
        for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++) {
            if (!CPU_ISSET(cpu, &unused))
                continue;
            size_t core = core_of(cpu);
            if (CPU_ISSET(core, &cores_in_round))
                continue;
            CPU_SET(core, &cores_in_round);
            CPU_CLR(cpu, &unused);
            order[count++] = cpu;
        }
    }
    return count;
}
