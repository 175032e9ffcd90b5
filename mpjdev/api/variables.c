/* The public calls on settings and counters. */
#include "api/arguments.h"
#include "boot/fork.h"
#include "inspect/counters.h"
#include "progress/progress.h"
#include "settings/settings.h"

#include <stdio.h>

static int find(const char *name, size_t *index)
{
    if (!name)
        return mpj_fail(MPJ_EINVAL, "the variable's name is NULL");
    for (*index = 0; mpjdev_variable_at(*index); ++*index)
        if (!strcasecmp(mpjdev_variable_at(*index)->name, name))
            return MPJ_OK;
    return mpj_fail(MPJ_EINVAL,
                    "\"%.200s\" is no setting or counter; mpjexec --settings lists them", name);
}

static int find_number(const char *name, size_t *index)
{
    if (find(name, index))
        return MPJ_EINVAL;
    if (mpjdev_variable_at(*index)->kind == MPJDEV_STRING)
        return mpj_fail(MPJ_ETYPE, "%s is a string, not a number",
                        mpjdev_variable_at(*index)->name);
    return MPJ_OK;
}

static int read_variable(size_t index, uint64_t *value, char text[MPJDEV_VARIABLE_TEXT])
{
    if (index < SETTING_COUNT)
        return settings_read(index, value, text);

    /* The child of a fork has one thread, and a lock that is taken for good. */
    bool needs_lock = !fork_is_child();
    if (needs_lock)
        lock_take();
    *value = counters_read(index - SETTING_COUNT);
    if (needs_lock)
        lock_release();
    variable_format(mpjdev_variable_at(index), *value, text);
    return MPJ_OK;
}

static int write_variable(size_t index, const char *text)
{
    if (index >= SETTING_COUNT)
        return mpj_fail(MPJ_ESTATE, "%s is a counter, and cannot be written",
                        mpjdev_variable_at(index)->name);
    return text ? settings_write(index, text) : mpj_fail(MPJ_EINVAL, "the text is NULL");
}

int mpjdev_variable_get(const char *name, uint64_t *value)
{
    size_t index;
    int result = check_output(value, "value") ? MPJ_EINVAL : find_number(name, &index);

    return result ? result : read_variable(index, value, (char[MPJDEV_VARIABLE_TEXT]){0});
}

int mpjdev_variable_get_text(const char *name, char *text, size_t capacity)
{
    char found[MPJDEV_VARIABLE_TEXT];
    size_t index;
    int result = check_output(text, "text") ? MPJ_EINVAL : find(name, &index);

    if (result || (result = read_variable(index, &(uint64_t){0}, found)))
        return result;
    if (strlen(found) >= capacity)
        return mpj_fail(MPJ_ETRUNCATE, "%s is \"%s\", which does not fit %zu bytes", name, found,
                        capacity);
    memcpy(text, found, strlen(found) + 1);
    return MPJ_OK;
}

/* Through its text, so that one check serves both calls. */
int mpjdev_variable_set(const char *name, uint64_t value)
{
    char text[MPJDEV_VARIABLE_TEXT];
    size_t index;
    int result = find_number(name, &index);

    if (result)
        return result;
    if (value <= mpjdev_variable_at(index)->most)
        variable_format(mpjdev_variable_at(index), value, text);
    else
        snprintf(text, sizeof text, "%llu", (unsigned long long)value);
    return write_variable(index, text);
}

int mpjdev_variable_set_text(const char *name, const char *text)
{
    size_t index;

    return find(name, &index) ? MPJ_EINVAL : write_variable(index, text);
}
