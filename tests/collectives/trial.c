/* The model knows only which part goes from whom to whom, and folds operands one after another. */
#include "trial.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    GUARD_WORDS = 4
};

static const struct {
    size_t elements, extent, offsets[2]; /* in words */
} layouts[SHAPE_COUNT] = {{1, 1, {0}}, {2, 2, {0, 1}}, {2, 3, {1, 3}}};

struct part {
    size_t start, count;
    enum shape shape;
};

struct array {
    uint32_t *words, *expected;
    size_t length;
    struct part part[MOST_RANKS];
    size_t counts[MOST_RANKS];
    ptrdiff_t places[MOST_RANKS];
    mpjbuf_type_t types[MOST_RANKS];
    mpjdev_parts_t parts;
};

struct trial {
    struct choices is;
    int rank, size;
    pthread_t thread;
    mpjbuf_type_t types[SHAPE_COUNT];
    struct array in, out;
    mpjdev_request_t request;
};

/* ---- The model ---- */

static bool has_many_in(enum kind kind)
{
    return kind == SCATTER || kind == ALLTOALL || kind == REDUCE_SCATTER;
}

static bool has_many_out(enum kind kind)
{
    return kind == GATHER || kind == ALLGATHER || kind == ALLTOALL;
}

static bool reduces(enum kind kind)
{
    return kind == REDUCE_SCATTER || kind > BCAST;
}

static bool reaches(const struct trial *trial, int from, int to)
{
    enum kind kind = trial->is.kind;

    if (kind == GATHER || kind == REDUCE)
        return to == trial->is.root;
    if (kind == SCATTER || kind == BCAST)
        return from == trial->is.root;
    return kind == SCAN ? from <= to : kind != EXSCAN || from < to;
}

/* The same both ways, as an all-to-all in place needs. */
static size_t count_between(const struct trial *trial, int from, int to)
{
    const struct choices *is = &trial->is;
    const size_t uneven[] = {is->count, 0, is->count / 2, is->count ? 3 : 0};
    int key = (has_many_out(is->kind) ? from : 0) + (has_many_in(is->kind) ? to : 0);

    return is->form == UNIFORM ? is->count : uneven[((uint32_t)key + is->seed) % COUNT_OF(uneven)];
}

/* Odd, so that no product loses its factors. */
static uint32_t element(const struct trial *trial, int from, int to, size_t index)
{
    uint32_t route = (uint32_t)(from * MOST_RANKS + (has_many_in(trial->is.kind) ? to : 0));
    uint32_t mixed = ((uint32_t)index + trial->is.seed + route * 1000003) * 2654435761U;

    return (mixed ^ mixed >> 15) | 1;
}

/* Composes two maps x -> ax + b. */
static void compose(uint32_t first_a, uint32_t first_b, uint32_t *a, uint32_t *b)
{
    *b += *a * first_b;
    *a *= first_a;
}

static uint32_t *item_of(uint32_t *words, struct part part, size_t item)
{
    return words + part.start + item * layouts[part.shape].extent;
}

static void put(const struct trial *trial, uint32_t *words, struct part part, int from, int to)
{
    size_t elements = layouts[part.shape].elements;

    for (size_t i = 0; i < part.count; i++)
        for (size_t e = 0; e < elements; e++)
            item_of(words, part, i)[layouts[part.shape].offsets[e]] =
                element(trial, from, to, i * elements + e);
}

static void fold(const struct trial *trial, uint32_t *words, struct part part, int from)
{
    const size_t elements = layouts[part.shape].elements, *at = layouts[part.shape].offsets;

    for (size_t i = 0; i < part.count; i++) {
        uint32_t *item = item_of(words, part, i);

        if (trial->is.user_op)
            compose(element(trial, from, trial->rank, 2 * i),
                    element(trial, from, trial->rank, 2 * i + 1), item + at[0], item + at[1]);
        else
            for (size_t e = 0; e < elements; e++)
                item[at[e]] += element(trial, from, trial->rank, i * elements + e);
    }
}

static void expect_result(const struct trial *trial, const struct array *array)
{
    bool is_first = true;

    for (int from = trial->size - 1; from >= 0; from--) {
        struct part part = trial->out.part[has_many_out(trial->is.kind) ? from : 0];

        if (!reaches(trial, from, trial->rank))
            continue;
        if (is_first || !reduces(trial->is.kind))
            put(trial, array->expected, part, from, trial->rank);
        else
            fold(trial, array->expected, part, from);
        is_first = false;
    }
}

/* ---- The arrays ---- */

/* Uneven parts lie in reverse with room between, except where the call has no places. */
static void lay_out(const struct trial *trial, struct array *array, bool is_in)
{
    const struct choices *is = &trial->is;
    int parts = (is_in ? has_many_in(is->kind) : has_many_out(is->kind)) ? trial->size : 1;
    bool is_placed = is->form != UNIFORM && is->kind != REDUCE_SCATTER && parts > 1;
    bool has_types = is->form == UNEVEN_WITH_TYPES;

    for (int i = 0; i < parts; i++) {
        int r = is_placed ? parts - 1 - i : i;
        enum shape shape = has_types && is_placed ? (r % 2 ? PAIR : GAPPED) : is->shape;
        size_t count =
            is_in ? count_between(trial, trial->rank, r) : count_between(trial, r, trial->rank);

        array->part[r] = (struct part){array->length, count, shape};
        array->counts[r] = count;
        array->types[r] = trial->types[shape];
        array->places[r] = (ptrdiff_t)(has_types ? array->length * sizeof(uint32_t)
                                                 : array->length / layouts[shape].extent);
        array->length += (count + is_placed) * layouts[shape].extent;
    }
    array->length += GUARD_WORDS;
    array->words = untouched_new(array->length * sizeof(uint32_t));
    array->expected = untouched_new(array->length * sizeof(uint32_t));
    array->parts = (mpjdev_parts_t){array->counts, array->places, trial->types[is->shape],
                                    has_types ? array->types : NULL};
}

static struct array *input_array(struct trial *trial)
{
    enum kind kind = trial->is.kind;

    return trial->is.in_place && kind != SCATTER && kind != REDUCE_SCATTER ? &trial->out
                                                                           : &trial->in;
}

static struct array *output_array(struct trial *trial)
{
    return trial->is.in_place ? input_array(trial) : &trial->out;
}

static void fill(struct trial *trial)
{
    struct array *in = input_array(trial);
    enum kind kind = trial->is.kind;

    if (has_many_in(kind))
        for (int to = 0; to < trial->size; to++)
            put(trial, in->words, in->part[to], trial->rank, to);
    else
        put(trial, in->words, in->part[in == &trial->out && has_many_out(kind) ? trial->rank : 0],
            trial->rank, 0);
    memcpy(in->expected, in->words, in->length * sizeof(uint32_t));
    if (!trial->is.in_place || kind != SCATTER)
        expect_result(trial, output_array(trial));
}

static void check_and_free(const struct trial *trial, struct array *array, size_t length)
{
    const struct choices *is = &trial->is;

    for (size_t i = 0; i < length; i++)
        if (array->words[i] != array->expected[i])
            ck_abort_msg("rank %d: word %zu of %s is %#x, not %#x (kind %d, form %d, shape %d, "
                         "count %zu, root %d, in place %d, nonblocking %d, user op %d, seed %u)",
                         trial->rank, i, array == &trial->in ? "in" : "out", array->words[i],
                         array->expected[i], is->kind, is->form, is->shape, is->count, is->root,
                         is->in_place, is->nonblocking, is->user_op, is->seed);
    free(array->words);
    free(array->expected);
}

/* ---- The call ---- */

static void compose_items(const void *in, void *inout, size_t count, mpjbuf_type_t type,
                          void *context)
{
    const struct trial *trial = context;
    const size_t extent = layouts[trial->is.shape].extent, *at = layouts[trial->is.shape].offsets;
    const uint32_t *first = in;
    uint32_t *second = inout;
    ptrdiff_t bytes;

    ASSERT_EQUAL(pthread_equal(pthread_self(), trial->thread) != 0, true);
    ASSERT_OK(mpjbuf_type_bounds(type, NULL, &bytes));
    ASSERT_EQUAL(bytes, extent * sizeof *first);
    for (size_t i = 0; i < count * extent; i += extent)
        compose(first[i + at[0]], first[i + at[1]], &second[i + at[0]], &second[i + at[1]]);
}

#define CALL(name, ...)                                                          \
    (trial->is.nonblocking ? mpjdev_i##name(WORLD, __VA_ARGS__, &trial->request) \
                           : mpjdev_##name(WORLD, __VA_ARGS__))

static int call_uniform(struct trial *trial, const void *in, void *out, mpjdev_op_t op)
{
    mpjbuf_type_t type = trial->types[trial->is.shape];
    size_t count = trial->is.count;
    int root = trial->is.root;

    switch (trial->is.kind) {
    case GATHER:
        return CALL(gather_array, in, out, count, type, root);
    case SCATTER:
        return CALL(scatter_array, in, out, count, type, root);
    case ALLGATHER:
        return CALL(allgather, in, out, count, type);
    case ALLTOALL:
        return CALL(alltoall, in, out, count, type);
    case REDUCE_SCATTER:
        return CALL(reduce_scatter, in, out, count, type, op);
    case BCAST:
        return CALL(bcast_array, out, count, type, root);
    case REDUCE:
        return CALL(reduce, in, out, count, type, op, root);
    case ALLREDUCE:
        return CALL(allreduce, in, out, count, type, op);
    case SCAN:
        return CALL(scan, in, out, count, type, op);
    default:
        return CALL(exscan, in, out, count, type, op);
    }
}

static int call_uneven(struct trial *trial, const void *in, void *out, mpjdev_op_t op)
{
    const mpjdev_parts_t *in_parts = &trial->in.parts, *out_parts = &trial->out.parts;
    mpjbuf_type_t type = trial->types[trial->is.shape];
    int root = trial->is.root;
    bool is_root = trial->rank == root;

    switch (trial->is.kind) {
    case GATHER:
        return CALL(gatherv, in, trial->in.counts[0], type, out, is_root ? out_parts : NULL, root);
    case SCATTER:
        return CALL(scatterv, in, is_root ? in_parts : NULL, out, trial->out.counts[0], type, root);
    case ALLGATHER:
        return CALL(allgatherv, in, trial->in.counts[0], type, out, out_parts);
    case ALLTOALL:
        return CALL(alltoallv, in, trial->is.in_place ? NULL : in_parts, out, out_parts);
    default:
        return CALL(reduce_scatterv, in, out, trial->in.counts, type, op);
    }
}

static struct choices applicable(struct choices is, int rank)
{
    if (is.kind >= BCAST)
        is.form = UNIFORM;
    if (is.kind == REDUCE_SCATTER && is.form == UNEVEN_WITH_TYPES)
        is.form = UNEVEN;
    is.user_op &= reduces(is.kind);
    if (is.shape == WORD && (is.user_op || is.form == UNEVEN_WITH_TYPES))
        is.shape = PAIR;
    if (is.kind == GATHER || is.kind == SCATTER)
        is.in_place &= rank == is.root;
    is.in_place |= is.kind == BCAST;
    return is;
}

struct choices choices_at_random(enum kind kind, size_t count, uint64_t *state)
{
    struct choices is = {.kind = kind, .count = count};

    is.form = (enum form)random_below(state, FORM_COUNT);
    is.shape = (enum shape)random_below(state, SHAPE_COUNT);
    is.root = (int)random_below(state, (uint64_t)mpjdev_size(WORLD));
    is.in_place = random_below(state, 2);
    is.nonblocking = random_below(state, 2);
    is.user_op = random_below(state, 2);
    is.seed = (uint32_t)random_below(state, UINT32_MAX);
    return is;
}

struct trial *trial_begin(struct choices choices)
{
    struct trial *trial = untouched_new(sizeof *trial);
    int rank = mpjdev_id(WORLD);
    mpjdev_op_t op = MPJDEV_SUM;

    *trial = (struct trial){.is = applicable(choices, rank),
                            .rank = rank,
                            .size = mpjdev_size(WORLD),
                            .thread = pthread_self(),
                            .types[WORD] = MPJBUF_UINT32};
    ASSERT_OK(mpjbuf_type_contiguous(2, MPJBUF_UINT32, &trial->types[PAIR]));
    ASSERT_OK(
        mpjbuf_type_indexed_block(2, 1, (ptrdiff_t[]){1, 3}, MPJBUF_UINT32, &trial->types[GAPPED]));
    if (trial->is.user_op)
        ASSERT_OK(mpjdev_op_new(compose_items, trial, 0, &op));
    lay_out(trial, &trial->in, true);
    lay_out(trial, &trial->out, false);
    fill(trial);

    const void *in = input_array(trial)->words;
    void *out = output_array(trial)->words;
    ASSERT_OK((trial->is.form == UNIFORM ? call_uniform : call_uneven)(trial, in, out, op));
    mpjdev_op_free(op);
    mpjbuf_type_free(trial->types[PAIR]);
    mpjbuf_type_free(trial->types[GAPPED]);
    return trial;
}

void trial_end(struct trial *trial)
{
    /* What a reduce-scatter in place leaves beyond its result is not specified. */
    bool only_result = trial->is.in_place && trial->is.kind == REDUCE_SCATTER;

    if (trial->is.nonblocking)
        ASSERT_OK(mpjdev_wait(&trial->request, NULL));
    check_and_free(trial, &trial->in,
                   only_result ? trial->out.length - GUARD_WORDS : trial->in.length);
    check_and_free(trial, &trial->out, trial->out.length);
    free(trial);
}

void trial_run(struct choices choices)
{
    trial_end(trial_begin(choices));
}
