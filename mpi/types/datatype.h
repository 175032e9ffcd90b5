/* A datatype: one of mpjbuf's, and what MPI hangs on it.
 *
 * MPI programs often name one type in a send and another in its receive, and other libraries let
 * them. So data moves as MPJBUF_PACKED bytes, and only reductions need to know its elements. */
#ifndef MPI_DATATYPE_H
#define MPI_DATATYPE_H

#include "core/attributes.h"

#include <mpjbuf_ext.h>

#include <stdatomic.h>

struct MPI_ABI_Datatype {
    /* One item moves as `unit` items of `wire`. That is MPJBUF_PACKED if items lie end to end from
     * their address, and else has the same items as MPJBUF_PACKED elements, with a unit of 1. NULL
     * until it is committed. */
    mpjbuf_type_t wire;
    size_t unit;

    mpjbuf_type_t layout; /* with the true element types; one that mpjbuf lacks is opaque */
    mpjbuf_type_t opaque; /* the wire type, if commit had to make one */
    size_t size;
    ptrdiff_t extent;
    bool fits_bottom;   /* it is empty, or its displacements can be addresses */
    MPI_Datatype basic; /* the predefined type that it is all made of, or MPI_DATATYPE_NULL */

    MPI_Datatype handle;
    struct recipe *recipe; /* behind it, in its allocation; NULL if it is predefined */
    struct attributes attributes;
    char name[MPI_MAX_OBJECT_NAME];
    atomic_size_t references;
};
typedef struct MPI_ABI_Datatype type_t;

enum {
    FIRST_PREDEFINED_TYPE = 0x200,
    PREDEFINED_TYPES = 0xec
};

/* By handle. A number that names no type has no layout, and none has one outside the job. */
extern HIDDEN type_t predefined_types[PREDEFINED_TYPES];

int types_start(void);
void types_stop(void);

/* Never NULL: a bad handle gives the entry of MPI_DATATYPE_NULL. */
ALWAYS_INLINE type_t *type_object(MPI_Datatype handle)
{
    uintptr_t index = (uintptr_t)handle - FIRST_PREDEFINED_TYPE;

    if (LIKELY(index < PREDEFINED_TYPES))
        return &predefined_types[index];
    return handle_is_address(handle) ? handle : predefined_types;
}

COLD void type_explain(MPI_Datatype handle);

ALWAYS_INLINE int type_refuse(MPI_Datatype handle)
{
    type_explain(handle);
    return type_object(MPI_BYTE)->layout ? MPI_ERR_TYPE : MPI_ERR_OTHER;
}

/* Errors: MPI_ERR_TYPE, and MPI_ERR_OTHER outside the job. */
ALWAYS_INLINE int type_find(MPI_Datatype handle, type_t **type)
{
    *type = type_object(handle);
    return LIKELY((*type)->layout) ? MPI_SUCCESS : type_refuse(handle);
}

ALWAYS_INLINE int type_find_committed(MPI_Datatype handle, type_t **type)
{
    *type = type_object(handle);
    return LIKELY((*type)->wire) ? MPI_SUCCESS : type_refuse(handle);
}

/* For what must outlive the user's handle. The last release deletes the attributes, and gives the
 * result of that. */
static inline void type_retain(type_t *type)
{
    if (type->recipe)
        type->references++;
}

int type_release(type_t *type);

/* ---- Arrays ---- */

/* A call's buffer, count and datatype, as mpjdev takes them. */
struct array {
    void *data;
    size_t count;
    mpjbuf_type_t type;
};

/* MPI_ERR_BUFFER unless `count` items may lie at MPI_BOTTOM. */
static inline int check_bottom(MPI_Count count, const type_t *type)
{
    if (!count || type->fits_bottom)
        return MPI_SUCCESS;
    return mpj_fail(MPI_ERR_BUFFER, "the buffer of %lld items is NULL", (long long)count);
}

/* Errors: those of type_find_committed, MPI_ERR_COUNT, MPI_ERR_BUFFER. */
ALWAYS_INLINE int array_of(const void *data, MPI_Count count, MPI_Datatype handle,
                           struct array *array)
{
    type_t *type;
    int result;

    if ((result = check_count(count)) || (result = type_find_committed(handle, &type)))
        return result;
    *array = (struct array){(void *)data, 0, type->wire};
    if (UNLIKELY(__builtin_mul_overflow((size_t)count, type->unit, &array->count)))
        return mpj_fail(MPI_ERR_COUNT, "%lld items of %zu bytes overflow", (long long)count,
                        type->size);
    return LIKELY(data) || !check_bottom(count, type) ? MPI_SUCCESS : MPI_ERR_BUFFER;
}

#endif
