/* The calls that make and free communicators. */
#include "comm/making.h"

#include "comm/groups.h"
#include "comm/topology.h"
#include "requests/request.h"

#include <string.h>

int comm_find_kind(MPI_Comm handle, enum comm_kind kind, comm_t **comm)
{
    int result = comm_find(handle, comm);

    if (result || kind == ANY_COMM || (*comm)->is_inter == (kind == INTERCOMM))
        return result;
    return mpj_fail(MPI_ERR_COMM, "the communicator must %sbe an intercommunicator",
                    kind == INTERCOMM ? "" : "not ");
}

int parent_find(MPI_Comm handle, enum comm_kind kind, MPI_Comm *made, comm_t **parent)
{
    int result = comm_find_kind(handle, kind, parent);

    if (made)
        *made = MPI_COMM_NULL;
    return result ? result : check_pointer(made, "new communicator");
}

int comm_give(int result, const comm_t *parent, const mpjdev_comm_t *dev, MPI_Comm *made)
{
    return result || !*dev ? result : comm_new(parent, *dev, made);
}

int check_hints(MPI_Info info)
{
    if (info == MPI_INFO_NULL || info == MPI_INFO_ENV || handle_is_address(info))
        return MPI_SUCCESS;
    return mpj_fail(MPI_ERR_INFO, "the handle %p is no info", (void *)info);
}

CALL(MPI_Comm_free, MPI_Comm *handle)
{
    comm_t *comm;
    int result = check_pointer(handle, "communicator");

    if (result)
        return PLAIN_OUTCOME(result);
    if (!(result = comm_find(*handle, &comm)))
        result = handle_is_address(*handle)
                     ? comm_destroy(comm)
                     : mpj_fail(MPI_ERR_COMM, "a predefined communicator cannot be freed");
    if (!result)
        *handle = MPI_COMM_NULL;
    return OUTCOME(*handle, result);
}

/* ---- Duplicating ---- */

static int inherit(comm_t *parent, MPI_Comm *made)
{
    int result = topology_copy(parent->topology, &(*made)->topology);

    if (result || (result = attributes_copy(&parent->attributes, &(*made)->attributes))) {
        comm_destroy(*made);
        *made = MPI_COMM_NULL;
    }
    return result;
}

static int duplicate(MPI_Comm handle, MPI_Info info, MPI_Comm *made, mpjdev_request_t *request)
{
    mpjdev_comm_t dev;
    comm_t *parent;
    int result;

    if ((result = parent_find(handle, ANY_COMM, made, &parent)) || (result = check_hints(info)) ||
        (result = mpjdev_comm_idup(parent->dev, &dev, request)) ||
        (result = comm_new(parent, dev, made)))
        return result;
    return inherit(parent, made);
}

static int begin_duplicating(MPI_Comm handle, MPI_Info info, MPI_Comm *made, MPI_Request *request)
{
    mpjdev_request_t started = MPJDEV_REQUEST_NULL;
    int result = check_pointer(request, "request");

    if (result)
        return result;
    result = duplicate(handle, info, made, &started);
    if (result && started)
        mpjdev_request_free(&started);
    return request_give(result, &started, request);
}

CALL(MPI_Comm_dup, MPI_Comm handle, MPI_Comm *made)
{
    return OUTCOME(handle, duplicate(handle, MPI_INFO_NULL, made, MPJDEV_BLOCKING));
}

CALL(MPI_Comm_dup_with_info, MPI_Comm handle, MPI_Info info, MPI_Comm *made)
{
    return OUTCOME(handle, duplicate(handle, info, made, MPJDEV_BLOCKING));
}

CALL(MPI_Comm_idup, MPI_Comm handle, MPI_Comm *made, MPI_Request *request)
{
    return OUTCOME(handle, begin_duplicating(handle, MPI_INFO_NULL, made, request));
}

CALL(MPI_Comm_idup_with_info, MPI_Comm handle, MPI_Info info, MPI_Comm *made, MPI_Request *request)
{
    return OUTCOME(handle, begin_duplicating(handle, info, made, request));
}

/* ---- From a group ---- */

CALL(MPI_Comm_create, MPI_Comm handle, MPI_Group members, MPI_Comm *made)
{
    mpjdev_group_t group;
    mpjdev_comm_t dev;
    comm_t *parent;
    int result;

    if ((result = parent_find(handle, ANY_COMM, made, &parent)) ||
        (result = group_find(members, &group)))
        return OUTCOME(handle, result);
    result = blaming(MPI_ERR_GROUP, mpjdev_comm_from_group(parent->dev, group, &dev));
    return OUTCOME(handle, comm_give(result, parent, &dev, made));
}

CALL(MPI_Comm_create_group, MPI_Comm handle, MPI_Group members, int tag, MPI_Comm *made)
{
    mpjdev_group_t group;
    mpjdev_comm_t dev;
    comm_t *parent;
    int result;

    if ((result = parent_find(handle, INTRACOMM, made, &parent)) || (result = check_tag(tag)) ||
        (result = group_find(members, &group)))
        return OUTCOME(handle, result);
    result = blaming(MPI_ERR_GROUP, mpjdev_comm_among(parent->dev, group, tag, &dev));
    return OUTCOME(handle, comm_give(result, parent, &dev, made));
}

/* ---- Splitting ---- */

CALL(MPI_Comm_split, MPI_Comm handle, int color, int key, MPI_Comm *made)
{
    mpjdev_comm_t dev;
    comm_t *parent;
    int result = parent_find(handle, ANY_COMM, made, &parent);

    if (result)
        return OUTCOME(handle, result);
    if (color < 0 && color != MPI_UNDEFINED)
        return OUTCOME(handle,
                       mpj_fail(MPI_ERR_ARG,
                                "the color is %d, but must be 0 or more, or MPI_UNDEFINED", color));
    result = mpjdev_comm_split(parent->dev, color < 0 ? MPJDEV_NO_COLOR : color, key, &dev);
    return OUTCOME(handle, comm_give(result, parent, &dev, made));
}

static bool asks_for_shared_memory(MPI_Info info)
{
    char value[MPI_MAX_INFO_VAL];
    int room = sizeof value, found = false;

    if (info != MPI_INFO_NULL)
        PMPI_Info_get_string(info, "mpi_hw_resource_type", &room, value, &found);
    return found && !strcmp(value, "mpi_shared_memory");
}

/* A host is the only piece of hardware that is known here. */
static bool wants_its_host(int split_type, MPI_Info info, bool is_only_host)
{
    if (split_type == MPI_COMM_TYPE_HW_GUIDED || split_type == MPI_COMM_TYPE_RESOURCE_GUIDED)
        return asks_for_shared_memory(info);
    return split_type == MPI_COMM_TYPE_SHARED ||
           (split_type == MPI_COMM_TYPE_HW_UNGUIDED && !is_only_host);
}

static int check_split_type(int split_type)
{
    if (split_type == MPI_UNDEFINED ||
        (split_type >= MPI_COMM_TYPE_SHARED && split_type <= MPI_COMM_TYPE_RESOURCE_GUIDED))
        return MPI_SUCCESS;
    return mpj_fail(MPI_ERR_ARG, "%d is no way to split", split_type);
}

CALL(MPI_Comm_split_type, MPI_Comm handle, int split_type, int key, MPI_Info info, MPI_Comm *made)
{
    mpjdev_comm_t host, dev;
    comm_t *parent;
    int result;

    if ((result = parent_find(handle, ANY_COMM, made, &parent)) || (result = check_hints(info)) ||
        (result = check_split_type(split_type)) ||
        (result = mpjdev_comm_split_by_host(parent->dev, 0, &host)) || !host)
        return OUTCOME(handle, result);

    bool stays = wants_its_host(split_type, info, mpjdev_size(host) == parent->size);
    result = mpjdev_comm_split(host, stays ? 0 : MPJDEV_NO_COLOR, key, &dev);
    mpjdev_comm_free(host);
    return OUTCOME(handle, comm_give(result, parent, &dev, made));
}

/* ---- Two groups ---- */

static int check_leader(const comm_t *comm, int rank, const char *which)
{
    if (rank >= 0 && rank < comm->peers)
        return MPI_SUCCESS;
    return mpj_fail(MPI_ERR_RANK,
                    "the %s leader is rank %d, but its communicator has ranks 0 to %d", which, rank,
                    comm->peers - 1);
}

CALL(MPI_Intercomm_create, MPI_Comm handle, int leader, MPI_Comm bridge_handle, int remote_leader,
     int tag, MPI_Comm *made)
{
    comm_t *local, *bridge = NULL;
    mpjdev_comm_t dev;
    int result;

    if ((result = parent_find(handle, INTRACOMM, made, &local)) ||
        (result = check_leader(local, leader, "local")))
        return OUTCOME(handle, result);
    if (local->rank == leader &&
        ((result = comm_find(bridge_handle, &bridge)) ||
         (result = check_leader(bridge, remote_leader, "remote")) || (result = check_tag(tag))))
        return OUTCOME(handle, result);
    result = mpjdev_intercomm_new(local->dev, leader, bridge ? bridge->dev : MPJDEV_COMM_NULL,
                                  remote_leader, tag, &dev);
    return OUTCOME(handle, comm_give(blaming(MPI_ERR_COMM, result), local, &dev, made));
}

CALL(MPI_Intercomm_merge, MPI_Comm handle, int high, MPI_Comm *made)
{
    mpjdev_comm_t dev;
    comm_t *parent;
    int result = parent_find(handle, INTERCOMM, made, &parent);

    if (!result)
        result = comm_give(mpjdev_intercomm_merge(parent->dev, high, &dev), parent, &dev, made);
    return OUTCOME(handle, result);
}
