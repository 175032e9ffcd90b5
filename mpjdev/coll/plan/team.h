/* The shape of a group, as algorithms see it: its hosts, and its tree.
 *
 * A reduction over n ranks brackets as the first p and then the rest, where p is the largest power
 * of two below n, and so on within each part. The tree follows that bracketing, three halvings to a
 * level, so a block has up to eight parts. A block that spans hosts is not divided within a host,
 * so that each host's share crosses as few times as the bracketing allows. */
#ifndef MPJDEV_TEAM_H
#define MPJDEV_TEAM_H

#include <stdbool.h>
#include <stddef.h>

enum {
    TEAM_RADIX = 8,
    TEAM_MAX_LEVELS = 13
};

/* The ranks from `first` up to, but not including, `end`. */
struct block {
    int first, end;
};

struct level {
    int count; /* of parts */
    int own;   /* the part that this rank is in */
    int bounds[TEAM_RADIX + 1];
};

struct hosts {
    int count;
    int *of;      /* by rank: its host, numbered from 0 */
    int *place;   /* by rank: its index among its host's ranks */
    int *run_end; /* by rank: the next rank that is on another host */
    int *ranks;   /* grouped by host */
    int *starts;  /* by host: where its ranks begin there; with one more entry at the end */
};

/* Where the algorithms change their ways. Every rank of a job has the same. */
struct tuning {
    /* One rank takes in everything at a level while that is no more than so many bytes. */
    size_t most_for_one_rank;
    /* Beyond so many parts, their messages to each other cost more than a second step does. */
    int most_to_meet;
    int fewest_to_forward;                 /* ranks, in an all-to-all of short parts */
    size_t thinnest_slice, thickest_slice; /* of a reduction, in bytes */
    int local_fan_out;                     /* of a long broadcast within a host; 0 is flat */
};

/* In a crowd, ranks take turns on the cores. On a network, some share no memory. A crowd is on
 * one host, so with both, no two ranks do. */
struct tuning tuning_for(bool is_crowded, bool uses_network);

struct team {
    int rank, size;
    struct tuning tuning;
    struct hosts hosts;
    int depth;
    struct level levels[TEAM_MAX_LEVELS]; /* the blocks that this rank is in, smallest first */
};

/* Ranks share a host if host_of gives them the same number, 0 or more. NULL without memory. */
struct team *team_new(int rank, int size, int (*host_of)(int rank, void *context), void *context);
void team_free(struct team *team);

/* Makes it another rank's view of the same group. */
void team_set_rank(struct team *team, int rank);

/* Whether its tree has one level, in which each rank is a part. */
static inline bool team_is_flat(const struct team *team)
{
    return !team->depth || team->levels[team->depth - 1].count == team->size;
}

static inline bool team_finds_short(const struct team *team, size_t bytes)
{
    size_t others = (size_t)(team->size < TEAM_RADIX ? team->size : TEAM_RADIX) - 1;

    return bytes * others <= team->tuning.most_for_one_rank;
}

/* The first rank of the upper half, for a block of two or more. */
static inline int block_middle(struct block block)
{
    return block.first + (1 << (31 - __builtin_clz((unsigned)(block.end - block.first - 1))));
}

static inline bool block_has(struct block block, int rank)
{
    return block.first <= rank && rank < block.end;
}

/* Who speaks for a block: `root` if it is there, which -1 never is. */
static inline int block_leader(struct block block, int root)
{
    return block_has(block, root) ? root : block.first;
}

static inline struct block level_part(const struct level *level, int part)
{
    return (struct block){level->bounds[part], level->bounds[part + 1]};
}

static inline struct block level_block(const struct level *level)
{
    return (struct block){level->bounds[0], level->bounds[level->count]};
}

#endif
