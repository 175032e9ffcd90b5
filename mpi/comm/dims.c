/* MPI_Dims_create: of all ways to factor a number, finds the one whose largest and smallest factors
 * differ least, and of those the one with the smallest large factors. */
#include "comm/topology.h"

#include <string.h>

enum {
    MOST_FACTORS = 31,   /* an int has fewer above 1, so any further ones are 1 */
    MOST_DIVISORS = 1600 /* of an int */
};

struct search {
    int divisors[MOST_DIVISORS], divisor_count; /* rising */
    int count;
    int tried[MOST_FACTORS], best[MOST_FACTORS]; /* falling */
    int best_spread;
};

static void list_divisors(struct search *search, int number)
{
    int count = 0;

    for (int divisor = 1; divisor <= number / divisor; divisor++)
        if (number % divisor == 0)
            search->divisors[count++] = divisor;
    for (int i = count - 1; i >= 0; i--)
        if (number / search->divisors[i] != search->divisors[i])
            search->divisors[count++] = number / search->divisors[i];
    search->divisor_count = count;
}

/* Stops once it is past any int. */
static long long power(long long base, int exponent)
{
    long long result = 1;

    while (exponent-- && result <= INT_MAX)
        result *= base;
    return result;
}

/* Tries every way to make `rest` of the factors from `depth` on, none above `most`. */
static void try_factors(struct search *search, int depth, int rest, int most)
{
    int left = search->count - depth;
    int least = depth && search->tried[0] > search->best_spread
                    ? search->tried[0] - search->best_spread + 1
                    : 1;

    if (!left && search->tried[0] - most < search->best_spread) {
        search->best_spread = search->tried[0] - most;
        memcpy(search->best, search->tried, sizeof search->best);
    }
    if (!left || power(least, left) > rest)
        return;
    for (int i = 0;
         i < search->divisor_count && search->divisors[i] <= most && search->divisors[i] <= rest;
         i++) {
        int factor = search->divisors[i];

        if (factor < least || rest % factor || power(factor, left) < rest)
            continue;
        search->tried[depth] = factor;
        try_factors(search, depth + 1, rest / factor, factor);
    }
}

static void fill_open_dimensions(int size, int open, int count, int *dims)
{
    struct search search = {.count = open < MOST_FACTORS ? open : MOST_FACTORS,
                            .best_spread = INT_MAX};

    list_divisors(&search, size);
    try_factors(&search, 0, size, size);
    for (int i = 0, next = 0; i < count; i++)
        if (!dims[i])
            dims[i] = next < search.count ? search.best[next++] : 1;
}

static int create_dims(int size, int count, int *dims)
{
    int open = 0, rest = size;

    if (size <= 0 || count < 0)
        return mpj_fail(count < 0 ? MPI_ERR_DIMS : MPI_ERR_ARG,
                        "a grid cannot have %d ranks in %d dimensions", size, count);
    if (check_list(count, dims, "dimensions"))
        return MPI_ERR_ARG;
    for (int i = 0; i < count; i++) {
        if (dims[i] < 0 || (dims[i] && rest % dims[i]))
            return mpj_fail(MPI_ERR_DIMS,
                            "dimension %d has length %d, which does not fit a grid of %d ranks", i,
                            dims[i], size);
        open += !dims[i];
        rest /= dims[i] ? dims[i] : 1;
    }
    if (!open && rest > 1)
        return mpj_fail(MPI_ERR_DIMS, "the dimensions make a grid of %d ranks, not %d", size / rest,
                        size);
    fill_open_dimensions(rest, open, count, dims);
    return MPI_SUCCESS;
}

CALL(MPI_Dims_create, int size, int count, int dims[])
{
    return PLAIN_OUTCOME(create_dims(size, count, dims));
}
