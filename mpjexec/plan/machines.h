/* The machines that a job may use, and which ranks each gets. No I/O. */
#ifndef MPJEXEC_MACHINES_H
#define MPJEXEC_MACHINES_H

#include <stdbool.h>
#include <stddef.h>

enum {
    MAX_MACHINES = 4096,
    MAX_MACHINE_NAME = 255,
    MAX_RANKS = 1 << 20
};

struct machine {
    char *name; /* as ssh is to be given it; never empty, and never like an option */
    int slots;
    int most_ranks; /* 0 if there is no limit */
    int first_rank, ranks;
};

/* Empty when zeroed. A name stands once, whatever its letter case, in the order first given. */
struct machines {
    struct machine *list;
    int count;
    int slots;
    void *by_name;
};

/* A name that is already there gains the slots. False past MAX_MACHINES, or MAX_RANKS slots. */
bool machines_add(struct machines *machines, const char *name, int slots, int most_ranks);

/* Gives each machine a run of ranks, and drops those that get none. The slots are filled in order,
 * and again from the start while ranks remain. False if the machines' limits leave too little room.
 */
bool machines_deal(struct machines *machines, int ranks);

void machines_free(struct machines *machines);

#endif
