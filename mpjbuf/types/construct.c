/* The constructors that take blocks, and those that only wrap a type. Each writes down its
 * arguments, and makes its form in steps that need no check until the end. */
#include "types/recipe.h"

int mpjbuf_type_dup(mpjbuf_type_t old, mpjbuf_type_t *type)
{
    struct recipe recipe = {MPJBUF_MADE_DUP, {{0}}, NULL, 0, &old, 1};
    struct builder builder = recipe_begin(&recipe);
    struct form form = type_form(old);

    return recipe_finish(&builder, &recipe, &form, type);
}

int mpjbuf_type_opaque(mpjbuf_type_t old, size_t alignment, mpjbuf_type_t *type)
{
    struct recipe recipe = {MPJBUF_MADE_OPAQUE, {{&alignment, 1}}, NULL, 0, &old, 1};
    struct builder builder = recipe_begin(&recipe);
    struct form form = type_form(old);

    if (alignment & (alignment - 1) || alignment > PTRDIFF_MAX)
        builder_fail(&builder, MPJ_EINVAL, "%zu bytes cannot be an alignment", alignment);
    form.element = MPJBUF_PACKED;
    form.alignment = alignment ? alignment : form.alignment;
    return recipe_finish(&builder, &recipe, &form, type);
}

int mpjbuf_type_resized(mpjbuf_type_t old, ptrdiff_t lower_bound, ptrdiff_t extent,
                        mpjbuf_type_t *type)
{
    ptrdiff_t offsets[] = {lower_bound, extent};
    struct recipe recipe = {MPJBUF_MADE_RESIZED, {{0}}, offsets, 2, &old, 1};
    struct builder builder = recipe_begin(&recipe);
    struct form form = type_form(old);

    mpjb_form_resize(&builder, &form, lower_bound, extent);
    return recipe_finish(&builder, &recipe, &form, type);
}

int mpjbuf_type_contiguous(size_t count, mpjbuf_type_t old, mpjbuf_type_t *type)
{
    struct recipe recipe = {MPJBUF_MADE_CONTIGUOUS, {{&count, 1}}, NULL, 0, &old, 1};
    struct builder builder = recipe_begin(&recipe);
    struct form form = type_form(old);

    form_block(&builder, &form, count);
    return recipe_finish(&builder, &recipe, &form, type);
}

/* The bytes in one of the recipe's strides or displacements. */
SPECIALISED ptrdiff_t unit_of(const struct recipe *recipe, const struct form *old)
{
    bool counts_extents = recipe->constructor == MPJBUF_MADE_VECTOR ||
                          recipe->constructor == MPJBUF_MADE_INDEXED ||
                          recipe->constructor == MPJBUF_MADE_INDEXED_BLOCK;

    return counts_extents ? range_length(old->bounds) : 1;
}

static int make_strided(mpjbuf_constructor_t constructor, size_t count, size_t block,
                        ptrdiff_t stride, mpjbuf_type_t old, mpjbuf_type_t *type)
{
    struct recipe recipe = {constructor, {{&count, 1}, {&block, 1}}, &stride, 1, &old, 1};
    struct builder builder = recipe_begin(&recipe);
    struct form form = type_form(old);
    ptrdiff_t bytes = mpjb_form_scale(&builder, stride, unit_of(&recipe, &form));

    form_block(&builder, &form, block);
    mpjb_form_repeat(&builder, &form, count, bytes);
    return recipe_finish(&builder, &recipe, &form, type);
}

int mpjbuf_type_vector(size_t count, size_t block, ptrdiff_t stride, mpjbuf_type_t old,
                       mpjbuf_type_t *type)
{
    return make_strided(MPJBUF_MADE_VECTOR, count, block, stride, old, type);
}

int mpjbuf_type_hvector(size_t count, size_t block, ptrdiff_t stride_bytes, mpjbuf_type_t old,
                        mpjbuf_type_t *type)
{
    return make_strided(MPJBUF_MADE_HVECTOR, count, block, stride_bytes, old, type);
}

/* The recipe has a displacement for each block of `form`, and a length for each or for all. */
SPECIALISED void place_blocks(struct builder *builder, const struct recipe *recipe,
                              struct form *form)
{
    struct places places = {recipe->offsets, sizeof *recipe->offsets, recipe->offset_count,
                            unit_of(recipe, form), 0};
    const size_t *lengths = recipe->numbers[1].values;

    if (recipe->numbers[1].count == places.count) {
        mpjb_form_blocks(builder, form, &places, lengths);
    } else {
        form_block(builder, form, places.count ? *lengths : 0);
        mpjb_form_place(builder, form, &places);
    }
}

SPECIALISED void make_field(struct builder *builder, struct form *field, mpjbuf_type_t type,
                            size_t length)
{
    if (!type_is_derived(type) && length <= PTRDIFF_MAX / sizeof(double _Complex)) {
        *field = elements_form(type, length);
    } else {
        *field = type_form(type);
        form_block(builder, field, length);
    }
}

SPECIALISED void join_fields(struct builder *builder, const struct recipe *recipe,
                             struct form *form)
{
    const size_t *lengths = recipe->numbers[1].values;
    const mpjbuf_type_t *types = recipe->types;
    struct joint joint;

    mpjb_joint_begin(&joint, builder, form, recipe->type_count);
    for (size_t i = 0; i < recipe->type_count && !builder->error;) {
        struct form block;

        /* Equal blocks share one shape, by which they are later known to be alike. */
        make_field(builder, &block, types[i], lengths[i]);
        do
            mpjb_joint_add(&joint, &block, recipe->offsets[i]);
        while (++i < recipe->type_count && types[i] == types[i - 1] &&
               lengths[i] == lengths[i - 1]);
    }
    mpjb_joint_end(&joint);
    mpjb_form_pad(builder, form);
}

SPECIALISED bool names_several_types(const struct recipe *recipe)
{
    for (size_t i = 1; i < recipe->type_count; i++)
        if (recipe->types[i] != recipe->types[0])
            return true;
    return false;
}

/* As in MPICH, a struct of one type is an hindexed, and so has no padding. */
SPECIALISED int make_listed(const struct recipe *recipe, mpjbuf_type_t *type)
{
    struct builder builder = recipe_begin(recipe);

    if (builder.error)
        return recipe_finish(&builder, recipe, NULL, type);

    struct form form = type_form(recipe->type_count ? recipe->types[0] : MPJBUF_BYTE);
    if (names_several_types(recipe))
        join_fields(&builder, recipe, &form);
    else
        place_blocks(&builder, recipe, &form);
    return recipe_finish(&builder, recipe, &form, type);
}

__attribute__((noinline)) static int make_indexed(mpjbuf_constructor_t constructor, size_t count,
                                                  const size_t *blocks, size_t block_count,
                                                  const ptrdiff_t *displacements, mpjbuf_type_t old,
                                                  mpjbuf_type_t *type)
{
    struct recipe recipe = {
        constructor, {{&count, 1}, {blocks, block_count}}, displacements, count, &old, 1};

    return make_listed(&recipe, type);
}

int mpjbuf_type_indexed(size_t count, const size_t *blocks, const ptrdiff_t *displacements,
                        mpjbuf_type_t old, mpjbuf_type_t *type)
{
    return make_indexed(MPJBUF_MADE_INDEXED, count, blocks, count, displacements, old, type);
}

int mpjbuf_type_hindexed(size_t count, const size_t *blocks, const ptrdiff_t *displacements,
                         mpjbuf_type_t old, mpjbuf_type_t *type)
{
    return make_indexed(MPJBUF_MADE_HINDEXED, count, blocks, count, displacements, old, type);
}

int mpjbuf_type_indexed_block(size_t count, size_t block, const ptrdiff_t *displacements,
                              mpjbuf_type_t old, mpjbuf_type_t *type)
{
    return make_indexed(MPJBUF_MADE_INDEXED_BLOCK, count, &block, 1, displacements, old, type);
}

int mpjbuf_type_hindexed_block(size_t count, size_t block, const ptrdiff_t *displacements,
                               mpjbuf_type_t old, mpjbuf_type_t *type)
{
    return make_indexed(MPJBUF_MADE_HINDEXED_BLOCK, count, &block, 1, displacements, old, type);
}

int mpjbuf_type_struct(size_t count, const size_t *blocks, const ptrdiff_t *displacements,
                       const mpjbuf_type_t *types, mpjbuf_type_t *type)
{
    struct recipe recipe = {
        MPJBUF_MADE_STRUCT, {{&count, 1}, {blocks, count}}, displacements, count, types, count};

    return make_listed(&recipe, type);
}
