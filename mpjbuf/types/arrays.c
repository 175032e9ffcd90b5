/* The constructors that take part of an array of several dimensions. Both work outwards from the
 * fastest dimension, and after each the form's extent is that of a whole row of the array. */
#include "types/recipe.h"

/* What is taken of one dimension: whole blocks a period apart, and a shorter one after them. */
struct share {
    size_t size;
    size_t start;
    size_t block;
    size_t period;
    size_t whole_blocks;
    size_t rest;
};

/* Puts the shorter block of `item` after the whole ones, which `row` has. */
static void add_rest(struct builder *builder, struct form *row, struct form item,
                     const struct share *share)
{
    ptrdiff_t after = mpjb_form_extents(builder, &item, share->whole_blocks * share->period);
    struct form whole_blocks = *row;
    struct joint joint;

    form_block(builder, &item, share->rest);
    mpjb_joint_begin(&joint, builder, row, 2);
    mpjb_joint_add(&joint, &whole_blocks, 0);
    mpjb_joint_add(&joint, &item, after);
    mpjb_joint_end(&joint);
}

static void take_share(struct builder *builder, struct form *form, const struct share *share)
{
    const struct form item = *form;

    form_block(builder, form, share->block);
    mpjb_form_repeat(builder, form, share->whole_blocks,
                     mpjb_form_extents(builder, &item, share->period));
    if (share->rest)
        add_rest(builder, form, item, share);
    mpjb_form_shift(builder, form, mpjb_form_extents(builder, &item, share->start));
    mpjb_form_resize(builder, form, 0, mpjb_form_extents(builder, &item, share->size));
}

SPECIALISED int finish_array(struct builder *builder, const struct recipe *recipe,
                             const struct share *shares, size_t ndims, mpjbuf_order_t order,
                             mpjbuf_type_t *type)
{
    struct form form = type_form(recipe->types[0]);

    for (size_t i = 0; i < ndims && !builder->error; i++)
        take_share(builder, &form, &shares[order == MPJBUF_ORDER_C ? ndims - 1 - i : i]);
    return recipe_finish(builder, recipe, &form, type);
}

SPECIALISED struct builder begin_array(const struct recipe *recipe, size_t ndims,
                                       mpjbuf_order_t order)
{
    struct builder builder = recipe_begin(recipe);

    if (ndims < 1 || ndims > MPJBUF_MAX_DIMS)
        builder_fail(&builder, MPJ_EINVAL, "an array has 1 to %d dimensions, not %zu",
                     MPJBUF_MAX_DIMS, ndims);
    if (order != MPJBUF_ORDER_C && order != MPJBUF_ORDER_FORTRAN)
        builder_fail(&builder, MPJ_EINVAL, "%d is not an order of dimensions", (int)order);
    return builder;
}

int mpjbuf_type_subarray(size_t ndims, const size_t *sizes, const size_t *subsizes,
                         const size_t *starts, mpjbuf_order_t order, mpjbuf_type_t old,
                         mpjbuf_type_t *type)
{
    size_t order_number = order;
    struct recipe recipe = {
        MPJBUF_MADE_SUBARRAY,
        {{&ndims, 1}, {sizes, ndims}, {subsizes, ndims}, {starts, ndims}, {&order_number, 1}},
        .types = &old,
        .type_count = 1};
    struct builder builder = begin_array(&recipe, ndims, order);
    struct share shares[MPJBUF_MAX_DIMS];

    for (size_t i = 0; i < ndims && !builder.error; i++) {
        if (subsizes[i] > sizes[i] || starts[i] > sizes[i] - subsizes[i])
            builder_fail(&builder, MPJ_EINVAL,
                         "dimension %zu has size %zu, too small for %zu starting at %zu", i,
                         sizes[i], subsizes[i], starts[i]);
        shares[i] = (struct share){sizes[i], starts[i], subsizes[i], .whole_blocks = 1};
    }
    return finish_array(&builder, &recipe, shares, ndims, order, type);
}

/* ---- Distributed arrays ---- */

static size_t capped_product(size_t a, size_t b, size_t cap)
{
    size_t product;

    return __builtin_mul_overflow(a, b, &product) || product > cap ? cap : product;
}

/* Every distribution deals out blocks in turn; some just run out within one round. */
static struct share deal(size_t size, size_t block, size_t processes, size_t coordinate)
{
    struct share share = {size,
                          capped_product(coordinate, block, size),
                          block < size ? block : size,
                          capped_product(processes, block, size),
                          0,
                          0};
    size_t left = size - share.start;

    if (left == 0)
        return share;
    share.whole_blocks = left / share.period;
    share.rest = left % share.period;
    if (share.rest >= share.block) {
        share.whole_blocks++;
        share.rest = 0;
    }
    return share;
}

static size_t block_for(struct builder *builder, size_t dimension, size_t size,
                        mpjbuf_distribution_t distribution, size_t block, size_t processes)
{
    size_t covering = size / processes + (size % processes != 0);

    switch (distribution) {
    case MPJBUF_DISTRIBUTE_NONE:
        if (processes != 1)
            builder_fail(builder, MPJ_EINVAL, "dimension %zu is not divided, but has %zu processes",
                         dimension, processes);
        return size;
    case MPJBUF_DISTRIBUTE_BLOCK:
        if (block && block < covering)
            builder_fail(builder, MPJ_EINVAL,
                         "dimension %zu has size %zu, more than %zu blocks of %zu", dimension, size,
                         processes, block);
        return block ? block : covering;
    case MPJBUF_DISTRIBUTE_CYCLIC:
        return block ? block : 1;
    }
    builder_fail(builder, MPJ_EINVAL, "%d is not a distribution", (int)distribution);
    return 1;
}

static void check_grid(struct builder *builder, size_t processes, size_t rank, size_t ndims,
                       const size_t *grid)
{
    size_t places = 1;

    for (size_t i = 0; i < ndims && !builder->error; i++)
        places = capped_product(places, grid[i], SIZE_MAX);
    if (places != processes)
        builder_fail(builder, MPJ_EINVAL, "the grid has %zu places for %zu processes", places,
                     processes);
    if (rank >= processes)
        builder_fail(builder, MPJ_EINVAL, "there is no rank %zu among %zu processes", rank,
                     processes);
}

int mpjbuf_type_darray(size_t processes, size_t rank, size_t ndims, const size_t *sizes,
                       const mpjbuf_distribution_t *distributions, const size_t *blocks,
                       const size_t *grid, mpjbuf_order_t order, mpjbuf_type_t old,
                       mpjbuf_type_t *type)
{
    size_t leading[] = {processes, rank, ndims};
    size_t kinds[MPJBUF_MAX_DIMS];
    size_t order_number = order;
    struct recipe recipe = {MPJBUF_MADE_DARRAY,
                            {{leading, 3},
                             {sizes, ndims},
                             {distributions ? kinds : NULL, ndims},
                             {blocks, ndims},
                             {grid, ndims},
                             {&order_number, 1}},
                            .types = &old,
                            .type_count = 1};
    struct builder builder = begin_array(&recipe, ndims, order);
    struct share shares[MPJBUF_MAX_DIMS] = {0};

    check_grid(&builder, processes, rank, ndims, grid);
    for (size_t i = ndims; distributions && !builder.error && i-- > 0; rank /= grid[i]) {
        size_t block = block_for(&builder, i, sizes[i], distributions[i], blocks[i], grid[i]);

        kinds[i] = distributions[i];
        shares[i] = deal(sizes[i], block, grid[i], rank % grid[i]);
    }
    return finish_array(&builder, &recipe, shares, ndims, order, type);
}
