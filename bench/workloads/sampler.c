/* Warms a workload up, then samples it between readings of the cores' distance, if it has two
 * ranks. Invariant: rank 0's clock makes every decision, and nothing is printed while a case runs,
 * since that would wake the launcher on one of the two cores. */
#include "sampler.h"

#include "clock.h"
#include "distance.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_SAMPLES = 4096
};

struct sample {
    double cost, line_before, line_after;
};

static const char *const units[] = {
    [PAIR] = "us", [COLLECTIVE] = "us", [CPU_SHARE] = "%", [MEMORY] = "MiB"};

static size_t as_rank_0_says(size_t value)
{
    comm_bcast(&value, sizeof value, 0);
    return value;
}

double start_together(void)
{
    comm_barrier();
    return now_us();
}

double time_until_all_end(double start)
{
    double own[2] = {now_us(), -start}, most[2];

    comm_iallreduce(own, most, 2, COMM_DOUBLE, COMM_MAX, NULL);
    return most[0] + most[1];
}

static struct trial open_trial(const struct workload *workload, size_t size)
{
    size_t scale = workload->array_scale == PER_RANK ? (size_t)comm_size() : workload->array_scale;
    struct trial trial = {
        .size = size,
        .rank = comm_rank(),
        .ranks = comm_size(),
        .other = 1 - comm_rank(),
        .out = new_array(size * scale),
        .in = new_array(size * scale),
    };

    if (workload->new_buffer) {
        workload->new_buffer(size, &trial.out_buffer);
        workload->new_buffer(size, &trial.in_buffer);
    }
    return trial;
}

static void close_trial(const struct workload *workload, struct trial *trial)
{
    if (workload->new_buffer) {
        comm_buffer_free(&trial->in_buffer);
        comm_buffer_free(&trial->out_buffer);
    }
    free(trial->in);
    free(trial->out);
}

/* Returns how many repeats fill a sample. */
static size_t warm_up(workload_fn *run, struct trial *trial, struct budget budget)
{
    run(trial, 1); /* the first run may connect, or check more than the rest */
    double deadline = now_us() + budget.per_case / 5;
    size_t repeats = 1;

    do {
        double start = now_us();

        run(trial, repeats);
        double fitting = (double)repeats * budget.per_sample / (now_us() - start);

        repeats = as_rank_0_says((size_t)fitting + 1);
    } while (as_rank_0_says(now_us() < deadline));
    return repeats;
}

static struct sample take_sample(workload_fn *run, struct trial *trial, size_t repeats)
{
    struct sample sample;

    sample.line_before = trial->ranks == 2 ? distance_measure() : 0;
    sample.cost = run(trial, repeats);
    sample.line_after = trial->ranks == 2 ? distance_measure() : 0;
    return sample;
}

static void print_samples(const char *label, const char *unit, const struct sample *samples,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        printf("%-16s %11.4f %-3s", label, samples[i].cost, unit);
        if (comm_size() == 2)
            printf(" cache line %.4f us before, %.4f us after", samples[i].line_before,
                   samples[i].line_after);
        printf("\n");
    }
    fflush(stdout);
}

void sample_trial(const char *label, workload_fn *run, enum workload_kind kind, struct trial *trial,
                  struct budget budget)
{
    static struct sample samples[MAX_SAMPLES];
    bool runs_once = kind == CPU_SHARE || kind == MEMORY;
    size_t repeats = runs_once ? 1 : warm_up(run, trial, budget);
    double deadline = runs_once ? 0 : now_us() + budget.per_case;
    size_t count = 0;

    do
        samples[count++] = take_sample(run, trial, repeats);
    while (as_rank_0_says(now_us() < deadline) && count < MAX_SAMPLES);
    if (trial->rank == 0)
        print_samples(label, units[kind], samples, count);
}

void sample_case(const char *label, const struct workload *workload, size_t size,
                 struct budget budget)
{
    struct trial trial = open_trial(workload, size);

    sample_trial(label, workload->run, workload->kind, &trial, budget);
    close_trial(workload, &trial);
}
