/* Points out a misspelt variable, which would otherwise have no effect and give no sign. */
#include "settings/settings.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define PREFIX "MPJ_"

enum {
    LONGEST_COMPARED = 64
};

/* The fewest letters to add, drop or change. Case makes no difference. */
static size_t distance(const char *name, size_t length, const char *known)
{
    size_t row[LONGEST_COMPARED + 1];

    for (size_t i = 0; i <= length; i++)
        row[i] = i;
    for (; *known; known++) {
        size_t diagonal = row[0]++;

        for (size_t i = 1; i <= length; i++) {
            size_t changed = diagonal + (toupper((unsigned char)name[i - 1]) != *known);

            diagonal = row[i];
            row[i] = MIN(changed, MIN(row[i], row[i - 1]) + 1);
        }
    }
    return row[length];
}

static const char *nearest_to(const char *name, size_t length)
{
    const char *nearest = mpjdev_variable_at(0)->name;

    for (size_t i = 1; i < SETTING_COUNT; i++)
        if (distance(name, length, mpjdev_variable_at(i)->name) < distance(name, length, nearest))
            nearest = mpjdev_variable_at(i)->name;
    return nearest;
}

void settings_warn_of_unknown(void)
{
    for (char **entry = environ; entry && *entry; entry++) {
        if (strncmp(*entry, PREFIX, strlen(PREFIX)) != 0)
            continue;

        size_t length = MIN(strcspn(*entry, "="), LONGEST_COMPARED);
        const char *nearest = nearest_to(*entry, length);
        if (strlen(nearest) != length || strncmp(nearest, *entry, length) != 0)
            fprintf(stderr, "mpj: %.*s is not a setting, and has no effect; the nearest is %s\n",
                    (int)length, *entry, nearest);
    }
}
