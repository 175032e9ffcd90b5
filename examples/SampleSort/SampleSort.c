/* Sorts keys that are spread over the ranks, so that rank 0 ends with the lowest, and so on up.
 * Samples of everyone's keys say where to split them, and one exchange sends each to its rank.
 *
 *     cc SampleSort.c -o SampleSort $(pkg-config --cflags --libs mpjdev)
 *     mpjexec -n 4 ./SampleSort
 */
#include <err.h>
#include <mpjdev.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    KEYS = 100000, /* that each rank starts with */
    SAMPLES = 100  /* that it takes of them */
};

struct keys {
    int64_t *at;
    size_t count;
};

static void check(int result)
{
    if (result != MPJ_OK)
        errx(EXIT_FAILURE, "%s", mpj_last_error());
}

static void *new_array(size_t count, size_t size)
{
    void *array = calloc(count ? count : 1, size);

    if (!array)
        err(EXIT_FAILURE, "an array of %zu", count);
    return array;
}

static struct keys new_keys(size_t count)
{
    return (struct keys){new_array(count, sizeof(int64_t)), count};
}

static int compare(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;

    return (a > b) - (a < b);
}

static void sort(struct keys keys)
{
    qsort(keys.at, keys.count, sizeof *keys.at, compare);
}

/* Squares crowd towards zero, so ranges of equal width would not share them out evenly. */
static struct keys random_keys(int rank)
{
    struct keys keys = new_keys(KEYS);
    uint64_t state = (uint64_t)rank;

    for (size_t i = 0; i < KEYS; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        keys.at[i] = (int64_t)((state >> 40) * (state >> 40));
    }
    return keys;
}

/* Counts the sorted keys that belong to each rank. All see the same samples, so all agree. */
static void split(struct keys keys, size_t ranks, size_t *counts)
{
    struct keys samples = new_keys(ranks * SAMPLES);
    int64_t own[SAMPLES];

    for (size_t i = 0; i < SAMPLES; i++)
        own[i] = keys.at[i * keys.count / SAMPLES];
    check(mpjdev_allgather(MPJDEV_WORLD, own, samples.at, SAMPLES, MPJBUF_INT64));
    sort(samples);
    for (size_t i = 0, rank = 0; i < keys.count; i++) {
        while (rank + 1 < ranks && keys.at[i] >= samples.at[(rank + 1) * SAMPLES])
            rank++;
        counts[rank]++;
    }
    free(samples.at);
}

/* Places the parts end to end, and gives their total. */
static size_t lay_out(const size_t *counts, ptrdiff_t *places, size_t ranks)
{
    size_t total = 0;

    for (size_t rank = 0; rank < ranks; total += counts[rank++])
        places[rank] = (ptrdiff_t)total;
    return total;
}

static struct keys sample_sort(struct keys keys, size_t ranks)
{
    size_t *giving = new_array(ranks, sizeof *giving), *taking = new_array(ranks, sizeof *taking);
    ptrdiff_t *from = new_array(ranks, sizeof *from), *into = new_array(ranks, sizeof *into);
    mpjdev_parts_t given = {.counts = giving, .places = from, .type = MPJBUF_INT64};
    mpjdev_parts_t taken = {.counts = taking, .places = into, .type = MPJBUF_INT64};

    sort(keys);
    split(keys, ranks, giving);
    check(mpjdev_alltoall(MPJDEV_WORLD, giving, taking, sizeof *giving, MPJBUF_BYTE));
    lay_out(giving, from, ranks);
    struct keys share = new_keys(lay_out(taking, into, ranks));

    check(mpjdev_alltoallv(MPJDEV_WORLD, keys.at, &given, share.at, &taken));
    sort(share);
    free(giving);
    free(taking);
    free(from);
    free(into);
    return share;
}

static int64_t over_all_ranks(mpjdev_op_t op, int64_t value)
{
    check(mpjdev_allreduce(MPJDEV_WORLD, &value, &value, 1, MPJBUF_INT64, op));
    return value;
}

/* Sums wrap, and do not depend on order. */
static int64_t checksum(struct keys keys)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < keys.count; i++)
        sum += (uint64_t)keys.at[i];
    return over_all_ranks(MPJDEV_SUM, (int64_t)sum);
}

/* No key may be below the one before it, or below any of a lower rank's. */
static bool is_in_order(struct keys keys)
{
    int64_t highest = keys.count ? keys.at[keys.count - 1] : INT64_MIN, before = INT64_MIN;
    bool in_order = true;

    check(mpjdev_exscan(MPJDEV_WORLD, &highest, &before, 1, MPJBUF_INT64, MPJDEV_MAX));
    for (size_t i = 0; i < keys.count; before = keys.at[i++])
        in_order &= before <= keys.at[i];
    return over_all_ranks(MPJDEV_LAND, in_order);
}

int main(void)
{
    check(mpjdev_init());
    int rank = mpjdev_id(MPJDEV_WORLD);
    struct keys keys = random_keys(rank);
    int64_t sum = checksum(keys);
    struct keys share = sample_sort(keys, (size_t)mpjdev_size(MPJDEV_WORLD));
    long long total = over_all_ranks(MPJDEV_SUM, (int64_t)share.count);
    long long most = over_all_ranks(MPJDEV_MAX, (int64_t)share.count);

    if (checksum(share) != sum || !is_in_order(share))
        errx(EXIT_FAILURE, "the keys were changed, or are out of order");
    if (rank == 0)
        printf("%lld keys are in order\nthe fullest rank has %lld\n", total, most);
    free(keys.at);
    free(share.at);
    check(mpjdev_finish());
    return EXIT_SUCCESS;
}
