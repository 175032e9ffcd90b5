/* A communicator's topology: this rank's neighbours, and what the program said to describe them.
 * It never changes once it is attached. Ranks are never reordered. */
#ifndef MPI_TOPOLOGY_H
#define MPI_TOPOLOGY_H

#include "comm/making.h"

struct ints {
    int count;
    int *at;
};

enum {
    ANY_TOPOLOGY = 0,
    TOPOLOGY_LISTS = 4
};

struct topology {
    int kind; /* MPI_CART, MPI_GRAPH or MPI_DIST_GRAPH */
    bool is_weighted;
    union {
        struct ints lists[TOPOLOGY_LISTS];
        struct {
            /* In the order in which their messages pair up. */
            struct ints sources, dests;
            /* The other two have a name for each kind, in the order above. */
            union {
                struct ints dims, index, source_weights;
            };
            union {
                struct ints periods, edges, dest_weights;
            };
        };
    };
    int room[];
};

/* With lists of these lengths, all zeros. The caller frees it. */
int topology_new(int kind, const int lengths[TOPOLOGY_LISTS], struct topology **made);

/* Of NULL too. */
int topology_copy(const struct topology *topology, struct topology **copy);

/* Like comm_find, with MPI_ERR_TOPOLOGY unless it has a topology of that kind. */
int topology_find(MPI_Comm handle, int kind, comm_t **comm);

/* A collective: makes a communicator of the ranks with the same color, in order, and gives it the
 * topology. It takes that even if it fails. A rank that gives NULL gets none. */
int topology_attach(const comm_t *parent, int color, struct topology *topology, MPI_Comm *made);

/* Where a topology of `size` ranks puts this one. */
static inline int topology_rank(const comm_t *parent, int size)
{
    return parent->rank < size ? parent->rank : MPI_UNDEFINED;
}

/* ---- Lists ---- */

/* check_list, and MPI_ERR_RANK unless each is below `size`. */
int check_ranks(int count, const int *ranks, int size, const char *name);

void ints_fill(struct ints to, const int *from);

/* Gives the caller as many as it has room for. */
int ints_answer(struct ints from, int room, int *to, const char *name);

#endif
