/* Keys, and each object's list of values.
 * Invariant: a key lasts until the program has freed it and no attribute has it. */
#include "core/attributes.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

struct key {
    int number; /* first, so that the tree can be searched by an int */
    enum owner_kind kind;
    any_function *copy, *delete;
    void *state;
    size_t references;
    bool is_freed;
};

struct attribute {
    struct key *key;
    void *value;
    struct attribute *older;
    bool is_being_deleted; /* a callback has its value */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *keys;
static int next_number = 1024; /* the standard's own keys are below */

/* ---- Keys. The static functions need the lock. ---- */

static int by_number(const void *a, const void *b)
{
    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);
}

static int key_find(enum owner_kind kind, int number, struct key **key)
{
    struct key **found = tfind(&number, &keys, by_number);

    *key = found ? *found : NULL;
    if (*key && (*key)->kind == kind)
        return MPI_SUCCESS;
    return mpj_fail(MPI_ERR_KEYVAL, "%d is no key that the program made for %s", number,
                    kind == OWNER_COMM ? "communicators" : "datatypes");
}

static void key_release(struct key *key)
{
    if (--key->references)
        return;
    tdelete(key, &keys, by_number);
    free(key);
}

int key_create(enum owner_kind kind, any_function *copy, any_function *delete, void *state,
               int *key)
{
    int result = check_running();

    if (result || (result = check_pointer(key, "key")))
        return result;

    struct key *made = malloc(sizeof *made);
    pthread_mutex_lock(&lock);
    if (made)
        *made = (struct key){next_number, kind, copy, delete, state, 1, false};
    if (made && next_number < INT_MAX && tsearch(made, &keys, by_number)) {
        *key = next_number++;
    } else {
        free(made);
        result = fail_for_memory("another key");
    }
    pthread_mutex_unlock(&lock);
    return result;
}

int key_free(enum owner_kind kind, int *key)
{
    struct key *found;

    if (check_pointer(key, "key"))
        return MPI_ERR_ARG;
    pthread_mutex_lock(&lock);
    int result = key_find(kind, *key, &found);
    if (!result && found->is_freed)
        result = mpj_fail(MPI_ERR_KEYVAL, "the key %d has already been freed", *key);
    if (!result) {
        found->is_freed = true;
        key_release(found);
        *key = MPI_KEYVAL_INVALID;
    }
    pthread_mutex_unlock(&lock);
    return result;
}

/* ---- Callbacks, which run without the lock ---- */

static int run_copy(const struct key *key, void *owner, void **value, int *is_copied)
{
    void *original = *value;
    int code = MPI_SUCCESS;

    *is_copied = key->copy == (any_function *)MPI_COMM_DUP_FN;
    if (key->copy && !*is_copied)
        code = key->kind == OWNER_COMM
                   ? ((MPI_Comm_copy_attr_function *)key->copy)(owner, key->number, key->state,
                                                                original, value, is_copied)
                   : ((MPI_Type_copy_attr_function *)key->copy)(owner, key->number, key->state,
                                                                original, value, is_copied);
    return result_of_callback(code, "copy");
}

static int run_delete(const struct key *key, void *owner, void *value)
{
    int code = MPI_SUCCESS;

    if (key->delete)
        code = key->kind == OWNER_COMM
                   ? ((MPI_Comm_delete_attr_function *)key->delete)(owner, key->number, value,
                                                                    key->state)
                   : ((MPI_Type_delete_attr_function *)key->delete)(owner, key->number, value,
                                                                    key->state);
    return result_of_callback(code, "delete");
}

/* ---- Lists. The static functions need the lock, and some leave it for a callback. ---- */

/* The link to the key's attribute, or the list's last link. */
static struct attribute **link_to(struct attributes *attributes, const struct key *key)
{
    struct attribute **link = &attributes->newest;

    while (*link && (*link)->key != key)
        link = &(*link)->older;
    return link;
}

static int push(struct attribute **list, struct key *key, void *value)
{
    struct attribute *attribute = malloc(sizeof *attribute);

    if (!attribute)
        return fail_for_memory("an attribute");
    *attribute = (struct attribute){key, value, *list, false};
    key->references++;
    *list = attribute;
    return MPI_SUCCESS;
}

static void pop(struct attribute **list)
{
    struct attribute *attribute = *list;

    *list = attribute->older;
    key_release(attribute->key);
    free(attribute);
}

/* Deletes the key's value, if there is one, and then sets any `replacement`. */
static int replace(struct attributes *attributes, struct key *key, void *const *replacement)
{
    struct attribute **link;
    int result = MPI_SUCCESS;

    key->references++;
    /* During a callback the list may change, and another thread may set a new value. */
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): retained above */
    while (!result && *(link = link_to(attributes, key))) {
        void *value = (*link)->value;

        if ((*link)->is_being_deleted) {
            pop(link);
            continue;
        }
        (*link)->is_being_deleted = true;
        pthread_mutex_unlock(&lock);
        result = run_delete(key, attributes->owner, value);
        pthread_mutex_lock(&lock);
        if (result && *(link = link_to(attributes, key)))
            (*link)->is_being_deleted = false;
    }
    if (!result && replacement)
        result = push(&attributes->newest, key, *replacement);
    key_release(key); /* NOLINT(clang-analyzer-unix.Malloc): retained above */
    return result;
}

static int replace_by_number(struct attributes *attributes, int number, void *const *replacement)
{
    struct key *key;

    pthread_mutex_lock(&lock);
    int result = key_find(attributes->kind, number, &key);
    if (!result)
        result = replace(attributes, key, replacement);
    pthread_mutex_unlock(&lock);
    return result;
}

int attributes_set(struct attributes *attributes, int key, void *value)
{
    return replace_by_number(attributes, key, &value);
}

int attributes_delete(struct attributes *attributes, int key)
{
    return replace_by_number(attributes, key, NULL);
}

int attributes_get(struct attributes *attributes, int key, void *value, int *found)
{
    struct key *wanted;

    if (check_pointer(value, "value") || check_pointer(found, "flag"))
        return MPI_ERR_ARG;
    pthread_mutex_lock(&lock);
    int result = key_find(attributes->kind, key, &wanted);
    const struct attribute *attribute = result ? NULL : *link_to(attributes, wanted);
    *found = attribute != NULL;
    if (attribute)
        *(void **)value = attribute->value;
    pthread_mutex_unlock(&lock);
    return result;
}

static int copy_one(struct attribute attribute, void *owner, struct attributes *to)
{
    int is_copied;

    pthread_mutex_unlock(&lock);
    int result = run_copy(attribute.key, owner, &attribute.value, &is_copied);
    pthread_mutex_lock(&lock);
    return result || !is_copied ? result : push(&to->newest, attribute.key, attribute.value);
}

int attributes_copy(struct attributes *from, struct attributes *to)
{
    struct attribute *oldest_first = NULL; /* a list of our own, which no callback can change */
    int result = MPI_SUCCESS;

    pthread_mutex_lock(&lock);
    for (struct attribute *next = from->newest; next && !result; next = next->older)
        result = push(&oldest_first, next->key, next->value);
    for (; oldest_first; pop(&oldest_first))
        if (!result)
            result = copy_one(*oldest_first, from->owner, to);
    pthread_mutex_unlock(&lock);
    return result;
}

int attributes_clear(struct attributes *attributes)
{
    int result = MPI_SUCCESS;

    pthread_mutex_lock(&lock);
    while (attributes->newest && !result)
        result = replace(attributes, attributes->newest->key, NULL);
    pthread_mutex_unlock(&lock);
    return result;
}
