/* The tool interface's own counted start, and what its two families of variables share. It has no
 * categories, events or sources. */
#include "tools/tools.h"

#include <stdatomic.h>
#include <string.h>

static atomic_int users;

int check_tools(void)
{
    return users ? MPI_SUCCESS : MPI_T_ERR_NOT_INITIALIZED;
}

CALL(MPI_T_init_thread, int required, int *provided)
{
    GIVE(provided, required);
    users++;
    return MPI_SUCCESS;
}

CALL(MPI_T_finalize, void)
{
    int before = users;

    while (before && !atomic_compare_exchange_weak(&users, &before, before - 1))
        continue;
    return before ? MPI_SUCCESS : MPI_T_ERR_NOT_INITIALIZED;
}

void give_text(const char *text, char *to, int *length)
{
    if (!length)
        return;
    if (to && *length > 0)
        answer_text(text, to, (size_t)*length, length);
    else
        *length = (int)strlen(text);
    ++*length;
}

/* ---- Variables ---- */

static enum family family_of(const mpjdev_variable_t *variable)
{
    return variable->role == MPJDEV_SET_BEFORE_INIT || variable->role == MPJDEV_SET_ANY_TIME
               ? CONTROL
               : PERFORMANCE;
}

/* NULL past the family's last. */
static const mpjdev_variable_t *member(enum family family, int index)
{
    const mpjdev_variable_t *variable;

    for (size_t i = 0; (variable = mpjdev_variable_at(i)); i++)
        if (family_of(variable) == family && index-- == 0)
            break;
    return variable;
}

static int check_answer(const void *pointer)
{
    if (check_tools())
        return MPI_T_ERR_NOT_INITIALIZED;
    return pointer ? MPI_SUCCESS : MPI_T_ERR_INVALID;
}

int variables_count(enum family family, int *count)
{
    int result = check_answer(count);

    if (!result)
        for (*count = 0; member(family, *count);)
            ++*count;
    return result;
}

int variable_at(enum family family, int index, const mpjdev_variable_t **variable)
{
    int result = check_tools();

    *variable = index < 0 ? NULL : member(family, index);
    return result || *variable ? result : MPI_T_ERR_INVALID_INDEX;
}

int variable_named(enum family family, const char *name, int *index)
{
    const mpjdev_variable_t *variable;
    int result = check_answer(name ? index : NULL);

    for (int i = 0; !result && (variable = member(family, i)); i++) {
        if (!strcmp(variable->name, name)) {
            *index = i;
            return MPI_SUCCESS;
        }
    }
    return result ? result : MPI_T_ERR_INVALID_NAME;
}

/* ---- What there is none of ---- */

static int give_zero(int *number)
{
    int result = check_answer(number);

    if (!result)
        *number = 0;
    return result;
}

static int refuse(int code)
{
    return check_tools() ? MPI_T_ERR_NOT_INITIALIZED : code;
}

CALL(MPI_T_category_get_num, int *count)
{
    return give_zero(count);
}
SAME_CALL(MPI_T_category_changed, MPI_T_category_get_num);
SAME_CALL(MPI_T_event_get_num, MPI_T_category_get_num);
SAME_CALL(MPI_T_source_get_num, MPI_T_category_get_num);

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

CALL(MPI_T_category_get_index, const char *name, int *index)
{
    return refuse(MPI_T_ERR_INVALID_NAME);
}

CALL(MPI_T_category_get_info, int index, char *name, int *name_length, char *description,
     int *description_length, int *controls, int *counters, int *categories)
{
    return refuse(MPI_T_ERR_INVALID_INDEX);
}

CALL(MPI_T_category_get_num_events, int index, int *count)
{
    return refuse(MPI_T_ERR_INVALID_INDEX);
}

CALL(MPI_T_category_get_cvars, int index, int room, int indexes[])
{
    return refuse(MPI_T_ERR_INVALID_INDEX);
}
SAME_CALL(MPI_T_category_get_pvars, MPI_T_category_get_cvars);
SAME_CALL(MPI_T_category_get_events, MPI_T_category_get_cvars);
SAME_CALL(MPI_T_category_get_categories, MPI_T_category_get_cvars);

/* NOLINTEND(misc-unused-parameters) */
