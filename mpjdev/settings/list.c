#include "settings/list.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const device_words[] = {
    [DEVICE_AUTO] = "auto", [DEVICE_SHM] = "shm", [DEVICE_TCP] = "tcp"};

#define AS_SETTING(field, name, kind, when, usual, least, most, choices, description) \
    {"MPJ_" #name, description, MPJDEV_##kind, MPJDEV_SET_##when, usual, least, most, choices},
#define AS_COUNTER(name, kind, what, description) \
    {#name, description, MPJDEV_##kind, MPJDEV_COUNTS_##what, 0, 0, UINT64_MAX, NULL},

static const mpjdev_variable_t variables[] = {SETTINGS(AS_SETTING) COUNTERS(AS_COUNTER)};

const mpjdev_variable_t *mpjdev_variable_at(size_t index)
{
    return index < sizeof variables / sizeof *variables ? &variables[index] : NULL;
}

void variable_format(const mpjdev_variable_t *variable, uint64_t value,
                     char text[MPJDEV_VARIABLE_TEXT])
{
    static const char *const units[] = {"", "K", "M", "G"};
    size_t unit = 0;

    for (; variable->kind == MPJDEV_SIZE && value && !(value % KIB) && unit < 3; unit++)
        value /= KIB;
    if (variable->kind == MPJDEV_CHOICE)
        snprintf(text, MPJDEV_VARIABLE_TEXT, "%s", variable->choices[value]);
    else if (variable->kind == MPJDEV_BOOL)
        snprintf(text, MPJDEV_VARIABLE_TEXT, "%s", value ? "true" : "false");
    else
        snprintf(text, MPJDEV_VARIABLE_TEXT, "%" PRIu64 "%s", value, units[unit]);
}
