/* Starts with the ranks that can move, and frees whoever waits for them, and so on.
 *
 * A wildcard awaits a long run of ranks, so runs are not spelt out. Rank r is leaf `size + r` of a
 * binary tree, in which node n has the parent n / 2, and a run is filed under the few nodes that
 * cover it. Invariant: a rank enters `movers` once, when it is found not to be stuck. */
#include "deadlock.h"

#include <stdlib.h>

struct request {
    int rank;
    size_t *missing; /* how many more requests its wait needs */
    bool can_end;
};

struct graph {
    const struct answer *const *still;
    int size;
    struct bytes *nodes; /* each an array of pointers to requests */
    struct {
        struct request *requests;
        size_t *missing; /* for each wait */
    } * ranks;
    bool *stuck;
    int *movers, mover_count;
};

static void set_free(struct graph *graph, int rank)
{
    if (graph->stuck[rank])
        graph->movers[graph->mover_count++] = rank;
    graph->stuck[rank] = false;
}

static void file_run(struct graph *graph, const struct awaited *run, struct request *request)
{
    for (int low = graph->size + run->first, end = graph->size + run->last + 1; low < end;
         low /= 2, end /= 2) {
        if (low % 2)
            bytes_append(&graph->nodes[low++], (const char *)&request, sizeof request);
        if (end % 2)
            bytes_append(&graph->nodes[--end], (const char *)&request, sizeof request);
    }
}

static void add_rank(struct graph *graph, int rank)
{
    const struct answer *answer = graph->still[rank];
    const struct wait *waits = BYTES_ARRAY(&answer->waits, struct wait);
    const struct awaited *runs = BYTES_ARRAY(&answer->awaited, struct awaited);
    size_t wait_count = BYTES_COUNT(&answer->waits, struct wait);
    struct request *requests = allocate(answer->requests + 1, sizeof *requests);
    size_t *missing = allocate(wait_count, sizeof *missing);

    graph->ranks[rank].requests = requests;
    graph->ranks[rank].missing = missing;
    for (size_t i = 0; i < wait_count; i++) {
        missing[i] = waits[i].needs == NEEDS_ALL ? waits[i].requests : 1;
        if (waits[i].needs == NEEDS_NONE || waits[i].requests == 0)
            set_free(graph, rank);
        for (size_t j = 0; j < waits[i].requests; j++)
            requests[waits[i].first_request + j] =
                (struct request){.rank = rank, .missing = &missing[i]};
    }
    for (size_t i = 0; i < BYTES_COUNT(&answer->awaited, struct awaited); i++)
        file_run(graph, &runs[i], &requests[runs[i].request]);
}

static void let_end(struct graph *graph, struct request *request)
{
    if (!request->can_end && graph->stuck[request->rank] && --*request->missing == 0)
        set_free(graph, request->rank);
    request->can_end = true;
}

static void reduce(struct graph *graph)
{
    for (int mover = 0; mover < graph->mover_count; mover++)
        for (int node = graph->size + graph->movers[mover]; node > 0; node /= 2) {
            struct bytes *filed = &graph->nodes[node];

            for (size_t i = 0; i < BYTES_COUNT(filed, struct request *); i++)
                let_end(graph, BYTES_ARRAY(filed, struct request *)[i]);
            filed->length = 0;
        }
}

/* A stuck rank that this stuck one waits for: itself only if there is no other. */
static int next_in_cycle(const struct graph *graph, int rank)
{
    const struct bytes *awaited = &graph->still[rank]->awaited;

    for (size_t i = 0; i < BYTES_COUNT(awaited, struct awaited); i++) {
        const struct awaited *run = &BYTES_ARRAY(awaited, struct awaited)[i];
        int other = run->first + (run->first == rank);

        if (other <= run->last && !graph->ranks[rank].requests[run->request].can_end)
            return other;
    }
    return rank;
}

static void find_cycle(const struct graph *graph, struct deadlock *deadlock)
{
    bool *seen = allocate((size_t)graph->size, sizeof *seen);
    int rank = 0;

    while (!graph->stuck[rank])
        rank++;
    for (; !seen[rank]; rank = next_in_cycle(graph, rank))
        seen[rank] = true;
    free(seen);

    int lowest = rank;
    for (int each = next_in_cycle(graph, rank); each != rank; each = next_in_cycle(graph, each))
        lowest = each < lowest ? each : lowest;
    rank = lowest;
    do {
        deadlock->cycle[deadlock->cycle_length++] = rank;
        rank = next_in_cycle(graph, rank);
    } while (rank != lowest);
}

static void free_graph(struct graph *graph)
{
    for (int node = 0; node < 2 * graph->size; node++)
        bytes_free(&graph->nodes[node]);
    for (int rank = 0; rank < graph->size; rank++) {
        free(graph->ranks[rank].requests);
        free(graph->ranks[rank].missing);
    }
    free(graph->nodes);
    free(graph->ranks);
    free(graph->movers);
}

struct deadlock deadlock_find(const struct answer *const *still, int size)
{
    size_t count = (size_t)size;
    struct deadlock deadlock = {.stuck = allocate(count, sizeof(bool)),
                                .cycle = allocate(count, sizeof(int))};
    struct graph graph = {.still = still,
                          .size = size,
                          .nodes = allocate(2 * count, sizeof *graph.nodes),
                          .ranks = allocate(count, sizeof *graph.ranks),
                          .stuck = deadlock.stuck,
                          .movers = allocate(count, sizeof(int))};

    for (int rank = 0; rank < size; rank++) {
        graph.stuck[rank] = true;
        if (still[rank])
            add_rank(&graph, rank);
        else
            set_free(&graph, rank);
    }
    reduce(&graph);
    deadlock.stuck_count = size - graph.mover_count;
    if (deadlock.stuck_count > 0)
        find_cycle(&graph, &deadlock);
    free_graph(&graph);
    return deadlock;
}

void deadlock_free(struct deadlock *deadlock)
{
    free(deadlock->stuck);
    free(deadlock->cycle);
}
