/* A datatype's life, and the calls about one that have no count. */
#include "types/construction.h"

#include <stdlib.h>

void type_explain(MPI_Datatype handle)
{
    if (check_running())
        return;
    if (type_object(handle)->layout)
        mpj_set_error("the datatype has not been committed");
    else if (handle == MPI_DATATYPE_NULL)
        mpj_set_error("the datatype is MPI_DATATYPE_NULL");
    else
        mpj_set_error("the handle %p is no datatype", (void *)handle);
}

/* ---- Making and freeing ---- */

void type_init(type_t *type, MPI_Datatype handle, mpjbuf_type_t layout, MPI_Datatype basic)
{
    ptrdiff_t lowest;

    type->wire = type->opaque = NULL;
    type->layout = layout;
    type->basic = basic;
    type->handle = handle;
    type->recipe = NULL;
    type->attributes = (struct attributes){OWNER_TYPE, handle, NULL};
    type->name[0] = '\0';
    atomic_init(&type->references, 1);
    mpjbuf_type_size(layout, &type->size);
    mpjbuf_type_bounds(layout, NULL, &type->extent);
    mpjbuf_type_true_bounds(layout, &lowest, NULL);
    type->fits_bottom = !type->size || (lowest > 0 && handle_is_address((void *)lowest));
}

static MPI_Datatype basic_of(const struct recipe *recipe)
{
    MPI_Datatype basic =
        recipe->type_count ? type_object(recipe->types[0])->basic : MPI_DATATYPE_NULL;

    for (size_t i = 1; i < recipe->type_count; i++)
        if (type_object(recipe->types[i])->basic != basic)
            return MPI_DATATYPE_NULL;
    return basic;
}

int type_build(type_t *type, MPI_Datatype *made)
{
    struct recipe *recipe = (struct recipe *)(type + 1);
    mpjbuf_type_t layout;
    int result = recipe_build(recipe, &layout);

    if (result) {
        recipe_release(recipe);
        free(type);
        return result;
    }
    type_init(type, type, layout, basic_of(recipe));
    type->recipe = recipe;
    *made = type;
    return MPI_SUCCESS;
}

int type_commit(type_t *type)
{
    mpjbuf_layout_t item;
    int result;

    if (type->wire)
        return MPI_SUCCESS;
    if ((result = mpjbuf_type_layout(type->layout, 1, &item)))
        return result;

    bool is_dense = item.contiguous && !item.first_byte && item.extent == (ptrdiff_t)item.size;
    type->unit = is_dense ? item.size : 1;
    if (is_dense)
        type->wire = MPJBUF_PACKED;
    else if (item.element == MPJBUF_PACKED)
        type->wire = type->layout;
    else if (!(result = mpjbuf_type_opaque(type->layout, 0, &type->opaque)))
        type->wire = type->opaque;
    return result;
}

void type_drop_layouts(type_t *type)
{
    mpjbuf_type_free(type->layout);
    mpjbuf_type_free(type->opaque);
    type->layout = type->opaque = type->wire = NULL;
}

int type_release(type_t *type)
{
    /* A sole holder needs no decrement, since nobody else could take a reference. */
    if (!type->recipe || (type->references > 1 && --type->references))
        return MPI_SUCCESS;

    /* The callbacks are given a type that they can use, and one that fails keeps it. */
    atomic_store_explicit(&type->references, 1, memory_order_relaxed);
    int result = type->attributes.newest ? attributes_clear(&type->attributes) : MPI_SUCCESS;
    if (result)
        return result;
    type_drop_layouts(type);
    recipe_release(type->recipe);
    free(type); /* NOLINT(clang-analyzer-unix.Malloc): no predefined type has a recipe */
    return MPI_SUCCESS;
}

static int find_at(const MPI_Datatype *handle, type_t **type)
{
    return check_pointer(handle, "datatype") ? MPI_ERR_ARG : type_find(*handle, type);
}

CALL(MPI_Type_commit, MPI_Datatype *handle)
{
    type_t *type;
    int result = find_at(handle, &type);

    return PLAIN_OUTCOME(result ? result : type_commit(type));
}

CALL(MPI_Type_free, MPI_Datatype *handle)
{
    type_t *type;
    int result = find_at(handle, &type);

    if (!result && !type->recipe)
        result = mpj_fail(MPI_ERR_TYPE, "%s is predefined, so it cannot be freed", type->name);
    if (!result && !(result = type_release(type)))
        *handle = MPI_DATATYPE_NULL;
    return PLAIN_OUTCOME(result);
}

CALL(MPI_Type_dup, MPI_Datatype handle, MPI_Datatype *made)
{
    type_t *old = type_object(handle);
    int result = type_make(&(struct construction){.combiner = MPI_COMBINER_DUP, &handle, 1}, made);

    if (result)
        return PLAIN_OUTCOME(result);
    if ((old->wire && (result = type_commit(*made))) ||
        (result = attributes_copy(&old->attributes, &(*made)->attributes))) {
        type_release(*made);
        *made = MPI_DATATYPE_NULL;
    }
    return PLAIN_OUTCOME(result);
}

/* ---- Names and addresses ---- */

CALL(MPI_Type_set_name, MPI_Datatype handle, const char *name)
{
    type_t *type;
    int result = type_find(handle, &type);

    if (result || (result = check_pointer(name, "name")))
        return PLAIN_OUTCOME(result);
    return answer_text(name, type->name, sizeof type->name, &(int){0});
}

CALL(MPI_Type_get_name, MPI_Datatype handle, char *name, int *length)
{
    type_t *type;
    int result = handle == MPI_DATATYPE_NULL ? MPI_SUCCESS : type_find(handle, &type);

    if (!result)
        result = answer_text(handle == MPI_DATATYPE_NULL ? "MPI_DATATYPE_NULL" : type->name, name,
                             MPI_MAX_OBJECT_NAME, length);
    return PLAIN_OUTCOME(result);
}

CALL(MPI_Get_address, const void *location, MPI_Aint *address)
{
    return PLAIN_OUTCOME(ANSWER(address, (MPI_Aint)location));
}

CALL_GIVING(MPI_Aint, MPI_Aint_add, MPI_Aint base, MPI_Aint displacement)
{
    return (MPI_Aint)((uintptr_t)base + (uintptr_t)displacement);
}

CALL_GIVING(MPI_Aint, MPI_Aint_diff, MPI_Aint end, MPI_Aint start)
{
    return (MPI_Aint)((uintptr_t)end - (uintptr_t)start);
}
