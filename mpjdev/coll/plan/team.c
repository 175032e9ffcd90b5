#include "coll/plan/team.h"

#include <stdlib.h>

enum {
    HALVINGS_PER_LEVEL = 3,
    HOST_TABLES = 5
};

/* A slice in shared memory stays in the cache from its arrival to its leaving. On a network every
 * message costs system calls, and in a crowd sharing work out gains little. Measured by the
 * survey's reductions on 2, 3 and 8 ranks. */
struct tuning tuning_for(bool is_crowded, bool uses_network)
{
    const size_t kib = 1024;

    if (uses_network)
        return is_crowded ? (struct tuning){512 * kib, 2, 6, 64 * kib, 512 * kib, 2}
                          : (struct tuning){192 * kib, 4, 8, 32 * kib, 512 * kib, 0};
    return is_crowded ? (struct tuning){128 * kib, 4, 17, 64 * kib, 64 * kib, 0}
                      : (struct tuning){16 * kib, 4, 17, kib, 64 * kib, 0};
}

/* ---- Hosts ---- */

static int by_host_then_rank(const void *first, const void *second, void *host_of)
{
    int a = *(const int *)first, b = *(const int *)second, *host = host_of;

    return host[a] != host[b] ? host[a] - host[b] : a - b;
}

/* `of` holds the caller's numbers, and is given dense ones. */
static void index_hosts(struct hosts *hosts, int size)
{
    int previous = -1;

    for (int rank = size; rank-- > 0;) {
        bool continues = rank + 1 < size && hosts->of[rank] == hosts->of[rank + 1];

        hosts->run_end[rank] = continues ? hosts->run_end[rank + 1] : rank + 1;
        hosts->ranks[rank] = rank;
    }
    qsort_r(hosts->ranks, (size_t)size, sizeof(int), by_host_then_rank, hosts->of);
    for (int i = 0; i < size; i++) {
        int rank = hosts->ranks[i];

        if (hosts->of[rank] != previous)
            hosts->starts[hosts->count++] = i;
        previous = hosts->of[rank];
        hosts->of[rank] = hosts->count - 1;
        hosts->place[rank] = i - hosts->starts[hosts->count - 1];
    }
    hosts->starts[hosts->count] = size;
}

/* ---- The tree ---- */

static bool spans_hosts(const struct team *team, struct block block)
{
    return team->hosts.run_end[block.first] < block.end;
}

static void add_parts(const struct team *team, struct level *level, struct block block,
                      int halvings, bool only_between_hosts)
{
    if (halvings && block.end - block.first > 1 &&
        (!only_between_hosts || spans_hosts(team, block))) {
        int middle = block_middle(block);

        add_parts(team, level, (struct block){block.first, middle}, halvings - 1,
                  only_between_hosts);
        add_parts(team, level, (struct block){middle, block.end}, halvings - 1, only_between_hosts);
        return;
    }
    if (block_has(block, team->rank))
        level->own = level->count;
    level->bounds[level->count++] = block.first;
    level->bounds[level->count] = block.end;
}

static void add_levels(struct team *team, struct block block)
{
    struct level level = {0};

    if (block.end - block.first == 1)
        return;
    add_parts(team, &level, block, HALVINGS_PER_LEVEL, spans_hosts(team, block));
    add_levels(team, level_part(&level, level.own));
    team->levels[team->depth++] = level;
}

void team_set_rank(struct team *team, int rank)
{
    team->rank = rank;
    team->depth = 0;
    add_levels(team, (struct block){0, team->size});
}

struct team *team_new(int rank, int size, int (*host_of)(int rank, void *context), void *context)
{
    size_t length = (size_t)size;
    struct team *team = calloc(1, sizeof *team + (HOST_TABLES * length + 1) * sizeof(int));

    if (!team)
        return NULL;

    int *tables = (int *)(team + 1);
    team->size = size;
    team->tuning = tuning_for(false, false);
    team->hosts = (struct hosts){
        0, tables, tables + length, tables + 2 * length, tables + 3 * length, tables + 4 * length};
    for (int other = 0; other < size; other++)
        team->hosts.of[other] = host_of(other, context);
    index_hosts(&team->hosts, size);
    team_set_rank(team, rank);
    return team;
}

void team_free(struct team *team)
{
    free(team);
}
