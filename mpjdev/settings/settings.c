#include "settings/settings.h"

#include "settings/parse.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

struct settings settings;

#define AS_SLOT(field, ...) {.value = &settings.field},
static struct slot {
    atomic_size_t *value;
    bool is_written;
    char text[MPJDEV_VARIABLE_TEXT];
} slots[] = {SETTINGS(AS_SLOT)};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static bool are_fixed;

/* An empty text gives the default. */
static int store(size_t index, const char *text)
{
    const mpjdev_variable_t *setting = mpjdev_variable_at(index);
    uint64_t value = setting->usual;
    int result = *text ? setting_parse(index, text, &value) : MPJ_OK;

    if (result)
        return result;
    *slots[index].value = (size_t)value;
    if (setting->kind == MPJDEV_STRING)
        snprintf(slots[index].text, sizeof slots[index].text, "%s", text);
    else
        variable_format(setting, value, slots[index].text);
    return MPJ_OK;
}

static int follow_environment(size_t index)
{
    if (are_fixed || slots[index].is_written)
        return MPJ_OK;

    const char *text = getenv(mpjdev_variable_at(index)->name);
    return store(index, text ? text : "");
}

int settings_fix(void)
{
    int result = MPJ_OK;

    pthread_mutex_lock(&mutex);
    for (size_t i = 0; i < SETTING_COUNT && !result; i++)
        result = follow_environment(i);
    if (!result && settings.first_port > settings.last_port)
        result = mpj_fail(MPJ_EINVAL,
                          "MPJ_FIRST_PORT is %zu, but must be at most MPJ_LAST_PORT, which is %zu",
                          (size_t)settings.first_port, (size_t)settings.last_port);
    are_fixed = !result;
    pthread_mutex_unlock(&mutex);
    return result;
}

void settings_loosen(void)
{
    pthread_mutex_lock(&mutex);
    are_fixed = false;
    pthread_mutex_unlock(&mutex);
}

const char *settings_string(size_t index)
{
    return slots[index].text;
}

int settings_read(size_t index, uint64_t *value, char text[MPJDEV_VARIABLE_TEXT])
{
    pthread_mutex_lock(&mutex);
    int result = follow_environment(index);
    *value = *slots[index].value;
    snprintf(text, MPJDEV_VARIABLE_TEXT, "%s", slots[index].text);
    pthread_mutex_unlock(&mutex);
    return result;
}

int settings_write(size_t index, const char *text)
{
    const mpjdev_variable_t *setting = mpjdev_variable_at(index);

    pthread_mutex_lock(&mutex);
    int result = are_fixed && setting->role == MPJDEV_SET_BEFORE_INIT
                     ? mpj_fail(MPJ_ESTATE, "%s can be set only before mpjdev_init", setting->name)
                     : store(index, text);
    slots[index].is_written |= !result;
    pthread_mutex_unlock(&mutex);
    return result;
}
