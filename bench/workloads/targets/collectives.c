/* Collectives on any number of ranks. An operation is one call, on an array of doubles.
 * Invariant: a trial's first call writes and checks every element. Each later one renews and checks
 * a few, spread over the array, so a stale result fails while the time stays the library's. */
#include "clock.h"
#include "workload.h"

#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    STAMP_GAP = 2039, /* elements; odd, so that the stamps do not crowd into one cache set */
    CALLS_BEFORE_WEIGHING = 100
};

/* The elements of an array hold first, first + step, and so on: whole numbers, whose
 * sums are exact in any order. */
struct ramp {
    size_t first, step;
};

static size_t stamp_gap(const struct trial *trial)
{
    return trial->serial == 0 ? 1 : STAMP_GAP;
}

static void stamp(const struct trial *trial, void *array, struct ramp ramp)
{
    size_t last = trial->size / sizeof(double) - 1;
    double *values = array;

    for (size_t i = 0; i < last; i += stamp_gap(trial))
        values[i] = (double)(ramp.first + i * ramp.step);
    values[last] = (double)(ramp.first + last * ramp.step);
}

static void check(const struct trial *trial, const void *array, struct ramp ramp)
{
    size_t last = trial->size / sizeof(double) - 1;
    const double *values = array;
    bool wrong = values[last] != (double)(ramp.first + last * ramp.step);

    for (size_t i = 0; i < last; i += stamp_gap(trial))
        wrong |= values[i] != (double)(ramp.first + i * ramp.step);
    if (wrong)
        errx(EXIT_FAILURE, "call %" PRIu64 " on %zu bytes gave rank %d a wrong result",
             trial->serial, trial->size, trial->rank);
}

/* The first call has a rank come late, and checks that nobody left before it came. */
static void barrier(struct trial *trial)
{
    if (trial->serial > 0) {
        comm_barrier();
        return;
    }
    if (trial->rank == trial->ranks - 1)
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    double came = now_us();

    comm_barrier();
    double left = now_us();

    comm_bcast(&came, sizeof came, trial->ranks - 1);
    if (left < came)
        errx(EXIT_FAILURE, "rank %d left a barrier %.1f us early", trial->rank, came - left);
}

static void allreduce(struct trial *trial)
{
    size_t ranks = (size_t)trial->ranks;

    stamp(trial, trial->out, (struct ramp){trial->serial + 1 + (size_t)trial->rank, 1});
    comm_sum(trial->out, trial->in, trial->size / sizeof(double));
    check(trial, trial->in, (struct ramp){ranks * trial->serial + ranks * (ranks + 1) / 2, ranks});
}

/* The root rotates, so none can run ahead of those that it sends to. */
static void bcast(struct trial *trial)
{
    int root = (int)(trial->serial % (size_t)trial->ranks);
    struct ramp ramp = {trial->serial + 1, 1};

    if (trial->rank == root)
        stamp(trial, trial->in, ramp);
    comm_bcast(trial->in, trial->size, root);
    check(trial, trial->in, ramp);
}

static struct ramp part(const struct trial *trial, size_t from, size_t to)
{
    size_t ranks = (size_t)trial->ranks;

    return (struct ramp){(trial->serial * ranks + from) * ranks + to, 1};
}

static void alltoall(struct trial *trial)
{
    size_t rank = (size_t)trial->rank, ranks = (size_t)trial->ranks;

    for (size_t to = 0; to < ranks; to++)
        stamp(trial, trial->out + to * trial->size, part(trial, rank, to));
    comm_alltoall(trial->out, trial->in, trial->size);
    for (size_t from = 0; from < ranks; from++)
        check(trial, trial->in + from * trial->size, part(trial, from, rank));
}

/* The clock starts before any rank can begin, and stops after all have their last result. */
static inline double time_calls(void (*call)(struct trial *), struct trial *trial, size_t repeats)
{
    if (call != barrier && trial->size % sizeof(double) != 0)
        errx(EXIT_FAILURE, "%zu bytes are not a whole number of doubles", trial->size);
    comm_barrier();
    double start = now_us();

    comm_barrier();
    for (size_t i = 0; i < repeats; i++, trial->serial++)
        call(trial);
    comm_barrier();
    return (now_us() - start) / (double)repeats;
}

double run_barrier(struct trial *trial, size_t repeats)
{
    return time_calls(barrier, trial, repeats);
}

double run_allreduce(struct trial *trial, size_t repeats)
{
    return time_calls(allreduce, trial, repeats);
}

double run_bcast(struct trial *trial, size_t repeats)
{
    return time_calls(bcast, trial, repeats);
}

double run_alltoall(struct trial *trial, size_t repeats)
{
    return time_calls(alltoall, trial, repeats);
}

/* This process's memory, with each shared page divided among those that map it. */
static double pss_mib(void)
{
    FILE *file = fopen("/proc/self/smaps_rollup", "re");
    char line[256];

    while (file && fgets(line, sizeof line, file))
        if (strncmp(line, "Pss:", 4) == 0) {
            fclose(file);
            return strtod(line + 4, NULL) / 1024;
        }
    errx(EXIT_FAILURE, "cannot read Pss from /proc/self/smaps_rollup");
}

/* Gives the PSS of the rank that has most. */
static double weigh(struct trial *trial)
{
    double *own = (void *)trial->out, *all = (void *)trial->in, most = 0;

    for (int rank = 0; rank < trial->ranks; rank++)
        own[rank] = rank == trial->rank ? pss_mib() : 0;
    comm_sum(own, all, (size_t)trial->ranks);
    for (int rank = 0; rank < trial->ranks; rank++)
        most = all[rank] > most ? all[rank] : most;
    return most;
}

double run_memory(struct trial *trial, size_t repeats)
{
    run_alltoall(trial, repeats * CALLS_BEFORE_WEIGHING);
    return weigh(trial);
}

double run_footprint(struct trial *trial, size_t repeats)
{
    if (trial->size != sizeof(double))
        errx(EXIT_FAILURE, "footprint takes a SIZE of 8, not %zu", trial->size);
    for (size_t i = 0; i < repeats; i++)
        comm_barrier();
    return weigh(trial);
}
