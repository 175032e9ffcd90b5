/* Draws a constructor's arguments as a call, then makes both the datatype and its model from it. */
#include "model.h"

#include <stdlib.h>

struct call {
    mpjbuf_envelope_t envelope;
    size_t numbers[MOST_ARGUMENTS];
    ptrdiff_t offsets[MOST_ARGUMENTS];
    mpjbuf_type_t types[MOST_ARGUMENTS];
};

size_t width_of(mpjbuf_type_t element)
{
    return mpjbuf_element_size(element) / (element == MPJBUF_FLOAT_COMPLEX ? 2 : 1);
}

static ptrdiff_t extent_of(const struct model *model)
{
    return model->upper - model->lower;
}

static void widen(ptrdiff_t *lower, ptrdiff_t *upper, bool afresh, ptrdiff_t from, ptrdiff_t to)
{
    *lower = afresh || from < *lower ? from : *lower;
    *upper = afresh || to > *upper ? to : *upper;
}

static void add_entry(struct model *model, ptrdiff_t offset, mpjbuf_type_t element)
{
    size_t size = mpjbuf_element_size(element);

    widen(&model->true_lower, &model->true_upper, !model->count, offset, offset + (ptrdiff_t)size);
    if (model->count < MOST_ENTRIES)
        model->entries[model->count] = (struct entry){offset, element};
    model->count++;
    model->size += size;
}

static void add_block(struct model *model, const struct model *old, size_t length, ptrdiff_t at)
{
    for (size_t i = 0; i < length; i++, at += extent_of(old)) {
        if (old->resized || (old->count && !model->resized))
            widen(&model->lower, &model->upper, !model->resized && (old->resized || !model->count),
                  at + old->lower, at + old->upper);
        model->resized |= old->resized;
        for (size_t j = 0; j < old->count; j++)
            add_entry(model, at + old->entries[j].offset, old->entries[j].element);
    }
}

static void set_bounds(struct model *model, ptrdiff_t lower, ptrdiff_t extent)
{
    widen(&model->lower, &model->upper, true, lower, lower + extent);
    model->resized = true;
}

static void pad(struct model *model)
{
    for (size_t i = 0; !model->resized && i < model->count && i < MOST_ENTRIES; i++)
        while (extent_of(model) % (ptrdiff_t)width_of(model->entries[i].element))
            model->upper++;
}

static size_t number(struct call *call, size_t value)
{
    return call->numbers[call->envelope.numbers++] = value;
}

static ptrdiff_t offset(struct call *call, ptrdiff_t value)
{
    return call->offsets[call->envelope.offsets++] = value;
}

static ptrdiff_t around_zero(uint64_t *seed, ptrdiff_t most)
{
    return (ptrdiff_t)random_below(seed, (uint64_t)(2 * most + 1)) - most;
}

static size_t draw_length(uint64_t *seed)
{
    return random_below(seed, 12) ? 1 + random_below(seed, random_below(seed, 4) ? 3 : 12) : 0;
}

static void draw_vector(struct model *model, struct call *call, const struct model *old,
                        uint64_t *seed)
{
    bool bytes = call->envelope.constructor == MPJBUF_MADE_HVECTOR;
    size_t count = number(call, draw_length(seed));
    size_t block = number(call, draw_length(seed));
    ptrdiff_t stride = offset(call, around_zero(seed, bytes ? 60 : 5));

    for (size_t i = 0; i < count; i++)
        add_block(model, old, block, (ptrdiff_t)i * stride * (bytes ? 1 : extent_of(old)));
    ASSERT_OK((bytes ? mpjbuf_type_hvector : mpjbuf_type_vector)(count, block, stride, old->type,
                                                                 &model->type));
}

/* Often in evenly spaced rows, and sometimes nearly so. */
static void draw_places(struct call *call, size_t count, ptrdiff_t most, uint64_t *seed)
{
    ptrdiff_t row = 1 + (ptrdiff_t)random_below(seed, 4);
    ptrdiff_t inner = around_zero(seed, most / 4);
    ptrdiff_t outer = around_zero(seed, most);
    uint64_t calm = random_below(seed, 2) ? 1 : 30;

    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++)
        offset(call, random_below(seed, calm) ? i / row * outer + i % row * inner
                                              : around_zero(seed, most));
}

static void draw_indexed(struct model *model, struct call *call, const struct model *old,
                         uint64_t *seed)
{
    mpjbuf_constructor_t kind = call->envelope.constructor;
    bool bytes = kind == MPJBUF_MADE_HINDEXED || kind == MPJBUF_MADE_HINDEXED_BLOCK;
    bool each = kind == MPJBUF_MADE_INDEXED || kind == MPJBUF_MADE_HINDEXED;
    size_t count = number(call, random_below(seed, random_below(seed, 2) ? 5 : 25));
    size_t block = number(call, draw_length(seed));
    bool varied = random_below(seed, 2);
    bool in_extents = bytes && random_below(seed, 3) == 0;

    call->envelope.numbers -= each;
    draw_places(call, count, bytes && !in_extents ? 64 : 12, seed);
    for (size_t i = 0; in_extents && i < count; i++)
        call->offsets[i] *= extent_of(old);
    for (size_t i = 0; i < count; i++)
        add_block(model, old, each ? number(call, varied ? draw_length(seed) : block) : block,
                  call->offsets[i] * (bytes ? 1 : extent_of(old)));
    if (each)
        ASSERT_OK((bytes ? mpjbuf_type_hindexed : mpjbuf_type_indexed)(
            count, call->numbers + 1, call->offsets, old->type, &model->type));
    else
        ASSERT_OK((bytes ? mpjbuf_type_hindexed_block : mpjbuf_type_indexed_block)(
            count, block, call->offsets, old->type, &model->type));
}

static void draw_struct(struct model *model, struct call *call, struct model *const olds[2],
                        uint64_t *seed)
{
    size_t count = call->envelope.types = number(call, random_below(seed, 6));

    for (size_t i = 0; i < count; i++) {
        const struct model *old = olds[random_below(seed, 2)];
        ptrdiff_t at = random_below(seed, 2) ? model->true_upper : around_zero(seed, 80);

        call->types[i] = old->type;
        add_block(model, old, number(call, draw_length(seed)), offset(call, at));
    }
    for (size_t i = 1; i < count; i++)
        if (call->types[i] != call->types[0])
            pad(model);
    ASSERT_OK(
        mpjbuf_type_struct(count, call->numbers + 1, call->offsets, call->types, &model->type));
}

/* Adds the items of an array whose every index has its bit set in `taken`. */
static void add_array(struct model *model, const struct model *old, size_t ndims,
                      const size_t *sizes, const unsigned *taken, mpjbuf_order_t order)
{
    size_t total = 1;

    for (size_t d = 0; d < ndims; d++)
        total *= sizes[d];
    for (size_t item = 0; item < total; item++) {
        unsigned inside = 1;

        for (size_t i = 0, rest = item; i < ndims; i++) {
            size_t d = order == MPJBUF_ORDER_C ? ndims - 1 - i : i;

            inside &= taken[d] >> rest % sizes[d];
            rest /= sizes[d];
        }
        add_block(model, old, inside, (ptrdiff_t)item * extent_of(old));
    }
    set_bounds(model, 0, (ptrdiff_t)total * extent_of(old));
}

static void draw_subarray(struct model *model, struct call *call, const struct model *old,
                          uint64_t *seed)
{
    size_t ndims = number(call, 1 + random_below(seed, 3));
    size_t *sizes = call->numbers + 1, *subsizes = sizes + ndims, *starts = subsizes + ndims;
    unsigned taken[3];

    for (size_t d = 0; d < ndims; d++) {
        sizes[d] = 1 + random_below(seed, 5);
        subsizes[d] = 1 + random_below(seed, sizes[d]);
        starts[d] = random_below(seed, sizes[d] - subsizes[d] + 1);
        taken[d] = ((1U << subsizes[d]) - 1) << starts[d];
    }
    call->envelope.numbers += 3 * ndims;

    mpjbuf_order_t order = (mpjbuf_order_t)number(call, random_below(seed, 2));
    add_array(model, old, ndims, sizes, taken, order);
    ASSERT_OK(mpjbuf_type_subarray(ndims, sizes, subsizes, starts, order, old->type, &model->type));
}

static void draw_darray(struct model *model, struct call *call, const struct model *old,
                        uint64_t *seed)
{
    size_t ndims = call->numbers[2] = 1 + random_below(seed, 2), processes = 1, rank = 0;
    size_t *sizes = call->numbers + 3, *blocks = sizes + 2 * ndims, *grid = blocks + ndims;
    mpjbuf_distribution_t kinds[2];
    unsigned taken[2] = {0};

    for (size_t d = 0; d < ndims; d++) {
        sizes[d] = 1 + random_below(seed, 11);
        sizes[ndims + d] = kinds[d] = (mpjbuf_distribution_t)random_below(seed, 3);
        grid[d] = kinds[d] == MPJBUF_DISTRIBUTE_NONE ? 1 : 1 + random_below(seed, 3);

        size_t usual = kinds[d] == MPJBUF_DISTRIBUTE_CYCLIC ? 1 : (sizes[d] - 1) / grid[d] + 1;
        size_t coordinate = random_below(seed, grid[d]);
        blocks[d] = random_below(seed, 2) ? usual + random_below(seed, 3) : 0;
        for (size_t i = 0; i < sizes[d]; i++)
            taken[d] |= (unsigned)(i / (blocks[d] ? blocks[d] : usual) % grid[d] == coordinate)
                        << i;
        processes *= grid[d];
        rank = rank * grid[d] + coordinate;
    }
    number(call, processes);
    number(call, rank);
    call->envelope.numbers += 1 + 4 * ndims;

    mpjbuf_order_t order = (mpjbuf_order_t)number(call, random_below(seed, 2));
    add_array(model, old, ndims, sizes, taken, order);
    ASSERT_OK(mpjbuf_type_darray(processes, rank, ndims, sizes, kinds, blocks, grid, order,
                                 old->type, &model->type));
}

static void draw_resized(struct model *model, struct call *call, const struct model *old,
                         uint64_t *seed)
{
    ptrdiff_t lower = offset(call, around_zero(seed, 16));
    ptrdiff_t extent = offset(call, around_zero(seed, 40) + 20);

    add_block(model, old, 1, 0);
    set_bounds(model, lower, extent);
    ASSERT_OK(mpjbuf_type_resized(old->type, lower, extent, &model->type));
}

static void draw_call(struct model *model, struct call *call, struct model *const olds[2],
                      uint64_t *seed)
{
    switch (call->envelope.constructor) {
    case MPJBUF_MADE_CONTIGUOUS:
        add_block(model, olds[0], number(call, draw_length(seed)), 0);
        ASSERT_OK(mpjbuf_type_contiguous(call->numbers[0], olds[0]->type, &model->type));
        break;
    case MPJBUF_MADE_VECTOR:
    case MPJBUF_MADE_HVECTOR:
        draw_vector(model, call, olds[0], seed);
        break;
    case MPJBUF_MADE_STRUCT:
        draw_struct(model, call, olds, seed);
        break;
    case MPJBUF_MADE_SUBARRAY:
        draw_subarray(model, call, olds[0], seed);
        break;
    case MPJBUF_MADE_DARRAY:
        draw_darray(model, call, olds[0], seed);
        break;
    case MPJBUF_MADE_RESIZED:
        draw_resized(model, call, olds[0], seed);
        break;
    case MPJBUF_MADE_OPAQUE:
    case MPJBUF_MADE_DUP:
        add_block(model, olds[0], 1, 0);
        ASSERT_OK(mpjbuf_type_dup(olds[0]->type, &model->type));
        break;
    default:
        draw_indexed(model, call, olds[0], seed);
    }
}

static void assert_made_by(mpjbuf_type_t type, const struct call *call)
{
    struct call told = {0};

    ASSERT_OK(mpjbuf_type_envelope(type, &told.envelope));
    ASSERT_OK(mpjbuf_type_contents(type, told.numbers, told.offsets, told.types));
    ck_assert(told.envelope.constructor == call->envelope.constructor &&
              told.envelope.numbers == call->envelope.numbers &&
              told.envelope.offsets == call->envelope.offsets &&
              told.envelope.types == call->envelope.types);
    ck_assert(!memcmp(told.numbers, call->numbers, told.envelope.numbers * sizeof(size_t)) &&
              !memcmp(told.offsets, call->offsets, told.envelope.offsets * sizeof(ptrdiff_t)) &&
              !memcmp(told.types, call->types, told.envelope.types * sizeof(mpjbuf_type_t)));
    for (size_t i = 0; i < told.envelope.types; i++)
        mpjbuf_type_free(told.types[i]);
}

static void draw_element(struct model *model, uint64_t *seed, mpjbuf_type_t element)
{
    mpjbuf_type_t any[] = {MPJBUF_BYTE, MPJBUF_INT16, MPJBUF_FLOAT, MPJBUF_DOUBLE,
                           MPJBUF_FLOAT_COMPLEX};

    model->type = element ? element : any[random_below(seed, COUNT_OF(any))];
    add_entry(model, 0, model->type);
    model->upper = model->true_upper;
}

struct model *model_draw(uint64_t *seed, int depth, mpjbuf_type_t element)
{
    struct model *model = calloc(1, sizeof *model);

    if (!model)
        abort();
    if (depth == 0) {
        draw_element(model, seed, element);
        return model;
    }

    struct model *olds[] = {model_draw(seed, depth - 1, element), model_draw(seed, 0, element)};
    size_t kind = 1 + random_below(seed, MPJBUF_MADE_DUP + 2);
    struct call call = {.types = {olds[0]->type}};

    call.envelope.constructor =
        kind > MPJBUF_MADE_DUP ? MPJBUF_MADE_STRUCT : (mpjbuf_constructor_t)kind;
    call.envelope.types = 1;
    draw_call(model, &call, olds, seed);
    assert_made_by(model->type, &call);
    model_free(olds[1]);

    bool too_big = model->count > MOST_ENTRIES || labs(extent_of(model)) > 20000 ||
                   model->true_upper - model->true_lower > 20000;
    model_free(too_big ? model : olds[0]);
    return too_big ? olds[0] : model;
}

void model_free(struct model *model)
{
    mpjbuf_type_free(model->type);
    free(model);
}
