/* The arithmetic of the predefined operations. */
#ifndef MPJDEV_KERNELS_H
#define MPJDEV_KERNELS_H

#include <mpjbuf_ext.h>
#include <mpjdev.h>

/* In the order of their handles. */
enum op_code {
    OP_USER,
    OP_SUM,
    OP_PROD,
    OP_MIN,
    OP_MAX,
    OP_LAND,
    OP_LOR,
    OP_LXOR,
    OP_BAND,
    OP_BOR,
    OP_BXOR,
    OP_MINLOC,
    OP_MAXLOC,
    OP_CODES
};

/* out[i] = lower[i] op upper[i]. `out` may be either of them. */
typedef void op_kernel(const void *lower, const void *upper, void *out, size_t count);

/* NULL if the operation does not apply. For the two with a location, `element` is the value's. */
op_kernel *op_kernel_for(enum op_code code, mpjbuf_type_t element);

#endif
