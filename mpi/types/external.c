/* In external32 values are big-endian, a long has 4 bytes and a wide character 2. All three calls
 * are one walk over the runs of equal values in packed items. */
#include "types/external.h"

#include "types/predefined.h"
#include "types/recipe.h"

struct walk {
    void (*visit)(struct walk *walk, const type_t *scalar, size_t count);
    const char *from;
    char *to;
    size_t size;
    const type_t *refused;
};

static void walk_items(struct walk *walk, const type_t *type, size_t count);

static void walk_fields(struct walk *walk, const type_t *type)
{
    const struct recipe *recipe = type->recipe;

    if (!recipe) {
        walk_items(walk, type_object(pair_find(type->handle)->value), 1);
        walk_items(walk, type_object(pair_find(type->handle)->index), 1);
        return;
    }
    for (size_t i = 0; i < recipe->type_count; i++)
        walk_items(walk, type_object(recipe->types[i]), (size_t)recipe->arguments[1].numbers[i]);
}

static void walk_items(struct walk *walk, const type_t *type, size_t count)
{
    if (!count || !type->size)
        return;
    if (type->recipe && type->recipe->type_count == 1) {
        const type_t *old = type_object(type->recipe->types[0]);

        walk_items(walk, old, count * (type->size / old->size));
    } else if (type->recipe || pair_find(type->handle)) {
        for (size_t i = 0; i < count; i++)
            walk_fields(walk, type);
    } else {
        walk->visit(walk, type, count);
    }
}

static size_t width_of(const type_t *scalar)
{
    if (scalar->handle == MPI_LONG || scalar->handle == MPI_UNSIGNED_LONG)
        return 4;
    return scalar->handle == MPI_WCHAR ? 2 : scalar->size;
}

static void measure(struct walk *walk, const type_t *scalar, size_t count)
{
    if (!mpjbuf_element_size(scalar->layout))
        walk->refused = scalar;
    walk->size += count * width_of(scalar);
}

/* Between big-endian and the host's order. */
static void reorder(void *to, const void *from, const type_t *scalar)
{
    if (MPJBUF_HOST_ORDER == MPJBUF_BIG_ENDIAN)
        memcpy(to, from, scalar->size);
    else
        mpjbuf_copy_swapped(to, from, 1, scalar->layout);
}

static void write_values(struct walk *walk, const type_t *scalar, size_t count)
{
    size_t width = width_of(scalar);
    char value[16];

    for (; count; count--, walk->from += scalar->size, walk->to += width) {
        reorder(value, walk->from, scalar);
        memcpy(walk->to, value + scalar->size - width, width);
    }
}

static void read_values(struct walk *walk, const type_t *scalar, size_t count)
{
    size_t width = width_of(scalar);
    char value[16];

    for (; count; count--, walk->from += width, walk->to += scalar->size) {
        memset(value, scalar->handle == MPI_LONG && (*walk->from & 0x80) ? 0xff : 0, sizeof value);
        memcpy(value + scalar->size - width, walk->from, width);
        reorder(walk->to, value, scalar);
    }
}

int external_size(const char *representation, const type_t *type, size_t count, size_t *size)
{
    struct walk walk = {.visit = measure};

    if (!representation || strcmp(representation, "external32") != 0)
        return mpj_fail(MPI_ERR_UNSUPPORTED_DATAREP, "the only representation is \"external32\"");
    walk_items(&walk, type, 1);
    if (walk.refused)
        return mpj_fail(MPI_ERR_CONVERSION, "%s cannot be converted to external32",
                        walk.refused->name);
    *size = walk.size * count;
    return MPI_SUCCESS;
}

void external_write(const type_t *type, size_t count, const void *packed, void *external)
{
    walk_items(&(struct walk){.visit = write_values, packed, external}, type, count);
}

void external_read(const type_t *type, size_t count, const void *external, void *packed)
{
    walk_items(&(struct walk){.visit = read_values, external, packed}, type, count);
}
