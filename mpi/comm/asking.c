/* The calls that ask about a communicator, or name it. None communicates. */
#include "comm/groups.h"
#include "comm/making.h"

#include <stdio.h>

CALL(MPI_Comm_rank, MPI_Comm handle, int *rank)
{
    comm_t *comm;
    int result = comm_find(handle, &comm);

    return OUTCOME(handle, result ? result : ANSWER(rank, comm->rank));
}

CALL(MPI_Comm_size, MPI_Comm handle, int *size)
{
    comm_t *comm;
    int result = comm_find(handle, &comm);

    return OUTCOME(handle, result ? result : ANSWER(size, comm->size));
}

CALL(MPI_Comm_test_inter, MPI_Comm handle, int *flag)
{
    comm_t *comm;
    int result = comm_find(handle, &comm);

    return OUTCOME(handle, result ? result : ANSWER(flag, comm->is_inter));
}

CALL(MPI_Comm_remote_size, MPI_Comm handle, int *size)
{
    comm_t *comm;
    int result = comm_find_kind(handle, INTERCOMM, &comm);

    return OUTCOME(handle, result ? result : ANSWER(size, comm->peers));
}

CALL(MPI_Comm_group, MPI_Comm handle, MPI_Group *made)
{
    mpjdev_group_t group;
    comm_t *comm;
    int result = comm_find(handle, &comm);

    return OUTCOME(handle, result ? result
                                  : group_give(mpjdev_comm_group(comm->dev, &group), &group, made));
}

CALL(MPI_Comm_remote_group, MPI_Comm handle, MPI_Group *made)
{
    mpjdev_group_t group;
    comm_t *comm;
    int result = comm_find_kind(handle, INTERCOMM, &comm);

    if (!result)
        result = group_give(mpjdev_comm_remote_group(comm->dev, &group), &group, made);
    return OUTCOME(handle, result);
}

CALL(MPI_Comm_compare, MPI_Comm first, MPI_Comm second, int *answer)
{
    mpjdev_likeness_t likeness;
    comm_t *a, *b;
    int result;

    if (!(result = comm_find(first, &a)) && !(result = comm_find(second, &b)) &&
        !(result = mpjdev_comm_compare(a->dev, b->dev, &likeness)))
        result = ANSWER(answer, likeness_of(likeness));
    return OUTCOME(first, result);
}

CALL(MPI_Comm_set_name, MPI_Comm handle, const char *name)
{
    comm_t *comm;
    int result;

    if (!(result = comm_find(handle, &comm)) && !(result = check_pointer(name, "name")))
        snprintf(comm->name, sizeof comm->name, "%s", name);
    return OUTCOME(handle, result);
}

CALL(MPI_Comm_get_name, MPI_Comm handle, char *name, int *length)
{
    comm_t *comm = NULL;
    int result = handle == MPI_COMM_NULL ? MPI_SUCCESS : comm_find(handle, &comm);

    if (!result)
        result =
            answer_text(comm ? comm->name : "MPI_COMM_NULL", name, MPI_MAX_OBJECT_NAME, length);
    return OUTCOME(handle, result);
}

CALL(MPI_Comm_set_info, MPI_Comm handle, MPI_Info info)
{
    comm_t *comm;
    int result = comm_find(handle, &comm);

    return OUTCOME(handle, result ? result : check_hints(info));
}

/* It has the hints that are in use, and none is. */
CALL(MPI_Comm_get_info, MPI_Comm handle, MPI_Info *info)
{
    comm_t *comm;
    int result;

    if ((result = comm_find(handle, &comm)) || (result = check_pointer(info, "info")))
        return OUTCOME(handle, result);
    return PMPI_Info_create(info);
}
