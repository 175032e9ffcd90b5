/* Info objects: keys with values, in the order in which they were first set. They need no job, and
 * one lock guards them all. */
#include "env/info.h"

#include "core/communicator.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct MPI_ABI_Info {
    struct hint *hints; /* each has one block from malloc, which starts with its key */
    size_t count;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct MPI_ABI_Info environment;

/* ---- With the lock, or on an object that nobody else has yet ---- */

static struct hint *find_hint(MPI_Info info, const char *key)
{
    for (size_t i = 0; i < info->count; i++)
        if (!strcmp(info->hints[i].key, key))
            return &info->hints[i];
    return NULL;
}

static struct hint *add_hint(MPI_Info info)
{
    struct hint *grown = reallocarray(info->hints, info->count + 1, sizeof *grown);

    if (!grown)
        return NULL;
    info->hints = grown;
    grown[info->count] = (struct hint){0};
    return &grown[info->count++];
}

static int set(MPI_Info info, struct hint hint)
{
    size_t key_size = strlen(hint.key) + 1, value_size = strlen(hint.value) + 1;
    char *block = malloc(key_size + value_size);
    struct hint *place = find_hint(info, hint.key);

    if (!block || (!place && !(place = add_hint(info)))) {
        free(block);
        return fail_for_memory("a hint");
    }
    free((char *)place->key);
    *place = (struct hint){memcpy(block, hint.key, key_size),
                           memcpy(block + key_size, hint.value, value_size)};
    return MPI_SUCCESS;
}

static void destroy(MPI_Info info)
{
    for (size_t i = 0; i < info->count; i++)
        free((char *)info->hints[i].key);
    free(info->hints);
    free(info);
}

int info_new(const struct hint *hints, size_t count, MPI_Info *made)
{
    if (check_pointer(made, "info object"))
        return MPI_ERR_ARG;

    MPI_Info info = calloc(1, sizeof *info);
    if (!info)
        return fail_for_memory("an info object");
    for (size_t i = 0; i < count; i++) {
        if (set(info, hints[i])) {
            destroy(info);
            return MPI_ERR_NO_MEM;
        }
    }
    *made = info;
    return MPI_SUCCESS;
}

/* The job's size is known only from MPI_Init on. */
static int describe_environment(void)
{
    char size[16];
    int result = MPI_SUCCESS;

    snprintf(size, sizeof size, "%d", comm_world.size);
    if (!find_hint(&environment, "command"))
        result = set(&environment, (struct hint){"command", program_invocation_name});
    if (!result && comm_world.size && !find_hint(&environment, "maxprocs"))
        result = set(&environment, (struct hint){"maxprocs", size});
    return result;
}

/* ---- Every call about an object takes the lock with `enter`, and returns through `leave` ---- */

static int enter(MPI_Info *info)
{
    pthread_mutex_lock(&lock);
    if (*info == MPI_INFO_ENV) {
        *info = &environment;
        return describe_environment();
    }
    if (handle_is_address(*info))
        return MPI_SUCCESS;
    return mpj_fail(MPI_ERR_INFO, "the info object is %s",
                    *info == MPI_INFO_NULL ? "MPI_INFO_NULL" : "not a handle of one");
}

/* *hint is NULL if the object does not have the key. */
static int enter_at(MPI_Info *info, const char *key, struct hint **hint)
{
    int result = enter(info);

    if (result)
        return result;
    if (!key || !*key || strlen(key) >= MPI_MAX_INFO_KEY)
        return mpj_fail(MPI_ERR_INFO_KEY, "the key has %zu characters, but must have 1 to %d",
                        key ? strlen(key) : 0, MPI_MAX_INFO_KEY - 1);
    *hint = find_hint(*info, key);
    return MPI_SUCCESS;
}

static int leave(int result)
{
    pthread_mutex_unlock(&lock);
    return result;
}

static int duplicate(MPI_Info info, MPI_Info *made)
{
    int result = enter(&info);

    return leave(result ? result : info_new(info->hints, info->count, made));
}

/* Copies what fits `room`, and gives the whole length, if there is such a key. */
static int get(MPI_Info info, const char *key, char *value, long room, int *length, int *flag)
{
    struct hint *hint;
    int result = enter_at(&info, key, &hint);

    if (result || (result = ANSWER(flag, hint != NULL)) || !hint)
        return leave(result);
    *length = (int)strlen(hint->value);
    return leave(room ? answer_text(hint->value, value, (size_t)room, &(int){0}) : MPI_SUCCESS);
}

static int check_room(int room)
{
    return room >= 0 ? MPI_SUCCESS : mpj_fail(MPI_ERR_ARG, "the room for the value is %d", room);
}

CALL(MPI_Info_create, MPI_Info *info)
{
    return PLAIN_OUTCOME(info_new(NULL, 0, info));
}

CALL(MPI_Info_create_env, int argc, char *argv[], MPI_Info *info)
{
    (void)argc, (void)argv;
    return PLAIN_OUTCOME(duplicate(MPI_INFO_ENV, info));
}

CALL(MPI_Info_dup, MPI_Info info, MPI_Info *made)
{
    return PLAIN_OUTCOME(duplicate(info, made));
}

CALL(MPI_Info_free, MPI_Info *info)
{
    if (check_pointer(info, "info object"))
        return PLAIN_OUTCOME(MPI_ERR_ARG);
    if (!handle_is_address(*info))
        return PLAIN_OUTCOME(mpj_fail(MPI_ERR_INFO, "the info object is null or predefined"));
    destroy(*info);
    *info = MPI_INFO_NULL;
    return MPI_SUCCESS;
}

CALL(MPI_Info_set, MPI_Info info, const char *key, const char *value)
{
    int result = enter_at(&info, key, &(struct hint *){NULL});

    if (!result && (!value || strlen(value) > MPI_MAX_INFO_VAL))
        result = mpj_fail(MPI_ERR_INFO_VALUE,
                          "the value of \"%s\" is NULL, or has more than %d characters", key,
                          MPI_MAX_INFO_VAL);
    return PLAIN_OUTCOME(leave(result ? result : set(info, (struct hint){key, value})));
}

CALL(MPI_Info_delete, MPI_Info info, const char *key)
{
    struct hint *hint;
    int result = enter_at(&info, key, &hint);

    if (!result && !hint)
        result = mpj_fail(MPI_ERR_INFO_NOKEY, "the info object has no key \"%s\"", key);
    if (!result) {
        free((char *)hint->key);
        memmove(hint, hint + 1, (size_t)(&info->hints[--info->count] - hint) * sizeof *hint);
    }
    return PLAIN_OUTCOME(leave(result));
}

CALL(MPI_Info_get_string, MPI_Info info, const char *key, int *room, char *value, int *flag)
{
    int length = 0, result = check_pointer(room, "length");

    if (!result && !(result = check_room(*room)) &&
        !(result = get(info, key, value, *room, &length, flag)) && *flag)
        *room = length + 1;
    return PLAIN_OUTCOME(result);
}

CALL(MPI_Info_get, MPI_Info info, const char *key, int most, char *value, int *flag)
{
    int result = check_room(most);

    return PLAIN_OUTCOME(result ? result : get(info, key, value, most + 1L, &(int){0}, flag));
}

CALL(MPI_Info_get_valuelen, MPI_Info info, const char *key, int *length, int *flag)
{
    int result = check_pointer(length, "length");

    return PLAIN_OUTCOME(result ? result : get(info, key, NULL, 0, length, flag));
}

CALL(MPI_Info_get_nkeys, MPI_Info info, int *count)
{
    int result = enter(&info);

    return PLAIN_OUTCOME(leave(result ? result : ANSWER(count, (int)info->count)));
}

CALL(MPI_Info_get_nthkey, MPI_Info info, int n, char *key)
{
    int result = enter(&info);

    if (!result && (size_t)n >= info->count)
        result = mpj_fail(MPI_ERR_ARG, "there is no key %d among %zu", n, info->count);
    if (!result)
        result = answer_text(info->hints[n].key, key, MPI_MAX_INFO_KEY, &(int){0});
    return PLAIN_OUTCOME(leave(result));
}
