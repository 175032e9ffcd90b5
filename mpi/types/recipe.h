/* How a derived datatype is made. Every constructor writes its arguments down in one way, from
 * which the layout is built and MPI_Type_get_contents later answers. */
#ifndef MPI_RECIPE_H
#define MPI_RECIPE_H

#include "types/datatype.h"

/* The array in which MPI_Type_get_contents returns a number. It also tells the number's C type. */
enum number_kind {
    INTEGERS,
    ADDRESSES,
    LARGE_NUMBERS,
    NUMBER_KINDS
};

enum {
    MOST_ARGUMENTS = 8
};

/* A constructor's arguments, checked and copied. It holds a reference to each type. */
struct recipe {
    int combiner;
    MPI_Datatype *types;
    size_t type_count;
    size_t argument_count;
    struct ingredient {
        enum number_kind kind;
        ptrdiff_t *numbers;
        size_t count;
    } arguments[MOST_ARGUMENTS];
};

/* ---- recipe.c ---- */

/* Drops its references. */
void recipe_release(const struct recipe *recipe);

/* ---- layout.c ---- */

int recipe_build(const struct recipe *recipe, mpjbuf_type_t *layout);

/* ---- datatype.c ---- */

/* Completes a type from the recipe that lies behind it, or else frees both. */
int type_build(type_t *type, MPI_Datatype *made);

/* Takes the layout. */
void type_init(type_t *type, MPI_Datatype handle, mpjbuf_type_t layout, MPI_Datatype basic);
int type_commit(type_t *type);
void type_drop_layouts(type_t *type);

#endif
