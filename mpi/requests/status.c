/* The calls that read and write the plain fields of a status. */
#include "requests/status.h"

static int set(MPI_Status *status, size_t offset, int value)
{
    if (check_pointer(status, "status"))
        return MPI_ERR_ARG;
    *(int *)((char *)status + offset) = value;
    return MPI_SUCCESS;
}

static int get(const MPI_Status *status, size_t offset, int *value)
{
    if (check_pointer(status, "status"))
        return MPI_ERR_ARG;
    return ANSWER(value, *(const int *)((const char *)status + offset));
}

#define FIELD(getter, setter, field)                                           \
    CALL(getter, const MPI_Status *status, int *value)                         \
    {                                                                          \
        return PLAIN_OUTCOME(get(status, offsetof(MPI_Status, field), value)); \
    }                                                                          \
    CALL(setter, MPI_Status *status, int value)                                \
    {                                                                          \
        return PLAIN_OUTCOME(set(status, offsetof(MPI_Status, field), value)); \
    }

FIELD(MPI_Status_get_source, MPI_Status_set_source, MPI_SOURCE)
FIELD(MPI_Status_get_tag, MPI_Status_set_tag, MPI_TAG)
FIELD(MPI_Status_get_error, MPI_Status_set_error, MPI_ERROR)
FIELD(MPI_Test_cancelled, MPI_Status_set_cancelled, MPI_internal[STATUS_IS_CANCELLED])
