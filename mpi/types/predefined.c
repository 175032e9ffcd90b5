/* Builds the predefined datatypes. Fortran's have the sizes that its compilers use by default. */
#include "types/predefined.h"

#include "types/recipe.h"

#include <stdalign.h>
#include <stdio.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

type_t predefined_types[PREDEFINED_TYPES];

struct scalar {
    MPI_Datatype handle;
    const char *name;
    mpjbuf_type_t element; /* or if mpjbuf has none for it: */
    size_t size, alignment;
};

#define ELEMENT(handle, element)       \
    {                                  \
        handle, #handle, element, 0, 0 \
    }
#define OPAQUE(handle, size, alignment)        \
    {                                          \
        handle, #handle, NULL, size, alignment \
    }
#define SIGNED_LIKE(ctype) (sizeof(ctype) == 8 ? MPJBUF_INT64 : MPJBUF_INT32)

static const struct scalar scalars[] = {
    ELEMENT(MPI_BYTE, MPJBUF_BYTE),
    ELEMENT(MPI_PACKED, MPJBUF_PACKED),
    ELEMENT(MPI_CHAR, CHAR_MIN ? MPJBUF_INT8 : MPJBUF_UINT8),
    ELEMENT(MPI_SIGNED_CHAR, MPJBUF_INT8),
    ELEMENT(MPI_UNSIGNED_CHAR, MPJBUF_UINT8),
    ELEMENT(MPI_WCHAR, MPJBUF_INT32),
    ELEMENT(MPI_SHORT, MPJBUF_INT16),
    ELEMENT(MPI_UNSIGNED_SHORT, MPJBUF_UINT16),
    ELEMENT(MPI_INT, MPJBUF_INT32),
    ELEMENT(MPI_UNSIGNED, MPJBUF_UINT32),
    ELEMENT(MPI_LONG, SIGNED_LIKE(long)),
    ELEMENT(MPI_UNSIGNED_LONG, sizeof(long) == 8 ? MPJBUF_UINT64 : MPJBUF_UINT32),
    ELEMENT(MPI_LONG_LONG_INT, MPJBUF_INT64),
    ELEMENT(MPI_UNSIGNED_LONG_LONG, MPJBUF_UINT64),
    ELEMENT(MPI_INT8_T, MPJBUF_INT8),
    ELEMENT(MPI_INT16_T, MPJBUF_INT16),
    ELEMENT(MPI_INT32_T, MPJBUF_INT32),
    ELEMENT(MPI_INT64_T, MPJBUF_INT64),
    ELEMENT(MPI_UINT8_T, MPJBUF_UINT8),
    ELEMENT(MPI_UINT16_T, MPJBUF_UINT16),
    ELEMENT(MPI_UINT32_T, MPJBUF_UINT32),
    ELEMENT(MPI_UINT64_T, MPJBUF_UINT64),
    ELEMENT(MPI_AINT, SIGNED_LIKE(MPI_Aint)),
    ELEMENT(MPI_COUNT, MPJBUF_INT64),
    ELEMENT(MPI_OFFSET, MPJBUF_INT64),
    ELEMENT(MPI_C_BOOL, MPJBUF_BOOL),
    ELEMENT(MPI_FLOAT, MPJBUF_FLOAT),
    ELEMENT(MPI_DOUBLE, MPJBUF_DOUBLE),
    OPAQUE(MPI_LONG_DOUBLE, sizeof(long double), alignof(long double)),
    ELEMENT(MPI_C_COMPLEX, MPJBUF_FLOAT_COMPLEX),
    ELEMENT(MPI_C_DOUBLE_COMPLEX, MPJBUF_DOUBLE_COMPLEX),
    OPAQUE(MPI_C_LONG_DOUBLE_COMPLEX, 2 * sizeof(long double), alignof(long double)),

    ELEMENT(MPI_CXX_BOOL, MPJBUF_BOOL),
    ELEMENT(MPI_CXX_FLOAT_COMPLEX, MPJBUF_FLOAT_COMPLEX),
    ELEMENT(MPI_CXX_DOUBLE_COMPLEX, MPJBUF_DOUBLE_COMPLEX),
    OPAQUE(MPI_CXX_LONG_DOUBLE_COMPLEX, 2 * sizeof(long double), alignof(long double)),

    ELEMENT(MPI_CHARACTER, MPJBUF_UINT8),
    ELEMENT(MPI_LOGICAL, MPJBUF_INT32),
    ELEMENT(MPI_LOGICAL1, MPJBUF_INT8),
    ELEMENT(MPI_LOGICAL2, MPJBUF_INT16),
    ELEMENT(MPI_LOGICAL4, MPJBUF_INT32),
    ELEMENT(MPI_LOGICAL8, MPJBUF_INT64),
    OPAQUE(MPI_LOGICAL16, 16, 16),
    ELEMENT(MPI_INTEGER, MPJBUF_INT32),
    ELEMENT(MPI_INTEGER1, MPJBUF_INT8),
    ELEMENT(MPI_INTEGER2, MPJBUF_INT16),
    ELEMENT(MPI_INTEGER4, MPJBUF_INT32),
    ELEMENT(MPI_INTEGER8, MPJBUF_INT64),
    OPAQUE(MPI_INTEGER16, 16, 16),
    ELEMENT(MPI_REAL, MPJBUF_FLOAT),
    ELEMENT(MPI_DOUBLE_PRECISION, MPJBUF_DOUBLE),
    OPAQUE(MPI_REAL2, 2, 2),
    ELEMENT(MPI_REAL4, MPJBUF_FLOAT),
    ELEMENT(MPI_REAL8, MPJBUF_DOUBLE),
    OPAQUE(MPI_REAL16, 16, 16),
    ELEMENT(MPI_COMPLEX, MPJBUF_FLOAT_COMPLEX),
    ELEMENT(MPI_DOUBLE_COMPLEX, MPJBUF_DOUBLE_COMPLEX),
    OPAQUE(MPI_COMPLEX4, 4, 2),
    ELEMENT(MPI_COMPLEX8, MPJBUF_FLOAT_COMPLEX),
    ELEMENT(MPI_COMPLEX16, MPJBUF_DOUBLE_COMPLEX),
    OPAQUE(MPI_COMPLEX32, 32, 16),
};

#define PAIR(handle, value, index)    \
    {                                 \
        handle, #handle, value, index \
    }

static const struct pair pairs[] = {
    PAIR(MPI_SHORT_INT, MPI_SHORT, MPI_INT),
    PAIR(MPI_2INT, MPI_INT, MPI_INT),
    PAIR(MPI_LONG_INT, MPI_LONG, MPI_INT),
    PAIR(MPI_FLOAT_INT, MPI_FLOAT, MPI_INT),
    PAIR(MPI_DOUBLE_INT, MPI_DOUBLE, MPI_INT),
    PAIR(MPI_LONG_DOUBLE_INT, MPI_LONG_DOUBLE, MPI_INT),
    PAIR(MPI_2INTEGER, MPI_INTEGER, MPI_INTEGER),
    PAIR(MPI_2REAL, MPI_REAL, MPI_REAL),
    PAIR(MPI_2DOUBLE_PRECISION, MPI_DOUBLE_PRECISION, MPI_DOUBLE_PRECISION),
};

const struct pair *pair_find(MPI_Datatype handle)
{
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i].handle == handle)
            return &pairs[i];
    return NULL;
}

static int define(MPI_Datatype handle, const char *name, mpjbuf_type_t layout)
{
    type_t *type = type_object(handle);

    type_init(type, handle, layout, handle);
    snprintf(type->name, sizeof type->name, "%s", name);
    return type_commit(type);
}

static int define_scalar(const struct scalar *scalar)
{
    mpjbuf_type_t bytes = NULL, layout = scalar->element;
    int result = MPI_SUCCESS;

    if (!layout && !(result = mpjbuf_type_contiguous(scalar->size, MPJBUF_BYTE, &bytes)))
        result = mpjbuf_type_opaque(bytes, scalar->alignment, &layout);
    mpjbuf_type_free(bytes);
    return result ? result : define(scalar->handle, scalar->name, layout);
}

/* As C lays it out, which is also what mpjdev's MINLOC and MAXLOC expect. */
static int define_pair(const struct pair *pair)
{
    const type_t *value = type_object(pair->value), *index = type_object(pair->index);
    ptrdiff_t place = value->extent > index->extent ? value->extent : index->extent;
    mpjbuf_type_t layout;
    int result = mpjbuf_type_struct(2, (size_t[]){1, 1}, (ptrdiff_t[]){0, place},
                                    (mpjbuf_type_t[]){value->layout, index->layout}, &layout);

    return result ? result : define(pair->handle, pair->name, layout);
}

int types_start(void)
{
    int result = MPI_SUCCESS;

    for (size_t i = 0; i < COUNT_OF(scalars) && !result; i++)
        result = define_scalar(&scalars[i]);
    for (size_t i = 0; i < COUNT_OF(pairs) && !result; i++)
        result = define_pair(&pairs[i]);
    return result;
}

void types_stop(void)
{
    for (size_t i = 0; i < PREDEFINED_TYPES; i++)
        attributes_clear(&predefined_types[i].attributes);
    for (size_t i = 0; i < PREDEFINED_TYPES; i++)
        type_drop_layouts(&predefined_types[i]);
}

/* ---- Finding one by what it holds ---- */

CALL(MPI_Type_get_value_index, MPI_Datatype value, MPI_Datatype index, MPI_Datatype *pair)
{
    MPI_Datatype found = MPI_DATATYPE_NULL;
    int result;

    if ((result = type_find(value, &(type_t *){NULL})) ||
        (result = type_find(index, &(type_t *){NULL})))
        return PLAIN_OUTCOME(result);
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i].value == value && pairs[i].index == index)
            found = pairs[i].handle;
    return PLAIN_OUTCOME(ANSWER(pair, found));
}

CALL(MPI_Type_match_size, int type_class, int size, MPI_Datatype *type)
{
    static const struct {
        int type_class, size;
        MPI_Datatype handle;
    } matches[] = {
        {MPI_TYPECLASS_INTEGER, 1, MPI_INTEGER1},   {MPI_TYPECLASS_INTEGER, 2, MPI_INTEGER2},
        {MPI_TYPECLASS_INTEGER, 4, MPI_INTEGER4},   {MPI_TYPECLASS_INTEGER, 8, MPI_INTEGER8},
        {MPI_TYPECLASS_REAL, 4, MPI_REAL4},         {MPI_TYPECLASS_REAL, 8, MPI_REAL8},
        {MPI_TYPECLASS_REAL, 16, MPI_REAL16},       {MPI_TYPECLASS_COMPLEX, 8, MPI_COMPLEX8},
        {MPI_TYPECLASS_COMPLEX, 16, MPI_COMPLEX16}, {MPI_TYPECLASS_COMPLEX, 32, MPI_COMPLEX32},
    };

    for (size_t i = 0; i < COUNT_OF(matches); i++)
        if (matches[i].type_class == type_class && matches[i].size == size)
            return PLAIN_OUTCOME(ANSWER(type, matches[i].handle));
    return PLAIN_OUTCOME(
        mpj_fail(MPI_ERR_ARG, "no type of class %d has %d bytes", type_class, size));
}
