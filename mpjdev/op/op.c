#include "op/op.h"

#include <stdatomic.h>
#include <stdlib.h>

struct mpjdev_op {
    atomic_size_t references;
    mpjdev_op_fn *fn;
    void *context;
};

/* The flags need no keeping: the bracketing is fixed, and so serves every operation. */
int mpjdev_op_new(mpjdev_op_fn *fn, void *context, unsigned flags, mpjdev_op_t *op)
{
    if (!fn || !op)
        return mpj_fail(MPJ_EINVAL, "the %s is NULL", fn ? "place for the operation" : "function");
    *op = NULL;
    if (flags & ~(unsigned)MPJDEV_OP_ANY_ORDER)
        return mpj_fail(MPJ_EINVAL, "the flags are %#x, but must be 0 or MPJDEV_OP_ANY_ORDER",
                        flags);
    *op = malloc(sizeof **op);
    if (!*op)
        return mpj_fail(MPJ_ENOMEM, "no memory for an operation");
    **op = (struct mpjdev_op){1, fn, context};
    return MPJ_OK;
}

void op_retain(mpjdev_op_t op)
{
    if (op_is_users(op))
        atomic_fetch_add_explicit(&op->references, 1, memory_order_relaxed);
}

void mpjdev_op_free(mpjdev_op_t op)
{
    /* Acquire and release: pairs with itself, so every holder's reads come before the freeing. */
    if (op_is_users(op) && atomic_fetch_sub_explicit(&op->references, 1, memory_order_acq_rel) == 1)
        free(op);
}

unsigned op_number(mpjdev_op_t op)
{
    return op_is_users(op) ? OP_USER : (unsigned)(uintptr_t)op;
}

const char *op_name(unsigned number)
{
    static const char *const names[OP_CODES] = {
        "a user's operation", "MPJDEV_SUM",    "MPJDEV_PROD",   "MPJDEV_MIN",  "MPJDEV_MAX",
        "MPJDEV_LAND",        "MPJDEV_LOR",    "MPJDEV_LXOR",   "MPJDEV_BAND", "MPJDEV_BOR",
        "MPJDEV_BXOR",        "MPJDEV_MINLOC", "MPJDEV_MAXLOC",
    };

    return number < OP_CODES ? names[number] : "an unknown operation";
}

/* ---- Values with a location ---- */

/* A number is as large as its alignment, so the value and the index each take the larger's room. */
static ptrdiff_t index_offset(mpjbuf_type_t value)
{
    size_t size = mpjbuf_element_size(value);

    return (ptrdiff_t)(size > sizeof(int32_t) ? size : sizeof(int32_t));
}

int mpjdev_type_located(mpjbuf_type_t value, mpjbuf_type_t *type)
{
    if (!mpjbuf_element_size(value) || !op_kernel_for(OP_MINLOC, value))
        return mpj_fail(MPJ_ETYPE, "a value with a location must be an integer or a real number");
    return mpjbuf_type_struct(2, (size_t[]){1, 1}, (ptrdiff_t[]){0, index_offset(value)},
                              (mpjbuf_type_t[]){value, MPJBUF_INT32}, type);
}

/* The value's type, if `type` is made as by mpjdev_type_located; or NULL. */
static mpjbuf_type_t value_of_located(mpjbuf_type_t type)
{
    mpjbuf_envelope_t made;
    size_t numbers[3];
    ptrdiff_t offsets[2];
    mpjbuf_type_t fields[2];

    if (mpjbuf_type_envelope(type, &made) || made.constructor != MPJBUF_MADE_STRUCT ||
        made.types != 2 || mpjbuf_type_contents(type, numbers, offsets, fields))
        return NULL;

    bool is_pair = mpjbuf_element_size(fields[0]) && fields[1] == MPJBUF_INT32 && numbers[1] == 1 &&
                   numbers[2] == 1 && offsets[0] == 0 && offsets[1] == index_offset(fields[0]);
    mpjbuf_type_free(fields[0]);
    mpjbuf_type_free(fields[1]);
    return is_pair ? fields[0] : NULL;
}

/* ---- Fitting and folding ---- */

static int fit_located(struct fold *fold, enum op_code code)
{
    mpjbuf_type_t value = value_of_located(fold->type);

    fold->kernel = value ? op_kernel_for(code, value) : NULL;
    if (!fold->kernel)
        return mpj_fail(MPJ_ETYPE, "%s needs a type from mpjdev_type_located", op_name(code));
    return MPJ_OK;
}

int op_fit(mpjdev_op_t op, mpjbuf_type_t type, const mpjbuf_layout_t *layout, struct fold *fold)
{
    unsigned code = op_number(op);

    *fold = (struct fold){.op = op, .type = type, .per_item = 1, .works_on_items = true};
    if (!op || code >= OP_CODES)
        return mpj_fail(MPJ_EINVAL, "%p is not an operation", (void *)op);
    if (code == OP_USER)
        return MPJ_OK;
    if (code >= OP_MINLOC)
        return fit_located(fold, code);
    fold->kernel = op_kernel_for(code, layout->element);
    fold->per_item = layout->size >> __builtin_ctzl(mpjbuf_element_size(layout->element));
    fold->works_on_items = false;
    if (!fold->kernel)
        return mpj_fail(MPJ_ETYPE, "%s does not apply to %s", op_name(code),
                        layout->element == MPJBUF_PACKED ? "packed bytes, or a mix of element types"
                                                         : mpjbuf_type_name(layout->element));
    return MPJ_OK;
}

void op_fold(const struct fold *fold, const void *lower, const void *upper, void *out, size_t count)
{
    if (fold->kernel)
        fold->kernel(lower, upper, out, count * fold->per_item);
    else
        fold->op->fn(lower, out, count, fold->type, fold->op->context);
}
