/* Finds an operation, gives it memory and threads, and times its steps. */
#include "survey.h"

#include "operation.h"

#include <pthread.h>
#include <stdio.h>

static const struct operation *const lists[] = {
    exchange_operations,
    stream_operations,
    datatype_operations,
    movement_operations,
    reduction_operations,
    communicator_operations,
    NULL,
};

/* The case that is running. */
static const struct operation *operation;
static struct bout bouts[MAX_THREADS];
static size_t steps;

void survey_list(void)
{
    for (const struct operation *const *list = lists; *list; list++)
        for (const struct operation *each = *list; each->name; each++)
            printf("%s %zu%s%s%s%s\n", each->name, each->largest,
                   each->traits & BUFFERS ? " buffers" : "", each->threads ? " threads" : "",
                   each->traits & LOCAL ? " local" : "",
                   each->traits & EACH_RANK ? " per-rank" : "");
}

static const struct operation *find(const char *label)
{
    for (const struct operation *const *list = lists; *list; list++)
        for (const struct operation *each = *list; each->name; each++)
            if (label_names(label, each->name))
                return each;
    return NULL;
}

/* One array serves case after case, since faulting pages in would take longer than the samples. */
static uint8_t *memory_of_at_least(size_t size)
{
    static uint8_t *memory;
    static size_t capacity;

    if (size > capacity) {
        free(memory);
        capacity = 2 * size;
        memory = new_array(capacity);
    }
    return memory;
}

static size_t parcel_count(void)
{
    if (operation->traits & EACH_RANK)
        return (size_t)comm_size();
    return operation->traits & WINDOWED ? WINDOW : 1;
}

static void open_parcels(struct comm_parcel *parcels, uint8_t *array, size_t size, bool in_buffers)
{
    for (size_t i = 0; i < parcel_count(); i++) {
        parcels[i].array = array + i * size;
        parcels[i].size = size;
        if (in_buffers)
            comm_buffer_new(size, &parcels[i].buffer);
    }
}

static void open_bout(size_t thread, size_t size, bool in_buffers)
{
    size_t scale = operation->traits & SPARSE ? SPARSE_SCALE : parcel_count();
    size_t room = (size * scale / PAGE + 2) * PAGE;
    uint8_t *memory = memory_of_at_least(2 * room * (operation->threads + 1));
    struct bout *bout = &bouts[thread];
    int rank = comm_rank(), ranks = comm_size();

    *bout = (struct bout){
        .trial = {.size = size, .rank = rank, .ranks = ranks},
        .next = (rank + 1) % ranks,
        .previous = (rank + ranks - 1) % ranks,
        .thread = (int)thread,
        .count = size / sizeof(double),
        .request = operation->traits & NONBLOCKING ? &bout->own_request : NULL,
    };
    bout->trial.out = memory + 2 * room * thread;
    bout->trial.in = bout->trial.out + room;
    memset(bout->trial.in, 0, room); /* an earlier case's data must not pass a check */
    open_parcels(bout->out, bout->trial.out, size, in_buffers);
    open_parcels(bout->in, bout->trial.in, size, in_buffers);
    comm_parts_init(&bout->parts);
    if (operation->open)
        operation->open(bout);
}

static void close_bout(struct bout *bout)
{
    if (operation->close)
        operation->close(bout);
    for (size_t i = 0; i < parcel_count(); i++) {
        comm_buffer_free(&bout->out[i].buffer);
        comm_buffer_free(&bout->in[i].buffer);
    }
}

static void *take_steps(void *argument)
{
    struct bout *bout = argument;
    bout_fn *step = operation->step;

    for (size_t left = steps; left > 0; left--, bout->trial.serial++)
        step(bout);
    return NULL;
}

static double run_operation(struct trial *trial, size_t repeats)
{
    pthread_t threads[MAX_THREADS];
    size_t count = operation->threads;

    (void)trial;
    steps = repeats;
    double start = start_together();

    for (size_t i = 1; i < count; i++)
        if (pthread_create(&threads[i], NULL, take_steps, &bouts[i]) != 0)
            errx(EXIT_FAILURE, "cannot start thread %zu", i);
    take_steps(&bouts[0]);
    for (size_t i = 1; i < count; i++)
        pthread_join(threads[i], NULL);
    return time_until_all_end(start) / (double)repeats;
}

bool survey_case(const char *label, size_t size, bool in_buffers, struct budget budget)
{
    operation = find(label);
    if (!operation)
        return false;
    if (comm_size() < 2 || comm_size() > MAX_PARCELS)
        errx(EXIT_FAILURE, "%s needs 2 to %d ranks, not %d", label, MAX_PARCELS, comm_size());
    if (in_buffers && !(operation->traits & BUFFERS))
        errx(EXIT_FAILURE, "%s has no form for buffers", label);
    if (operation->traits & DOUBLES)
        size += -size % sizeof(double);
    size_t threads = operation->threads ? operation->threads : 1;

    for (size_t i = 0; i < threads; i++)
        open_bout(i, size, in_buffers);
    sample_trial(label, run_operation, COLLECTIVE, &bouts[0].trial, budget);
    for (size_t i = 0; i < threads; i++)
        close_bout(&bouts[i]);
    return true;
}
