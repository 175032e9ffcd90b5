/* A whole program: a sample sort of SIZE keys on each rank. An operation makes new keys, sorts them
 * so that rank 0 has the lowest, and checks that they are the same keys and in order. */
#include "payload.h"
#include "workload.h"

#include <string.h>

enum {
    SAMPLES = 100 /* that each rank takes of its keys */
};

struct keys {
    int64_t *at;
    size_t count;
};

static void merge(const int64_t *from, size_t middle, size_t count, int64_t *to)
{
    for (size_t i = 0, left = 0, right = middle; i < count; i++)
        to[i] = right == count || (left < middle && from[left] <= from[right]) ? from[left++]
                                                                               : from[right++];
}

/* Not qsort, whose speed depends on what an MPI has sorted as it started: on Zen 5 it is up to
 * twice as fast once it has been given a second comparison function. */
static void sort_with(int64_t *keys, int64_t *spare, size_t count)
{
    if (count < 2)
        return;
    sort_with(keys, spare, count / 2);
    sort_with(keys + count / 2, spare, count - count / 2);
    merge(keys, count / 2, count, spare);
    memcpy(keys, spare, count * sizeof *keys);
}

static void sort(struct keys keys)
{
    int64_t *spare = new_array(keys.count * sizeof *spare);

    sort_with(keys.at, spare, keys.count);
    free(spare);
}

/* Squares crowd towards zero, so ranges of equal width would not share them out evenly. */
static struct keys random_keys(struct trial *trial)
{
    struct keys keys = {(void *)trial->out, trial->size};
    uint64_t state = trial->serial++ * COMM_MAX_PARTS + (uint64_t)trial->rank;

    for (size_t i = 0; i < keys.count; i++) {
        int64_t root = next_random(&state) >> 14;

        keys.at[i] = root * root;
    }
    return keys;
}

/* Counts the bytes of sorted keys that belong to each rank. */
static void split(struct keys keys, size_t ranks, comm_count_t *sizes)
{
    static int64_t own[SAMPLES], all[COMM_MAX_PARTS * SAMPLES];

    for (size_t i = 0; i < SAMPLES; i++)
        own[i] = keys.at[i * keys.count / SAMPLES];
    comm_iallgather(own, all, sizeof own, NULL);
    sort((struct keys){all, ranks * SAMPLES});
    for (size_t i = 0, rank = 0; i < keys.count; i++) {
        while (rank + 1 < ranks && keys.at[i] >= all[(rank + 1) * SAMPLES])
            rank++;
        sizes[rank] += sizeof *keys.at;
    }
}

/* Places the parts end to end, and gives their total. */
static size_t lay_out(struct comm_parts *parts, size_t ranks)
{
    size_t total = 0;

    comm_parts_init(parts);
    for (size_t rank = 0; rank < ranks; total += (size_t)parts->counts[rank++])
        parts->places[rank] = (comm_place_t)total;
    return total;
}

static struct keys sample_sort(struct keys keys, size_t ranks)
{
    struct comm_parts given = {0}, taken = {0};

    sort(keys);
    split(keys, ranks, given.counts);
    comm_alltoall(given.counts, taken.counts, sizeof *given.counts);
    lay_out(&given, ranks);
    size_t size = lay_out(&taken, ranks);
    struct keys share = {new_array(size), size / sizeof *keys.at};

    comm_ialltoallv(keys.at, &given, share.at, &taken, NULL);
    sort(share);
    return share;
}

static int64_t checksum(struct keys keys)
{
    int64_t sum = (int64_t)keys.count;

    for (size_t i = 0; i < keys.count; i++)
        sum += keys.at[i];
    comm_iallreduce(&sum, &sum, 1, COMM_INT64, COMM_SUM, NULL);
    return sum;
}

/* No key may be below the one before it, or below any of a lower rank's. */
static bool is_in_order(struct keys keys, int rank)
{
    int64_t highest = keys.count ? keys.at[keys.count - 1] : 0, before;
    bool in_order = true;

    comm_iexscan(&highest, &before, 1, COMM_INT64, COMM_MAX, NULL);
    if (rank == 0)
        before = 0;
    for (size_t i = 0; i < keys.count; before = keys.at[i++])
        in_order &= before <= keys.at[i];
    return in_order;
}

double run_sort(struct trial *trial, size_t repeats)
{
    if (trial->ranks > COMM_MAX_PARTS)
        errx(EXIT_FAILURE, "sort takes up to %d ranks, not %d", COMM_MAX_PARTS, trial->ranks);
    double start = start_together();

    for (size_t i = 0; i < repeats; i++) {
        struct keys keys = random_keys(trial);
        int64_t sum = checksum(keys);
        struct keys share = sample_sort(keys, (size_t)trial->ranks);

        if (checksum(share) != sum || !is_in_order(share, trial->rank))
            errx(EXIT_FAILURE, "rank %d's keys were changed, or are out of order", trial->rank);
        free(share.at);
    }
    return time_until_all_end(start) / (double)repeats;
}
