/* Invariant: the list never moves, since the tree of names points into it. */
#include "plan/machines.h"

#include "common.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

static int by_name(const void *a, const void *b)
{
    return strcasecmp(((const struct machine *)a)->name, ((const struct machine *)b)->name);
}

static struct machine *find_or_append(struct machines *machines, const char *name)
{
    struct machine **found =
        tfind(&(struct machine){.name = (char *)name}, &machines->by_name, by_name);

    if (found || machines->count == MAX_MACHINES)
        return found ? *found : NULL;
    if (!machines->list)
        machines->list = allocate(MAX_MACHINES, sizeof *machines->list);

    struct machine *machine = &machines->list[machines->count++];
    machine->name = memcpy(allocate(strlen(name) + 1, 1), name, strlen(name) + 1);
    must(tsearch(machine, &machines->by_name, by_name) ? 0 : -1, "remember a host");
    return machine;
}

/* Limits add up as slots do, and a mention with no limit brings just its slots. */
static void raise_limit(struct machine *machine, int slots, int most_ranks)
{
    int limit = (machine->most_ranks ? machine->most_ranks : machine->slots - slots) +
                (most_ranks ? most_ranks : slots);

    machine->most_ranks = limit < MAX_RANKS ? limit : MAX_RANKS;
}

bool machines_add(struct machines *machines, const char *name, int slots, int most_ranks)
{
    struct machine *machine =
        slots <= MAX_RANKS - machines->slots ? find_or_append(machines, name) : NULL;

    if (!machine)
        return false;
    machine->slots += slots;
    machines->slots += slots;
    if (most_ranks || machine->most_ranks)
        raise_limit(machine, slots, most_ranks);
    return true;
}

static void keep(void *machine)
{
    (void)machine;
}

static void forget_names(struct machines *machines)
{
    tdestroy(machines->by_name, keep);
    machines->by_name = NULL;
}

/* Gives how many of the ranks it placed. */
static int deal_one_round(struct machines *machines, int ranks)
{
    int left = ranks;

    for (struct machine *machine = machines->list; machine < machines->list + machines->count;
         machine++) {
        int share = machine->slots < left ? machine->slots : left;

        if (machine->most_ranks && share > machine->most_ranks - machine->ranks)
            share = machine->most_ranks - machine->ranks;
        machine->ranks += share;
        left -= share;
    }
    return ranks - left;
}

bool machines_deal(struct machines *machines, int ranks)
{
    int kept = 0, next_rank = 0;

    for (int left = ranks, placed; left > 0; left -= placed)
        if (!(placed = deal_one_round(machines, left)))
            return false;
    forget_names(machines);
    for (int i = 0; i < machines->count; i++) {
        struct machine machine = machines->list[i];

        machine.first_rank = next_rank;
        next_rank += machine.ranks;
        if (machine.ranks)
            machines->list[kept++] = machine;
        else
            free(machine.name);
    }
    machines->count = kept;
    return true;
}

void machines_free(struct machines *machines)
{
    forget_names(machines);
    for (int i = 0; i < machines->count; i++)
        free(machines->list[i].name);
    free(machines->list);
    *machines = (struct machines){0};
}
