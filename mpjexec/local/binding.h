/* Chooses the CPU of each rank for --bind core. */
#ifndef MPJEXEC_BINDING_H
#define MPJEXEC_BINDING_H

#include <sched.h>

/* Fills `order` with the CPUs in `allowed`, one of each physical core before any second hardware
 * thread, and returns their number. `core_of` gives the lowest CPU of a CPU's core. */
size_t binding_order(const cpu_set_t *allowed, size_t (*core_of)(size_t cpu),
                     size_t order[CPU_SETSIZE]);

/* This machine's `core_of`. A CPU of unknown topology counts as a core of its own. */
size_t binding_core_of(size_t cpu);

#endif
