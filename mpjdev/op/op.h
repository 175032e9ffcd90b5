/* An operation, fitted to the datatype that it is to combine. */
#ifndef MPJDEV_OP_H
#define MPJDEV_OP_H

#include "op/kernels.h"

struct fold {
    mpjdev_op_t op;
    mpjbuf_type_t type;
    op_kernel *kernel;   /* NULL for a user's operation */
    size_t per_item;     /* the kernel's units in one item */
    bool works_on_items; /* in their own layout; or else on their elements, packed */
};

static inline bool op_is_users(mpjdev_op_t op)
{
    return (uintptr_t)op >= 4096;
}

/* Errors: MPJ_EINVAL, MPJ_ETYPE. */
int op_fit(mpjdev_op_t op, mpjbuf_type_t type, const mpjbuf_layout_t *layout, struct fold *fold);

/* out = lower op upper, item by item. `out` may be either; for a user's operation it is `upper`. */
void op_fold(const struct fold *fold, const void *lower, const void *upper, void *out,
             size_t count);

/* The same on every rank: a predefined operation's handle, or 0. */
unsigned op_number(mpjdev_op_t op);
const char *op_name(unsigned number);

/* Paired with mpjdev_op_free. */
void op_retain(mpjdev_op_t op);

#endif
