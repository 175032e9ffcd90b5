/* A status has a number of bytes, which these calls turn into items or values. Compiled twice. */
#include "requests/status.h"
#include "types/datatype.h"

static int find_type(const MPI_Status *status, MPI_Datatype handle, type_t **type)
{
    return check_pointer(status, "status") ? MPI_ERR_ARG : type_find(handle, type);
}

static count_t items_in(size_t bytes, const type_t *type)
{
    if (!type->size)
        return bytes ? MPI_UNDEFINED : 0;
    return bytes % type->size ? MPI_UNDEFINED : count_or_undefined(bytes / type->size);
}

static count_t values_in(size_t bytes, const type_t *type)
{
    size_t values, left_over;

    mpjbuf_type_values(type->layout, bytes, &values, &left_over);
    return left_over ? MPI_UNDEFINED : count_or_undefined(values);
}

/* The fewest bytes that hold so many values, by bisection. */
static size_t bytes_for(size_t wanted, const type_t *type)
{
    size_t least = 0, most = type->size ? PTRDIFF_MAX : 0;

    while (least < most) {
        size_t middle = least + (most - least) / 2, values;

        mpjbuf_type_values(type->layout, middle, &values, NULL);
        if (values < wanted)
            least = middle + 1;
        else
            most = middle;
    }
    return least;
}

COUNTED_CALL(MPI_Get_count, const MPI_Status *status, MPI_Datatype handle, count_t *count)
{
    type_t *type;
    int result = find_type(status, handle, &type);

    return PLAIN_OUTCOME(result ? result : ANSWER(count, items_in(status_bytes(status), type)));
}

COUNTED_CALL(MPI_Get_elements, const MPI_Status *status, MPI_Datatype handle, count_t *count)
{
    type_t *type;
    int result = find_type(status, handle, &type);

    return PLAIN_OUTCOME(result ? result : ANSWER(count, values_in(status_bytes(status), type)));
}

COUNTED_CALL(MPI_Status_set_elements, MPI_Status *status, MPI_Datatype handle, count_t count)
{
    type_t *type;
    int result = find_type(status, handle, &type);

    if (!result && !(result = check_count(count)))
        status_set_bytes(status, bytes_for((size_t)count, type));
    return PLAIN_OUTCOME(result);
}

#ifdef LARGE_COUNTS /* their names in MPI 3 */
SAME_CALL(MPI_Get_elements_x, MPI_Get_elements_c);
SAME_CALL(MPI_Status_set_elements_x, MPI_Status_set_elements_c);
#endif
