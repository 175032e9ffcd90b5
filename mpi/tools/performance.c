/* Performance variables. They always run and can only be read, so a handle is just the value that a
 * total had when it was made. A session is a list of handles, which one thread uses at a time. */
#include "tools/tools.h"

#include <stdlib.h>

struct MPI_ABI_T_pvar_handle {
    const mpjdev_variable_t *variable;
    uint64_t start;
    MPI_T_pvar_handle next;
};

struct MPI_ABI_T_pvar_session {
    MPI_T_pvar_handle first;
};

static int class_of(const mpjdev_variable_t *variable)
{
    return variable->role == MPJDEV_COUNTS_LEVEL ? MPI_T_PVAR_CLASS_LEVEL
                                                 : MPI_T_PVAR_CLASS_COUNTER;
}

static uint64_t value_of(const mpjdev_variable_t *variable)
{
    uint64_t value;

    return mpjdev_variable_get(variable->name, &value) ? 0 : value;
}

static int check_session(MPI_T_pvar_session session)
{
    if (check_tools())
        return MPI_T_ERR_NOT_INITIALIZED;
    return session ? MPI_SUCCESS : MPI_T_ERR_INVALID_SESSION;
}

/* *link is what points at the handle. */
static int find_handle(MPI_T_pvar_session session, MPI_T_pvar_handle handle,
                       MPI_T_pvar_handle **link)
{
    int result = check_session(session);

    if (result)
        return result;
    for (*link = &session->first; **link; *link = &(**link)->next)
        if (**link == handle)
            return MPI_SUCCESS;
    return MPI_T_ERR_INVALID_HANDLE;
}

static void remove_handle(MPI_T_pvar_handle *link)
{
    MPI_T_pvar_handle handle = *link;

    *link = handle->next;
    free(handle);
}

CALL(MPI_T_pvar_get_num, int *count)
{
    return variables_count(PERFORMANCE, count);
}

CALL(MPI_T_pvar_get_index, const char *name, int wanted_class, int *index)
{
    const mpjdev_variable_t *variable;
    int result = variable_named(PERFORMANCE, name, index);

    if (result || (result = variable_at(PERFORMANCE, *index, &variable)))
        return result;
    return class_of(variable) == wanted_class ? MPI_SUCCESS : MPI_T_ERR_INVALID_NAME;
}

CALL(MPI_T_pvar_get_info, int index, char *name, int *name_length, int *verbosity, int *its_class,
     MPI_Datatype *type, MPI_T_enum *choices, char *description, int *description_length,
     int *binding, int *is_read_only, int *is_continuous, int *is_atomic)
{
    const mpjdev_variable_t *variable;
    int result = variable_at(PERFORMANCE, index, &variable);

    if (result)
        return result;
    give_text(variable->name, name, name_length);
    give_text(variable->description, description, description_length);
    GIVE(verbosity, MPI_T_VERBOSITY_USER_BASIC);
    GIVE(its_class, class_of(variable));
    GIVE(type, MPI_UNSIGNED_LONG_LONG);
    GIVE(choices, MPI_T_ENUM_NULL);
    GIVE(binding, MPI_T_BIND_NO_OBJECT);
    GIVE(is_read_only, true);
    GIVE(is_continuous, true);
    GIVE(is_atomic, false);
    return MPI_SUCCESS;
}

CALL(MPI_T_pvar_session_create, MPI_T_pvar_session *session)
{
    if (check_tools())
        return MPI_T_ERR_NOT_INITIALIZED;
    if (!session)
        return MPI_T_ERR_INVALID;
    *session = calloc(1, sizeof **session);
    return *session ? MPI_SUCCESS : MPI_T_ERR_OUT_OF_SESSIONS;
}

CALL(MPI_T_pvar_session_free, MPI_T_pvar_session *session)
{
    int result = check_session(session ? *session : NULL);

    if (result)
        return result;
    while ((*session)->first)
        remove_handle(&(*session)->first);
    free(*session);
    *session = MPI_T_PVAR_SESSION_NULL;
    return MPI_SUCCESS;
}

CALL(MPI_T_pvar_handle_alloc, MPI_T_pvar_session session, int index, void *object,
     MPI_T_pvar_handle *handle, int *count)
{
    const mpjdev_variable_t *variable;
    int result = check_session(session);

    (void)object;
    if (result || (result = variable_at(PERFORMANCE, index, &variable)) || !handle)
        return result ? result : MPI_T_ERR_INVALID;
    *handle = malloc(sizeof **handle);
    if (!*handle)
        return MPI_T_ERR_OUT_OF_HANDLES;
    **handle = (struct MPI_ABI_T_pvar_handle){
        variable, variable->role == MPJDEV_COUNTS_TOTAL ? value_of(variable) : 0, session->first};
    session->first = *handle;
    GIVE(count, 1);
    return MPI_SUCCESS;
}

CALL(MPI_T_pvar_handle_free, MPI_T_pvar_session session, MPI_T_pvar_handle *handle)
{
    MPI_T_pvar_handle *link;
    int result = find_handle(session, handle ? *handle : NULL, &link);

    if (result)
        return result;
    remove_handle(link);
    GIVE(handle, MPI_T_PVAR_HANDLE_NULL);
    return MPI_SUCCESS;
}

CALL(MPI_T_pvar_read, MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *value)
{
    int result = find_handle(session, handle, &(MPI_T_pvar_handle *){NULL});

    if (result || !value)
        return result ? result : MPI_T_ERR_INVALID;
    *(unsigned long long *)value = value_of(handle->variable) - handle->start;
    return MPI_SUCCESS;
}

/* ---- What such variables do not allow. Asked of all handles, it passes over them. ---- */

static int refuse(MPI_T_pvar_session session, MPI_T_pvar_handle handle, int code)
{
    int result = find_handle(session, handle, &(MPI_T_pvar_handle *){NULL});

    return result ? result : code;
}

CALL(MPI_T_pvar_start, MPI_T_pvar_session session, MPI_T_pvar_handle handle)
{
    return handle == MPI_T_PVAR_ALL_HANDLES ? check_session(session)
                                            : refuse(session, handle, MPI_T_ERR_PVAR_NO_STARTSTOP);
}
SAME_CALL(MPI_T_pvar_stop, MPI_T_pvar_start);

CALL(MPI_T_pvar_reset, MPI_T_pvar_session session, MPI_T_pvar_handle handle)
{
    return handle == MPI_T_PVAR_ALL_HANDLES ? check_session(session)
                                            : refuse(session, handle, MPI_T_ERR_PVAR_NO_WRITE);
}

CALL(MPI_T_pvar_write, MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void *value)
{
    (void)value;
    return refuse(session, handle, MPI_T_ERR_PVAR_NO_WRITE);
}

CALL(MPI_T_pvar_readreset, MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *value)
{
    (void)value;
    return refuse(session, handle, MPI_T_ERR_PVAR_NO_WRITE);
}
