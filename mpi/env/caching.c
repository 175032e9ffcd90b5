/* The calls about attributes, and the values that the standard predefines. */
#include "core/communicator.h"
#include "core/errors.h"
#include "types/datatype.h"

#include <pthread.h>

static int program;

static void ask_for_program(void)
{
    program = mpjdev_program();
}

/* NULL if the key is not predefined. */
static const int *predefined_value(int key)
{
    static const int highest_tag = INT_MAX, every_rank = MPI_ANY_SOURCE, no_rank = MPI_PROC_NULL,
                     zero;
    static const int *const values[] = {
        [0] = &highest_tag,
        [MPI_IO - MPI_TAG_UB] = &every_rank,
        [MPI_HOST - MPI_TAG_UB] = &no_rank,
        [MPI_WTIME_IS_GLOBAL - MPI_TAG_UB] = &zero,
        [MPI_APPNUM - MPI_TAG_UB] = &program,
        [MPI_LASTUSEDCODE - MPI_TAG_UB] = &last_used_code,
        [MPI_UNIVERSE_SIZE - MPI_TAG_UB] = &comm_world.size,
    };
    static pthread_once_t once = PTHREAD_ONCE_INIT;

    if (key == MPI_APPNUM && comm_world.dev)
        pthread_once(&once, ask_for_program);
    return key < MPI_TAG_UB || key > MPI_UNIVERSE_SIZE ? NULL : values[key - MPI_TAG_UB];
}

/* ---- On communicators ---- */

CALL(MPI_Comm_create_keyval, MPI_Comm_copy_attr_function *copy,
     MPI_Comm_delete_attr_function *delete, int *key, void *state)
{
    return PLAIN_OUTCOME(
        key_create(OWNER_COMM, (any_function *)copy, (any_function *)delete, state, key));
}

CALL(MPI_Comm_free_keyval, int *key)
{
    return PLAIN_OUTCOME(key_free(OWNER_COMM, key));
}

CALL(MPI_Comm_set_attr, MPI_Comm handle, int key, void *value)
{
    comm_t *comm;
    int result = comm_find(handle, &comm);

    return OUTCOME(handle, result ? result : attributes_set(&comm->attributes, key, value));
}

CALL(MPI_Comm_get_attr, MPI_Comm handle, int key, void *value, int *flag)
{
    comm_t *comm;
    const int *predefined = predefined_value(key);
    int result = comm_find(handle, &comm);

    if (result || !predefined)
        return OUTCOME(handle,
                       result ? result : attributes_get(&comm->attributes, key, value, flag));
    if (check_pointer(value, "value"))
        return OUTCOME(handle, MPI_ERR_ARG);
    *(const int **)value = predefined;
    return OUTCOME(handle, ANSWER(flag, true));
}

CALL(MPI_Comm_delete_attr, MPI_Comm handle, int key)
{
    comm_t *comm;
    int result = comm_find(handle, &comm);

    return OUTCOME(handle, result ? result : attributes_delete(&comm->attributes, key));
}

/* Their names in MPI 1. */
SAME_CALL(MPI_Keyval_create, MPI_Comm_create_keyval);
SAME_CALL(MPI_Keyval_free, MPI_Comm_free_keyval);
SAME_CALL(MPI_Attr_put, MPI_Comm_set_attr);
SAME_CALL(MPI_Attr_get, MPI_Comm_get_attr);
SAME_CALL(MPI_Attr_delete, MPI_Comm_delete_attr);

/* ---- On datatypes ---- */

CALL(MPI_Type_create_keyval, MPI_Type_copy_attr_function *copy,
     MPI_Type_delete_attr_function *delete, int *key, void *state)
{
    return PLAIN_OUTCOME(
        key_create(OWNER_TYPE, (any_function *)copy, (any_function *)delete, state, key));
}

CALL(MPI_Type_free_keyval, int *key)
{
    return PLAIN_OUTCOME(key_free(OWNER_TYPE, key));
}

CALL(MPI_Type_set_attr, MPI_Datatype handle, int key, void *value)
{
    type_t *type;
    int result = type_find(handle, &type);

    return PLAIN_OUTCOME(result ? result : attributes_set(&type->attributes, key, value));
}

CALL(MPI_Type_get_attr, MPI_Datatype handle, int key, void *value, int *flag)
{
    type_t *type;
    int result = type_find(handle, &type);

    return PLAIN_OUTCOME(result ? result : attributes_get(&type->attributes, key, value, flag));
}

CALL(MPI_Type_delete_attr, MPI_Datatype handle, int key)
{
    type_t *type;
    int result = type_find(handle, &type);

    return PLAIN_OUTCOME(result ? result : attributes_delete(&type->attributes, key));
}
