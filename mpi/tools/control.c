/* Control variables. A handle, and the enumeration of a choice, are the address of the variable's
 * description, which lasts for ever. */
#include "tools/tools.h"

static MPI_Datatype type_of(const mpjdev_variable_t *variable)
{
    if (variable->kind == MPJDEV_STRING)
        return MPI_CHAR;
    return variable->kind == MPJDEV_SIZE || variable->most > INT_MAX ? MPI_UNSIGNED_LONG_LONG
                                                                     : MPI_INT;
}

static int check_handle(const void *handle)
{
    if (check_tools())
        return MPI_T_ERR_NOT_INITIALIZED;
    return handle ? MPI_SUCCESS : MPI_T_ERR_INVALID_HANDLE;
}

static int code_of(int dev_result)
{
    if (dev_result == MPJ_ESTATE)
        return MPI_T_ERR_CVAR_SET_NEVER;
    return dev_result ? MPI_T_ERR_INVALID : MPI_SUCCESS;
}

CALL(MPI_T_cvar_get_num, int *count)
{
    return variables_count(CONTROL, count);
}

CALL(MPI_T_cvar_get_index, const char *name, int *index)
{
    return variable_named(CONTROL, name, index);
}

CALL(MPI_T_cvar_get_info, int index, char *name, int *name_length, int *verbosity,
     MPI_Datatype *type, MPI_T_enum *choices, char *description, int *description_length,
     int *binding, int *scope)
{
    const mpjdev_variable_t *variable;
    int result = variable_at(CONTROL, index, &variable);

    if (result)
        return result;
    give_text(variable->name, name, name_length);
    give_text(variable->description, description, description_length);
    GIVE(verbosity, MPI_T_VERBOSITY_USER_BASIC);
    GIVE(type, type_of(variable));
    GIVE(choices, variable->choices ? (MPI_T_enum)variable : MPI_T_ENUM_NULL);
    GIVE(binding, MPI_T_BIND_NO_OBJECT);
    GIVE(scope, variable->role == MPJDEV_SET_ANY_TIME ? MPI_T_SCOPE_LOCAL : MPI_T_SCOPE_ALL_EQ);
    return MPI_SUCCESS;
}

CALL(MPI_T_cvar_handle_alloc, int index, void *object, MPI_T_cvar_handle *handle, int *count)
{
    const mpjdev_variable_t *variable;
    int result = variable_at(CONTROL, index, &variable);

    (void)object;
    if (result || !handle)
        return result ? result : MPI_T_ERR_INVALID;
    *handle = (MPI_T_cvar_handle)variable;
    GIVE(count, variable->kind == MPJDEV_STRING ? MPJDEV_VARIABLE_TEXT : 1);
    return MPI_SUCCESS;
}

CALL(MPI_T_cvar_handle_free, MPI_T_cvar_handle *handle)
{
    int result = check_handle(handle ? *handle : NULL);

    if (!result)
        GIVE(handle, MPI_T_CVAR_HANDLE_NULL);
    return result;
}

CALL(MPI_T_cvar_read, MPI_T_cvar_handle handle, void *value)
{
    const mpjdev_variable_t *variable = (const mpjdev_variable_t *)handle;
    uint64_t number;
    int result = check_handle(handle);

    if (result || !value)
        return result ? result : MPI_T_ERR_INVALID;
    if (variable->kind == MPJDEV_STRING)
        return code_of(mpjdev_variable_get_text(variable->name, value, MPJDEV_VARIABLE_TEXT));
    if ((result = mpjdev_variable_get(variable->name, &number)))
        return code_of(result);
    if (type_of(variable) == MPI_INT)
        *(int *)value = (int)number;
    else
        *(unsigned long long *)value = number;
    return MPI_SUCCESS;
}

CALL(MPI_T_cvar_write, MPI_T_cvar_handle handle, const void *value)
{
    const mpjdev_variable_t *variable = (const mpjdev_variable_t *)handle;
    int result = check_handle(handle);

    if (result || !value)
        return result ? result : MPI_T_ERR_INVALID;
    if (variable->kind == MPJDEV_STRING)
        return code_of(mpjdev_variable_set_text(variable->name, value));
    if (type_of(variable) == MPI_INT)
        return code_of(mpjdev_variable_set(variable->name, (uint64_t) * (const int *)value));
    return code_of(mpjdev_variable_set(variable->name, *(const unsigned long long *)value));
}

CALL(MPI_T_enum_get_info, MPI_T_enum choices, int *count, char *name, int *name_length)
{
    const mpjdev_variable_t *variable = (const mpjdev_variable_t *)choices;
    int result = check_handle(choices);

    if (result)
        return result;
    GIVE(count, (int)variable->most + 1);
    give_text(variable->name, name, name_length);
    return MPI_SUCCESS;
}

CALL(MPI_T_enum_get_item, MPI_T_enum choices, int index, int *value, char *name, int *name_length)
{
    const mpjdev_variable_t *variable = (const mpjdev_variable_t *)choices;
    int result = check_handle(choices);

    if (result || (uint64_t)index > variable->most)
        return result ? result : MPI_T_ERR_INVALID_INDEX;
    GIVE(value, index);
    give_text(variable->choices[index], name, name_length);
    return MPI_SUCCESS;
}
