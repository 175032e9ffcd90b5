/* Says which predefined operation applies to which datatype, and binds a program's own to a call.
 */
#include "coll/operations.h"

#include "coll/kernels.h"

#include <stdlib.h>

/* ---- What applies to what ---- */

struct predefined_op predefined_ops[PREDEFINED_OPS];
uint8_t type_families[PREDEFINED_TYPES];

#define PREDEFINE(name, families)                                                        \
    predefined_ops[(uintptr_t)MPI_##name - FIRST_PREDEFINED_OP] = (struct predefined_op) \
    {                                                                                    \
        MPJDEV_##name, families, "MPI_" #name                                            \
    }

#define ENROL(family, ...) enrol(family, (const MPI_Datatype[]){__VA_ARGS__, NULL})

static uint8_t *family_of(MPI_Datatype predefined)
{
    return &type_families[(uintptr_t)predefined - FIRST_PREDEFINED_TYPE];
}

static void enrol(enum family family, const MPI_Datatype *types)
{
    for (; *types; types++)
        *family_of(*types) = (uint8_t)family;
}

/* A handle is a pointer, which C does not allow as an index in an initializer. */
__attribute__((constructor)) static void fill_tables(void)
{
    PREDEFINE(SUM, FAMILY_INTEGER | FAMILY_REAL | FAMILY_COMPLEX);
    PREDEFINE(PROD, FAMILY_INTEGER | FAMILY_REAL | FAMILY_COMPLEX);
    PREDEFINE(MIN, FAMILY_INTEGER | FAMILY_REAL);
    PREDEFINE(MAX, FAMILY_INTEGER | FAMILY_REAL);
    PREDEFINE(LAND, FAMILY_INTEGER | FAMILY_LOGICAL);
    PREDEFINE(LOR, FAMILY_INTEGER | FAMILY_LOGICAL);
    PREDEFINE(LXOR, FAMILY_INTEGER | FAMILY_LOGICAL);
    PREDEFINE(BAND, FAMILY_INTEGER | FAMILY_BYTE);
    PREDEFINE(BOR, FAMILY_INTEGER | FAMILY_BYTE);
    PREDEFINE(BXOR, FAMILY_INTEGER | FAMILY_BYTE);
    PREDEFINE(MINLOC, FAMILY_PAIR);
    PREDEFINE(MAXLOC, FAMILY_PAIR);

    /* The standard leaves out MPI_CHAR, but programs use it, and other libraries let them. */
    ENROL(FAMILY_INTEGER, MPI_CHAR, MPI_SIGNED_CHAR, MPI_SHORT, MPI_INT, MPI_LONG, MPI_LONG_LONG,
          MPI_UNSIGNED_CHAR, MPI_UNSIGNED_SHORT, MPI_UNSIGNED, MPI_UNSIGNED_LONG,
          MPI_UNSIGNED_LONG_LONG, MPI_INT8_T, MPI_INT16_T, MPI_INT32_T, MPI_INT64_T, MPI_UINT8_T,
          MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T, MPI_AINT, MPI_COUNT, MPI_OFFSET, MPI_INTEGER,
          MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8);
    ENROL(FAMILY_REAL, MPI_FLOAT, MPI_DOUBLE, MPI_REAL, MPI_DOUBLE_PRECISION, MPI_REAL4, MPI_REAL8);
    ENROL(FAMILY_COMPLEX, MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX, MPI_CXX_FLOAT_COMPLEX,
          MPI_CXX_DOUBLE_COMPLEX, MPI_COMPLEX, MPI_DOUBLE_COMPLEX, MPI_COMPLEX8, MPI_COMPLEX16);
    ENROL(FAMILY_LOGICAL, MPI_C_BOOL, MPI_CXX_BOOL, MPI_LOGICAL, MPI_LOGICAL1, MPI_LOGICAL2,
          MPI_LOGICAL4, MPI_LOGICAL8);
    ENROL(FAMILY_BYTE, MPI_BYTE);
    ENROL(FAMILY_PAIR, MPI_FLOAT_INT, MPI_DOUBLE_INT, MPI_LONG_INT, MPI_SHORT_INT, MPI_2INT);
}

/* NULL if it is none that a reduction can use. */
static const struct predefined_op *predefined_op_of(MPI_Op op)
{
    uintptr_t index = (uintptr_t)op - FIRST_PREDEFINED_OP;

    return index < PREDEFINED_OPS && predefined_ops[index].dev ? &predefined_ops[index] : NULL;
}

static int refuse_op(MPI_Op op)
{
    if (op == MPI_OP_NULL)
        return mpj_fail(MPI_ERR_OP, "the operation is MPI_OP_NULL");
    return mpj_fail(MPI_ERR_OP, "the handle %p is no operation for a reduction", (void *)op);
}

/* ---- Operations that are made for one call ---- */

/* A program's own. It has one of the two functions. */
struct MPI_ABI_Op {
    MPI_User_function *function;
    MPI_User_function_c *large_function;
    bool commutes;
};

/* The program may free its operation and its datatype while a nonblocking call uses them. */
struct binding {
    struct special special;
    mpjdev_op_t dev;
    struct MPI_ABI_Op op;
    type_t *type;
};

static void call_program(const void *in, void *inout, size_t count, mpjbuf_type_t layout,
                         void *context)
{
    const struct binding *binding = context;

    (void)layout;
    for (size_t done = 0; done < count; done += INT_MAX) {
        uintptr_t offset = done * (uintptr_t)binding->type->extent;
        void *lower = (void *)((uintptr_t)in + offset),
             *upper = (void *)((uintptr_t)inout + offset);
        int items = count - done < INT_MAX ? (int)(count - done) : INT_MAX;
        MPI_Datatype handle = binding->type->handle;

        if (binding->op.function)
            binding->op.function(lower, upper, &items, &handle);
        else
            binding->op.large_function(lower, upper, &(MPI_Count){items}, &handle);
    }
}

static int unbind(struct special *special)
{
    struct binding *binding = (struct binding *)special;
    int result = type_release(binding->type);

    mpjdev_op_free(binding->dev);
    free(binding);
    return result;
}

static int bind_function(mpjdev_op_fn *function, struct MPI_ABI_Op op, type_t *type,
                         struct operation *operation)
{
    static const struct special_kind kind = {.destroy = unbind};
    struct binding *binding = malloc(sizeof *binding);

    if (!binding || mpjdev_op_new(function, binding, 0, &operation->dev)) {
        free(binding);
        return fail_for_memory("an operation");
    }
    *binding = (struct binding){{.kind = &kind}, operation->dev, op, type};
    type_retain(type);
    operation->made = &binding->special;
    return MPI_SUCCESS;
}

int operation_make(MPI_Op op, type_t *type, struct operation *operation)
{
    const struct predefined_op *predefined = predefined_op_of(op);
    mpjdev_op_fn *kernel = kernel_for(op, type->handle);

    *operation = (struct operation){.type = type->layout};
    if (handle_is_address(op))
        return bind_function(call_program, *op, type, operation);
    if (!predefined)
        return refuse_op(op);
    if (kernel)
        return bind_function(kernel, (struct MPI_ABI_Op){0}, type, operation);
    /* Beyond the standard, a derived datatype will do if it is all one kind of number. */
    operation->dev = predefined->dev;
    if (predefined->families & *family_of(type->basic) & ~(unsigned)FAMILY_PAIR)
        return MPI_SUCCESS;
    return mpj_fail(MPI_ERR_OP, "%s does not apply to %s", predefined->name,
                    type->recipe ? "this derived datatype" : type->name);
}

/* ---- The calls ---- */

static int op_create(struct MPI_ABI_Op op, MPI_Op *made)
{
    int result;

    if ((result = check_running()) || (result = check_pointer(made, "operation")))
        return result;
    if (!op.function && !op.large_function)
        return check_pointer(NULL, "function");
    *made = malloc(sizeof op);
    if (!*made)
        return fail_for_memory("an operation");
    **made = op;
    return MPI_SUCCESS;
}

CALL(MPI_Op_create, MPI_User_function *function, int commutes, MPI_Op *op)
{
    return PLAIN_OUTCOME(op_create((struct MPI_ABI_Op){function, NULL, commutes}, op));
}

CALL(MPI_Op_create_c, MPI_User_function_c *function, int commutes, MPI_Op *op)
{
    return PLAIN_OUTCOME(op_create((struct MPI_ABI_Op){NULL, function, commutes}, op));
}

CALL(MPI_Op_free, MPI_Op *op)
{
    int result = check_pointer(op, "operation");

    if (result)
        return PLAIN_OUTCOME(result);
    if (!handle_is_address(*op))
        return PLAIN_OUTCOME(
            mpj_fail(MPI_ERR_OP, "only an operation from MPI_Op_create can be freed"));
    free(*op);
    *op = MPI_OP_NULL;
    return MPI_SUCCESS;
}

CALL(MPI_Op_commutative, MPI_Op op, int *commutes)
{
    if (handle_is_address(op))
        return PLAIN_OUTCOME(ANSWER(commutes, op->commutes));
    if (op == MPI_REPLACE || op == MPI_NO_OP)
        return PLAIN_OUTCOME(ANSWER(commutes, false));
    return PLAIN_OUTCOME(predefined_op_of(op) ? ANSWER(commutes, true) : refuse_op(op));
}
